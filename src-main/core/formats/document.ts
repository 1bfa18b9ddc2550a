// A config file as text and data together. After every edit the text is parsed again and compared with the expected
// data, so a bug in a format's editor ends in a refusal and never in a damaged file.
import { type Failure, fail, type Outcome, succeed } from '../problem.ts';
import type { ProblemCode } from '../problem-codes.ts';
import {
  type Data,
  type DataPath,
  type Edit,
  isEmpty,
  isMap,
  sameData,
  startsWithPath,
  valueAt,
  withEdit,
  withoutEmptyParents,
} from './data.ts';
import { decode, encode } from './decode.ts';
import { type Folded, type Folds, foldedIn, unfold } from './folds.ts';
import { fold } from './json/fold.ts';
import { skimJson } from './json/skim.ts';
import { type Candidates, type Format, faultAt, MAX_ITEMS, type Parse, type Parsed, type Token } from './syntax.ts';
import { withSyntaxHint } from './syntax-hints.ts';
import { applySplices, insertion, lineEnding, lineStart, quote } from './text.ts';

export interface Document {
  bom: boolean;
  /** With large values outside the focus path folded away. See folds.ts. */
  text: string;
  folds: Folds;
  parsed: Parsed;
  parse: Parse;
}

/** The extensions to JSON that an agent's parser accepts. */
export interface Leniency {
  comments?: boolean;
  trailingCommas?: boolean;
}

export interface OpenOptions {
  format: Format;
  accepts?: Leniency;
  /** The path that will be read or edited. With it, large values elsewhere may be folded. */
  focus?: readonly string[];
}

async function loadParser(format: Format): Promise<Parse> {
  if (format === 'json') return (await import('./json/parse.ts')).parseJson;
  if (format === 'toml') return (await import('./toml/parse.ts')).parseToml;
  return (await import('./yaml/parse.ts')).parseYaml;
}

async function foldJson(text: string, options: OpenOptions): Promise<Outcome<Folded>> {
  const outline = await skimJson(text, options.focus);
  if (!outline.ok) return outline;
  const { firstComment, firstTrailingComma } = outline.value;
  const rejected = (at: number, what: string): Failure => {
    const hint = `Remove that ${what} from the file, then try again.`;
    return faultAt(text, at, 'agent-rejects-syntax', `This agent cannot read the ${what}`, hint);
  };
  if (firstComment !== undefined && !options.accepts?.comments) return rejected(firstComment, 'comment');
  if (firstTrailingComma !== undefined && !options.accepts?.trailingCommas) {
    return rejected(firstTrailingComma, 'trailing comma');
  }
  return succeed(options.focus ? fold(text, outline.value, options.focus) : { text, folds: new Map() });
}

async function foldForeign(text: string, options: OpenOptions): Promise<Outcome<Folded>> {
  if (options.format === 'json') return foldJson(text, options);
  const ownKey = options.focus?.[0];
  if (options.format !== 'toml' || ownKey === undefined) return succeed({ text, folds: new Map() });
  return checkItems(text, 'toml') ?? succeed((await import('./toml/fold.ts')).foldToml(text, ownKey));
}

function checkItems(text: string, format: Format): Failure | undefined {
  const separator = /[,\n]/g;
  for (let count = 1; separator.test(text); count++) {
    if (count <= MAX_ITEMS[format]) continue;
    const message = `The file is too large: it has more than ${MAX_ITEMS[format].toLocaleString('en')} lines and list items.`;
    return fail('too-large', message, 'Make the change by hand.');
  }
  return undefined;
}

export async function openDocument(bytes: Uint8Array, options: OpenOptions): Promise<Outcome<Document>> {
  const decoded = decode(bytes);
  if (!decoded.ok) return decoded;
  const { text, bom } = decoded.value;
  const folded = await foldForeign(text, options);
  if (!folded.ok) return withSyntaxHint(text, options.format, folded);
  const tooManyItems = checkItems(folded.value.text, options.format);
  if (tooManyItems) return tooManyItems;
  const parse = await loadParser(options.format);
  const parsed = parse(folded.value.text);
  if (!parsed.ok) return withSyntaxHint(text, options.format, parsed);
  return succeed({ ...folded.value, bom, parsed: parsed.value, parse });
}

