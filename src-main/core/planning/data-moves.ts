// When an entry starts to run from another folder, plans the copying of the server's data from the old folder.
import { cached } from '../cached.ts';
import { showInvisible } from '../formats/invisible.ts';
import { groupBy } from '../group-by.ts';
import { hashOf } from '../hash.ts';
import { installFolder, installIdsInData } from '../host/data-folder.ts';
import { exists, pathsOf, quietly, type ReadHost } from '../host/host.ts';
import { codeOfEntry, codeOfInstall, describeData, packageFamily, type ServerCode } from '../inventory/code-folder.ts';
import { type InventoryOptions, takeInventory } from '../inventory/inventory.ts';
import { findInstallUse } from '../inventory/unused-installs.ts';
import type { Problem } from '../problem.ts';
import type { InstallStep } from '../runtimes/install-job.ts';
import { earlierRunnerCaches, runnerRequestOf } from '../runtimes/runner-cache.ts';
import { CODE_FILE, type CodeFolder } from '../store/classify-files.ts';
import { compareData, type DataComparison } from '../store/compare-data.ts';
import { type DataMove, readMoves } from '../store/data-moves.ts';
import type { EntryEdit } from '../store/entry-edit.ts';
import { listInstalls } from '../store/installs.ts';
import { type FolderContents, lastWriteIn, readContents } from '../store/server-data.ts';
import { readFileList } from '../store/shipped-files.ts';
import { firstFew, listOf } from '../words.ts';
import { intendedServer } from './repair-entry.ts';
import { type Plan, type PlannedMove, type Preparation, privateDataOf, withPrivateData } from './step.ts';

/** The code that an entry runs, before or after its edit. */
interface EditCode {
  edit: EntryEdit;
  code: ServerCode;
  recipe?: string;
}

interface Pair {
  edit: EntryEdit;
  from: ServerCode;
  to: ServerCode;
}

const SHOWN_FILES = 5;

function fileNames(files: readonly string[]): string {
  return listOf(firstFew(files, SHOWN_FILES, 'more files'));
}

function codeOfStep(host: ReadHost, { id, job }: InstallStep): ServerCode | undefined {
  const folder: CodeFolder = { kind: 'install', path: installFolder(host, id) };
  if (job.kind === 'bundle') return { folder, family: job.bundle.recipe, name: job.bundle.name };
  if (job.kind !== 'package' || job.isBridge) return undefined;
  const { request, env } = job;
  return { folder, family: packageFamily(request.runner, request.name), name: request.name, runner: { request, env } };
}

async function codeOfEdits(
  host: ReadHost,
  edits: readonly EntryEdit[],
  side: 'before' | 'after',
  coming: readonly InstallStep[] = [],
): Promise<EditCode[]> {
  const each = edits.map(async (edit): Promise<EditCode[]> => {
    const { value: entry, owned } = edit[side];
    const ids = installIdsInData(entry);
    const planned = coming.map((step) => ids.includes(step.id) && codeOfStep(host, step)).find(Boolean);
    const code = planned || (await codeOfEntry(host, entry, intendedServer(edit.name, entry)));
    return code ? [{ edit, code, recipe: owned?.recipe }] : [];
  });
  return (await Promise.all(each)).flat();
}

/** Without a family, the recipe identifies a bundle, so that another author's of the same name gets no data. */
function isSameServer(before: EditCode, after: EditCode): boolean {
  if (before.code.family !== undefined && after.code.family !== undefined)
    return before.code.family === after.code.family;
  return before.recipe === after.recipe && (before.recipe !== undefined || before.code.name === after.code.name);
}

/** For a new entry: the folder that its server last wrote to, for example before it was removed. */
async function lastUsedCode(
  host: ReadHost,
  to: ServerCode,
  moves: readonly DataMove[],
): Promise<ServerCode | undefined> {
  if (to.family === undefined || to.folder.kind !== 'install') return undefined;
  const installed = (await listInstalls(host)).flatMap((install) => codeOfInstall(install) ?? []);
  const caches = to.runner ? await earlierRunnerCaches(host, to.runner.request, to.runner.env) : [];
  const candidates = [...installed, ...caches.map((folder) => ({ ...to, folder }))].filter(
    ({ family, folder }) => family === to.family && !moves.some(({ from }) => from.path === folder.path),
  );
  const times = await Promise.all(
    candidates.map(async ({ folder }) => (await quietly(readContents(host, folder).then(lastWriteIn))) ?? 0),
  );
  return candidates[times.indexOf(Math.max(1, ...times))];
}

/** The folder that each entry of these servers runs from now, once for each entry. */
async function foldersInUse(host: ReadHost, pairs: readonly Pair[], options: InventoryOptions): Promise<string[]> {
  const project = options.project ?? pairs.map(({ edit }) => edit.before.owned?.project).find(Boolean);
  const { servers } = await takeInventory(host, { definitions: options.definitions, project, skipsPolicy: true });
  const names = new Set(pairs.map(({ from }) => from.name));
  const codes = servers.map(({ raw, server }) => {
    const mayBeOne =
      installIdsInData(raw.value).length > 0 || (server && names.has(runnerRequestOf(server)?.name ?? ''));
    return mayBeOne ? codeOfEntry(host, raw.value, server) : undefined;
  });
  return (await Promise.all(codes)).flatMap((code) => code?.folder.path ?? []);
}

