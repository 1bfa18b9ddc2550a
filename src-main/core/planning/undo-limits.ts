// What an undo cannot or must not restore. Each problem names the backup that still has it.
import type { Data } from '../formats/data.ts';
import { installFolder, installIdsIn } from '../host/data-folder.ts';
import { exists, isInside, pathsOf, type ReadHost } from '../host/host.ts';
import { keyNotePath } from '../keychain/folder.ts';
import type { Problem } from '../problem.ts';
import { namesKeyLauncher } from '../servers/key-launcher.ts';
import { keyIdsInData } from '../servers/key-reference.ts';
import type { EntryEdit } from '../store/entry-edit.ts';
import { textsIn } from '../store/owned-entry.ts';
import { backupPath, type ChangeRecord } from '../store/record.ts';

/** A problem when the file's project, or the home that it was in, is gone. An undo would create that folder again. */
export async function folderGone(
  host: ReadHost,
  { path, project }: Pick<ChangeRecord, 'path' | 'project'>,
): Promise<Problem | undefined> {
  const isInProject = project !== undefined && isInside(host, project, path);
  const folder = isInProject ? project : pathsOf(host).dirname(path);
  if ((!isInProject && isInside(host, host.home, path)) || (await exists(host, folder))) return undefined;
  return {
    code: 'folder-moved',
    message: `The folder ${folder} is no longer there.`,
    hint: 'If it has moved, make the change in its new place. A server that was switched off can be switched on there.',
  };
}

/** Adds to the hint where the file's earlier bytes are, while history has them. */
export async function withBackupNamed(host: ReadHost, record: ChangeRecord, problem: Problem): Promise<Problem> {
  const path = backupPath(host, record);
  const where = (await exists(host, path))
    ? `The backup of the earlier file is ${path}.`
    : 'History no longer has a backup of the file.';
  return { ...problem, hint: `${problem.hint} ${where}` };
}

/** The folders of an entry's installs. A plain path is used as written, since the home may have been renamed. */
function installFoldersOf(host: ReadHost, entry: Data | undefined): string[] {
  return textsIn(entry).flatMap(({ text }) =>
    installIdsIn(text).map((id) => {
      const written = text.slice(0, text.indexOf(id) + id.length);
      const isPlain = pathsOf(host).isAbsolute(written) && !/[:;]| \//.test(written.slice(2));
      return isPlain ? written : installFolder(host, id);
    }),
  );
}

/** A problem when the entry would go back to an install that is gone. */
export async function installGone(host: ReadHost, { before, after, server }: EntryEdit): Promise<Problem | undefined> {
  const inUse = installFoldersOf(host, before.value);
  const folders = installFoldersOf(host, after.value).filter((folder) => !inUse.includes(folder));
  if (!(await Promise.all(folders.map((folder) => exists(host, folder)))).includes(false)) return undefined;
  return {
    code: 'install-removed',
    message: `The earlier ${server} would not start, since what was installed for it has been removed or moved.`,
    hint: 'To go back to that version, add the server again with it.',
  };
}

/** A problem when the entry would refer to a key that the keychain no longer has, or that nothing would fill in. */
export async function keyGone(host: ReadHost, { before, after, server }: EntryEdit): Promise<Problem | undefined> {
  const ids = keyIdsInData(after.value);
  if (ids.length === 0) return undefined;
  const isKept = async (id: string): Promise<boolean> =>
    keyIdsInData(before.value).includes(id) || exists(host, keyNotePath(host, id));
  const hasLauncher = textsIn(after.value).some(({ text }) => namesKeyLauncher(text));
  if (hasLauncher && !(await Promise.all(ids.map(isKept))).includes(false)) return undefined;
  return {
    code: 'key-missing',
    message: `The earlier ${server} would not get its key, which has been ${hasLauncher ? 'taken out of' : 'moved to'} the keychain since.`,
    hint: hasLauncher ? 'Set the server up again, with its key.' : 'Restore its key first.',
  };
}

export const REPAIR_EDITED: Problem = {
  code: 'conflict',
  message: 'The file has been edited since its repair, and undoing the repair would lose those edits.',
  hint: 'Keep it, or undo anyway.',
};

export const REPAIR_STAYS: Problem = {
  code: 'repair-stays',
  message:
    'The file has been edited since, so its repair stays, and comments that the repair took out do not come back.',
  hint: 'Copy anything that you miss from the earlier file.',
};

export const BACKUP_GONE: Problem = {
  code: 'history-incomplete',
  message: 'The repair cannot be undone without its backup.',
  hint: 'The file stays as it is.',
};

export function commentsLost(name: string): Problem {
  return {
    code: 'comments-not-restored',
    message: `${name} comes back with its settings, but not with its comments.`,
    hint: 'Copy anything that you miss from the earlier file.',
  };
}
