// Connects to a server as an agent does, over stdio or the web, and keeps what explains a failure.
import { setTimeout as delay } from 'node:timers/promises';
import {
  discoverOAuthServerInfo,
  extractWWWAuthenticateParams,
  ProtocolError,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
} from '@modelcontextprotocol/client';
import { startOn } from '../host/child.ts';
import { setDeadline } from '../host/deadline.ts';
import { fetchOn, loginHeaders, networkCodeOf } from '../host/fetch-on.ts';
import type { Invocation, ReadHost } from '../host/host.ts';
import { isSecretName } from '../masking/mask-text.ts';
import type { RemoteConnection } from './connection.ts';
import { type Greeting, greet, type Talk } from './conversation.ts';
import { type Discovered, discover } from './discovery.ts';
import { type DiscoveryOutcome, isModern } from './discovery-outcome.ts';
import { type Observed, type ObservedTransport, stdioTransportOf } from './stdio-transport.ts';

/** Raw, so it must be masked before anyone sees it. */
export interface Attempt {
  greeting?: Greeting;
  /** How the server took `server/discover`, if an agent's opening has it. */
  discovery?: DiscoveryOutcome;
  /** The server had listed its tools, and the recipe's call was made. */
  wasCalled?: boolean;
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

const MAX_HTTP_BYTES = 16 << 20;
const END_SESSION_MS = 1000;
const MODERN_WAIT_MS = 30_000;
const KEYLESS_TIMEOUT_MS = 5000;

/** A server may keep a process for each session until it is told that the session is over. */
function endSession(transport: StreamableHTTPClientTransport): Promise<unknown> {
  const patience = delay(END_SESSION_MS, undefined, { ref: false });
  return Promise.race([transport.terminateSession().catch(() => undefined), patience]);
}

async function attempt(transport: Transport | ObservedTransport, talk: Talk): Promise<Attempt> {
  const { signal, discoveryWaitMs } = talk;
  const observed = 'observed' in transport ? transport.observed : undefined;
  const seen: Discovered = { outcome: 'silence' };
  let wasCalled = false;
  function onCall(): void {
    wasCalled = true;
  }
  const noted = (): Attempt => ({
    observed,
    wasCalled,
    discovery: discoveryWaitMs === undefined ? undefined : seen.outcome,
  });
  async function converse(): Promise<Greeting> {
    const startedAt = performance.now();
    if (discoveryWaitMs !== undefined) await discover(transport, seen, discoveryWaitMs, talk.capabilities);
    if (signal.aborted || observed?.ended || observed?.flooded) throw new Error('The server is gone.');
    return greet(transport, { ...talk, onCall }, startedAt, seen.result);
  }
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
    return { greeting: await Promise.race([stopped, converse()]), ...noted() };
  } catch (error) {
    const refusal = error instanceof ProtocolError ? { code: error.code, message: error.message } : undefined;
    return { error, refusal, ...noted() };
  } finally {
    if (transport instanceof StreamableHTTPClientTransport && !signal.aborted) await endSession(transport);
    await transport.close().catch(() => undefined);
    signal.removeEventListener('abort', stop);
  }
}

/** Opens as `talk` says. After a failure that the opening may have caused, a fresh start tries the other one. */
async function withEitherOpening(run: (talk: Talk) => Promise<Attempt>, talk: Talk): Promise<Attempt> {
  const first = await run(talk);
  const { greeting, discovery, observed, networkError, status } = first;
  if (greeting || first.wasCalled || talk.signal.aborted) return first;
  const ended = observed?.ended;
  const isOlder = discovery !== undefined && !isModern(discovery);
  if (ended && 'exitCode' in ended && isOlder) {
    const second = await run({ ...talk, discoveryWaitMs: undefined });
    return { ...second, discovery: discovery === 'silence' ? 'exit' : 'late-exit' };
  }
  if (isOlder || ended || observed?.flooded || networkError || status === 401) return first;
  // It may speak only the newest version of the protocol, or have said so too late.
  const second = await run({ ...talk, discoveryWaitMs: MODERN_WAIT_MS });
  return second.greeting && isModern(second.discovery) ? { ...second, discovery } : first;
}

export function shakeHandsLocally(
  host: ReadHost,
  invocation: Invocation,
  talk: Talk,
  onPrint?: (printed: string) => void,
): Promise<Attempt> {
  return withEitherOpening((own) => attempt(stdioTransportOf(startOn(host, invocation), onPrint), own), talk);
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
  talk: Talk,
): Promise<Attempt> {
  const seen: Pick<Attempt, 'status' | 'body' | 'networkError' | 'metadataUrl'> = {};
  const address = new URL(url);
  const ownHeaders = { ...loginHeaders(address), ...headers };
  Object.assign(address, { username: '', password: '' });

  async function watchedFetch(target: string | URL, init?: RequestInit, hops = 0): Promise<Response> {
    // The refusal of `server/discover` says nothing of the request after it.
    if (kind === 'http' && init?.method === 'POST') Object.assign(seen, { status: undefined, body: undefined });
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
  return { ...(await attempt(transport, talk)), ...seen };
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

export async function shakeHandsRemotely(host: ReadHost, connection: RemoteConnection, talk: Talk): Promise<Attempt> {
  const overSse = (): Promise<Attempt> => overHttp(host, connection, 'sse', { ...talk, discoveryWaitMs: undefined });
  if (connection.transport === 'sse') return overSse();
  const result = await withEitherOpening((own) => overHttp(host, connection, 'http', own), talk);
  if (result.greeting || !connection.triesSse || ![400, 404, 405].includes(result.status ?? 0)) return result;
  const older = await overSse();
  return older.greeting ? older : result;
}

/** Many servers list their tools for anybody, so an answer proves a key only if there is none without it. */
export async function refusesWithoutKey(
  host: ReadHost,
  connection: RemoteConnection,
  signal: AbortSignal,
): Promise<boolean> {
  const address = Object.assign(new URL(connection.url), { username: '', password: '' });
  for (const name of [...address.searchParams.keys()].filter(isSecretName)) address.searchParams.delete(name);
  const headers = Object.fromEntries(Object.entries(connection.headers).filter(([name]) => !isSecretName(name)));
  const patience = new AbortController();
  const deadline = setDeadline(() => patience.abort(), KEYLESS_TIMEOUT_MS);
  const talk = { signal: AbortSignal.any([signal, patience.signal]) };
  const { greeting, status } = await shakeHandsRemotely(host, { ...connection, url: address.href, headers }, talk);
  clearTimeout(deadline);
  return !greeting && (status === 401 || status === 403);
}
