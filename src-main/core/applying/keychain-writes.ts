// Every write to the keychain goes through here. A key's note is written before it and deleted after it.
import { removeTree } from '../host/folder-trees.ts';
import { exists, type Host, pathsOf, quietly } from '../host/host.ts';
import { systemFailure } from '../host/system-failure.ts';
import { createFolders, removeEmptyFolders } from '../host/write-files.ts';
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
import { replaceOwnFile } from './safe-write.ts';
import type { WriteJob, WriteOutcome } from './write-file.ts';

export async function writeOwnFile(host: Host, path: string, bytes: Uint8Array): Promise<Outcome<undefined>> {
  try {
    await createFolders(host, pathsOf(host).dirname(path));
    await replaceOwnFile(host, path, bytes, newOwner());
    return succeed(undefined);
  } catch (error) {
    return systemFailure(error, `Nothing was changed, because ${path} could not be written`, path);
  }
}

export function writeLauncher(host: Host): Promise<Outcome<undefined>> {
  return writeOwnFile(host, launcherScriptPath(host), Buffer.from(storeOf(host).script(host).text));
}

export async function removeLauncher(host: Host): Promise<void> {
  await quietly(removeTree(keychainFolder(host)));
  await removeEmptyFolders(host, [pathsOf(host).dirname(keychainFolder(host))]);
}

export async function noteKey(host: Host, id: string): Promise<Outcome<undefined>> {
  const path = keyNotePath(host, id);
  return (await exists(host, path))
    ? succeed(undefined)
    : writeOwnFile(host, path, storedBytes({ format: 'patchbay.key-note/v1' }));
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

/** Keeps the earlier key under an id of its own, for an undo, and puts it back if the new one does not arrive whole. */
export async function writeKeyStep(host: Host, job: WriteJob, step: Step, write: KeyWrite): Promise<WriteOutcome> {
  const { server, keyId, key, undoes } = write;
  const store = storeOf(host);
  const before = await store.read(host, [keyId]);
  if (!before.ok) return before;
  const earlier = before.value.get(keyId);
  const earlierId = earlier === undefined ? undefined : keyIdFor(server, labelOfKey(keyId), randomToken(6));
  const kept = earlierId && earlier !== undefined ? await storeKey(host, earlierId, earlier) : undefined;
  if (kept && !kept.ok) return kept;
  const stored = await storeKey(host, keyId, key);
  const after = stored.ok ? await store.read(host, [keyId]) : stored;
  if (!after.ok) return after;
  if (after.value.get(keyId) !== key) {
    if (earlier !== undefined) await store.write(host, keyId, earlier);
    return unavailable(`The keychain did not keep the new ${labelOfKey(keyId)} whole.`, keyMissing(keyId).hint);
  }
  const { id, batch, position } = job;
  const { path, agents, action = 'update' } = step;
  const time = new Date().toISOString();
  const record = { id, batch, position, time, action, agents, path, target: path, undoes, server, keyId, earlierId };
  // The key has changed by now, whether or not history can say so.
  await writeOwnFile(host, statePath(host, HISTORY_FOLDER, `${id}.json`), keyRecordBytes(record));
  return 'applied';
}
