// Reverts one change to an entry, and keeps what has been changed in it since.
import { type Data, isMap, sameData, valueAt } from '../formats/data.ts';
import type { ReadHost } from '../host/host.ts';
import { codeOfEntry } from '../inventory/code-folder.ts';
import { sameIdentity } from '../servers/identity.ts';
import { intendedServer } from './repair-entry.ts';

interface Reverted {
  value?: Data;
  /** Reverting loses a later change. */
  overwrites: boolean;
}

const COMMAND_LINE = ['command', 'cmd', 'path', 'args'];

function containsAll(whole: Data | undefined, part: Data | undefined): boolean {
  return isMap(whole) && isMap(part) && Object.keys(part).every((key) => sameData(whole[key], part[key]));
}

function byField(now: Data | undefined, ours: Data | undefined, original: Data | undefined): Reverted {
  if (sameData(ours, original) || sameData(now, original)) return { value: now, overwrites: false };
  if (sameData(now, ours)) return { value: original, overwrites: false };
  if (!isMap(now) || !isMap(ours) || !isMap(original)) return { value: original, overwrites: true };
  const keys = [...new Set([now, ours, original].flatMap(Object.keys))];
  const fields = keys.map((key) => ({
    key,
    ...byField(valueAt(now, [key]), valueAt(ours, [key]), valueAt(original, [key])),
  }));
  // The command and its arguments revert together, since an earlier command would not start with later arguments.
  const isLineLost = fields.some(({ key, overwrites }) => overwrites && COMMAND_LINE.includes(key));
  const values = fields.map(({ key, value }) => [
    key,
    isLineLost && COMMAND_LINE.includes(key) ? original[key] : value,
  ]);
  return {
    value: Object.fromEntries(values.filter(([, value]) => value !== undefined)),
    overwrites: fields.some((field) => field.overwrites),
  };
}

async function areOtherServers(host: ReadHost, entries: readonly Data[]): Promise<boolean> {
  const servers = entries.map((entry) => intendedServer('', entry));
  if (servers.includes(undefined) || sameIdentity(servers[0], servers[1])) return false;
  const [one, other] = await Promise.all(entries.map((entry, index) => codeOfEntry(host, entry, servers[index])));
  return !one || !other || (one.family ?? one.name) !== (other.family ?? other.name);
}

/** `ours` is the entry as the change left it, and `original` as it was before. */
export async function revertEntry(
  host: ReadHost,
  now: Data | undefined,
  ours: Data | undefined,
  original: Data | undefined,
): Promise<Reverted> {
  // Fields that the agent added to an entry of ours are removed with it.
  if (original === undefined && containsAll(now, ours)) return { overwrites: false };
  const reverted = byField(now, ours, original);
  const { value } = reverted;
  if (!now || !original || sameData(value, now) || sameData(value, original)) return reverted;
  // A mixture of two servers would give the key of one to the other.
  return (await areOtherServers(host, [now, original])) ? { value: original, overwrites: true } : reverted;
}
