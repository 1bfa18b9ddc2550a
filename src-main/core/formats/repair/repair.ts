// Repairs a file that does not parse, when the intended content is clear.
import { decodeText } from '../../decode-text.ts';
import type { Outcome } from '../../problem.ts';
import { decode, encode, isMarkedUtf16 } from '../decode.ts';
import { type Document, type OpenOptions, openDocument } from '../document.ts';
import type { Token } from '../syntax.ts';
import { applySplices, type Span } from '../text.ts';
import { repairJson } from './json.ts';
import { repairsAt } from './lines.ts';
import { offsetBefore, type TextRepair, type Typo } from './typo.ts';

export interface RepairedText {
  document: Document;
  /** The unrepaired text, with the repaired document's tokens mapped onto it, so that it can be masked for the diff. */
  asWas: Document;
  typos: Typo[];
}

type Options = Omit<OpenOptions, 'focus'>;

const MAX_REPAIRED_BYTES = 8 << 20;
/** A file that needs more repairs than this is too damaged to guess at. */
const MAX_SPLICES = 2000;
const MAX_ROUNDS = 50;

function open(text: string, options: Options): Promise<Outcome<Document>> {
  return openDocument(encode({ text, bom: false }), options);
}

function inOrder(textRepair: TextRepair): TextRepair {
  return { ...textRepair, splices: textRepair.splices.toSorted((a, b) => a.start - b.start || a.end - b.end) };
}

async function nextRepair(text: string, options: Options, line = 0, column = 0): Promise<TextRepair | undefined> {
  for (const textRepair of repairsAt(text, options.format, line, column).map(inOrder)) {
    const opened = await open(applySplices(text, textRepair.splices), options);
    const { line: nextLine = 0, column: nextColumn = 0 } = opened.ok ? {} : opened.problem;
    if (opened.ok || nextLine > line || (nextLine === line && nextColumn > column + 1)) return textRepair;
  }
  return undefined;
}

/** Each round's splices apply to the text that the previous round produced. */
async function roundsFor(text: string, options: Options): Promise<TextRepair[] | undefined> {
  if (options.format === 'json') {
    const textRepair = repairJson(text, options.accepts);
    return textRepair && textRepair.splices.length <= MAX_SPLICES ? [inOrder(textRepair)] : undefined;
  }
  const rounds: TextRepair[] = [];
  for (let current = text; rounds.length < MAX_ROUNDS; ) {
    const opened = await open(current, options);
    if (opened.ok) return rounds;
    const textRepair = await nextRepair(current, options, opened.problem.line, opened.problem.column);
    if (!textRepair) return undefined;
    rounds.push(textRepair);
    current = applySplices(current, textRepair.splices);
  }
  return undefined;
}

function originalTokens({ parsed }: Document, rounds: readonly TextRepair[]): Token[] {
  const before = ({ start, end }: Span, { splices }: TextRepair): Span => ({
    start: offsetBefore(splices, start, false),
    end: offsetBefore(splices, end, true),
  });
  const kept = parsed.tokens().map((token) => ({ ...token, ...rounds.reduceRight<Span>(before, token) }) as Token);
  return [...kept, ...(rounds[0]?.comments ?? []).map((span): Token => ({ kind: 'comment', ...span }))];
}

/** Undefined when an error is not clearly one of the known typos. A valid file is returned unchanged. */
export async function repairText(bytes: Uint8Array, options: Options): Promise<RepairedText | undefined> {
  if (bytes.length > MAX_REPAIRED_BYTES) return undefined;
  const decoded = decode(bytes);
  const isUtf16 = isMarkedUtf16(bytes);
  const text = decodeText(bytes);
  const isReadable = decoded.ok || (isUtf16 && !/[\0\ufffd]/.test(text));
  const rounds = isReadable && (await roundsFor(text, options));
  if (!rounds) return undefined;
  const repaired = rounds.reduce((current, { splices }) => applySplices(current, splices), text);
  const isEmpty = options.format === 'json' && repaired.trim() === '';
  const opened = await open(isEmpty ? '{}\n' : repaired, options);
  if (!opened.ok) return undefined;
  const document = { ...opened.value, bom: decoded.ok && decoded.value.bom };
  const asWas = { ...document, text, parsed: { ...document.parsed, tokens: () => originalTokens(document, rounds) } };
  const typos: Typo[] = [...(isUtf16 ? ['utf-16' as const] : []), ...(isEmpty ? ['empty' as const] : [])];
  return { document, asWas, typos: [...new Set([...typos, ...rounds.flatMap((round) => round.typos)])] };
}
