// Plans that repair a checkup's findings.

import { type CheckupOptions, type Examination, examine } from '../checkup/checkup.ts';
import { type Diagnosis, type Finding, findingId } from '../checkup/finding.ts';
import { changesToFix, type Fix } from '../checkup/fixes.ts';
import type { ReadHost } from '../host/host.ts';
import { takeInventory } from '../inventory/inventory.ts';
import { withCircumstances } from '../planning/circumstances.ts';
import { planChanges } from '../planning/plan-changes.ts';
import type { Consents, Plan } from '../planning/step.ts';
import { fail, type Outcome, succeed } from '../problem.ts';

function repairedPaths(fixes: readonly Fix[]): string[] {
  return fixes.flatMap(({ kind, at }) => (kind === 'repair-file' ? [at.path] : []));
}

/** The files are read again, as they may have changed. */
async function planFixes(
  host: ReadHost,
  { inventory: { extent } }: Examination,
  fixes: readonly Fix[],
  consents: Consents,
): Promise<Plan> {
  const names = fixes.flatMap((fix) => (fix.kind === 'repair-file' ? [] : [fix.at.name]));
  const inventory = await takeInventory(host, {
    definitions: extent.definitions,
    agents: fixes.map(({ at }) => at.agent),
    project: fixes.some(({ at }) => at.scope === 'project') ? extent.project : undefined,
    names,
    repair: consents.repair === true || [...(consents.repair || []), ...repairedPaths(fixes)],
  });
  const changeSet = await Promise.all(fixes.map((fix) => changesToFix(host, inventory, fix)));
  const onlyAdds = fixes.length > 0 && fixes.every(({ kind }) => kind === 'put-back');
  const plan = await planChanges(host, inventory, changeSet, {
    ...consents,
    intent: onlyAdds ? 'add' : 'repair',
    names,
  });
  return withCircumstances(host, plan, inventory);
}

/** Repairs those of the findings that are still there, by their `findingId`. */
export async function planFix(
  host: ReadHost,
  examination: Examination,
  ids: readonly string[],
  consents: Consents = {},
): Promise<Outcome<Plan>> {
  const wanted = new Set(ids);
  const found = examination.diagnoses.filter(({ finding }) => wanted.has(findingId(finding)));
  if (found.length === 0) return fail('stale', 'That finding is no longer there.', 'Look at the findings again.');
  const fixes = found.flatMap(({ fix }) => fix ?? []);
  if (fixes.length < found.length)
    return fail('no-fix', 'That finding cannot be repaired automatically.', 'Follow its next step instead.');
  return succeed(await planFixes(host, examination, fixes, consents));
}

function sureFixes(diagnoses: readonly Diagnosis[]): Fix[] {
  return diagnoses.flatMap(({ fix, finding }) => (fix && !finding.isFixOptional ? [fix] : []));
}

/** As one change. A file's repair can bring faults of its entries to light, so those are looked for first. */
export async function planFixAll(host: ReadHost, examination: Examination, consents: Consents = {}): Promise<Plan> {
  const fixes = sureFixes(examination.diagnoses);
  const repair = repairedPaths(fixes);
  if (repair.length === 0) return planFixes(host, examination, fixes, consents);
  const { inventory, checkup, isShellUnknown } = examination;
  const repaired = await examine(host, inventory.extent, { agents: checkup.agents, isShellUnknown, repair });
  const isOfFile = ({ kind }: Fix): boolean => kind === 'repair-file';
  const ofEntries = sureFixes(repaired.diagnoses).filter((fix) => !isOfFile(fix));
  return planFixes(host, examination, [...fixes.filter(isOfFile), ...ofEntries], consents);
}

export interface FixOptions extends CheckupOptions, Consents {
  /** One of `checkMachine`'s. By default, all whose fix is sure. */
  finding?: Finding;
}

/** This computer is checked again first, so a finding that no longer stands is not fixed. */
export async function planRepair(host: ReadHost, options: FixOptions = {}): Promise<Outcome<Plan>> {
  const { finding } = options;
  const examination = await examine(host, options);
  if (!finding) return succeed(await planFixAll(host, examination, options));
  return planFix(host, examination, [findingId(finding)], options);
}
