// History has each change to the ledger too, so a page that is damaged or missing is made again from it.

import { groupBy } from '../group-by.ts';
import type { ReadHost } from '../host/host.ts';
import { readRecords } from './history-store.ts';
import type { LedgerFile } from './ledger-file.ts';
import { blankLedgerFile, withRecord } from './ledger-file.ts';

/** The pages that history knows and `known` lacks. What has been pruned from history is not in them. */
export async function rebuildLedgerFiles(
  host: ReadHost,
  known: ReadonlyMap<string, LedgerFile>,
): Promise<LedgerFile[]> {
  const records = (await readRecords(host)).records.filter((record) => 'edits' in record).toReversed();
  const lost = records.filter(({ ledgerFile: page }) => page && !known.has(page.id));
  return [...groupBy(lost, ({ ledgerFile: page }) => page?.id ?? '')].map(([id, own]) => {
    let ledgerFile = blankLedgerFile(own[0], id);
    // A page that was lost before has counted its revisions twice, so each record applies whatever its revision.
    for (const record of own) ledgerFile = withRecord({ ...ledgerFile, revision: 0 }, record);
    return ledgerFile;
  });
}
