import { matchesCommand } from '../servers/former.ts';
import type { Predecessor } from '../servers/wanted.ts';
import { isOurs } from '../store/owned-entry.ts';
import type { Entry } from './entry.ts';
import { meantBy } from './installed-entries.ts';

/** Whether the entry is one that the recipe lists as its predecessor. Another recipe's entry never matches. */
export function isFormerEntry(entry: Entry, { name, words }: Predecessor, recipe: string | undefined): boolean {
  const { ref, owned } = entry;
  const server = meantBy(entry);
  if (!server || ref.name !== name || (owned?.recipe ?? recipe) !== recipe) return false;
  return words ? matchesCommand(server, words) : isOurs(owned, entry.server);
}
