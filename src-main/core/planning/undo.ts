// Finds the change to undo, and plans a step for each of its files and skills.
import { findAgent } from '../catalog/catalog.ts';
import type { ReadHost } from '../host/host.ts';
import { fail, type Outcome, type Problem, succeed } from '../problem.ts';
import { valueInFile } from '../store/entry-edit.ts';
import { damagedRecord, editsIn, namesOf, soleProjectOf, undoneIds } from '../store/history.ts';
import { type AnyRecord, type HistoryFile, readRecords } from '../store/history-store.ts';
import { findHomeMove, movedEntry } from '../store/moved.ts';
import type { ChangeRecord } from '../store/record.ts';
import { followData } from './follow-data.ts';
import { planAgent } from './plan-agent.ts';
import type { Plan } from './step.ts';
import type { UndoOptions } from './undo-file.ts';
import { REPAIR_STAYS } from './undo-limits.ts';
import { planFileUndos } from './undo-migrated.ts';
import { planSkillUndo } from './undo-skill.ts';

/** Whether some of a change's records have been pruned or damaged. */
function isIncomplete(batch: readonly AnyRecord[], damaged: readonly HistoryFile[]): boolean {
  return (
    batch.some(({ position }, index) => position !== index) || damaged.some((file) => file.batch === batch[0]?.batch)
  );
}

function historyIncomplete(names: readonly string[]): Problem {
  return {
    code: 'history-incomplete',
    message: 'History no longer has all the files of this change, so the others stay as they are.',
    hint: `Look where ${names.join(', ')} is still set up, and change or remove it there.`,
  };
}

async function inCurrentHome(host: ReadHost, record: AnyRecord): Promise<AnyRecord> {
  if ('keyId' in record) return record;
  const move = await findHomeMove(host, record.path, record.project);
  if (!move) return record;
  const place = {
    path: move(record.path),
    target: move(record.target),
    project: record.project && move(record.project),
  };
  if ('skill' in record) return { ...record, ...place };
  const edits = record.edits.map((edit) => ({
    ...edit,
    before: { ...edit.before, owned: edit.before.owned && movedEntry(edit.before.owned, move) },
  }));
  return { ...record, ...place, edits, createdFolders: record.createdFolders.map(move) };
}

export async function planUndo(host: ReadHost, options: UndoOptions = {}): Promise<Outcome<Plan>> {
  const { records, damaged } = await readRecords(host, options);
  const undone = undoneIds(records);
  const notUndone = records.filter((record) => !undone.has(record.id));
  const id = options.id ?? notUndone.find((record) => record.action !== 'undo')?.batch;
  const whole = records.filter((record) => record.batch === id).reverse();
  const batch = whole.filter((record) => !undone.has(record.id));
  const [first] = batch;
  if (!first) {
    if (whole.length > 0) return fail('already-undone', 'That change has already been undone.', 'Nothing needs doing.');
    const message =
      options.id === undefined ? 'There is no change to undo.' : `There is no change with the id ${options.id}.`;
    return fail('no-such-change', message, 'History lists the changes that can be undone.');
  }

  const edits = editsIn(batch);
  const names = namesOf(batch);
  const takesAway =
    edits.length > 0 &&
    edits.every(
      ({ action, before }) =>
        action === 'switch-on' || (action !== 'repair' && action !== 'switch-off' && valueInFile(before) === undefined),
    );
  const project = batch.find((record) => record.project !== undefined)?.project;
  const agents = [...new Set(batch.flatMap((record) => record.agents))].map((agentId) => {
    const agent = findAgent(agentId, options);
    const own = batch.filter((record) => record.agents.includes(agentId));
    return agent.ok ? planAgent(agent.value, soleProjectOf(own), takesAway) : { id: agentId, name: agentId };
  });
  const followed = new Set<string>();
  const current = await Promise.all(batch.map((stored) => inCurrentHome(host, stored)));
  const ofKeys = current.filter(
    (record): record is ChangeRecord => 'edits' in record && record.keyAction !== undefined,
  );
  const forKeys =
    ofKeys.length > 0 ? await (await import('./keys/undo-keys.ts')).planMoveUndo(host, ofKeys, options) : undefined;
  const each = await Promise.all(
    current.map(async (record) => {
      if ('keyId' in record) {
        const later = notUndone.filter(({ id }) => id > record.id);
        return (await import('./keys/undo-keys.ts')).planKeyUndo(host, record, later, options);
      }
      if ('edits' in record && record.keyAction) return [];
      return 'skill' in record ? planSkillUndo(host, record, options) : planFileUndos(host, record, followed, options);
    }),
  );
  const steps = [...each.flat(), ...(forKeys?.steps ?? [])];
  // A repair that stays makes the undo incomplete, so it is reported once for the plan and not on its step.
  const repairs = steps.flatMap(({ warnings, path }) =>
    warnings.flatMap((own) => (own.code === REPAIR_STAYS.code ? [{ ...own, path }] : [])),
  );
  for (const step of steps) step.warnings = step.warnings.filter(({ code }) => code !== REPAIR_STAYS.code);
  const unreached = [
    ...(isIncomplete(whole, damaged) ? [historyIncomplete(names)] : []),
    ...repairs,
    ...(forKeys?.unreached ?? []),
  ];
  // Without an id, the user means the latest change, and must hear that an earlier one is taken.
  const passedOver = options.id === undefined ? damaged.filter((file) => file.batch > first.batch) : [];
  const plan: Plan = {
    intent: 'undo',
    names,
    project,
    agents,
    preparations: forKeys?.preparations ?? [],
    steps,
    files: steps,
    leftOut: [],
    unreached,
    warnings: [...passedOver.map((file) => damagedRecord(host, file)), ...(forKeys?.warnings ?? [])],
    notes: forKeys?.notes ?? [],
  };
  return succeed(await followData(host, plan, [], options));
}
