// Every write to the keychain goes through here. A key's note is written before it and deleted after it.
import { removeTree } from '../host/folder-trees.ts';
import { exists, type Host, pathsOf, quietly } from '../host/host.ts';
import { systemFailure } from '../host/system-failure.ts';
import { createFolders, removeEmptyFolders, writeFlushed } from '../host/write-files.ts';
import { keychainFolder, keyNotePath, keyNotesFolder } from '../keychain/folder.ts';
import { launcherScriptPath, storeOf } from '../keychain/keychain.ts';
import { keyMissing, unavailable } from '../keychain/store.ts';
import { isDistinctive } from '../masking/find-keys.ts';
import type { KeyWrite, Step } from '../planning/step.ts';
import { type Outcome, succeed } from '../problem.ts';
import { keyIdFor, labelOfKey, referenceTo } from '../servers/key-reference.ts';
import { keyRecordBytes } from '../store/key-record.ts';
import type { MovedKey } from '../store/keys-in-history.ts';
import { newOwner, randomToken } from '../store/owner.ts';
import { MAX_FILE_BYTES } from '../store/record.ts';
import { HISTORY_FOLDER, statePath, storedBytes } from '../store/state-files.ts';
import { endRecord, pendingPath } from './history-writes.ts';
import { clearLeftovers } from './lock.ts';
import { replaceOwnFile } from './safe-write.ts';
import type { WriteJob, WriteOutcome } from './write-file.ts';

async function writeInFolder(host: Host, path: string, write: () => Promise<void>): Promise<Outcome<undefined>> {
  try {
    await createFolders(host, pathsOf(host).dirname(path));
    await write();
    return succeed(undefined);
  } catch (error) {
    return systemFailure(error, `Nothing was changed, because ${path} could not be written`, path);
  }
}

export async function writeOwnFile(host: Host, path: string, bytes: Uint8Array): Promise<Outcome<undefined>> {
  await clearLeftovers(host, path);
  return writeInFolder(host, path, () => replaceOwnFile(host, path, bytes, newOwner()));
}

export function writeLauncher(host: Host): Promise<Outcome<undefined>> {
  return writeOwnFile(host, launcherScriptPath(host), Buffer.from(storeOf(host).script(host).text));
}

export async function removeLauncher(host: Host): Promise<void> {
  await quietly(removeTree(keychainFolder(host)));
  await removeEmptyFolders(host, [pathsOf(host).dirname(keychainFolder(host))]);
}

/** Only a note's name is read, so it needs no temporary file, which a kill would leave behind. */
export async function noteKey(host: Host, id: string): Promise<Outcome<undefined>> {
  const path = keyNotePath(host, id);
  return (await exists(host, path))
    ? succeed(undefined)
    : writeInFolder(host, path, () => writeFlushed(host, path, storedBytes({ format: 'patchbay.key-note/v1' })));
}

export async function storeKey(host: Host, id: string, key: string): Promise<Outcome<undefined>> {
  const noted = await noteKey(host, id);
  return noted.ok ? storeOf(host).write(host, id, key) : noted;
}

export async function removeKey(host: Host, id: string): Promise<Outcome<undefined>> {
  const removed = await storeOf(host).remove(host, id);
  if (!removed.ok) return removed;
  await quietly(host.writer.remove(keyNotePath(host, id)));
  await removeEmptyFolders(host, [keyNotesFolder(host)]);
  return removed;
}

/**
 * Puts a reference in each key's place, and gives whether that worked. If the agent ever goes back to this backup, a
 * checkup offers to put the launcher into the entry.
 */
export async function takeKeysOutOf(host: Host, backup: string, moved: readonly MovedKey[]): Promise<boolean> {
  const bytes = await quietly(host.files.read(backup, MAX_FILE_BYTES));
  if (!bytes) return !(await exists(host, backup));
  // Latin-1 keeps every other byte as it is.
  const spelled = (key: string): string => Buffer.from(JSON.stringify(key).slice(1, -1)).toString('latin1');
  let text = Buffer.from(bytes).toString('latin1');
  for (const { key, id = '' } of moved) if (isDistinctive(key)) text = text.replaceAll(spelled(key), referenceTo(id));
  return (await writeOwnFile(host, backup, Buffer.from(text, 'latin1'))).ok;
}

/** Puts the earlier key back if the new one does not arrive whole. */
async function replaceKey(
  host: Host,
  id: string,
  key: string,
  earlier: string | undefined,
): Promise<Outcome<undefined>> {
  const store = storeOf(host);
  const stored = await storeKey(host, id, key);
  const after = stored.ok ? await store.read(host, [id]) : stored;
  if (!after.ok) return after;
  if (after.value.get(id) === key) return succeed(undefined);
  if (earlier !== undefined) await store.write(host, id, earlier);
  return unavailable(`The keychain did not keep the new ${labelOfKey(id)} whole.`, keyMissing(id).hint);
}

/** Keeps the earlier key under an id of its own, for an undo. */
export async function writeKeyStep(host: Host, job: WriteJob, step: Step, write: KeyWrite): Promise<WriteOutcome> {
  const { server, keyId, key, undoes } = write;
  const before = await storeOf(host).read(host, [keyId]);
  if (!before.ok) return before;
  const earlier = before.value.get(keyId);
  const earlierId = earlier === undefined ? undefined : keyIdFor(server, labelOfKey(keyId), randomToken(6));
  const kept = earlierId && earlier !== undefined ? await storeKey(host, earlierId, earlier) : undefined;
  if (kept && !kept.ok) return kept;
  const { id, batch, position } = job;
  const { path, agents, action = 'update' } = step;
  const time = new Date().toISOString();
  const record = { id, batch, position, time, action, agents, path, target: path, undoes, server, keyId, earlierId };
  const pending = pendingPath(host, id, newOwner());
  const begun = await writeInFolder(host, pending, () => writeFlushed(host, pending, keyRecordBytes(record)));
  if (!begun.ok) return begun;
  // Whenever a run is killed, history must still offer the way back. So a change is recorded first, and an undo last.
  if (!undoes) await endRecord(host, pending, true);
  const replaced = await replaceKey(host, keyId, key, earlier);
  if (undoes) await endRecord(host, pending, replaced.ok);
  else if (!replaced.ok) await quietly(host.writer.remove(statePath(host, HISTORY_FOLDER, `${id}.json`)));
  return replaced.ok ? 'applied' : replaced;
}
