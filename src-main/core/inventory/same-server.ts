// Tells whether an existing entry is the same server as a new one, or its predecessor.
import { matchesCommand } from '../servers/former.ts';
import { otherNames, sameIdentity } from '../servers/identity.ts';
import type { Server } from '../servers/server.ts';
import type { Predecessor } from '../servers/wanted.ts';
import { isRegistryId } from '../sources/recipe.ts';
import { isOurs } from '../store/owned-entry.ts';
import type { Entry } from './entry.ts';
import { isLive } from './entry-list.ts';
import { entriesNamed } from './entry-ref.ts';
import { originalServer, originalServerWithFolder } from './installed-entries.ts';
import type { Inventory } from './inventory.ts';

/** A bundle has no original command, so only its recipe identifies it. */
export function isSameServer(entry: Entry, forms: readonly (Server | undefined)[], recipe?: string): boolean {
  if (recipe !== undefined && !isRegistryId(recipe) && (entry.owned?.recipe ?? entry.install?.recipe) === recipe)
    return true;
  return forms.some((form) => sameIdentity(originalServerWithFolder(entry), form));
}

/** The name that the recipe had last time, or else the server's name. If another server has it, the next free name. */
export function freeName({ servers }: Inventory, server: Server, recipe?: string): string {
  const liveAs = (name: string): Entry[] => entriesNamed(servers, name).filter(({ file }) => isLive(file));
  const ofRecipe =
    recipe === undefined || isRegistryId(recipe) ? undefined : servers.find(({ owned }) => owned?.recipe === recipe);
  const others = otherNames(server);
  let name = ofRecipe?.ref.name ?? server.name;
  while (liveAs(name).length > 0 && !liveAs(name).some((entry) => isSameServer(entry, [server], recipe)))
    name = others.next().value;
  return name;
}

/** Whether the entry is one that the recipe lists as its predecessor. Another recipe's entry never matches. */
export function isFormerEntry(entry: Entry, { name, words }: Predecessor, recipe: string | undefined): boolean {
  const { ref, owned } = entry;
  const server = originalServer(entry);
  if (!server || ref.name !== name || (owned?.recipe ?? recipe) !== recipe) return false;
  return words ? matchesCommand(server, words) : isOurs(owned, entry.server);
}
