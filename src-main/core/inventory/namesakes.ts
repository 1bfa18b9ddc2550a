// Whether an entry is another server than the one that wants its name.

import { otherNames, sameIdentity } from '../servers/identity.ts';
import type { Server } from '../servers/server.ts';
import type { Configured } from './configured.ts';
import { placedBy } from './installed-copies.ts';
import type { Inventory } from './inventory.ts';
import { isLive } from './seen-file.ts';

/** A bundle has no original command, so only its recipe says which it is. */
export function isSameServer(copy: Configured, forms: readonly (Server | undefined)[], recipe?: string): boolean {
  if (recipe !== undefined && (copy.holding?.recipe ?? copy.install?.recipe) === recipe) return true;
  return forms.some((form) => sameIdentity(placedBy(copy), form));
}

/** The server's own name, unless another server has that. Then a free one, or the one that it was given last time. */
export function freeName({ servers }: Inventory, server: Server, recipe?: string): string {
  const copiesOf = (name: string): Configured[] => servers.filter(({ ref, file }) => ref.name === name && isLive(file));
  const ofRecipe = recipe === undefined ? undefined : servers.find(({ holding }) => holding?.recipe === recipe);
  const others = otherNames(server);
  let name = ofRecipe?.ref.name ?? server.name;
  while (copiesOf(name).length > 0 && !copiesOf(name).some((copy) => isSameServer(copy, [server], recipe)))
    name = others.next().value;
  return name;
}
