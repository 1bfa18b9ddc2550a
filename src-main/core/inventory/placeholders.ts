// An entry that still has a placeholder must not be preferred over another entry that has the real key.

import { cached } from '../cached.ts';
import type { ReadHost } from '../host/host.ts';
import { sameIdentity } from '../servers/identity.ts';
import type { Server } from '../servers/server.ts';
import { placeholdersLeftIn } from '../sources/placeholders/find.ts';
import type { Entry } from './entry.ts';
import { isLive } from './entry-list.ts';
import { originalServer } from './installed-entries.ts';
import { hasOwnSyntax } from './portable.ts';

const placeholders = new WeakMap<Server, ReturnType<typeof placeholdersLeftIn>>();

/** For a server of the inventory, which several agents may share. */
export function placeholdersOf({ home }: ReadHost, server: Server): ReturnType<typeof placeholdersLeftIn> {
  return cached(placeholders, server, () => placeholdersLeftIn(server, home));
}

function hasPlaceholder(host: ReadHost, entry: Entry): boolean {
  const server = originalServer(entry);
  if (!server) return false;
  // A variable that the agent expands, such as VS Code's ${input:…}, is not a placeholder.
  return !hasOwnSyntax(entry, server) && placeholdersOf(host, server).some(({ isMarked }) => isMarked);
}

/** If `entry` still has a placeholder, finds an entry in `others` for the same server with its values filled in. */
export function findFilledInEntry(host: ReadHost, entry: Entry, others: readonly Entry[]): Entry | undefined {
  if (!hasPlaceholder(host, entry)) return undefined;
  return others.find(
    (other) =>
      isLive(other.file) && sameIdentity(originalServer(other), originalServer(entry)) && !hasPlaceholder(host, other),
  );
}
