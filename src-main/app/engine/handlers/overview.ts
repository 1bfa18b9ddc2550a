// This computer: the overview, tests of its servers, and the report that is made from it.
import { writeFile } from 'node:fs/promises';
import * as z from 'zod/mini';
import type { Overview } from '../../../../src-preload/views.ts';
import {
  type Checkup,
  orThrow,
  reportJson,
  reportMarkdown,
  reportOf,
  systemFailure,
} from '../../../core/operations/index.ts';
import { testEntries } from '../../../core/operations/overview.ts';
import { withAdviceFor } from '../../../core/operations/wording.ts';
import { askAboutProject, type Context, forDisplay, refuse, requireConfirmation, startTesting } from '../context.ts';
import { liveOverviewOf } from '../live-overview.ts';
import { request } from '../request.ts';
import { runningTestsOf } from '../running-tests.ts';
import { choice, ids, probes, text, word } from '../schemas.ts';
import { REPORT_FILTERS } from './reports.ts';

async function reportNow(context: Context, label: string): Promise<Checkup> {
  const { examination } = await liveOverviewOf(context).readNow({ waitsForAgents: true });
  return withAdviceFor(context.app, reportOf(await context.machine.current(), examination, label.trim() || undefined));
}

export const OVERVIEW_REQUESTS = {
  overview: request({
    given: { ...probes.shape, withProject: z.boolean(), everywhere: choice },
    needs: ['tools'],
    handle: async (context, choices): Promise<Overview> =>
      forDisplay(context, (await liveOverviewOf(context).refresh(choices)).overview),
  }),

  /** For a window that opens on This computer, which can ask this before it knows its session. */
  firstOverview: request({
    needs: ['tools'],
    handle: async (context): Promise<Overview | undefined> =>
      forDisplay(context, (await liveOverviewOf(context).first())?.overview),
  }),

  /** Whether the overview should be asked for again. */
  hasChanged: request({
    needs: ['tools'],
    handle: (context): Promise<boolean> => liveOverviewOf(context).hasChanged(),
  }),

  /** Whether “Move all keys to the keychain” would move any. */
  hasKeyToMove: request({
    needs: ['tools'],
    async handle(context): Promise<boolean> {
      const { inventory, entries } = (await liveOverviewOf(context).shown()).examination;
      const { hasKeyToMove } = await import('../../../core/operations/keys.ts');
      const offer = await context.offer();
      const own = offer ? entries.filter(({ ref }) => offer.servers.some(({ name }) => name === ref.name)) : entries;
      return hasKeyToMove(await context.machine.current(), inventory, own);
    },
  }),

  showFileOfFinding: request({
    given: { id: word },
    needs: ['tools'],
    async handle(context, { id }): Promise<void> {
      const { findings } = (await liveOverviewOf(context).shown()).overview;
      context.desktop.showInFolder(findings.find((own) => own.id === id)?.path ?? refuse('There is no such file.'));
    },
  }),

  /** Each result is in the overview as soon as there is one. */
  testEntries: request({
    given: { ids },
    needs: ['tools'],
    handle: (context, given): Promise<void> =>
      runningTestsOf(context).run(async (hooks) => {
        const testing = await startTesting(context, hooks.signal);
        const reading = await liveOverviewOf(context).readNow();
        const outcome = await testEntries(await context.machine.current(), reading, given.ids, {
          ...testing,
          ...hooks,
          definitions: context.options.definitions,
          memory: context.tests,
          trustProject: (unapproved) => askAboutProject(context, unapproved),
          confirm: (entries) =>
            requireConfirmation(context, 'Start these once, to test them?', async () =>
              (await import('../../../core/operations/plan-summary.ts')).launchLines(entries),
            ),
        });
        orThrow(outcome);
      }),
  }),

  /** Ends what `testEntries` has started, for one server or for all. */
  cancelTests: request({
    given: { name: z.optional(text) },
    needs: [],
    handle: async (context, { name }): Promise<void> => runningTestsOf(context).cancel(name),
  }),

  previewReport: request({
    given: { label: word },
    needs: ['tools'],
    async handle(context, { label }): Promise<{ markdown: string; json: string }> {
      const report = await reportNow(context, label);
      return { markdown: reportMarkdown(report, context.app.name), json: reportJson(report) };
    },
  }),

  copyReport: request({
    given: { label: word },
    needs: ['tools'],
    handle: async (context, { label }): Promise<void> =>
      context.desktop.copyText(reportMarkdown(await reportNow(context, label), context.app.name)),
  }),

  /** Gives the path, or undefined when the user picks none. */
  saveReport: request({
    given: { label: word },
    needs: ['tools'],
    async handle(context, { label }): Promise<string | undefined> {
      const words = label.slice(0, 50).match(/[\p{L}\p{N}]+/gu) ?? [];
      const defaultPath = `${[context.app.hasFixedServer ? 'setup' : 'patchbay', 'report', ...words].join('-')}.json`;
      const path = await context.desktop.pickSavePath({ defaultPath, filters: REPORT_FILTERS });
      if (path === undefined) return undefined;
      await writeFile(path, reportJson(await reportNow(context, label)), { mode: 0o600 }).catch((error) =>
        orThrow(systemFailure(error, 'The report could not be saved', path)),
      );
      return forDisplay(context, path);
    },
  }),
};
