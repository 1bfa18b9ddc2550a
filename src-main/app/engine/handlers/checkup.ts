// "Check this machine", and the report that is made from it.

import { writeFile } from 'node:fs/promises';
import * as z from 'zod/mini';
import type { CheckupView } from '../../../../src-preload/views.ts';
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
  refuse,
  requireConfirmation,
  startTesting,
} from '../context.ts';
import { request } from '../request.ts';
import { index, listOf, probes, word } from '../schemas.ts';
import { REPORT_FILTERS } from './reports.ts';
import { scannerOf } from './scan.ts';

const anonymous = async (context: Context, id: string): Promise<Checkup> =>
  branded(context, reportOf(await context.machine.current(), context.checkups.get(id)));

export const CHECKUP_REQUESTS = {
  checkup: request({
    given: { ...probes.shape, withProject: z.boolean() },
    needs: ['tools'],
    async handle(context, { withProject, ...choices }): Promise<CheckupView> {
      const { problem } = choices.versionProbe ? await context.machine.askShell() : {};
      const known = {
        agents: scannerOf(context).detectAll(choices),
        problems: problem ? [problem] : [],
        isShellUnknown: await context.machine.isShellUnknown(),
        tests: context.tests,
      };
      const project = withProject ? context.project : undefined;
      const examination = await examine(
        await context.machine.current(),
        { definitions: context.options.definitions, project, versionProbe: choices.versionProbe },
        known,
      );
      return forDisplay(context, { ...examination.checkup, id: context.checkups.add(examination) });
    },
  }),

  /** Without `servers`, all that their agents would start. */
  testListed: request({
    given: { checkupId: word, servers: z.optional(listOf(index)) },
    needs: ['tools'],
    async handle(context, { checkupId, servers }): Promise<CheckupView> {
      const before = context.checkups.get(checkupId);
      const { entries: configured } = before;
      const named = servers?.map((index) => configured[index] ?? refuse('There is no such server.'));
      const testing = await startTesting(context);
      const entries = named ?? configured.filter(isStartable);
      const host = await context.machine.current();
      const permission = await permissionFor(host, entries, configured, {
        definitions: context.options.definitions,
        trustProject: (unapproved) => askAboutProject(context, unapproved),
      });
      if (permission.approved.size > 0)
        await requireConfirmation(context, 'Start these once, to test them?', async () =>
          (await import('../../../core/operations/plan-summary.ts')).launchLines([...permission.approved]),
        );
      remember(context.tests, await testEach(host, entries, permission, testing));
      const examination = withTests(before, context.tests);
      context.checkups.set(checkupId, examination);
      return forDisplay(context, { ...examination.checkup, id: checkupId });
    },
  }),

  previewReport: request({
    given: { checkupId: word },
    needs: ['tools'],
    async handle(context, { checkupId }): Promise<{ markdown: string; json: string }> {
      const checkup = await anonymous(context, checkupId);
      return { markdown: reportMarkdown(checkup, context.brandName), json: reportJson(checkup) };
    },
  }),

  copyReport: request({
    given: { checkupId: word },
    needs: ['tools'],
    handle: async (context, { checkupId }): Promise<void> =>
      context.desktop.copyText(reportMarkdown(await anonymous(context, checkupId), context.brandName)),
  }),

  saveReport: request({
    given: { checkupId: word },
    needs: ['tools'],
    async handle(context, { checkupId }): Promise<string | undefined> {
      const checkup = await anonymous(context, checkupId);
      const defaultPath = `${context.brandName ? 'setup' : 'patchbay'}-report-${checkup.time.slice(0, 10)}.json`;
      const filePath = await context.desktop.pickSavePath({ defaultPath, filters: REPORT_FILTERS });
      if (filePath === undefined) return undefined;
      await writeFile(filePath, reportJson(checkup), { mode: 0o600 }).catch((error) =>
        orThrow(systemFailure(error, 'The report could not be saved', filePath)),
      );
      return forDisplay(context, filePath);
    },
  }),
};
