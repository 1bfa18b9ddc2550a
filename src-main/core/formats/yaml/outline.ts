// The position of each item in a YAML text, taken from the source tokens. A node's own range leaves out its dash,
// anchor and tag, and includes the comments that follow it.
import { CST, isCollection, isMap, isPair, isScalar, type ParsedNode } from 'yaml';
import type { Brackets } from '../brackets.ts';
import type { Data, DataPath } from '../data.ts';
import type { Token } from '../syntax.ts';
import type { Span } from '../text.ts';

export interface Item extends Span {
  key: string | number;
  /** The offset after the colon or dash, where the item has one. */
  afterIndicator?: number;
  /** Absent when nothing is written for the value. */
  value?: Span;
  /** The value's tag. */
  tag?: Span;
  collection?: Collection;
}

export interface Collection {
  isList: boolean;
  items: Item[];
  /** Set for flow style. */
  brackets?: Brackets;
}

export interface YamlOutline {
  root?: Collection;
  tokens: Token[];
  /** The offset of the first duplicate key. */
  duplicate?: number;
}

const TRIVIA = new Set(['space', 'newline', 'comment', 'comma']);

function partsOfItem(item: CST.CollectionItem): CST.Token[] {
  return [...item.start, item.key, ...(item.sep ?? []), item.value].filter((part) => part != null);
}

/** The first or last offset of real content. */
function contentEdge(parts: readonly CST.Token[], side: 'start' | 'end'): number | undefined {
  for (const part of side === 'start' ? parts : parts.toReversed()) {
    const offset = edgeOfToken(part, side);
    if (offset !== undefined) return offset;
  }
  return undefined;
}

function edgeOfToken(token: CST.Token, side: 'start' | 'end'): number | undefined {
  if (token.type === 'block-map' || token.type === 'block-seq') {
    const items: CST.CollectionItem[] = side === 'start' ? token.items : token.items.toReversed();
    const item = items.find((candidate) => contentEdge(partsOfItem(candidate), 'start') !== undefined);
    return item && contentEdge(partsOfItem(item), side);
  }
  if (TRIVIA.has(token.type)) return undefined;
  if (side === 'start') return token.offset;
  if (token.type === 'flow-collection') return (token.end[0]?.offset ?? token.offset) + 1;
  const source = token.type === 'block-scalar' || !('source' in token) ? CST.stringify(token) : token.source;
  return token.offset + source.replace(/\r?\n$/, '').length;
}

function spanOf(parts: readonly CST.Token[]): Span | undefined {
  const start = contentEdge(parts, 'start');
  const end = contentEdge(parts, 'end');
  return start === undefined || end === undefined ? undefined : { start, end };
}

export function outlineYaml(contents: ParsedNode | null, comments: readonly Span[]): YamlOutline {
  const outline: YamlOutline = { tokens: comments.map((span) => ({ kind: 'comment', ...span })) };

  function walk(node: unknown, path: DataPath, span: Span | undefined): Collection | undefined {
    const source = isCollection(node) ? node.srcToken : undefined;
    if (!isCollection(node) || !CST.isCollection(source)) {
      // An alias, or a pair written bare in a flow list, has no value of its own to show.
      const value = isScalar(node) ? (node.value as Data) : null;
      if (span) outline.tokens.push({ kind: 'value', path, value, ...span });
      return undefined;
    }
    const written = (source.items as CST.CollectionItem[]).flatMap((item) => {
      const whole = spanOf(partsOfItem(item));
      return whole ? [{ item, whole }] : [];
    });
    const keys = new Set<unknown>();
    const items = written.map(({ item, whole }, index): Item => {
      const child = node.items[index];
      const name = isPair(child) && isScalar(child.key) ? child.key.value : Symbol();
      const isMerge = typeof name === 'symbol' || name === '<<';
      if (!isMerge && keys.size === keys.add(name).size) outline.duplicate ??= whole.start;
      const key = isMap(node) ? String(name) : index;
      const keySpan = isMap(node) && item.key ? spanOf([item.key]) : undefined;
      if (keySpan) outline.tokens.push({ kind: 'key', path: [...path, key], ...keySpan });
      const indicator = partsOfItem(item).find(({ type }) => type === 'map-value-ind' || type === 'seq-item-ind');
      const isBarePair = !isMap(node) && item.sep !== undefined && source.type === 'flow-collection';
      const value = isBarePair ? whole : item.value && spanOf([item.value]);
      const collection = walk(isPair(child) ? child.value : child, [...path, key], value);
      const tags = (item.sep ?? item.start).filter(({ type }) => type === 'tag');
      // A literal that begins with a spread is several times slower to build.
      return { key, afterIndicator: indicator && indicator.offset + 1, value, tag: spanOf(tags), collection, ...whole };
    });
    const close = source.type === 'flow-collection' ? source.end[0]?.offset : undefined;
    const brackets = close === undefined ? undefined : { open: source.offset, close, items };
    return { isList: !isMap(node), items, brackets };
  }

  outline.root = walk(contents, [], undefined);
  return outline;
}
