import { fail, orThrow } from '../../core/operations/index.ts';

/** Values that stay in the engine, and that a window knows only by id. */
export interface IdCache<T> {
  add(value: T): string;
  get(id: string): T;
}

/** Only the newest few are kept: a plan can hold two copies of a 60 MB file. */
export function createIdCache<T>(capacity: number): IdCache<T> {
  const values = new Map<string, T>();
  return {
    add(value) {
      const id = crypto.randomUUID();
      values.set(id, value);
      const [oldest = id] = values.keys();
      if (values.size > capacity) values.delete(oldest);
      return id;
    },
    get: (id) =>
      values.get(id) ??
      orThrow(fail('out-of-date', 'This page is out of date.', 'Go back a step and continue from there.')),
  };
}
