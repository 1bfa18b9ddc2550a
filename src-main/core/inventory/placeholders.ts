// A copy that still has a placeholder must not stand for a server that has its real key elsewhere.

import type { ReadHost } from '../host/host.ts';
import { sameIdentity } from '../servers/identity.ts';
import { placeholdersLeftIn } from '../sources/placeholders/find.ts';
import type { Entry } from './entry.ts';
import { meantBy } from './installed-entries.ts';
import { hasOwnSyntax } from './portable.ts';
import { isLive } from './seen-file.ts';

function hasPlaceholder(host: ReadHost, entry: Entry): boolean {
  const server = meantBy(entry);
  if (!server) return false;
  // What the agent itself fills in, such as VS Code's ${input:…}, is no placeholder.
  return !hasOwnSyntax(entry, server) && placeholdersLeftIn(server, host.home).some(({ isMarked }) => isMarked);
}

/** One of `others` that is the same server with its values filled in, if `copy` still has a placeholder. */
export function filledIn(host: ReadHost, entry: Entry, others: readonly Entry[]): Entry | undefined {
  if (!hasPlaceholder(host, entry)) return undefined;
  return others.find(
    (other) => isLive(other.file) && sameIdentity(meantBy(other), meantBy(entry)) && !hasPlaceholder(host, other),
  );
}
