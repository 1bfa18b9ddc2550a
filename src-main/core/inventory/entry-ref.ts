import { sameData } from '../formats/data.ts';
import { lookupBy } from '../group-by.ts';

export type Scope = 'user' | 'project';

/** One list of servers, as one agent reads it. */
export interface FileRef {
  agent: string;
  scope: Scope;
  path: string;
  /** The keys that lead to the list. */
  container: readonly string[];
}

/** Where an entry is, or will be once it is written. */
export interface EntryRef extends FileRef {
  name: string;
}

export function sameFileRef(left: FileRef, right: FileRef): boolean {
  const isSameFile = left.agent === right.agent && left.scope === right.scope && left.path === right.path;
  return isSameFile && sameData(left.container, right.container);
}

/** The entries, or the changes to entries, of one name. */
export const entriesNamed = lookupBy(({ ref }: { ref: FileRef & { name?: string } }) => ref.name);

export function entryAt<T extends { ref: EntryRef }>(entries: readonly T[], ref: EntryRef): T | undefined {
  return entriesNamed(entries, ref.name).find((entry) => sameFileRef(entry.ref, ref));
}

export function sameEntryRef(left: EntryRef, right: EntryRef): boolean {
  return left.name === right.name && sameFileRef(left, right);
}
