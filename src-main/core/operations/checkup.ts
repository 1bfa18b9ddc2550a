// "Check this machine": its findings, their fixes, and tests of servers.
import type { Examination } from '../checkup/checkup.ts';
import { wishesToFix } from '../checkup/fixes.ts';
import type { ReadHost } from '../host/host.ts';
import { takeInventory } from '../inventory/inventory.ts';
import { planWishes } from '../planning/plan-wishes.ts';
import type { ChangePlan, Consents } from '../planning/step.ts';
import { fail, type Outcome, succeed } from '../problem.ts';

export {
  type Checkup,
  type CheckupOptions,
  checkMachine,
  type Examination,
  examine,
  withTests,
} from '../checkup/checkup.ts';
export type { Finding } from '../checkup/finding.ts';
export { anonymize, mapDeep, reportJson } from '../checkup/report.ts';
export { reportMarkdown } from '../checkup/report-markdown.ts';
export { type ServerTest, type TestOptions, testConfigured, testServer } from '../checkup/test-servers.ts';

/** `finding` is the number of one of the examination's findings. The files are read again, as they may have changed. */
export async function planFix(
  host: ReadHost,
  examination: Examination,
  finding: number,
  consents: Consents = {},
): Promise<Outcome<ChangePlan>> {
  const fix = examination.diagnoses[finding]?.fix;
  if (!fix) return fail('no-fix', 'That finding has no fix.', 'Follow its next step instead.');
  const names = fix.kind === 'remove-mark' ? [] : [fix.at.name];
  const { definitions, project } = examination.extent;
  const inventory = await takeInventory(host, {
    definitions,
    agents: [fix.at.agent],
    project: fix.at.scope === 'project' ? project : undefined,
    names,
  });
  const wishes = await wishesToFix(host, inventory, fix);
  return succeed(
    await planWishes(inventory, [wishes], { ...consents, intent: fix.kind === 'add' ? 'add' : 'repair', names }),
  );
}
