import { findNodeAtLocation, getNodeValue, type Node, type ParseError, parseTree, visit } from 'jsonc-parser';
import { type Outcome, succeed } from '../../problem.ts';
import { addItem, type Brackets, removeItem } from '../brackets.ts';
import type { DataPath } from '../data.ts';
import { faultAt, type Parsed, type Token } from '../syntax.ts';
import { indentAt, lineEnding, linesAtEnd, type Span, startsLine } from '../text.ts';
import { type JsonStyle, renderJson, renderMember } from './render.ts';

const OPTIONS = { allowTrailingComma: true, allowEmptyContent: true };

function spanOf(node: Node): Span {
  return { start: node.offset, end: node.offset + node.length };
}

function bracketsOf(node: Node): Brackets {
  return { open: node.offset, close: node.offset + node.length - 1, items: (node.children ?? []).map(spanOf) };
}

/** A value together with its key, when it has one. */
function itemOf(node: Node): Node {
  return node.parent?.type === 'property' ? node.parent : node;
}

function styleOf(text: string, root: Node | undefined): JsonStyle {
  const first = root?.children?.[0];
  const last = root?.children?.at(-1);
  const spread = !first || startsLine(text, first.offset);
  const firstValue = first?.children?.[1];
  const outer = root ? indentAt(text, root.offset).length : 0;
  return {
    eol: lineEnding(text),
    spread,
    unit: first && spread ? indentAt(text, first.offset).slice(outer) : '  ',
    space: firstValue && text[firstValue.offset - 1] === ':' ? '' : ' ',
    trailingComma: last !== undefined && text[spanOf(last).end] === ',',
  };
}

function tokensOf(text: string): Token[] {
  const tokens: Token[] = [];
  const span = (start: number, length: number): Span => ({ start, end: start + length });
  visit(
    text,
    {
      onComment: (offset, length) => void tokens.push({ kind: 'comment', ...span(offset, length) }),
      onObjectProperty: (key, offset, length, _line, _column, path) =>
        void tokens.push({ kind: 'key', path: [...path(), key], ...span(offset, length) }),
      onLiteralValue: (value, offset, length, _line, _column, path) =>
        void tokens.push({ kind: 'value', path: path(), value, ...span(offset, length) }),
    },
    OPTIONS,
  );
  return tokens;
}

export function parseJson(text: string): Outcome<Parsed> {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, OPTIONS);
  if (errors[0]) return faultAt(text, errors[0].offset, 'syntax', 'The JSON is not valid');
  const style = styleOf(text, root);
  const nodeAt = (path: DataPath): Node | undefined => root && findNodeAtLocation(root, [...path]);

  return succeed({
    data: root && getNodeValue(root),
    insert(parent, key, value) {
      const node = nodeAt(parent);
      if (!node) return [];
      const spread = style.spread && startsLine(text, itemOf(node).offset);
      const render = (indent: string | undefined): string =>
        typeof key === 'number' ? renderJson(value, style, indent) : renderMember(key, value, style, indent);
      return [addItem(text, bracketsOf(node), { ...style, spread }, render)];
    },
    replace(path, value) {
      const node = nodeAt(path);
      if (!node) return [[linesAtEnd(text, [renderJson(value, style, '')])]];
      const { offset } = itemOf(node);
      const indent = startsLine(text, offset) ? indentAt(text, offset) : undefined;
      return [[{ ...spanOf(node), text: renderJson(value, style, indent) }]];
    },
    remove(path) {
      const node = nodeAt(path);
      const item = node && itemOf(node);
      if (!item?.parent?.children) return [];
      return [removeItem(text, bracketsOf(item.parent), item.parent.children.indexOf(item))];
    },
    holdsComment(path) {
      const node = nodeAt(path);
      if (!node) return false;
      const { start, end } = spanOf(itemOf(node));
      return tokensOf(text).some((token) => token.kind === 'comment' && token.start > start && token.end < end);
    },
    spanOf(path) {
      const node = nodeAt(path);
      return node && spanOf(itemOf(node));
    },
    tokens: () => tokensOf(text),
  });
}
