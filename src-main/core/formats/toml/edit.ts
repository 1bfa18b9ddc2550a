import { addItem, INLINE, removeItem } from '../brackets.ts';
import { type Data, type DataPath, isMap, startsWithPath } from '../data.ts';
import {
  applySplices,
  indentAt,
  isBlank,
  lineAt,
  lineStart,
  linesAbove,
  linesAtEnd,
  linesBelow,
  nextLineStart,
  previousLineEnd,
  type Splice,
  withoutLines,
  withoutStatement,
} from '../text.ts';
import { holdsOneTable, renderInline, renderPair, renderTable } from './render.ts';
import { readStatements, type Statements, statementsAt, type Table } from './statements.ts';

/** Comments right below a table belong to it, unless the next header follows them directly. */
function endOfTable(text: string, table: Table): number {
  let end = table.end;
  for (let next = nextLineStart(text, end); next < text.length; next = nextLineStart(text, next)) {
    const line = lineAt(text, next);
    if (isBlank(line)) break;
    if (!line.trimStart().startsWith('#')) return table.end;
    end = next;
  }
  return end;
}

function addTable(text: string, { tables }: Statements, near: DataPath, lines: string[]): Splice {
  const sibling = near.length > 0 ? statementsAt(tables, near).at(-1) : undefined;
  if (!sibling) return linesAtEnd(text, text === '' ? lines : ['', ...lines]);
  const indent = indentAt(text, sibling.start);
  return linesBelow(text, endOfTable(text, sibling), ['', ...lines.map((line) => indent + line)]);
}

export function insertToml(text: string, statements: Statements, path: DataPath, value: Data): Splice[] {
  const parent = path.slice(0, -1);
  const inline = statements.members.findLast((member) => member.brackets && startsWithPath(parent, member.path));
  if (inline?.brackets) {
    const isItem = typeof path.at(-1) === 'number';
    const item = isItem ? renderInline(value) : renderPair(path.slice(inline.path.length), value);
    return addItem(text, inline.brackets, INLINE, () => item);
  }

  // Follow the file's style: if the sibling keys are pairs, the new key is a pair too.
  const neighbour = statementsAt(statements.members, parent).findLast(
    (member) => !member.inside && member.base.length <= parent.length,
  );
  if (!neighbour || parent.length === 0 || typeof path.at(-1) === 'number') {
    if (isMap(value)) return [addTable(text, statements, parent, renderTable(path, value))];
    if (holdsOneTable(value)) return [addTable(text, statements, parent, renderTable([...path, 0], value[0]))];
  }
  if (neighbour) {
    const pair = renderPair(path.slice(neighbour.base.length), value);
    return [linesBelow(text, neighbour.end, [indentAt(text, neighbour.start) + pair])];
  }
  const key = String(path.at(-1));
  const header = statementsAt(statements.tables, parent).find((table) => table.path.length === parent.length);
  if (header) return [linesBelow(text, header.end, [renderPair([key], value)])];
  if (parent.length === 0) return [linesAbove(text, 0, [renderPair([key], value)])];
  return [addTable(text, statements, parent, renderTable(parent, { [key]: value }))];
}

/** Removes a table together with the blank line that separates it. */
function withoutTable(text: string, table: Table): Splice {
  const above = previousLineEnd(text, table.start);
  if (lineStart(text, table.start) > 0) {
    return withoutLines(text, { start: isBlank(lineAt(text, above)) ? above : table.start, end: table.end });
  }
  const below = nextLineStart(text, table.end);
  const takesBlank = below < text.length && isBlank(lineAt(text, below));
  return withoutLines(text, { start: table.start, end: takesBlank ? below : table.end });
}

export function removeToml(text: string, statements: Statements, path: DataPath): Splice[] {
  const tables = statementsAt(statements.tables, path);
  const members = statementsAt(statements.members, path).filter((member) => member.base.length < path.length);
  const inside = members.at(-1)?.inside;
  if (!inside) {
    const pairs = members.map((member) =>
      member.path.length === path.length ? withoutStatement(text, member) : withoutLines(text, member),
    );
    return [...tables.map((table) => withoutTable(text, table)), ...pairs];
  }
  const splices = removeItem(text, inside.brackets, inside.index);
  if (members.length === 1) return splices;
  // For dotted keys in an inline table, remove one at a time, since each removal moves the commas.
  const shorter = applySplices(text, splices);
  const rest = applySplices(shorter, removeToml(shorter, readStatements(shorter), path));
  return [{ start: 0, end: text.length, text: rest }];
}
