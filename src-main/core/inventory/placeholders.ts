// A copy that still has a placeholder must not stand for a server that has its real key elsewhere.

import type { ReadHost } from '../host/host.ts';
import { sameIdentity } from '../servers/identity.ts';
import { examplesLeftIn } from '../sources/examples/find.ts';
import type { Configured } from './configured.ts';
import { meantBy } from './installed-copies.ts';
import { hasOwnSyntax } from './portable.ts';
import { isLive } from './seen-file.ts';

function hasPlaceholder(host: ReadHost, copy: Configured): boolean {
  const server = meantBy(copy);
  if (!server) return false;
  // What the agent itself fills in, such as VS Code's ${input:…}, is no placeholder.
  return !hasOwnSyntax(copy, server) && examplesLeftIn(server, host.home).some(({ isMarked }) => isMarked);
}

/** One of `others` that is the same server with its values filled in, if `copy` still has a placeholder. */
export function filledIn(host: ReadHost, copy: Configured, others: readonly Configured[]): Configured | undefined {
  if (!hasPlaceholder(host, copy)) return undefined;
  return others.find(
    (other) => isLive(other.file) && sameIdentity(meantBy(other), meantBy(copy)) && !hasPlaceholder(host, other),
  );
}
