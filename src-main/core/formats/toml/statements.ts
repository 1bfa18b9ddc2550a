// The position of each table, key and value in a TOML text. One table can be spread over many statements.
import { type AST, parseTOML } from 'toml-eslint-parser';
import { cached } from '../../cached.ts';
import { groupBy } from '../../group-by.ts';
import type { Brackets } from '../brackets.ts';
import type { DataPath } from '../data.ts';
import type { Token } from '../syntax.ts';
import type { Span } from '../text.ts';

/** A `[header]` with the pairs below it. */
export interface Table extends Span {
  path: DataPath;
}

/** A `key = value` pair, or an item of an array. */
export interface Member extends Span {
  path: DataPath;
  /** The path of the table or array that the member is written in. */
  base: DataPath;
  value: Span;
  /** Set when the value is an inline table or an array. */
  brackets?: Brackets;
  /** Set when the member is written between brackets. */
  inside?: { brackets: Brackets; index: number };
}

export interface Statements {
  tables: Table[];
  members: Member[];
  tokens: Token[];
}

const groupsByStep = new WeakMap<object, Map<unknown, unknown[]>>();

/** The statements at or below a path, in their order. They are indexed on first use, since a batch asks for many paths. */
export function statementsAt<T extends { path: DataPath }>(all: readonly T[], path: DataPath): readonly T[] {
  return path.reduce((found: readonly T[], step, depth) => {
    const groups = cached(groupsByStep, found, () => groupBy(found, (statement) => statement.path[depth]));
    return (groups.get(step) ?? []) as T[];
  }, all);
}

function spanOf({ range }: { range: [number, number] }): Span {
  return { start: range[0], end: range[1] };
}

const LONG_STRING = 16 << 10;
const STRING_OR_COMMENT =
  /"""[^"\\]*(?:(?:\\[\s\S]|"(?!""))[^"\\]*)*"{3,5}|'''[\s\S]*?'{3,5}|"[^"\\]*(?:\\[\s\S][^"\\]*)*"|'[^']*'|#[^\n]*/g;

/** The parser overflows the stack on a long string, so it gets an empty array of the same length instead. */
function withoutLongStrings(text: string): string {
  return text.replace(STRING_OR_COMMENT, (found) =>
    found.length < LONG_STRING || found.startsWith('#') ? found : `[${' '.repeat(found.length - 2)}]`,
  );
}

export function readStatements(text: string): Statements {
  const program = parseTOML(withoutLongStrings(text), { tomlVersion: '1.1' });
  const tables: Table[] = [];
  const members: Member[] = [];
  const tokens = program.comments.map((comment): Token => ({ kind: 'comment', ...spanOf(comment) }));

  function addMember(node: AST.TOMLKeyValue | AST.TOMLContentNode, base: DataPath, inside?: Member['inside']): void {
    const isPair = node.type === 'TOMLKeyValue';
    const value = isPair ? node.value : node;
    const steps = isPair
      ? node.key.keys.map((key) => (key.type === 'TOMLBare' ? key.name : key.value))
      : [inside?.index ?? 0];
    const path = [...base, ...steps];
    // A literal that begins with a spread is several times slower to build.
    const member: Member = { path, base, value: spanOf(value), inside, ...spanOf(node) };
    members.push(member);
    if (isPair) tokens.push({ kind: 'key', path, ...spanOf(node.key) });
    const { start, end } = member.value;
    if (value.type === 'TOMLValue' || !'[{'.includes(text.charAt(start))) {
      const shown = value.type === 'TOMLValue' ? value.value : text.slice(start, end);
      tokens.push({ kind: 'value', path, value: shown, start, end });
      return;
    }
    const children = value.type === 'TOMLArray' ? value.elements : value.body;
    const brackets = { open: start, close: end - 1, items: children.map(spanOf) };
    member.brackets = brackets;
    for (const [index, child] of children.entries()) addMember(child, path, { brackets, index });
  }

  for (const node of program.body[0].body) {
    if (node.type === 'TOMLKeyValue') {
      addMember(node, []);
      continue;
    }
    tables.push({ path: node.resolvedKey, ...spanOf(node) });
    tokens.push({ kind: 'key', path: node.resolvedKey, ...spanOf(node.key) });
    for (const pair of node.body) addMember(pair, node.resolvedKey);
  }
  return { tables, members, tokens };
}
