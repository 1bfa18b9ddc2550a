// Rebuilds a damaged or missing ledger file from history, which records every change to the ledger too.
import { groupBy } from '../group-by.ts';
import type { ReadHost } from '../host/host.ts';
import { readRecords } from './history-store.ts';
import { blankLedgerFile, type LedgerFile, withRecord } from './ledger-file.ts';

/** The ledger files that history knows and `known` lacks. Changes that were pruned from history are not in them. */
export async function rebuildLedgerFiles(
  host: ReadHost,
  known: ReadonlyMap<string, LedgerFile>,
): Promise<LedgerFile[]> {
  const records = (await readRecords(host)).records.filter((record) => 'edits' in record).toReversed();
  const lost = records.filter(({ ledgerFile }) => ledgerFile && !known.has(ledgerFile.id));
  return [...groupBy(lost, ({ ledgerFile }) => ledgerFile?.id ?? '')].map(([id, own]) => {
    let ledgerFile = blankLedgerFile(own[0], id);
    // A ledger file that was lost before has reused its revision numbers, so apply every record whatever its revision.
    for (const record of own) ledgerFile = withRecord({ ...ledgerFile, revision: 0 }, record);
    return ledgerFile;
  });
}
