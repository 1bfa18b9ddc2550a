import { parse, TomlError } from 'smol-toml';
import { ParseError } from 'toml-eslint-parser';
import { type Failure, fail, type Outcome, succeed } from '../../problem.ts';
import { type Data, type DataPath, nestsDeeperThan } from '../data.ts';
import {
  BACKSLASH_CAUSE,
  CURLY_CAUSE,
  CURLY_QUOTE,
  DUPLICATE_CAUSE,
  faultAt,
  MAX_DEPTH,
  type Parsed,
  tooDeepAt,
} from '../syntax.ts';
import { lineAt, offsetOfLine } from '../text.ts';
import { insertToml, removeToml } from './edit.ts';
import { renderInline } from './render.ts';
import { readStatements, type Statements, statementsAt } from './statements.ts';

// The parser's message quotes the file, which may hold secrets, so it is used only to pick one of our sentences.
function explain(text: string, error: TomlError): Failure {
  const start = offsetOfLine(text, error.line);
  const at = Math.min(text.length, start + error.column - 1);
  const line = lineAt(text, start);
  const reason = error.message.split('\n', 1)[0] ?? '';
  const syntax = (cause: string, offset = at): Failure => faultAt(text, offset, 'syntax', cause);

  if (/nested/.test(reason)) return tooDeepAt(text, at);
  if (/redefine/.test(reason)) return faultAt(text, at, 'duplicate-key', DUPLICATE_CAUSE);
  if (/escape/.test(reason)) return syntax(BACKSLASH_CAUSE, Math.max(start, text.lastIndexOf('\\', at)));
  if (CURLY_QUOTE.test(line)) return syntax(CURLY_CAUSE, start + line.search(CURLY_QUOTE));
  if (/^\s*(\{|"[^"]*"\s*:)/.test(line)) return syntax('There is JSON in this TOML file');
  if (/comma/.test(reason)) return syntax('A comma or a closing bracket is missing');
  if (/string/.test(reason)) return syntax('A closing quote is missing');
  if (/value|number/.test(reason)) return syntax('A value is missing or lacks its quotes');
  return syntax('The TOML is not valid');
}

export function parseToml(text: string): Outcome<Parsed> {
  let data: Data;
  try {
    data = parse(text, { integersAsBigInt: 'asNeeded', maxDepth: MAX_DEPTH }) as Data;
  } catch (error) {
    if (error instanceof TomlError) return explain(text, error);
    throw error;
  }
  let statements: Statements;
  try {
    statements = readStatements(text);
  } catch (error) {
    // The second parser is stricter, for example about dates.
    if (error instanceof ParseError) return faultAt(text, error.index, 'syntax', 'The TOML is not valid');
    if (!(error instanceof RangeError)) throw error;
    return fail('too-large', 'A key or number in the file is too long to read.', 'Make the change by hand.');
  }
  const { tables, members, tokens } = statements;
  if (nestsDeeperThan(data, MAX_DEPTH)) {
    const isDeep = ({ path }: { path: DataPath }): boolean => path.length >= MAX_DEPTH;
    return tooDeepAt(text, (tables.find(isDeep) ?? members.find(isDeep))?.start ?? 0);
  }

  return succeed({
    data,
    insert: (parent, key, value) => [insertToml(text, statements, [...parent, key], value)],
    replace(path, value) {
      const member = statementsAt(members, path).find((other) => other.path.length === path.length);
      return member ? [[{ ...member.value, text: renderInline(value) }]] : [];
    },
    remove: (path) => [removeToml(text, statements, path)],
    holdsComment(path) {
      const splices = removeToml(text, statements, path);
      const comments = tokens.filter((token) => token.kind === 'comment');
      return comments.some(({ start }) => splices.some((splice) => start >= splice.start && start < splice.end));
    },
    spanOf: () => undefined,
    tokens: () => tokens,
  });
}
