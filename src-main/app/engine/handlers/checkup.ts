// "Check this machine", and the report that is made from it.
import { writeFile } from 'node:fs/promises';
import { basename } from 'node:path';
import type { Checkup } from '../../../core/operations/checkup.ts';
import { readGivenFile, systemFailure } from '../../../core/operations/machine.ts';
import { orThrow } from '../../../core/operations/outcome.ts';
import { type Context, forDisplay, type Handlers, refuse, startTesting } from '../context.ts';
import type { Scanner } from './scan.ts';

type Own = 'checkup' | 'testListed' | 'previewReport' | 'copyReport' | 'saveReport' | 'openReport';

/** The first screen is drawn without it. */
const loadCheckup = (): Promise<typeof import('../../../core/operations/checkup.ts')> =>
  import('../../../core/operations/checkup.ts');

const filters = [{ name: 'Patchbay report', extensions: ['json'] }];

export function checkupHandlers(context: Context, scanner: Scanner): Handlers<Own> {
  const { desktop, machine, checkups, options } = context;
  const anonymous = async (id: string): Promise<Checkup> =>
    (await loadCheckup()).reportOf(await machine.current(), checkups.get(id));

  return {
    async checkup({ withProject, ...choices }) {
      const { examine } = await loadCheckup();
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
      const { configured } = before;
      const named = servers?.map((index) => configured[index] ?? refuse('There is no such server.'));
      const testing = await startTesting(context);
      const { isStartable, remember, testEach, withTests } = await loadCheckup();
      remember(
        context.tests,
        await testEach(await machine.current(), named ?? configured.filter(isStartable), testing),
      );
      const examination = withTests(before, context.tests);
      checkups.set(checkupId, examination);
      return forDisplay(context, { ...examination.checkup, id: checkupId });
    },
    async previewReport({ checkupId }) {
      const checkup = await anonymous(checkupId);
      const { reportJson, reportMarkdown } = await loadCheckup();
      return { markdown: reportMarkdown(checkup), json: reportJson(checkup) };
    },
    async copyReport({ checkupId }) {
      const { reportMarkdown } = await loadCheckup();
      await desktop.copyText(reportMarkdown(await anonymous(checkupId)));
      return undefined;
    },
    async saveReport({ checkupId }) {
      const checkup = await anonymous(checkupId);
      const defaultPath = `patchbay-report-${checkup.time.slice(0, 10)}.json`;
      const filePath = await desktop.pickSavePath({ defaultPath, filters });
      if (filePath === undefined) return undefined;
      const { reportJson } = await loadCheckup();
      await writeFile(filePath, reportJson(checkup), { mode: 0o600 }).catch((error) =>
        orThrow(systemFailure(error, 'The report could not be saved', filePath)),
      );
      return forDisplay(context, filePath);
    },
    async openReport() {
      const path = await desktop.pickPath({ kind: 'file', filters });
      if (path === undefined) return undefined;
      const { MAX_REPORT_BYTES, parseReport } = await import('../../../core/operations/report-file.ts');
      return {
        file: basename(path),
        checkup: orThrow(parseReport(orThrow(await readGivenFile(machine.launched, path, MAX_REPORT_BYTES)))),
      };
    },
  };
}
