// Saved reports of other computers. A window gets their table, and one whole report at a time.

import { basename } from 'node:path';
import type { OpenedReport, ReportsView } from '../../../../src-preload/contract.ts';
import { fail, orThrow, reportTable, showInvisible } from '../../../core/operations/index.ts';
import { branded, type Context, forDisplay, type Handlers, refuse } from '../context.ts';
import { createIdCache } from '../id-cache.ts';

export const REPORT_FILTERS = [{ name: 'Report', extensions: ['json'] }];
const MOST_REPORTS = 2000;

export function reportHandlers(context: Context): Handlers<'openReport' | 'reportInTable'> {
  const { desktop, machine } = context;
  const opened = createIdCache<OpenedReport[]>(1);
  return {
    async openReport() {
      const paths = await desktop.pickFiles({ filters: REPORT_FILTERS });
      if (paths.length === 0) return undefined;
      if (paths.length > MOST_REPORTS)
        orThrow(fail('too-large', `These are more than ${MOST_REPORTS} files.`, 'Open fewer at once.'));
      const { readReportFile } = await import('../../../core/operations/report-file.ts');
      const reports: OpenedReport[] = [];
      const unreadable: ReportsView['unreadable'] = [];
      for (const path of paths) {
        const file = showInvisible(basename(path));
        const checkup = await readReportFile(machine.launched, path);
        if (checkup.ok) reports.push({ file, checkup: checkup.value });
        else if (paths.length === 1) orThrow(checkup);
        else unreadable.push({ file, problem: forDisplay(context, checkup.problem) });
      }
      if (paths.length === 1) return branded(context, reports[0]);
      const { problems, rows } = reportTable(reports.map(({ checkup }) => checkup));
      const nameOf = (index: number): string => reports[index]?.checkup.label || (reports[index]?.file ?? '');
      return branded(context, {
        id: opened.add(reports),
        problems,
        rows: rows.map((row) => ({ ...row, name: nameOf(row.index) })),
        unreadable,
      });
    },
    reportInTable: async ({ reportsId, index }) =>
      branded(context, opened.get(reportsId)[index] ?? refuse('There is no such report.')),
  };
}
