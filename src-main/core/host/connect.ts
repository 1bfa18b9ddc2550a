// A host need not say how it starts or reaches a server, so these give it the usual ways.
import { startChild } from './child.ts';
import type { Child, Invocation, ReadHost } from './host.ts';

export function startOn(host: ReadHost, invocation: Invocation): Child {
  return host.start ? host.start(invocation) : startChild(invocation);
}

export function fetchOn(host: ReadHost, address: string | URL, init: RequestInit): Promise<Response> {
  return host.fetch ? host.fetch(new Request(address, init)) : fetch(address, init);
}
