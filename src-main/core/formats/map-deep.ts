import { isMap } from './data.ts';

/** A deep copy with every string, or every key, transformed. */
export function mapDeep<T>(
  value: T,
  change: { text?(text: string, key: string): string; key?(key: string): string },
  key = '',
): T {
  if (typeof value === 'string') return (change.text?.(value, key) ?? value) as T;
  if (Array.isArray(value)) return value.map((item) => mapDeep(item, change, key)) as T;
  if (!isMap(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, item]) => [change.key?.(name) ?? name, mapDeep(item, change, name)]),
  ) as T;
}
