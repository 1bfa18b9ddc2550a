import type { Detection, ListedServer } from '../../src-preload/contract.ts';

/** Whether a removal reaches this entry. It looks only in the files that the agent reads. */
export function isRemovable({ marks, managed, plugin }: ListedServer): boolean {
  return !marks.includes('unread') && !managed && !plugin;
}

export function isStartable({ marks }: ListedServer): boolean {
  return !marks.some((mark) => mark === 'unread' || mark === 'invalid' || mark === 'disabled');
}

/** Several agents can read one file. An agent that is not installed is listed only if no other agent reads that file. */
export function withoutAbsentReaders(entries: ListedServer[], agents: readonly Detection[] = []): ListedServer[] {
  const missing = new Set(agents.filter(({ status }) => status === 'missing').map(({ id }) => id));
  const inUse = new Set(entries.filter(({ agent }) => !missing.has(agent)).map(({ path }) => path));
  return entries.filter(({ agent, path }) => !missing.has(agent) || !inUse.has(path));
}
