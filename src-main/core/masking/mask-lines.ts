// Masks a document's lines for display. Tokens come from the whole document, because a line alone does not show that it
// is inside a comment, a long string or a map of secrets.
import { cached } from '../cached.ts';
import { type Data, type DataPath, sameData, scalarText, valueAt } from '../formats/data.ts';
import type { Document } from '../formats/document.ts';
import { foldedIn } from '../formats/folds.ts';
import { showInvisible } from '../formats/invisible.ts';
import type { Token } from '../formats/syntax.ts';
import { quote, type Span } from '../formats/text.ts';
import { harmlessArguments, harmlessCommand, maskNamedValue } from './harmless.ts';
import { createSecretFinder } from './known-secrets.ts';
import { maskComment } from './mask-comment.ts';
import { hide, isReference, isSecretName, MASK, maskArgument, maskText } from './mask-text.ts';
import type { SecretKeys } from './secret-keys.ts';
import { SHORTEST_REPEATED } from './secrets.ts';

export interface TextPart {
  text: string;
  kind?: 'key' | 'value' | 'comment';
  /** The value is masked, and differs from the value before the change. */
  isChanged?: boolean;
}

export interface MaskOptions {
  /** Secrets to hide wherever they appear. */
  known: readonly string[];

  /** The depth of server names in the document. A name may contain “auth” without being secret. */
  nameDepth: number;
  keys: SecretKeys;
  /** Hides nothing, because the user asked to see the values. */
  showsAll?: boolean;
  /** The data before a change, to mark the masked values that it changes. */
  earlier?: Data;
}

/** The keys under which agents keep a command line, or an address. */
const LINE_KEY = /^(command|cmd|args|arguments)$/i;
const ADDRESS_KEY = /(url|uri|endpoint)$/i;

const shownLines = new WeakMap<readonly Data[], string[]>();

/** Masks one word of a command line in the context of the words before it, the same way as the server list. */
function maskWord({ parsed }: Document, path: DataPath, text: string, known: readonly string[]): string {
  const [list, index] = [valueAt(parsed.data, path.slice(0, -1)), path.at(-1) as number];
  const previous = scalarText(valueAt(list, [index - 1]));
  const masked = maskArgument(text, previous, known);
  if (!Array.isArray(list) || masked !== text || scalarText(list[index]) !== text)
    return harmlessArguments('', [previous, masked], 'screen')[1] ?? MASK;
  const shown = cached(shownLines, list, () => {
    const words = list.map(scalarText);
    const entry = valueAt(parsed.data, path.slice(0, -2));
    if (!/^arg/i.test(String(path.at(-2)))) {
      const [command = '', ...args] = words;
      return [harmlessCommand(command, 'screen'), ...harmlessArguments(command, args, 'screen')];
    }
    const command = ['command', 'cmd', 'path'].map((key) => scalarText(valueAt(entry, [key]))).find(Boolean);
    return harmlessArguments(command ?? '', words, 'screen');
  });
  return shown[index] ?? MASK;
}

function maskValue(document: Document, path: DataPath, text: string, options: MaskOptions): string {
  const { known, nameDepth } = options;
  // A rule's key is a tool's name, such as `notes_get_token`, and does not make its value a secret.
  if (path[0] === 'permission' && /^(allow|ask|deny)$/.test(text)) return text;
  // A server's name may contain “auth” without being secret. A map such as `env` at the same depth is not a name.
  const isName = (step: string, index: number): boolean =>
    index === nameDepth && path.length > index + 1 && !options.keys.valueMaps.includes(step.toLowerCase());
  const keys = path.filter((step, index) => typeof step === 'string' && !isName(step, index)).map(String);
  if (keys.some((key) => options.keys.nameHolders.includes(key)) && /^[A-Z_][A-Z\d_]*$/.test(text)) return text;

  if (keys.some((key) => options.keys.valueMaps.includes(key.toLowerCase()) || isSecretName(key)))
    return keys.slice(0, -1).some(isSecretName) ? hide(text) : maskNamedValue(keys.at(-1) ?? '', text, known);
  const [index, key] = [path.at(-1), String(path.findLast((step) => typeof step === 'string'))];
  if (typeof index === 'number')
    return LINE_KEY.test(key)
      ? maskWord(document, path, text, known)
      : maskArgument(text, scalarText(valueAt(document.parsed.data, [...path.slice(0, -1), index - 1])), known);
  const masked = maskText(text, known);
  if (/^(command|cmd)$/i.test(key)) return harmlessCommand(masked, 'screen');
  return LINE_KEY.test(key) || ADDRESS_KEY.test(key) ? harmlessArguments('', [masked], 'screen').join() : masked;
}

