// The last step of leaving: deletes history, or one product's part of it, and our own folder once nothing needs it.
import { deleteHistory, ledgerNotSaved } from '../applying/clear-history.ts';
import { recoverLedger } from '../applying/ledger-writes.ts';
import type { CatalogOptions } from '../catalog/catalog.ts';
import { groupBy } from '../group-by.ts';
import { removeTree } from '../host/folder-trees.ts';
import { type Host, quietly, type ReadHost } from '../host/host.ts';
import { systemFailure } from '../host/system-failure.ts';
import { removeEmptyFolders } from '../host/write-files.ts';
import { keysOf } from '../masking/keys.ts';
import { isOfProduct } from '../planning/leaving.ts';
import { intendedServer } from '../planning/repair-entry.ts';
import { type Outcome, succeed } from '../problem.ts';
import type { Recipe } from '../sources/recipe.ts';
import type { EntryEdit } from '../store/entry-edit.ts';
import { editsIn } from '../store/history.ts';
import { type AnyRecord, type HistoryFile, listHistoryFiles, readRecords } from '../store/history-store.ts';
import { containsText } from '../store/owned-entry.ts';
import { placeChoicePath } from '../store/place-choice.ts';
import { MAX_FILE_BYTES } from '../store/record.ts';
import { readEach, STATE_FOLDERS, stateFolder, statePath } from '../store/state-files.ts';
import { planLeave, productOf } from './leave.ts';

export interface ForgetOptions extends CatalogOptions {
  /** Only this product's part of history. */
  recipe?: Recipe;
}

export interface HistoryPart {
  /** How many changes are deleted. */
  changes: number;
  /** How many other changes lose a backup, because it is a copy of a whole file that had the product's entry. */
  backups: number;
}

function keysIn({ name, before, after, secrets }: EntryEdit): string[] {
  const servers = [before, after].flatMap(({ value }) => intendedServer(name, value) ?? []);
  return servers.flatMap((server) => keysOf({ ...server, secrets }));
}

async function filesOfProduct(
  host: ReadHost,
  files: readonly HistoryFile[],
  recipe: Recipe,
  options: CatalogOptions,
): Promise<HistoryFile[]> {
  const product = productOf(recipe);
  const { records } = await readRecords(host, options);
  const own = editsIn(records).filter(({ before, after }) =>
    [before, after].some(({ owned }) => isOfProduct(product, owned)),
  );
  const keys = [...new Set(own.flatMap(keysIn))];
  // A copy under another name, or a switch in a list, has no recipe of its own.
  const isAboutIt = (edit: EntryEdit): boolean =>
    own.includes(edit) || [edit.before, edit.after].some(({ value }) => keys.some((key) => containsText(value, key)));
  const isOwn = (record: AnyRecord): boolean =>
    'edits' in record
      ? record.edits.some(isAboutIt)
      : 'keyId' in record
        ? own.some(({ name }) => name === record.server)
        : (recipe.skills ?? []).some(({ name }) => name === record.skill);
  const batches = new Set(records.filter(isOwn).map(({ batch }) => batch));
  // A key may be escaped in a file, so its server's name counts too.
  const marks = [...keys, ...own.map(({ name }) => name)];
  const each = await readEach(files, async (file) => {
    if (batches.has(file.batch)) return [file];
    const bytes = file.kind === 'backup' ? await quietly(host.files.read(file.path, MAX_FILE_BYTES)) : undefined;
    return bytes && marks.some((mark) => Buffer.from(bytes).includes(mark)) ? [file] : [];
  });
  return each.flat();
}

async function filesToDelete(host: ReadHost, options: ForgetOptions): Promise<HistoryFile[]> {
  const files = await listHistoryFiles(host);
  return options.recipe ? filesOfProduct(host, files, options.recipe, options) : files;
}

function partOf(files: readonly HistoryFile[]): HistoryPart {
  const batches = [...groupBy(files, ({ batch }) => batch).values()];
  const changes = batches.filter((own) => own.some(({ kind }) => kind !== 'backup')).length;
  return { changes, backups: batches.length - changes };
}

/** What `forgetHistory` would delete. */
export async function findHistoryPart(host: ReadHost, options: ForgetOptions = {}): Promise<HistoryPart> {
  return partOf(await filesToDelete(host, options));
}

/** A damaged ledger file counts, since it may have the only copy of a server that is switched off. */
async function isLedgerNeeded(host: ReadHost, { definitions }: CatalogOptions): Promise<boolean> {
  const { steps, keys, unreached, warnings } = await planLeave(host, { definitions });
  return steps.length + keys.length + unreached.length > 0 || warnings.some(({ code }) => code === 'ledger-damaged');
}

/** Other files may share the state folder: the window's profile on macOS, and the installs on Windows. */
async function removeState(host: Host): Promise<void> {
  for (const folder of STATE_FOLDERS) await removeTree(statePath(host, folder));
  await removeTree(placeChoicePath(host));
  await removeEmptyFolders(host, [stateFolder(host)]);
}

/** Unlike `clearHistory`, it keeps the entries that ours replaced, for as long as one of ours is left. */
export async function forgetHistory(
  host: Host,
  options: ForgetOptions = {},
): Promise<Outcome<HistoryPart & { isAllGone: boolean }>> {
  // The ledger may still depend on a record that is pending, or in an earlier format.
  const ledger = await recoverLedger(host, { ...options, checksHistory: true }, await listHistoryFiles(host));
  if (ledger.unsaved.length > 0) return ledgerNotSaved(host);
  const deleted = await deleteHistory(host, await filesToDelete(host, options));
  if (!deleted.ok) return deleted;
  const isAllGone = (await listHistoryFiles(host)).length === 0 && !(await isLedgerNeeded(host, options));
  try {
    if (isAllGone) await removeState(host);
  } catch (error) {
    return systemFailure(error, 'History was deleted, but not all of its folder', stateFolder(host));
  }
  return succeed({ ...partOf(deleted.value), isAllGone });
}
