// Undoes what was done in the keychain. History has no key, so a move is undone by restoring, and the other way round.
import type { ReadHost } from '../../host/host.ts';
import { consents } from '../../inventory/entry-list.ts';
import { takeInventory } from '../../inventory/inventory.ts';
import { storeOf } from '../../keychain/keychain.ts';
import { fail, type Problem } from '../../problem.ts';
import { labelOfKey } from '../../servers/key-reference.ts';
import type { AnyRecord } from '../../store/history-store.ts';
import type { KeyRecord } from '../../store/key-record.ts';
import type { ChangeRecord } from '../../store/record.ts';
import { planChanges } from '../plan-changes.ts';
import { type FileStep, type Plan, privateDataOf, refused, stepOf, withPrivateData } from '../step.ts';
import type { UndoOptions } from '../undo-file.ts';
import { keyStepBase, planKeyStep } from './key-step.ts';
import { changesForKeys } from './moving.ts';

/** `later` are the records after this one that are not undone. */
export async function planKeyUndo(
  host: ReadHost,
  record: KeyRecord,
  later: readonly AnyRecord[],
  options: UndoOptions,
): Promise<FileStep> {
  const { server, keyId, earlierId = '', agents } = record;
  const write = { server, keyId, undoes: record.id };
  const base = keyStepBase(write, agents);
  const stored = await storeOf(host).read(host, [keyId, earlierId].filter(Boolean));
  if (!stored.ok) return refused(base, stored);
  const key = stored.value.get(earlierId);
  if (key === undefined || !stored.value.has(keyId))
    return refused(
      base,
      fail(
        'key-missing',
        `The keychain no longer has the earlier ${labelOfKey(keyId)}.`,
        'Enter the key that you want.',
      ),
    );
  if (key === stored.value.get(keyId)) return stepOf(base, 'noop');
  const step = planKeyStep({ ...write, key }, agents);
  const isChangedSince = later.some((other) => 'keyId' in other && other.keyId === keyId && other.action !== 'undo');
  const problem: Problem = {
    code: 'conflict',
    message: `${labelOfKey(keyId)} has been changed again since.`,
    hint: 'Keep it, or undo anyway.',
  };
  return isChangedSince && !consents(options.replace, step.path) ? { ...step, state: 'conflict', problem } : step;
}

function asUndoOf(step: FileStep, records: readonly ChangeRecord[]): FileStep {
  const { write, replan, ...rest } = privateDataOf(step);
  const undoes = records.find(({ path }) => path === step.path)?.id;
  const servers = step.servers.map(({ name }) => ({ name, action: 'undo' as const }));
  return withPrivateData(
    { ...step, action: 'undo', servers },
    {
      ...rest,
      write: write && { ...write, undoes, edits: write.edits.map((edit) => ({ ...edit, action: 'undo' })) },
      replan: async (later) => {
        const fresh = await replan?.(later);
        return fresh && asUndoOf(fresh, records);
      },
    },
  );
}

/** The plan that reverses these records, which did nothing but move keys, or restore them. */
export async function planMoveUndo(
  host: ReadHost,
  records: readonly ChangeRecord[],
  options: UndoOptions,
): Promise<Plan> {
  const { definitions, followLinks, allowSharedKey } = options;
  const names = records.flatMap(({ edits }) => edits.map(({ name }) => name));
  const inventory = await takeInventory(host, {
    definitions,
    agents: [...new Set(records.flatMap(({ agents }) => agents))],
    project: records.find(({ project }) => project !== undefined)?.project,
    privateNames: names,
  });
  const keyOf = (path: string, container: readonly string[], name: string): string =>
    JSON.stringify([path, container, name]);
  const done = new Set(
    records.flatMap(({ path, edits }) => edits.map(({ container, name }) => keyOf(path, container.at, name))),
  );
  const entries = [...inventory.servers, ...inventory.privateServers].filter(({ ref }) =>
    done.has(keyOf(ref.path, ref.container, ref.name)),
  );
  const changeSet = changesForKeys(entries, records[0]?.keyAction === 'move' ? 'restore' : 'move');
  const plan = await planChanges(host, inventory, [changeSet], { intent: 'undo', names, followLinks, allowSharedKey });
  const steps = plan.steps.map((step) => asUndoOf(step as FileStep, records));
  return { ...plan, steps, files: steps };
}
