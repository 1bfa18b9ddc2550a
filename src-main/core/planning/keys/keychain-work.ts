// What a plan does in the keychain, and to history, besides writing its files.
import { sameData } from '../../formats/data.ts';
import { groupBy } from '../../group-by.ts';
import { exists, quietly, type ReadHost, readText } from '../../host/host.ts';
import type { Inventory } from '../../inventory/inventory.ts';
import { findAgentBackups, findCopiesBeside } from '../../inventory/key-copies.ts';
import { launcherScriptPath, storeOf } from '../../keychain/keychain.ts';
import type { Problem } from '../../problem.ts';
import { keyIdsOf, labelOfKey } from '../../servers/key-reference.ts';
import { listHistory } from '../../store/history.ts';
import type { HistoryFile } from '../../store/history-store.ts';
import { findKeysInHistory } from '../../store/keys-in-history.ts';
import { count, firstFew, listOf } from '../../words.ts';
import { plannedEntries } from '../planned-entries.ts';
import { type Plan, type Preparation, privateDataOf, type Step, withPrivateData } from '../step.ts';
import { planKeyStep } from './key-step.ts';
import type { PlacedKeys } from './place-keys.ts';

const MOST_NAMED = 8;

function briefly(words: readonly string[]): string {
  return listOf(firstFew(words, MOST_NAMED));
}

async function undoLost(host: ReadHost, files: readonly HistoryFile[]): Promise<Problem[]> {
  const batches = new Set(files.filter(({ kind }) => kind !== 'backup').map(({ batch }) => batch));
  const lost = batches.size > 0 ? (await listHistory(host)).items.filter(({ id }) => batches.has(id)) : [];
  if (lost.length === 0) return [];
  const described = lost.map(({ id, action, servers, name, time }) => {
    const switched = servers.find((server) => server.action.startsWith('switch-'))?.action.replace('-', ' ');
    const what = `${(action === 'update' && switched) || action} ${briefly(name.split(', '))}`;
    return { id, what, day: time.slice(0, 10) };
  });
  const named = [...groupBy(described, ({ what, day }) => what + day).values()].map(
    (same) => `${same[0].what} (${same.map(({ id }) => id).join(', ')}, ${same[0].day})`,
  );
  const message = `History holds the key in ${count(lost.length, 'earlier change')}, which can then no longer be undone: ${briefly(named)}.`;
  return [
    { code: 'undo-lost', message, hint: 'Your servers stay as they are, and you can still change or remove them.' },
  ];
}

function idsIn(step: Step, when: 'before' | 'after'): string[] {
  return plannedEntries(step, when).flatMap(({ server }) => keyIdsOf(server));
}

async function isLauncherCurrent(host: ReadHost): Promise<boolean> {
  return (await quietly(readText(host, launcherScriptPath(host), 1 << 20))) === storeOf(host).script(host).text;
}

function describe(
  added: readonly string[],
  historyFiles: number,
  backups: readonly string[],
  hasLauncher: boolean,
): Pick<Preparation, 'title' | 'detail'> {
  const labels = [...new Set(added.map(labelOfKey))];
  const what = added.length > labels.length || labels.length > 3 ? count(added.length, 'key') : listOf(labels);
  const sentences = [
    'A small launcher in your own folder hands each key to its server.',
    'The keys are read back through it first, and if that fails, nothing is written.',
    ...(historyFiles > 0 ? [`Afterwards, history loses the ${count(historyFiles, 'file')} with a key.`] : []),
    ...(backups.length > 0 ? [`The keys are also taken out of the agents’ own backups: ${briefly(backups)}.`] : []),
  ];
  return {
    title:
      added.length > 0 ? `Put ${what} into the keychain` : hasLauncher ? 'Check the keychain' : 'Put the launcher back',
    detail: sentences.join(' '),
  };
}

function copyWarning(path: string): Problem {
  const message = `${path} looks like a copy of an agent’s file, and keeps the key in plain text.`;
  return { code: 'key-stays-plain', message, hint: 'Delete it if you no longer need it.', path };
}

function restoreNotes({ steps }: Plan): string[] {
  const restores = steps.some((step) =>
    privateDataOf(step).write?.edits.some(({ keyAction }) => keyAction === 'restore'),
  );
  return restores ? ['Afterwards, the keys that no entry refers to any more are deleted from the keychain.'] : [];
}

export async function withKeychainWork(
  host: ReadHost,
  inventory: Inventory,
  plan: Plan,
  { added, newValues, moved }: PlacedKeys,
): Promise<Plan> {
  const steps = [...newValues.map(({ agents, ...write }) => planKeyStep(write, agents)), ...plan.steps];
  const referring = plan.steps.filter((step) => idsIn(step, 'after').length > 0);
  const complete = { ...plan, steps, files: steps, notes: [...plan.notes, ...restoreNotes(plan)] };
  if (referring.length === 0) return complete;
  const paths = referring.map(({ path }) => path);
  const [inHistory, backups, beside] = await Promise.all([
    findKeysInHistory(host, moved),
    findAgentBackups(host, inventory.agents, moved),
    findCopiesBeside(host, moved.length > 0 ? paths : [], moved),
  ]);
  const copies = beside.filter(
    (path) => !backups.includes(path) && !inventory.files.some(({ ref }) => ref.path === path),
  );
  const warnings = [...plan.warnings, ...copies.map(copyWarning), ...(await undoLost(host, inHistory))];
  const isGaining = referring.some((step) => !sameData(idsIn(step, 'before'), idsIn(step, 'after')));
  if (!isGaining && inHistory.length + backups.length === 0 && (await isLauncherCurrent(host)))
    return { ...complete, warnings };
  const used = new Set(referring.flatMap((step) => idsIn(step, 'after')));
  const words = describe(
    [...added.keys()].filter((id) => used.has(id)),
    inHistory.length,
    backups,
    await exists(host, launcherScriptPath(host)),
  );
  const preparation: Preparation = { id: 'keychain', kind: 'keychain', state: 'ready', ...words, paths };
  const work = { kind: 'keychain', added, moved, backups } as const;
  return { ...complete, preparations: [...plan.preparations, withPrivateData(preparation, { work })], warnings };
}
