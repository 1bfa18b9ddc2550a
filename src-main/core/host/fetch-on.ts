import { unescape as percentDecode } from 'node:querystring';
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

/** The header for an address's user name and password, which `fetch` does not take in the address. */
export function loginHeaders({ username, password }: URL): Record<string, string> {
  // Unlike `decodeURIComponent`, this lets a lone % stand for itself.
  const login = Buffer.from(percentDecode(`${username}:${password}`)).toString('base64');
  return username ? { Authorization: `Basic ${login}` } : {};
}

/** The system's code for why `fetch` made no connection. */
export function networkCodeOf(error: unknown): string {
  const cause = (error as { cause?: { code?: string; errors?: { code?: string }[] } } | undefined)?.cause;
  return String(cause?.code ?? cause?.errors?.[0]?.code ?? 'no answer');
}

/** Matches the codes of a certificate that is not trusted. */
export const CERTIFICATE = /CERT|SELF_SIGNED|UNABLE_TO_(VERIFY|GET_ISSUER)/;
