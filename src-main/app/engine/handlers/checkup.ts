// "Check this machine", and the report that is made from it.

import { writeFile } from 'node:fs/promises';
import type { Checkup } from '../../../core/operations/index.ts';
import {
  examine,
  isStartable,
  orThrow,
  permissionFor,
  remember,
  reportJson,
  reportMarkdown,
  reportOf,
  systemFailure,
  testEach,
  withTests,
} from '../../../core/operations/index.ts';
import {
  askAboutProject,
  branded,
  type Context,
  forDisplay,
  type Handlers,
  refuse,
  requireConfirmation,
  startTesting,
} from '../context.ts';
import { REPORT_FILTERS } from './reports.ts';
import type { Scanner } from './scan.ts';

type Own = 'checkup' | 'testListed' | 'previewReport' | 'copyReport' | 'saveReport';

export function checkupHandlers(context: Context, scanner: Scanner): Handlers<Own> {
  const { desktop, machine, checkups, options } = context;
  const anonymous = async (id: string): Promise<Checkup> =>
    branded(context, reportOf(await machine.current(), checkups.get(id)));

  return {
    async checkup({ withProject, ...choices }) {
      const { problem } = choices.versionProbe ? await machine.askShell() : {};
      const known = {
        agents: scanner.detectAll(choices),
        problems: problem ? [problem] : [],
        isShellUnknown: await machine.isShellUnknown(),
        tests: context.tests,
      };
      const project = withProject ? context.project : undefined;
      const examination = await examine(
        await machine.current(),
        { definitions: options.definitions, project, versionProbe: choices.versionProbe },
        known,
      );
      return forDisplay(context, { ...examination.checkup, id: checkups.add(examination) });
    },
    async testListed({ checkupId, servers }) {
      const before = checkups.get(checkupId);
      const { entries: configured } = before;
      const named = servers?.map((index) => configured[index] ?? refuse('There is no such server.'));
      const testing = await startTesting(context);
      const entries = named ?? configured.filter(isStartable);
      const host = await machine.current();
      const permission = await permissionFor(host, entries, configured, {
        definitions: options.definitions,
        trustProject: (unapproved) => askAboutProject(context, unapproved),
      });
      if (permission.approved.size > 0)
        await requireConfirmation(context, 'Start these once, to test them?', async () =>
          (await import('../../../core/operations/plan-summary.ts')).launchLines([...permission.approved]),
        );
      remember(context.tests, await testEach(host, entries, permission, testing));
      const examination = withTests(before, context.tests);
      checkups.set(checkupId, examination);
      return forDisplay(context, { ...examination.checkup, id: checkupId });
    },
    async previewReport({ checkupId }) {
      const checkup = await anonymous(checkupId);
      return { markdown: reportMarkdown(checkup, context.brandName), json: reportJson(checkup) };
    },
    async copyReport({ checkupId }) {
      await desktop.copyText(reportMarkdown(await anonymous(checkupId), context.brandName));
      return undefined;
    },
    async saveReport({ checkupId }) {
      const checkup = await anonymous(checkupId);
      const defaultPath = `${context.brandName ? 'setup' : 'patchbay'}-report-${checkup.time.slice(0, 10)}.json`;
      const filePath = await desktop.pickSavePath({ defaultPath, filters: REPORT_FILTERS });
      if (filePath === undefined) return undefined;
      await writeFile(filePath, reportJson(checkup), { mode: 0o600 }).catch((error) =>
        orThrow(systemFailure(error, 'The report could not be saved', filePath)),
      );
      return forDisplay(context, filePath);
    },
  };
}
