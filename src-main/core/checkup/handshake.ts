// Connects to a server with the official client, lists its tools and calls none.
import { setTimeout as delay } from 'node:timers/promises';
import {
  Client,
  discoverOAuthServerInfo,
  extractWWWAuthenticateParams,
  ProtocolError,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
} from '@modelcontextprotocol/client';
import { startOn } from '../host/child.ts';
import { fetchOn, loginHeaders, networkCodeOf } from '../host/fetch-on.ts';
import type { Invocation, ReadHost } from '../host/host.ts';
import { VERSION } from '../version.ts';
import type { RemoteConnection } from './connection.ts';
import { type Observed, type ObservedTransport, stdioTransportOf } from './stdio-transport.ts';

const MODERN_PROTOCOL = '2026-07-28';

export interface Greeting {
  name?: string;
  version?: string;
  protocol?: string;
  tools: string[];
  startMs: number;
}

/** Raw, so it must be masked before anyone sees it. */
export interface Attempt {
  greeting?: Greeting;
  error?: unknown;
  /** An error that the server itself answered with. */
  refusal?: { code: number; message: string };
  observed?: Observed;
  /** The last HTTP status that was not a success. */
  status?: number;
  /** The start of that answer. */
  body?: string;
  /** The system's code when no connection was made. */
  networkError?: string;
  /** Where its refusal said that its OAuth metadata is. */
  metadataUrl?: URL;
}

type Era = 'legacy' | 'modern';

const MAX_HTTP_BYTES = 16 << 20;
const END_SESSION_MS = 1000;
/** The caller's signal is the deadline, so the library's own must not come first. */
const NO_TIMEOUT_MS = 2 ** 31 - 1;

async function greet(transport: Transport, era: Era, signal: AbortSignal): Promise<Greeting> {
  const mode = era === 'modern' ? { pin: MODERN_PROTOCOL } : 'legacy';
  const client = new Client({ name: 'patchbay', version: VERSION }, { versionNegotiation: { mode } });
  const options = { signal, timeout: NO_TIMEOUT_MS };
  const started = performance.now();
  await client.connect(transport, options);
  const startMs = Math.round(performance.now() - started);
  const listed = client.getServerCapabilities()?.tools ? await client.listTools(undefined, options) : { tools: [] };
  const { name, version } = client.getServerVersion() ?? {};
  return {
    name,
    version,
    startMs,
    protocol: client.getNegotiatedProtocolVersion(),
    tools: listed.tools.map((tool) => tool.name),
  };
}

/** A server may keep a process for each session until it is told that the session is over. */
function endSession(transport: StreamableHTTPClientTransport): Promise<unknown> {
  const patience = delay(END_SESSION_MS, undefined, { ref: false });
  return Promise.race([transport.terminateSession().catch(() => undefined), patience]);
}

async function attempt(transport: Transport | ObservedTransport, era: Era, signal: AbortSignal): Promise<Attempt> {
  let stop = (): void => undefined;
  const stopped = new Promise<never>((_, reject) => {
    stop = () => {
      if ('kill' in transport) transport.kill();
      reject(signal.reason);
    };
  });
  signal.addEventListener('abort', stop);
  if (signal.aborted) stop();
  try {
    return { greeting: await Promise.race([stopped, greet(transport, era, signal)]) };
  } catch (error) {
    return {
      error,
      refusal: error instanceof ProtocolError ? { code: error.code, message: error.message } : undefined,
    };
  } finally {
    if (transport instanceof StreamableHTTPClientTransport && !signal.aborted) await endSession(transport);
    await transport.close().catch(() => undefined);
    signal.removeEventListener('abort', stop);
  }
}

/**
 * Agents open with `initialize`, so that comes first. A server that refuses it, but is there to refuse,
 * gets a fresh start in the modern era.
 */
async function inEitherEra(run: (era: Era) => Promise<Attempt>, signal: AbortSignal): Promise<Attempt> {
  const legacy = await run('legacy');
  const isGone = legacy.observed?.ended || legacy.observed?.flooded || legacy.networkError || legacy.status === 401;
  if (legacy.greeting || isGone || signal.aborted) return legacy;
  const modern = await run('modern');
  return modern.greeting ? modern : legacy;
}

