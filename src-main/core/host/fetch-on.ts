import type { ReadHost } from './host.ts';

/**
 * Keeps each request alive for as long as its answer's body. A `Request` follows its signal only by a weak reference, so
 * once it is garbage-collected an abort no longer reaches the connection.
 */
const requestsByBody = new WeakMap<ReadableStream, Request>();

/** A host need not say how it reaches the network. Node's own `fetch` is the default. */
export async function fetchOn(host: ReadHost, address: string | URL, init: RequestInit): Promise<Response> {
  if (!host.fetch) return fetch(address, init);
  const request = new Request(address, init);
  const response = await host.fetch(request);
  if (response.body) requestsByBody.set(response.body, request);
  return response;
}
