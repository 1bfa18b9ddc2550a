// Plans that repair a checkup's findings.
import { type CheckupOptions, type Examination, examine } from '../checkup/checkup.ts';
import { type Diagnosis, type Finding, findingId } from '../checkup/finding.ts';
import { changesToRepair } from '../checkup/repair-changes.ts';
import type { Repair } from '../checkup/repairs.ts';
import type { ReadHost } from '../host/host.ts';
import { sameFileRef } from '../inventory/entry-ref.ts';
import { takeInventory } from '../inventory/inventory.ts';
import { withAgentWarnings } from '../planning/agent-warnings.ts';
import { planChanges } from '../planning/plan-changes.ts';
import type { Plan, PlanConsents } from '../planning/step.ts';
import type { Downloads } from '../planning/ways.ts';
import { fail, type Outcome, succeed } from '../problem.ts';

function repairedPaths(repairs: readonly Repair[]): string[] {
  return repairs.flatMap(({ kind, at }) => (kind === 'repair-file' ? [at.path] : []));
}

/** The files are read again, as they may have changed. */
async function planRepairs(
  host: ReadHost,
  { inventory: { query, files, ruleLists, servers } }: Examination,
  repairs: readonly Repair[],
  consents: PlanConsents,
): Promise<Plan> {
  const names = repairs.flatMap((repair) => (repair.kind === 'repair-file' ? [] : [repair.at.name]));
  const lists = [...files, ...ruleLists, ...servers.map(({ file }) => file)];
  const projects = repairs.flatMap(({ at }) => lists.find(({ ref }) => sameFileRef(ref, at))?.project ?? []);
  const inventory = await takeInventory(host, {
    definitions: query.definitions,
    agents: repairs.map(({ at }) => at.agent),
    project: repairs.some(({ at }) => at.scope === 'project') ? (query.project ?? projects[0]) : undefined,
    otherProjects: [...new Set(projects)],
    names,
    repair: consents.repair === true || [...(consents.repair || []), ...repairedPaths(repairs)],
  });
  const changeSet = await Promise.all(repairs.map((repair) => changesToRepair(host, inventory, repair)));
  const onlyAdds = repairs.length > 0 && repairs.every(({ kind }) => kind === 'put-back');
  const plan = await planChanges(host, inventory, changeSet, {
    ...consents,
    intent: onlyAdds ? 'add' : 'repair',
    // What is installed anew is tried before an agent is switched to it.
    test: changeSet.some(({ installs }) => installs?.length) || undefined,
    names,
  });
  return withAgentWarnings(host, plan, inventory);
}

/** Repairs those of the findings that are still there, by their `findingId`. */
export async function planRepairOf(
  host: ReadHost,
  examination: Examination,
  ids: readonly string[],
  consents: PlanConsents = {},
): Promise<Outcome<Plan>> {
  const wanted = new Set(ids);
  const found = examination.diagnoses.filter(({ finding }) => wanted.has(findingId(finding)));
  if (found.length === 0) return fail('stale', 'That finding is no longer there.', 'Look at the findings again.');
  const repairs = found.flatMap(({ repair }) => repair ?? []);
  if (repairs.length < found.length)
    return fail('no-fix', 'That finding cannot be repaired automatically.', 'Follow its next step instead.');
  // One download serves the server in all its agents, also those in which it is off.
  const lacking = new Set(found.flatMap(({ finding }) => (finding.fixDownloads ? [finding.server] : [])));
  const alike = examination.diagnoses.filter((other) => lacking.has(other.finding.server) && !found.includes(other));
  return succeed(await planRepairs(host, examination, [...repairs, ...runtimeRepairs(alike)], consents));
}

function runtimeRepairs(diagnoses: readonly Diagnosis[]): Repair[] {
  return diagnoses.flatMap(({ repair }) => (repair?.kind === 'get-runtime' ? [repair] : []));
}

/**
 * A plan with a download tests all the entries that it writes. A project's may not have been approved, so their other
 * repairs wait for the next run.
 */
function withRuntimes(repairs: readonly Repair[], runtimes: readonly Repair[]): readonly Repair[] {
  if (runtimes.length === 0) return repairs;
  return [...repairs.filter(({ kind, at }) => kind === 'repair-file' || at.scope === 'user'), ...runtimes];
}

function sureRepairs(diagnoses: readonly Diagnosis[]): Repair[] {
  return diagnoses.flatMap(({ repair, finding }) => (repair && !finding.isFixOptional ? [repair] : []));
}

/** As one change. A file's repair can bring faults of its entries to light, so those are looked for first. */
export async function planRepairAll(
  host: ReadHost,
  examination: Examination,
  { getRuntime, ...consents }: PlanConsents & Pick<Downloads, 'getRuntime'> = {},
): Promise<Plan> {
  const planWith = (chosen: readonly Repair[], { diagnoses }: Examination): Promise<Plan> =>
    planRepairs(host, examination, withRuntimes(chosen, getRuntime ? runtimeRepairs(diagnoses) : []), consents);
  const repairs = sureRepairs(examination.diagnoses);
  const paths = repairedPaths(repairs);
  if (paths.length === 0) return planWith(repairs, examination);
  const { inventory, checkup, isShellUnknown } = examination;
  const repaired = await examine(host, inventory.query, { agents: checkup.agents, isShellUnknown, repair: paths });
  const isOfFile = ({ kind }: Repair): boolean => kind === 'repair-file';
  const ofEntries = sureRepairs(repaired.diagnoses).filter((repair) => !isOfFile(repair));
  // Only a start shows these, and no server has been started again.
  const ofStarts = repairs.filter(({ kind }) => kind === 'older-sdk');
  return planWith([...repairs.filter(isOfFile), ...ofEntries, ...ofStarts], repaired);
}

export interface FixOptions extends CheckupOptions, PlanConsents, Pick<Downloads, 'getRuntime'> {
  /** One of `checkMachine`'s. By default, all whose repair is sure. */
  finding?: Finding;
}

/** This computer is checked again first, so a finding that has gone is not repaired. */
export async function planRepair(host: ReadHost, options: FixOptions = {}): Promise<Outcome<Plan>> {
  const { finding } = options;
  const examination = await examine(host, options);
  if (!finding) return succeed(await planRepairAll(host, examination, options));
  return planRepairOf(host, examination, [findingId(finding)], options);
}