export function shakeHandsLocally(
  host: ReadHost,
  invocation: Invocation,
  signal: AbortSignal,
  onPrint?: (printed: string) => void,
): Promise<Attempt> {
  return inEitherEra(async (era) => {
    const transport = stdioTransportOf(startOn(host, invocation), onPrint);
    return { ...(await attempt(transport, era, signal)), observed: transport.observed };
  }, signal);
}

function withSizeLimit(response: Response): Response {
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > MAX_HTTP_BYTES) controller.error(new Error('The answer is too large.'));
      else controller.enqueue(chunk);
    },
  });
  return response.body ? new Response(response.body.pipeThrough(limit), response) : response;
}

async function overHttp(
  host: ReadHost,
  { url, headers }: RemoteConnection,
  kind: 'http' | 'sse',
  era: Era,
  signal: AbortSignal,
): Promise<Attempt> {
  const seen: Pick<Attempt, 'status' | 'body' | 'networkError' | 'metadataUrl'> = {};
  const address = new URL(url);
  const ownHeaders = { ...loginHeaders(address), ...headers };
  Object.assign(address, { username: '', password: '' });

  async function watchedFetch(target: string | URL, init?: RequestInit, hops = 0): Promise<Response> {
    const response = await fetchOn(host, target, { ...init, redirect: 'manual' }).catch((error) => {
      if (!init?.signal?.aborted && init?.method !== 'DELETE') seen.networkError ??= networkCodeOf(error);
      throw error;
    });
    // The headers hold secrets, so they follow a redirect only within the same server.
    const next =
      response.status >= 300 && response.status < 400 && new URL(response.headers.get('location') ?? '', target);
    if (next && next.origin === address.origin && hops < 3) return watchedFetch(next, init, hops + 1);
    if (response.ok || (kind !== 'sse' && init?.method !== 'POST')) return withSizeLimit(response);
    seen.status = response.status;
    seen.metadataUrl = extractWWWAuthenticateParams(response).resourceMetadataUrl;
    seen.body = await withSizeLimit(response).text();
    return new Response(seen.body || null, response);
  }

  const options = {
    fetch: (target: string | URL, init?: RequestInit) => watchedFetch(target, init),
    requestInit: { headers: ownHeaders },
  };
  const transport =
    kind === 'sse' ? new SSEClientTransport(address, options) : new StreamableHTTPClientTransport(address, options);
  return { ...(await attempt(transport, era, signal)), ...seen };
}

/** Only the server itself is asked, without the entry's headers. Nothing is registered. */
export async function offersSignIn(
  host: ReadHost,
  url: string,
  { metadataUrl }: Attempt,
  signal: AbortSignal,
): Promise<boolean> {
  const { origin, pathname } = new URL(url);
  if (metadataUrl && metadataUrl.origin !== origin) return true;
  const fetchFn = async (target: string | URL, init?: RequestInit): Promise<Response> =>
    new URL(target).origin === origin
      ? withSizeLimit(await fetchOn(host, target, { ...init, signal, redirect: 'manual' }))
      : new Response(null, { status: 404 });
  const found = await discoverOAuthServerInfo(origin + pathname, { resourceMetadataUrl: metadataUrl, fetchFn }).catch(
    () => undefined,
  );
  return Boolean(found?.resourceMetadata?.authorization_servers?.length || found?.authorizationServerMetadata);
}

export async function shakeHandsRemotely(
  host: ReadHost,
  connection: RemoteConnection,
  signal: AbortSignal,
): Promise<Attempt> {
  if (connection.transport === 'sse') return overHttp(host, connection, 'sse', 'legacy', signal);
  const result = await inEitherEra((era) => overHttp(host, connection, 'http', era, signal), signal);
  if (result.greeting || !connection.triesSse || ![400, 404, 405].includes(result.status ?? 0)) return result;
  const older = await overHttp(host, connection, 'sse', 'legacy', signal);
  return older.greeting ? older : result;
}
