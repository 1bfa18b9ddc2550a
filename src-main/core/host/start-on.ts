import { startChild } from './child.ts';
import type { Child, Invocation, ReadHost } from './host.ts';

/** Uses the host's `start`, or else a child process. */
export function startOn(host: ReadHost, invocation: Invocation): Child {
  return host.start ? host.start(invocation) : startChild(invocation, host.trackProcess);
}
