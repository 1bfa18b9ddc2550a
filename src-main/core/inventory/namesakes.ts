// Whether an entry is another server than the one that wants its name.

import { otherNames, sameIdentity } from '../servers/identity.ts';
import type { Server } from '../servers/server.ts';
import type { Entry } from './entry.ts';
import { placedBy } from './installed-entries.ts';
import type { Inventory } from './inventory.ts';
import { isLive } from './seen-file.ts';

/** A bundle has no original command, so only its recipe says which it is. */
export function isSameServer(entry: Entry, forms: readonly (Server | undefined)[], recipe?: string): boolean {
  if (recipe !== undefined && (entry.owned?.recipe ?? entry.install?.recipe) === recipe) return true;
  return forms.some((form) => sameIdentity(placedBy(entry), form));
}

/** The server's own name, unless another server has that. Then a free one, or the one that it was given last time. */
export function freeName({ servers }: Inventory, server: Server, recipe?: string): string {
  const copiesOf = (name: string): Entry[] => servers.filter(({ ref, file }) => ref.name === name && isLive(file));
  const ofRecipe = recipe === undefined ? undefined : servers.find(({ owned }) => owned?.recipe === recipe);
  const others = otherNames(server);
  let name = ofRecipe?.ref.name ?? server.name;
  while (copiesOf(name).length > 0 && !copiesOf(name).some((entry) => isSameServer(entry, [server], recipe)))
    name = others.next().value;
  return name;
}
