import { type Data, type DataMap, isEmpty, isMap } from '../data.ts';
import { quote } from '../text.ts';

/** How a scalar tagged `!!js` is held as data: `{ '!!js': 'process.env.KEY' }`. It is never evaluated. */
export const JS_TAG = '!!js';

export interface YamlStyle {
  unit: string;
  /** What a list's dashes are indented by, below their key. */
  listIndent: string;
  /** A dash with the spaces after it. */
  dash: string;
}

const NUMBER_OR_WORD = /^(0[xob][\da-f_]*|[\d_.]*e[+-]?\d*|y|n|yes|no|on|off|true|false|null)$/i;

// Agents read YAML 1.1 or 1.2, so leave a string unquoted only if both versions parse it as a string.
function renderString(value: string): string {
  const isPlain = /^[A-Za-z/][\w./@+-]*$/.test(value) && !NUMBER_OR_WORD.test(value);
  return isPlain ? value : quote(value);
}

/** Wider than what a new string is written as. It lets a string that had no quotes be changed, and changed back. */
export function needsNoQuotes(value: string): boolean {
  return /^[\w/][\w./@+=-]*( [\w./@+=-]+)*$/.test(value) && /[a-z]/i.test(value) && !NUMBER_OR_WORD.test(value);
}

export function renderFlowItem(key: string | number, value: Data): string {
  return typeof key === 'number' ? renderFlow(value) : `${renderString(key)}: ${renderFlow(value)}`;
}

export function renderFlow(value: Data): string {
  if (typeof value === 'string') return renderString(value);
  if (value instanceof Date) return value.toISOString();
  if (Array.isArray(value)) return `[${value.map(renderFlow).join(', ')}]`;
  if (!isMap(value)) return String(value);
  if (value[JS_TAG] !== undefined) return `${JS_TAG} ${renderFlow(value[JS_TAG])}`;
  const pairs = Object.entries(value).map(([key, item]) => renderFlowItem(key, item));
  return pairs.length === 0 ? '{}' : `{ ${pairs.join(', ')} }`;
}

export function needsBlock(value: Data): boolean {
  return !isEmpty(value) && (Array.isArray(value) || (isMap(value) && value[JS_TAG] === undefined));
}

/** The lines of a map or list, without indentation. */
export function renderBlock(value: Data, style: YamlStyle): string[] {
  if (!needsBlock(value)) return [renderFlow(value)];
  if (Array.isArray(value)) return value.flatMap((item, index) => renderBlockItem(index, item, style));
  return Object.entries(value as DataMap).flatMap(([key, item]) => renderBlockItem(key, item, style));
}

/** The lines that go below a key. */
export function renderBelowKey(value: Data, style: YamlStyle): string[] {
  const indent = Array.isArray(value) ? style.listIndent : style.unit;
  return renderBlock(value, style).map((line) => indent + line);
}

export function renderBlockItem(key: string | number, value: Data, style: YamlStyle): string[] {
  if (typeof key === 'number') {
    const lines = renderBlock(value, style);
    return lines.map((line, index) => (index === 0 ? style.dash : ' '.repeat(style.dash.length)) + line);
  }
  if (!needsBlock(value)) return [renderFlowItem(key, value)];
  return [`${renderString(key)}:`, ...renderBelowKey(value, style)];
}