export function documentBytes({ text, folds, bom }: Document): Uint8Array {
  return encode({ text: unfold(text, folds), bom });
}

/** The value at a path of strict JSON, with its folded members parsed. */
export function unfoldedAt({ parsed, folds }: Document, path: DataPath): Data | undefined {
  const value = valueAt(parsed.data, path);
  if (!isMap(value)) return value;
  const members = Object.entries(value).map(([key, member]) => {
    const [folded] = typeof member === 'string' ? foldedIn(`"${member}"`, folds) : [];
    return [key, folded === undefined ? member : JSON.parse(folded)];
  });
  return Object.fromEntries(members);
}

/** A failure that gives the line and column of the value at a path. */
export function faultIn(document: Document, path: DataPath, code: ProblemCode, cause: string, hint?: string): Failure {
  const tokens = document.parsed.tokens();
  let token: Token | undefined;
  // A value that is missing, or comes from an alias, is placed at its nearest parent.
  for (let depth = path.length; depth > 0 && !token; depth--) {
    const prefix = path.slice(0, depth);
    token = tokens.find((other) => other.kind !== 'comment' && startsWithPath(other.path, prefix));
  }
  const offset = token?.start ?? Math.max(0, document.text.search(/\S/));
  const above = unfold(document.text.slice(0, offset), document.folds);
  return faultAt(above, above.length, code, cause, hint);
}

function usualCandidates(parsed: Parsed, { path, value }: Edit): Candidates {
  if (value === undefined) return parsed.remove(path);
  // Find the deepest part of the path that exists, and nest the value under the rest of the path.
  let depth = path.length;
  while (depth > 0 && valueAt(parsed.data, path.slice(0, depth)) === undefined) depth--;
  const existing = path.slice(0, depth);
  const wrapped = (from: number): Data => withEdit(undefined, { path: path.slice(from), value }) ?? null;
  const key = path[depth];
  const parent = valueAt(parsed.data, existing);
  if (key === undefined || parent === undefined || parent === null) return parsed.replace(existing, wrapped(depth));
  return parsed.insert(existing, key, wrapped(depth + 1));
}

/** Each form of the data that counts as a correct result of the edit. */
function resultsOf(data: Data | undefined, edit: Edit): (Data | undefined)[] {
  const parent = edit.path.slice(0, -1);
  const list = valueAt(data, parent);
  const appends = Array.isArray(list) && edit.path.at(-1) === list.length && edit.anyPlace;
  const early = appends ? [{ path: parent, value: list.toSpliced(-1, 0, edit.value ?? null) }] : [];
  return [edit, ...early].map((each) => withoutEmptyParents(withEdit(data, each), edit.path));
}

