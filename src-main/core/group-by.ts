import { cached } from './cached.ts';

/** Node.js 20 has no `Map.groupBy`. */
export function groupBy<T, K = string>(items: readonly T[], keyOf: (item: T) => K): Map<K, [T, ...T[]]> {
  const groups = new Map<K, [T, ...T[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/**
 * Makes a lookup of the items that have a key. It groups each list once, so the list must not change afterwards.
 * Filtering a list once for each of its items would take quadratic time.
 */
export function lookupBy<T, K = string>(
  keyOf: (item: T) => K,
): <U extends T>(items: readonly U[], key: K) => readonly U[] {
  const indexes = new WeakMap<readonly T[], Map<K, T[]>>();
  return <U extends T>(items: readonly U[], key: K) =>
    (cached(indexes, items, () => groupBy<T, K>(items, keyOf)).get(key) ?? []) as U[];
}

/** The value that all have, if they agree. */
export function sole<T>(values: readonly T[]): T | undefined {
  return new Set(values).size === 1 ? values[0] : undefined;
}

export const itemsNamed = lookupBy(({ name }: { name: string }) => name);
