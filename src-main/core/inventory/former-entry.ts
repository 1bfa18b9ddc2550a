import { startsAs } from '../servers/former.ts';
import type { Former } from '../servers/wanted.ts';
import { isOurs } from '../store/owned-entry.ts';
import type { Entry } from './entry.ts';
import { meantBy } from './installed-entries.ts';

/** An entry of another recipe is never taken over. */
export function isFormerEntry(entry: Entry, { name, words }: Former, recipe: string | undefined): boolean {
  const { ref, owned } = entry;
  const server = meantBy(entry);
  if (!server || ref.name !== name || (owned?.recipe ?? recipe) !== recipe) return false;
  return words ? startsAs(server, words) : isOurs(owned, entry.server);
}