/** A replaced string keeps its style of quotes, so that changing it back restores the old bytes. */
function inOldQuotes({ text, parsed }: Document, { path, value }: Edit, usual: Candidates): Candidates {
  const [splice, second] = usual[0] ?? [];
  if (!splice || second || typeof value !== 'string' || typeof valueAt(parsed.data, path) !== 'string') return [];
  if (text[splice.start] === '"') return [[{ ...splice, text: quote(value) }]];
  if (text[splice.start] === "'") return /^[ -&(-~]*$/.test(value) ? [[{ ...splice, text: `'${value}'` }]] : [];
  // YAML needs no quotes around a long word that neither of its versions takes for a number or a date.
  const isWord = /^[\w-][\w ./@+=-]{6,}\w$/.test(value) && !/^[\d_.eE+-]*$|^[+-]?0[bxo]/.test(value);
  return isWord ? [[{ ...splice, text: value }]] : [];
}

/** New items go before the first one, laid out as it is, so that the others keep their lines and comments. */
function inFrontOfList({ text, parsed }: Document, { path, value, inFront }: Edit): Candidates {
  const items = inFront && Array.isArray(value) ? value.slice(0, inFront) : [];
  const rendered = items.flatMap((item) => parsed.replace([...path, 0], item)[0]?.[0] ?? []);
  const at = rendered[0]?.start;
  if (at === undefined) return [];
  const lead = text.slice(lineStart(text, at), at);
  const gap = /^\s*(-\s+)?$/.test(lead) ? `${lead.includes('-') ? '' : ','}${lineEnding(text)}${lead}` : ', ';
  return [[insertion(at, rendered.map((own) => own.text + gap).join(''))]];
}

export function candidatesFor(document: Document, edit: Edit): Candidates {
  const usual = usualCandidates(document.parsed, edit);
  return [...inFrontOfList(document, edit), ...inOldQuotes(document, edit, usual), ...usual];
}

function applyEdit(document: Document, edit: Edit): Outcome<Document> {
  const expected = resultsOf(document.parsed.data, edit);
  for (const splices of candidatesFor(document, edit)) {
    const edited = withText(document, applySplices(document.text, splices));
    if (!edited) continue;
    const data = withoutEmptyParents(edited.parsed.data, edit.path);
    if (expected.some((result) => sameData(data, result))) return succeed(edited);
  }
  // A TOML table has no single value to overwrite.
  const old = valueAt(document.parsed.data, edit.path);
  if (edit.value !== undefined && typeof edit.path.at(-1) === 'string' && (isMap(old) || Array.isArray(old))) {
    const replaced = editDocument(document, [{ path: edit.path }, edit]);
    if (replaced.ok) return replaced;
  }
  const cause = 'This cannot be edited without changing other settings, because of how it is written';
  return faultIn(document, edit.path, 'unsafe-edit', cause, 'Make this change by hand.');
}

export function editDocument(document: Document, edits: readonly Edit[]): Outcome<Document> {
  let result = succeed(document);
  for (const edit of edits) if (result.ok) result = applyEdit(result.value, edit);
  return result;
}

/** Undefined when the text is not valid. */
export function withText(document: Document, text: string): Document | undefined {
  const parsed = document.parse(text);
  return parsed.ok ? { ...document, text, parsed: parsed.value } : undefined;
}

/** The numbers below a path that would be written differently from their parsed value, such as 3.10 or a long id. */
export function inexactNumbers({ text, parsed }: Document, path: DataPath): { path: DataPath; value: string }[] {
  return parsed.tokens().flatMap((token) => {
    if (token.kind !== 'value' || typeof token.value !== 'number' || !startsWithPath(token.path, path)) return [];
    const written = text.slice(token.start, token.end);
    return written === String(token.value) ? [] : [{ path: token.path.slice(path.length), value: written }];
  });
}

export function commentsIn({ text, parsed }: Document): string[] {
  return parsed.tokens().flatMap(({ kind, start, end }) => (kind === 'comment' ? [text.slice(start, end)] : []));
}

/** Edits inside the value at `within`. A part that comes from a YAML alias or merge is written out in full. */
export function editWithin(document: Document, within: DataPath, edit: Edit): Outcome<Document> {
  const wanted = withEdit(document.parsed.data, edit);
  let result = applyEdit(document, edit);
  for (let depth = edit.path.length - 1; !result.ok && depth >= within.length; depth--) {
    const parent = edit.path.slice(0, depth);
    result = applyEdit(document, { path: parent, value: valueAt(wanted, parent) });
  }
  return result;
}

/** Removes a value, and then each parent that it leaves empty, except for the outermost `keepDepth` parents. */
export function removeWithParents(document: Document, path: DataPath, keepDepth: number): Outcome<Document> {
  const removed = applyEdit(document, { path });
  if (!removed.ok) return removed;
  const { parsed } = removed.value;
  const parent = path.slice(0, -1);
  const left = valueAt(parsed.data, parent);
  if (!isEmpty(left)) return removed;
  if (parent.length > keepDepth) {
    if (left === undefined || parsed.holdsComment(parent)) return removed;
    return removeWithParents(removed.value, parent, keepDepth);
  }
  // An emptied YAML block parses as null, which agents do not accept as an empty list.
  const isList = typeof path.at(-1) === 'number';
  const needsValue = left === null || (left === undefined && isList);
  return needsValue ? applyEdit(removed.value, { path: parent, value: isList ? [] : {} }) : removed;
}
