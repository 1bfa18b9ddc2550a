import { groupBy } from '../group-by.ts';

/** A document's content as plain values, whichever format it was written in. */
export type Data = null | boolean | number | bigint | string | Date | Data[] | DataMap;
export type DataMap = { [key: string]: Data };
export type DataPath = readonly (string | number)[];

/** Sets the value at a path, or removes it when there is no value. */
export interface Edit {
  path: DataPath;
  value?: Data;
  /** The list's order does not matter, so the new item may be put before the last one. */
  anyPlace?: boolean;
  /** The value is the list as it is, with this many new items in front. */
  inFront?: number;
}

export function isMap(value: unknown): value is DataMap {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Date);
}

/** A map's keys with their values. Any other value has none. */
export function membersOf(value: unknown): [string, Data][] {
  return isMap(value) ? Object.entries(value) : [];
}

export function isEmpty(value: Data | undefined): boolean {
  if (value === undefined || value === null) return true;
  return Array.isArray(value) ? value.length === 0 : isMap(value) && Object.keys(value).length === 0;
}

export function valueAt(data: unknown, path: DataPath): Data | undefined {
  let current = data;
  for (const step of path) {
    const fits = typeof step === 'number' ? Array.isArray(current) : isMap(current);
    if (!fits || !Object.hasOwn(current as object, step)) return undefined;
    current = (current as DataMap)[step];
  }
  return current as Data | undefined;
}

/** A copy with the edits made. Each path refers to the data as given. Missing parents are created. */
export function withEdits(data: Data | undefined, edits: readonly Edit[]): Data | undefined {
  const [first] = edits;
  if (!first || first.path.length === 0) return first ? first.value : data;
  const isList = typeof first.path[0] === 'number';
  const list = Array.isArray(data) ? data : [];
  const children = new Map<unknown, Data | undefined>(isList ? list.entries() : membersOf(data));
  for (const [step, own] of groupBy(edits, ({ path }) => path[0])) {
    const inner = own.map(({ path, value }) => ({ path: path.slice(1), value }));
    children.set(step, withEdits(children.get(step), inner));
  }
  const kept = [...children].filter((child): child is [string | number, Data] => child[1] !== undefined);
  return isList ? kept.map(([, value]) => value) : Object.fromEntries(kept);
}

export function withEdit(data: Data | undefined, edit: Edit): Data | undefined {
  return withEdits(data, [edit]);
}

/** Drops a path's emptied parents for comparing, since formats leave `{}`, null or nothing there. */
export function withoutEmptyParents(data: Data | undefined, path: DataPath): Data | undefined {
  let result = data;
  for (let depth = path.length - 1; depth >= 0; depth--) {
    const parent = path.slice(0, depth);
    const value = valueAt(result, parent);
    if (value !== undefined && isEmpty(value)) result = withEdit(result, { path: parent });
  }
  return result;
}

/** Equality that ignores key order and prototypes, which differ between the parsers. */
export function sameData(left: unknown, right: unknown): boolean {
  if (Array.isArray(left) && Array.isArray(right)) {
    return left.length === right.length && left.every((item, index) => sameData(item, right[index]));
  }
  if (isMap(left) && isMap(right)) {
    const keys = Object.keys(left);
    return (
      keys.length === Object.keys(right).length &&
      keys.every((key) => Object.hasOwn(right, key) && sameData(left[key], right[key]))
    );
  }
  if (left instanceof Date && right instanceof Date) return Object.is(left.getTime(), right.getTime());
  return Object.is(left, right);
}

/** How many words a list of them has gained in front, or lost there. Zero when it has rather changed at its end. */
function shiftBetween(before: readonly Data[], after: readonly Data[]): number {
  const shift = after.length - before.length;
  if (![...before, ...after].every((item) => typeof item !== 'object')) return 0;
  const matches = (by: number): number => before.filter((item, index) => item === after[index + by]).length;
  return matches(shift) > matches(0) ? shift : 0;
}

/** The smallest edits that turn one value into another, so that unchanged fields keep their bytes. */
export function editsBetween(path: DataPath, before: Data | undefined, after: Data | undefined): Edit[] {
  if (sameData(before, after)) return [];
  if (isEmpty(before) || isEmpty(after)) return [{ path, value: after }];
  if (isMap(before) && isMap(after)) {
    // New keys come first, so that the map is never empty between two edits.
    const keys = [...new Set([...Object.keys(after), ...Object.keys(before)])];
    return keys.flatMap((key) => editsBetween([...path, key], valueAt(before, [key]), valueAt(after, [key])));
  }
  if (Array.isArray(before) && Array.isArray(after)) {
    const shift = shiftBetween(before, after);
    if (shift !== 0) {
      const shifted = shift > 0 ? [...after.slice(0, shift), ...before] : before.slice(-shift);
      const atFront: Edit[] =
        shift > 0 ? [{ path, value: shifted, inFront: shift }] : Array(-shift).fill({ path: [...path, 0] });
      return [...atFront, ...editsBetween(path, shifted, after)];
    }
    const changed = after.flatMap((item, index) => editsBetween([...path, index], before[index], item));
    const dropped = before.slice(after.length).map((): Edit => ({ path: [...path, after.length] }));
    return [...changed, ...dropped];
  }
  return [{ path, value: after }];
}

export function startsWithPath(path: DataPath, prefix: DataPath): boolean {
  return prefix.length <= path.length && prefix.every((step, index) => step === path[index]);
}

/** Stops at the limit, so it is safe on a value that holds itself. */
export function nestsDeeperThan(value: unknown, limit: number): boolean {
  if (!Array.isArray(value) && !isMap(value)) return false;
  return limit === 0 || Object.values(value).some((child) => nestsDeeperThan(child, limit - 1));
}

/** Empty for a list, a map or nothing. `String` throws on a parser's map, which has no prototype. */
export function scalarText(value: unknown): string {
  return value === undefined || typeof value === 'object' ? '' : String(value);
}
