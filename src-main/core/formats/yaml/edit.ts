import { addItem, INLINE, removeItem } from '../brackets.ts';
import type { Data, DataPath } from '../data.ts';
import type { Candidates } from '../syntax.ts';
import {
  deletion,
  insertion,
  lineAt,
  lineStart,
  linesAbove,
  linesAtEnd,
  linesBelow,
  matchAt,
  nextLineStart,
  type Splice,
  skipSpaces,
  startsLine,
  withoutLines,
  withoutStatement,
} from '../text.ts';
import type { Collection, Item } from './outline.ts';
import {
  needsBlock,
  needsNoQuotes,
  renderBelowKey,
  renderBlock,
  renderBlockItem,
  renderFlow,
  renderFlowItem,
  type YamlStyle,
} from './render.ts';

function columnOf(text: string, offset: number): number {
  return offset - lineStart(text, offset);
}

function dashOf(text: string, list: Collection | undefined): string | undefined {
  const last = list?.isList ? list.items.at(-1) : undefined;
  return last && /^- +(?=[^\s#])/.exec(text.slice(last.start, last.end))?.[0];
}

/** The file's style, taken from its first nested block map and block list. */
function styleOf(text: string, root: Collection | undefined): YamlStyle {
  const firstBlock = (isList: boolean): Collection | undefined =>
    root?.items.find((item) => holdsBlock(item) && item.collection?.isList === isList)?.collection;
  const indentOf = (block: Collection | undefined): string | undefined => {
    const [inner, outer] = [block?.items[0], root?.items[0]];
    return inner && outer && ' '.repeat(Math.max(0, columnOf(text, inner.start) - columnOf(text, outer.start)));
  };
  const list = firstBlock(true);
  const unit = indentOf(firstBlock(false)) || indentOf(list) || '  ';
  return { unit, listIndent: indentOf(list) ?? unit, dash: dashOf(text, list) ?? '- ' };
}

function collectionAt(root: Collection | undefined, path: DataPath): Collection | undefined {
  return path.length === 0 ? root : itemAt(root, path)?.collection;
}

export function itemAt(root: Collection | undefined, path: DataPath): Item | undefined {
  return collectionAt(root, path.slice(0, -1))?.items.find((item) => item.key === path.at(-1));
}

/** Whether the item's value is a map or list in block style. */
export function holdsBlock({ collection }: Item): boolean {
  return collection !== undefined && !collection.brackets;
}

/** Comments indented below an item belong to it. */
function endOfItem(text: string, item: Item): number {
  const ownComment = new RegExp(`^ {${columnOf(text, item.start) + 1},}#`);
  let end = item.end;
  for (let next = nextLineStart(text, end); next < text.length; next = nextLineStart(text, next)) {
    if (!ownComment.test(lineAt(text, next))) break;
    end = next;
  }
  return end;
}

/** Parsers disagree on a last block scalar with no line break, so an edit must not add or remove that break. */
function blockScalarEndsAt(text: string, collection: Collection | undefined, offset: number): boolean {
  const item = collection?.items.find(({ end }) => end >= offset);
  if (item?.collection) return blockScalarEndsAt(text, item.collection, offset);
  return item?.value?.end === offset && /^[|>](?!\d?-)/.test(text.slice(item.value.start, offset));
}

function indented(text: string, item: Item, lines: string[]): string[] {
  const indent = ' '.repeat(columnOf(text, item.start));
  return lines.map((line) => indent + line);
}

export function insertYaml(text: string, root: Collection | undefined, path: DataPath, value: Data): Candidates {
  const parent = collectionAt(root, path.slice(0, -1));
  const key = path.at(-1);
  if (!parent || key === undefined) return [];
  if (parent.brackets) return [addItem(text, parent.brackets, INLINE, () => renderFlowItem(key, value))];

  const [first, last] = [parent.items[0], parent.items.at(-1)];
  if (!first || !last) return [];
  const style = styleOf(text, root);
  const dash = dashOf(text, parent) ?? style.dash;
  const lines = indented(text, first, renderBlockItem(key, value, { ...style, dash }));
  const above = [last, first].map((item) => [linesAbove(text, item.start, lines)]);
  const below = [linesBelow(text, endOfItem(text, last), lines)];
  return last.end === text.length && blockScalarEndsAt(text, parent, last.end) ? [...above, below] : [below, ...above];
}

export function replaceYaml(text: string, root: Collection | undefined, path: DataPath, value: Data): Candidates {
  const style = styleOf(text, root);
  if (path.length === 0) {
    const lines = renderBlock(value, style);
    const endMarker = text.search(/^\.\.\.(?=\s|$)/m);
    const added = endMarker === -1 ? linesAtEnd(text, lines) : linesAbove(text, endMarker, lines);
    const typedNull = text.search(/(?<=^(?:--- )? *)(?:~|null)(?=\s|$)/im);
    return [typedNull === -1 ? [added] : [insertion(typedNull, '# '), added]];
  }
  const item = itemAt(root, path);
  if (!item) return [];
  const wasPlain = item.value !== undefined && /[\w/]/.test(text[item.value.start] ?? '');
  const flow = wasPlain && typeof value === 'string' && needsNoQuotes(value) ? value : renderFlow(value);
  const inBlock = !collectionAt(root, path.slice(0, -1))?.brackets;
  const candidates: Candidates = [];
  if (inBlock && needsBlock(value) && !item.collection && item.afterIndicator && typeof item.key === 'string') {
    const lines = indented(text, item, renderBelowKey(value, style));
    const below = linesBelow(text, item.end, lines);
    // Adding only inserts, so an anchor or tag stays, and a `null` that was typed out becomes a comment.
    if (!item.value) candidates.push([below]);
    else if (/^(~|null)$/i.test(text.slice(item.value.start, item.end)))
      candidates.push([insertion(item.value.start, '# '), below]);
    candidates.push([deletion(item.afterIndicator, item.end), below]);
  }
  if (item.value && !holdsBlock(item)) candidates.push([{ ...item.value, text: flow }]);
  if (item.afterIndicator) candidates.push([{ start: item.afterIndicator, end: item.end, text: ` ${flow}` }]);
  else if (!item.value) candidates.push([insertion(item.end, `: ${flow}`)]);
  return candidates;
}

/** Removes the blank lines, and a comment's indentation, that a block scalar above them would take as its own text. */
function gapAfter(text: string, offset: number): Splice[] {
  const gap = matchAt(/\s*(?=#)|\s*\n/y, text, offset);
  return gap ? [deletion(offset, offset + gap[0].length)] : [];
}

export function removeYaml(text: string, root: Collection | undefined, path: DataPath): Candidates {
  const parent = collectionAt(root, path.slice(0, -1));
  const item = itemAt(root, path);
  if (!parent || !item) return [];
  const index = parent.items.indexOf(item);
  if (parent.brackets) return [removeItem(text, parent.brackets, index)];
  // The first key of a list item shares its line with the dash.
  if (!startsLine(text, item.start)) return [[deletion(item.start, parent.items[index + 1]?.start ?? item.end)]];
  const keepingBreak = deletion(lineStart(text, item.start), nextLineStart(text, item.end));
  const usual = holdsBlock(item) ? withoutLines(text, item) : withoutStatement(text, item);
  const cutsScalar = usual.end === text.length && blockScalarEndsAt(text, root, usual.start);
  const ways = [
    [cutsScalar ? keepingBreak : usual],
    [keepingBreak],
    [keepingBreak, ...gapAfter(text, keepingBreak.end)],
  ];
  // A tag such as `!!seq` would turn an emptied block into a string, so remove it with the last item.
  const tag = parent.items.length === 1 ? itemAt(root, path.slice(0, -1))?.tag : undefined;
  return ways.map((way) => (tag ? [deletion(skipSpaces(text, tag.start, -1), tag.end), ...way] : way));
}
