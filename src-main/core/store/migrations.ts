// Every earlier stored format, and how it becomes today's. They are applied on reading, and no old file is rewritten,
// since a vendor's older app may still use it.
import type { Migration } from './migrations/migration.ts';
import type { StateFolder } from './state-files.ts';

/** By the state folder that has the format's files. A migration is loaded only when its folder has some. */
export const MIGRATIONS: ReadonlyMap<StateFolder, () => Promise<Migration>> = new Map([
  ['history', async () => (await import('./migrations/change-record-v1.ts')).CHANGE_RECORD_V1],
]);
