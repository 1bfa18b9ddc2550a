// Asks `server/discover`, as the agents do that also speak the newest version of the protocol.
import { setTimeout as delay } from 'node:timers/promises';
import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  type DiscoverResult,
  isSpecType,
  PROTOCOL_VERSION_META_KEY,
  SUPPORTED_PROTOCOL_VERSIONS,
  type Transport,
} from '@modelcontextprotocol/client';
import type { Capabilities } from '../catalog/tool-facts.ts';
import { type Data, isEmpty, isMap, valueAt } from '../formats/data.ts';
import { VERSION } from '../version.ts';
import { type DiscoveryOutcome, UNSUPPORTED_VERSION } from './discovery-outcome.ts';
import type { ObservedTransport } from './stdio-transport.ts';

const MODERN_PROTOCOL = '2026-07-28';
export const CLIENT = { name: 'patchbay', version: VERSION };
/** The newest version wants these in a result. Some agents do without them. */
export const MODERN_FIELDS = { resultType: 'complete', ttlMs: 0, cacheScope: 'private' };
/** Errors that only the newest version has, so they do not mean that the server is an older one. */
const MODERN_ERRORS: readonly unknown[] = [-32020, -32021, UNSUPPORTED_VERSION];
const DISCOVER_ID = 'discover';

export interface Discovered {
  /** A late answer still counts. */
  outcome: DiscoveryOutcome;
  /** Of a server that speaks the newest version. */
  result?: DiscoverResult;
}

/** Whether `initialize` can agree on this version. */
export function isOlderVersion(version: Data | undefined): boolean {
  return version !== MODERN_PROTOCOL && SUPPORTED_PROTOCOL_VERSIONS.some((known) => known === version);
}

function outcomeOfError(error: Data): DiscoveryOutcome {
  const [code, supported] = [valueAt(error, ['code']), valueAt(error, ['data', 'supported'])];
  if (code === UNSUPPORTED_VERSION && Array.isArray(supported))
    return supported.some(isOlderVersion) ? 'refusal' : 'no-shared-version';
  return MODERN_ERRORS.includes(code) ? 'odd-answer' : 'refusal';
}

function readResult(result: Data): Discovered {
  const versions = [valueAt(result, ['supportedVersions'])].flat();
  const filledIn = isMap(result) && { ...MODERN_FIELDS, ...result };
  if (versions.includes(MODERN_PROTOCOL) && isSpecType.DiscoverResult(filledIn)) {
    const isWhole = Object.keys(MODERN_FIELDS).every((field) => valueAt(result, [field]) !== undefined);
    return { outcome: isWhole ? 'modern' : 'incomplete-answer', result: filledIn as DiscoverResult };
  }
  const isOlder = versions.some(isOlderVersion) || isSpecType.InitializeResult(result);
  return { outcome: isOlder || (result !== null && isEmpty(result)) ? 'refusal' : 'odd-answer' };
}

/**
 * Asks on a transport that is then used for the greeting. The library's own way starts a second process for it, which
 * agents do not, and does not tell a refusal from a wrong answer.
 */
export async function discover(
  transport: Transport | ObservedTransport,
  seen: Discovered,
  waitMs: number,
  capabilities: Capabilities = {},
): Promise<void> {
  const settled = new AbortController();
  /** Whether the message is the answer. A server that cannot read a request may refuse it without its id. */
  function take(message: unknown): boolean {
    const { id = null, error, result } = isMap(message) ? message : {};
    if (id !== DISCOVER_ID && (id !== null || !isMap(error) || seen.outcome !== 'silence')) return false;
    if (isMap(error)) seen.outcome = outcomeOfError(error);
    else if (result !== undefined) Object.assign(seen, readResult(result));
    if (seen.outcome !== 'silence') settled.abort();
    return true;
  }
  transport.onmessage = take;
  if ('observed' in transport) transport.claimsMalformed = take;
  transport.onclose = () => settled.abort();
  await transport.start();
  // The client starts whatever transport it is given.
  transport.start = async () => undefined;
  const _meta = {
    [PROTOCOL_VERSION_META_KEY]: MODERN_PROTOCOL,
    [CLIENT_INFO_META_KEY]: CLIENT,
    [CLIENT_CAPABILITIES_META_KEY]: capabilities,
  };
  // Over HTTP, a refusal is a status that makes sending fail.
  transport.send({ jsonrpc: '2.0', id: DISCOVER_ID, method: 'server/discover', params: { _meta } }).catch(() => {
    seen.outcome = 'refusal';
    settled.abort();
  });
  await delay(waitMs, undefined, { signal: settled.signal, ref: false }).catch(() => undefined);
}
