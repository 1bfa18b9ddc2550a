import type { ReadHost } from './host.ts';

/**
 * Keeps each request alive for as long as its answer's body. A `Request` follows its signal only by a weak reference, so
 * once it is garbage-collected an abort no longer reaches the connection.
 */
const requestsByBody = new WeakMap<ReadableStream, Request>();

/** Uses the host's `fetch`, or else Node's. */
export async function fetchOn(host: ReadHost, address: string | URL, init: RequestInit): Promise<Response> {
  if (!host.fetch) return fetch(address, init);
  const request = new Request(address, init);
  const response = await host.fetch(request);
  if (response.body) requestsByBody.set(response.body, request);
  return response;
}
