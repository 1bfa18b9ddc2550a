// Which of a publisher's ways to one server is set up on this computer.

import { sameData } from '../formats/data.ts';
import type { ReadHost } from '../host/host.ts';
import { inputsUsedBy, type Recipe, type RecipeServer } from '../sources/recipe.ts';
import { ownedEntriesOf } from '../store/ledger.ts';
import { readNamesInUse } from './in-use.ts';
import { findExistingSetup } from './installed.ts';
import { inventoryFor, type SetupQuery } from './setup-query.ts';

/** Ways with one address, by sign-in or by key, all count as set up. The ledger's form of the entry tells them apart. */
function wasWrittenFrom({ servers: [server] }: Recipe, form: RecipeServer): boolean {
  return server?.transport === form.transport && sameData(inputsUsedBy(server), inputsUsedBy(form));
}

/** A way that is there under another name counts too, so that the same server is not offered as a second one. */
export async function wayInUse(
  host: ReadHost,
  ways: readonly Recipe[],
  query: SetupQuery,
): Promise<Recipe | undefined> {
  const setups = await Promise.all(ways.map((way) => findExistingSetup(host, way, query)));
  const [first, ...others] = ways.filter((_, index) => setups[index]?.agents.length);
  if (!first) {
    const namesInUse = await readNamesInUse(host, query);
    return ways.find((way) => namesInUse(way).length > 0);
  }
  if (others.length === 0) return first;
  const { ledger } = await inventoryFor(host, query);
  const forms = ownedEntriesOf(ledger).flatMap(({ recipe, saved, fingerprint }) =>
    recipe === first.id && saved && fingerprint ? [saved.form] : [],
  );
  return [first, ...others].find((way) => forms.some((form) => wasWrittenFrom(way, form as RecipeServer))) ?? first;
}
