// Switching on, restoring and undoing bring old keys back into a file, which git may have started to track since.
import { gitChangedSince, gitTakes } from '../host/git.ts';
import type { ReadHost } from '../host/host.ts';
import { keysOf } from '../masking/keys.ts';
import { type EntryEdit, valueInFile } from '../store/entry-edit.ts';
import { containsText } from '../store/owned-entry.ts';
import { hasRealKey, keyInGit } from './key-in-git.ts';
import { intendedServer } from './repair-entry.ts';

/** `leftMs` is when the key left the file. If git has not changed since, the key is no more exposed than before. */
export async function guardReturningKeys(
  host: ReadHost,
  target: string,
  isProjectFile: boolean,
  edit: EntryEdit,
  leftMs: number,
): Promise<EntryEdit> {
  const server = edit.problem ? undefined : intendedServer(edit.name, valueInFile(edit.after));
  const all = server ? keysOf({ ...server, secrets: edit.secrets }) : [];
  const keys = all.filter((key) => !containsText(valueInFile(edit.before), key));
  const isExposed =
    keys.length > 0 &&
    (await gitChangedSince(host, target, leftMs)) &&
    (await gitTakes(host, target, isProjectFile)) &&
    (await hasRealKey(host, keys));
  return isExposed ? { ...edit, problem: keyInGit(isProjectFile, edit.server) } : edit;
}