/** The text to show in place of a token, or undefined to show the token as it is. */
function replacementFor(document: Document, token: Token, options: MaskOptions): string | undefined {
  const raw = document.text.slice(token.start, token.end);
  if (token.kind !== 'value') {
    if (options.showsAll) return undefined;
    const shown = token.kind === 'comment' ? maskComment(raw, options.known) : maskText(raw, options.known);
    return shown === raw ? undefined : shown;
  }
  const [folded] = foldedIn(raw, document.folds);
  if (folded) return `${folded[0]} … ${folded.at(-1)}`;
  if (
    options.showsAll ||
    typeof token.value === 'boolean' ||
    /^(null|~|\*[\w-]+|["']?(`\w* ?\$\{)?process\.env\.\w+(\}`)?["']?)$/.test(raw)
  )
    return undefined;
  const text = typeof token.value === 'string' ? token.value : raw;
  const shown = maskValue(document, token.path, text, options);
  if (shown === text) return undefined;
  // A repair's diff must still show the curly quotes that it straightens.
  if (/^[“”„].*["“”]$|^".*[“”]$/.test(raw) && raw !== text) return raw[0] + shown + raw.at(-1);
  return /[\r\n]/.test(raw) ? MASK : /^["']/.test(raw) ? quote(shown) : shown;
}

/** The values whose key marks them as secret. They may appear again in an argument or a comment. */
function namedSecrets(tokens: readonly Token[], { nameHolders }: SecretKeys): Set<string> {
  const values = tokens.flatMap((token) => {
    if (token.kind !== 'value' || typeof token.value !== 'string') return [];
    const isNamed =
      isSecretName(String(token.path.at(-1))) && !token.path.some((key) => nameHolders.includes(String(key)));
    return isNamed ? [token.value] : [];
  });
  return new Set(values.filter((value) => value.length >= SHORTEST_REPEATED && !isReference(value)));
}

function hadOtherValue(token: Token, earlier: Data | undefined): boolean {
  if (token.kind !== 'value') return false;
  const old = valueAt(earlier, token.path);
  return old !== undefined && !sameData(old, token.value);
}

/** Tokens are sorted and do not overlap, so a binary search finds the first. */
function tokensWithin(tokens: readonly Token[], { start, end }: Span): Token[] {
  let [low, high] = [0, tokens.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((tokens[middle] as Token).end > start) high = middle;
    else low = middle + 1;
  }
  while (high < tokens.length && (tokens[high] as Token).start < end) high++;
  return tokens.slice(low, high);
}

interface MaskedToken {
  /** The text to show in place of the token, if any. */
  text?: string;
  /** The secrets to hide in the token. */
  known: readonly string[];
}

/** Returns a function that masks any span of one line. A token that the span cuts is never partly revealed. */
export function createMasker(document: Document, options: MaskOptions): (span: Span) => TextPart[] {
  const { text } = document;
  let coveredUntil = 0;
  const tokens = document.parsed
    .tokens()
    .toSorted((a, b) => a.start - b.start)
    .filter(({ end }) => {
      const isCovered = end <= coveredUntil;
      coveredUntil = Math.max(coveredUntil, end);
      return !isCovered;
    });
  const secrets = namedSecrets(tokens, options.keys);
  const knownIn = createSecretFinder(options.known);
  function maskToken(token: Token): MaskedToken {
    const raw = text.slice(token.start, token.end);
    const words = token.kind === 'key' ? [] : raw.split(/[\s"'=:,]+/);
    const whole = token.kind === 'value' ? String(token.value) : '';
    const repeated = [whole, ...words].filter((word) => secrets.has(word));
    const known = [...new Set([...knownIn(raw), ...knownIn(whole), ...repeated])];
    return { text: replacementFor(document, token, { ...options, known }), known };
  }
  // Cache by token, since one token may span many lines. Keys are cached by their text, which many entries repeat.
  const maskedTokens = new Map<Token | string, MaskedToken>();
  function maskTokenOnce(token: Token): MaskedToken {
    const identity = token.kind === 'key' ? text.slice(token.start, token.end) : token;
    return cached(maskedTokens, identity, () => maskToken(token));
  }
  return ({ start, end }) => {
    const parts: TextPart[] = [];
    let at = start;
    for (const token of tokensWithin(tokens, { start, end })) {
      if (token.start > at) parts.push({ text: text.slice(at, token.start) });
      const visible = text.slice(Math.max(at, token.start), Math.min(end, token.end));
      const masked = maskTokenOnce(token);
      const isWhole = token.start >= at && token.end <= end;
      const partial = (): string =>
        token.kind === 'comment' ? maskComment(visible, masked.known) : visible.replace(/\S.*/s, MASK);
      const shown = masked.text === undefined ? visible : isWhole ? masked.text : partial();
      const isChanged = masked.text?.includes(MASK) && hadOtherValue(token, options.earlier);
      parts.push({ text: shown, kind: token.kind, ...(isChanged && { isChanged }) });
      at = Math.min(end, token.end);
    }
    if (at < end) parts.push({ text: text.slice(at, end) });
    return parts.map((part) => ({ ...part, text: showInvisible(part.text) }));
  };
}
