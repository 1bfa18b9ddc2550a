import { startChild } from './child.ts';
import type { Child, Invocation, ReadHost } from './host.ts';

/** A host need not say how it starts a server. A child process is the default. */
export function startOn(host: ReadHost, invocation: Invocation): Child {
  return host.start ? host.start(invocation) : startChild(invocation, host.trackProcess);
}