function dataConflictWarnings({ name }: PlannedMove, { displaced, left }: DataComparison): Problem[] {
  const [kept, stays] = [displaced, left].map((files) => fileNames(files.map(({ path }) => showInvisible(path))));
  const problems: Problem[] = [];
  if (displaced.length > 0)
    problems.push({
      code: 'data-displaced',
      message: `The version that ${name} goes to has other data in ${kept}. That is kept beside it, with “.replaced” in its name.`,
      hint: 'Look there if you miss something afterwards.',
    });
  if (left.length > 0)
    problems.push({
      code: 'data-left',
      message: `The version that ${name} goes to keeps its own files in place of ${stays}.`,
      hint: 'Those stay where they are, and are not cleaned up unless you agree.',
    });
  return problems;
}

async function withCodeOf(host: ReadHost, from: FolderContents, to: FolderContents): Promise<FolderContents> {
  const shipped = await readFileList(host, from.folder.path);
  const isCode = (name: string): boolean =>
    CODE_FILE.test(name) && (!shipped || name.includes('site-packages/') || Object.hasOwn(shipped, name));
  return { ...to, infoOf: (name) => (isCode(name) ? from.infoOf(name) : undefined) };
}

/** Describes a move, as far as it can be known now. A server that has no data gets no description. */
async function describeMove(
  host: ReadHost,
  move: PlannedMove,
  moves: readonly DataMove[],
): Promise<{ detail?: string; warnings: Problem[] }> {
  const [from, to] = await Promise.all([move.from, move.to].map(({ folder }) => quietly(readContents(host, folder))));
  const isThere = await exists(host, move.to.folder.path);
  // A version that is not installed yet is assumed to come with the same code files.
  const expected = from && to && (isThere ? to : await withCodeOf(host, from, to));
  const comparison = from && expected && (await compareData(host, from, expected, moves, move.kind));
  const data = comparison && describeData(host, move.from.folder, comparison.taken);
  const isToBeFilled = move.to.folder.kind === 'npx' && !isThere;
  const download = isToBeFilled ? ` For that, npx downloads ${move.to.runner?.request.spec} now.` : '';
  return {
    detail: data && `It copies ${fileNames(data.files)} from ${data.folder}.${download}`,
    warnings: comparison ? dataConflictWarnings(move, comparison) : [],
  };
}

/** Adds the data moves to their steps, and a preparation for each move that has something to copy. */
export async function withDataMoves(
  host: ReadHost,
  plan: Plan,
  edits: readonly EntryEdit[],
  coming: readonly InstallStep[],
  options: InventoryOptions,
): Promise<Plan> {
  const [before, after] = await Promise.all([
    codeOfEdits(host, edits, 'before'),
    codeOfEdits(host, edits, 'after', coming),
  ]);
  const earlier = await readMoves(host);
  const gone = before.filter(({ edit }) => edit.after.value === undefined);
  const byEdit = groupBy(before, ({ edit }) => edit);
  const lastUsed = new Map<string, Promise<ServerCode | undefined>>();
  const pairs: Pair[] = [];
  for (const side of after) {
    const { edit, code: to } = side;
    const own = [...(byEdit.get(edit) ?? []), ...gone].find((other) => isSameServer(other, side));
    const from = own?.code ?? (await cached(lastUsed, to.folder.path, () => lastUsedCode(host, to, earlier)));
    if (from && from.folder.path !== to.folder.path) pairs.push({ edit, from, to });
  }
  if (pairs.length === 0) return plan;

  const [{ ids: used }, running] = await Promise.all([
    findInstallUse(host, options),
    foldersInUse(host, pairs, options),
  ]);
  const byFolder = groupBy(before, ({ code }) => code.folder.path);
  const runningIn = groupBy(running, (path) => path);
  const editsOf = new Map(plan.steps.map((step) => [step, new Set(privateDataOf(step).write?.edits)]));
  const preparations = [...plan.preparations];
  const warnings = [...plan.warnings];
  for (const [key, same] of groupBy(pairs, ({ from, to }) => `${from.folder.path} ${to.folder.path}`)) {
    const [{ edit, from, to }] = same;
    const isInUse = runningIn.has(to.folder.path) || used?.has(pathsOf(host).basename(to.folder.path));
    const leaving = byFolder.get(from.folder.path) ?? [];
    const isSourceInUse = (runningIn.get(from.folder.path) ?? []).length > leaving.length;
    const move: PlannedMove = { name: edit.server, from, to, kind: isInUse ? 'join' : 'switch', isSourceInUse };
    const steps = plan.steps.filter((step) => same.some((pair) => editsOf.get(step)?.has(pair.edit)));
    for (const step of steps) withPrivateData(step, { moves: [...(privateDataOf(step).moves ?? []), move] });
    const { detail, warnings: own } = await describeMove(host, move, earlier);
    warnings.push(...own);
    if (detail === undefined) continue;
    const title = `Take the data of ${showInvisible(move.name)} along`;
    const id = `data ${hashOf(key).slice(0, 8)}`;
    const paths = steps.map(({ path }) => path);
    const preparation: Preparation = { id, kind: 'folder', state: 'ready', title, detail, paths };
    preparations.push(withPrivateData(preparation, { work: { kind: 'data', move } }));
  }
  return { ...plan, preparations, warnings };
}
