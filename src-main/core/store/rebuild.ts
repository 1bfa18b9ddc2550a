// History has each change to the ledger too, so a page that is damaged or missing is made again from it.

import { groupBy } from '../group-by.ts';
import type { ReadHost } from '../host/host.ts';
import { readRecords } from './history-store.ts';
import type { Page } from './page.ts';
import { blankPage, withRecord } from './page.ts';

/** The pages that history knows and `known` lacks. What has been pruned from history is not in them. */
export async function rebuildPages(host: ReadHost, known: ReadonlyMap<string, Page>): Promise<Page[]> {
  const records = (await readRecords(host)).records.filter((record) => 'edits' in record).toReversed();
  const lost = records.filter(({ page }) => page && !known.has(page.id));
  return [...groupBy(lost, ({ page }) => page?.id ?? '')].map(([id, own]) => {
    let page = blankPage(own[0], id);
    // A page that was lost before has counted its revisions twice, so each record applies whatever its revision.
    for (const record of own) page = withRecord({ ...page, revision: 0 }, record);
    return page;
  });
}
