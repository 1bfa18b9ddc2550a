import { Composer, type CST, Lexer, Parser, type ScalarTag, type YAMLError } from 'yaml';
import { type Outcome, succeed } from '../../problem.ts';
import type { Data, DataPath } from '../data.ts';
import { BACKSLASH_CAUSE, DUPLICATE_CAUSE, faultAt, MAX_DEPTH, type Parsed, tooDeepAt } from '../syntax.ts';
import { lineEnd, type Span } from '../text.ts';
import { checkBounds } from './bounds.ts';
import { holdsBlock, insertYaml, itemAt, removeYaml, replaceYaml } from './edit.ts';
import { outlineYaml } from './outline.ts';
import { JS_TAG } from './render.ts';

const jsTag: ScalarTag = { tag: 'tag:yaml.org,2002:js', resolve: (source) => ({ [JS_TAG]: source }) };

const CAUSES: Partial<Record<YAMLError['code'], string>> = {
  TAB_AS_INDENT: 'A line is indented with a tab (YAML needs spaces)',
  BAD_INDENT: 'The indentation does not line up, or a bracket is not closed,',
  BAD_DQ_ESCAPE: BACKSLASH_CAUSE,
  MISSING_CHAR: 'A quote, comma, colon or dash is missing',
  BLOCK_AS_IMPLICIT_KEY: 'The indentation does not line up, or a value with a colon lacks its quotes,',
  MULTILINE_IMPLICIT_KEY: 'A colon is missing, or the indentation does not line up,',
};

/** Feeds the parser by hand, to stop at the depth limit and to learn where the comments are. */
function readTokens(text: string): Outcome<{ tokens: CST.Token[]; comments: Span[] }> {
  const parser = new Parser();
  const tokens: CST.Token[] = [];
  const comments: Span[] = [];
  let scalarFollows = false;
  for (const lexeme of new Lexer().lex(text)) {
    if (!scalarFollows && lexeme.startsWith('#')) {
      comments.push({ start: parser.offset, end: parser.offset + lexeme.length });
    }
    scalarFollows = lexeme === '\x1f';
    for (const token of parser.next(lexeme)) tokens.push(token);
    // The stack also holds the document and the scalar being read.
    if (parser.stack.length > MAX_DEPTH + 2) return tooDeepAt(text, parser.offset);
  }
  return succeed({ tokens: [...tokens, ...parser.end()], comments });
}

export function parseYaml(text: string): Outcome<Parsed> {
  // The library accepts control characters, and uses some of them as internal markers.
  const control = text.search(/(?![\t\n\r\x7f-\x9f])\p{Cc}/u);
  if (control !== -1) return faultAt(text, control, 'syntax', 'There is an invisible character');
  const read = readTokens(text);
  if (!read.ok) return read;
  const { tokens, comments } = read.value;
  // The library's own check for duplicate keys takes quadratic time, so the outline does it.
  const composer = new Composer({
    keepSourceTokens: true,
    uniqueKeys: false,
    merge: true,
    logLevel: 'silent',
    customTags: [jsTag],
  });
  const [document, second] = composer.compose(tokens, true, text.length);
  if (!document) throw new Error('The composer was told to always give a document.');
  const [error] = document.errors;
  if (error) return faultAt(text, error.pos[0], 'syntax', CAUSES[error.code] ?? 'The YAML is not valid');
  if (second) {
    const hint = 'Join the documents into one, then try again.';
    return faultAt(text, second.range[0], 'several-documents', 'A second YAML document starts', hint);
  }

  const { root, duplicate, tokens: found } = outlineYaml(document.contents, comments);
  if (duplicate !== undefined) return faultAt(text, duplicate, 'duplicate-key', DUPLICATE_CAUSE);
  const outOfBounds = checkBounds(text, document.contents);
  if (outOfBounds) return outOfBounds;
  let data: Data;
  try {
    data = document.toJS({ maxAliasCount: -1 });
  } catch {
    return faultAt(text, Math.max(0, text.search(/<<\s*:/)), 'syntax', 'A merge (<<) has no map to merge, starting');
  }

  function spanOf(path: DataPath): Span | undefined {
    const item = itemAt(root, path);
    // A block's span includes the rest of its last line.
    return item && { start: item.start, end: holdsBlock(item) ? lineEnd(text, item.end) : item.end };
  }

  const range = document.contents?.range;
  return succeed({
    data: range && range[1] > range[0] ? data : undefined,
    insert: (parent, key, value) => insertYaml(text, root, [...parent, key], value),
    replace: (path, value) => replaceYaml(text, root, path, value),
    remove: (path) => removeYaml(text, root, path),
    holdsComment(path) {
      const span = spanOf(path);
      return span !== undefined && comments.some(({ start }) => start > span.start && start < span.end);
    },
    spanOf,
    tokens: () => found,
  });
}
