// Saved reports of other computers. A window gets their table, and one whole report at a time.
import { basename } from 'node:path';
import type { OpenedReport, ReportsView } from '../../../../src-preload/views.ts';
import { fail, orThrow, reportTable, showInvisible } from '../../../core/operations/index.ts';
import { toOverview } from '../../../core/operations/overview.ts';
import { withAdviceFor } from '../../../core/operations/wording.ts';
import { forDisplay, refuse } from '../context.ts';
import { createIdCache } from '../id-cache.ts';
import { perMount, request } from '../request.ts';
import { index, word } from '../schemas.ts';

export const REPORT_FILTERS = [{ name: 'Report', extensions: ['json'] }];
const MOST_REPORTS = 2000;

const openedOf = perMount(() => createIdCache<OpenedReport[]>(1));

export const REPORT_REQUESTS = {
  /** One report, or the table of several. Undefined when the user picks none. */
  openReport: request({
    needs: ['tools'],
    async handle(context): Promise<OpenedReport | ReportsView | undefined> {
      const paths = await context.desktop.pickFiles({ filters: REPORT_FILTERS });
      if (paths.length === 0) return undefined;
      if (paths.length > MOST_REPORTS)
        orThrow(fail('too-large', `These are more than ${MOST_REPORTS} files.`, 'Open fewer at once.'));
      const { readReportFile } = await import('../../../core/operations/report-file.ts');
      const reports: OpenedReport[] = [];
      const unreadable: ReportsView['unreadable'] = [];
      for (const path of paths) {
        const file = showInvisible(basename(path));
        const checkup = await readReportFile(context.machine.launched, path);
        if (checkup.ok) reports.push({ file, overview: toOverview(checkup.value) });
        else if (paths.length === 1) orThrow(checkup);
        else unreadable.push({ file, problem: forDisplay(context, checkup.problem) });
      }
      if (paths.length === 1) return withAdviceFor(context.app, reports[0]);
      const { problems, rows } = reportTable(reports.map(({ overview }) => overview));
      const nameOf = (index: number): string => reports[index]?.overview.label || (reports[index]?.file ?? '');
      return withAdviceFor(context.app, {
        id: openedOf(context).add(reports),
        problems,
        rows: rows.map((row) => ({ ...row, name: nameOf(row.index) })),
        unreadable,
      });
    },
  }),

  reportInTable: request({
    given: { reportsId: word, index },
    needs: ['tools'],
    handle: async (context, { reportsId, index }): Promise<OpenedReport> =>
      withAdviceFor(context.app, openedOf(context).get(reportsId)[index] ?? refuse('There is no such report.')),
  }),
};
