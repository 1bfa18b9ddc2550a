// What is said to a server once a transport is there: the opening, the list of tools, and a recipe's own check of the key.
import { setTimeout as delay } from 'node:timers/promises';
import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  Client,
  type DiscoverResult,
  isSpecType,
  PROTOCOL_VERSION_META_KEY,
  ProtocolError,
  type Transport,
} from '@modelcontextprotocol/client';
import * as z from 'zod/mini';
import type { DiscoveryFault } from '../catalog/tool-facts.ts';
import { scalarText, valueAt } from '../formats/data.ts';
import type { KeyCheck } from '../servers/wanted.ts';
import { VERSION } from '../version.ts';
import { examineTools, type ListedTool, type Page } from './tool-oddities.ts';

const MODERN_PROTOCOL = '2026-07-28';
const CLIENT = { name: 'patchbay', version: VERSION };
/** The caller's signal is the deadline, so the library's own must not come first. */
const NO_TIMEOUT_MS = 2 ** 31 - 1;
const MAX_PAGES = 1000;
const DISCOVER_ID = 'discover';

export interface Greeting {
  name?: string;
  version?: string;
  protocol?: string;
  /** As the server listed them, whatever their shape. */
  tools: ListedTool[];
  startMs: number;
  /** What came of the recipe's call. `refusal` is the server's own words. */
  keyCheck?: 'passed' | 'no-such-tool' | { refusal: string };
}

export interface Discovered {
  /** `refusal` is the proper answer of a server that does not know the request. A late answer still counts. */
  outcome: 'modern' | 'refusal' | DiscoveryFault;
  result?: DiscoverResult;
}

/**
 * Asks `server/discover` on a transport that is then used for the greeting. The library's own way starts a second
 * process for it, which agents do not, and does not tell a refusal from a wrong answer.
 */
export async function discover(transport: Transport, seen: Discovered, waitMs: number): Promise<void> {
  const settled = new AbortController();
  transport.onmessage = (message) => {
    if (!('id' in message) || message.id !== DISCOVER_ID || 'method' in message) return;
    const result = 'result' in message && isSpecType.DiscoverResult(message.result) ? message.result : undefined;
    const isModern = result?.supportedVersions.includes(MODERN_PROTOCOL);
    seen.outcome = isModern ? 'modern' : result || 'error' in message ? 'refusal' : 'odd-answer';
    seen.result = isModern ? (result as DiscoverResult) : undefined;
    settled.abort();
  };
  transport.onclose = () => settled.abort();
  await transport.start();
  // The client starts whatever transport it is given.
  transport.start = async () => undefined;
  const _meta = {
    [PROTOCOL_VERSION_META_KEY]: MODERN_PROTOCOL,
    [CLIENT_INFO_META_KEY]: CLIENT,
    [CLIENT_CAPABILITIES_META_KEY]: {},
  };
  // Over HTTP, a refusal is a status that makes sending fail.
  transport.send({ jsonrpc: '2.0', id: DISCOVER_ID, method: 'server/discover', params: { _meta } }).catch(() => {
    seen.outcome = 'refusal';
    settled.abort();
  });
  await delay(waitMs, undefined, { signal: settled.signal, ref: false }).catch(() => undefined);
}

const PAGE = z.object({ tools: z.array(z.unknown()), nextCursor: z.optional(z.unknown()) });
const CALL_RESULT = z.object({ isError: z.optional(z.unknown()), content: z.optional(z.unknown()) });

interface RequestOptions {
  signal: AbortSignal;
  timeout: number;
}

/** The library's `listTools` refuses the whole list for one faulty tool, which not every agent does. */
async function listTools(client: Client, options: RequestOptions): Promise<ListedTool[]> {
  const pages: Page[] = [];
  const cursors = new Set<string | undefined>([undefined]);
  for (const cursor of cursors) {
    const { tools, nextCursor } = await client.request(
      { method: 'tools/list', params: cursor ? { cursor } : undefined },
      PAGE,
      options,
    );
    pages.push({ tools, nextCursor } as Page);
    if (typeof nextCursor === 'string' && nextCursor !== '' && cursors.size < MAX_PAGES) cursors.add(nextCursor);
  }
  return examineTools(pages);
}

/** What a call that succeeds gives back may be private, so it is not kept. */
async function checkKey(client: Client, check: KeyCheck, options: RequestOptions): Promise<Greeting['keyCheck']> {
  const params = { name: check.tool, arguments: check.arguments ?? {} };
  try {
    const { isError, content } = await client.request({ method: 'tools/call', params }, CALL_RESULT, options);
    return isError === true ? { refusal: scalarText(valueAt(content, [0, 'text'])) } : 'passed';
  } catch (error) {
    if (error instanceof ProtocolError) return { refusal: error.message };
    throw error;
  }
}

export interface Talk {
  signal: AbortSignal;
  /** The only tool that is ever called. */
  verify?: KeyCheck;
  /** Asks `server/discover` first, and waits so long for the answer. */
  discoveryWaitMs?: number;
}

/** With `discovered`, the talk is in the newest version of the protocol, and otherwise opens with `initialize`. */
export async function greet(
  transport: Transport,
  { signal, verify }: Talk,
  startedAt: number,
  discovered?: DiscoverResult,
): Promise<Greeting> {
  const client = new Client(CLIENT);
  const options = { signal, timeout: NO_TIMEOUT_MS };
  await client.connect(transport, { ...options, prior: discovered && { kind: 'modern', discover: discovered } });
  const startMs = Math.round(performance.now() - startedAt);
  const tools = client.getServerCapabilities()?.tools ? await listTools(client, options) : [];
  const isListed = tools.some(({ definition }) => definition.name === verify?.tool);
  const keyCheck = verify && (isListed ? await checkKey(client, verify, options) : 'no-such-tool');
  const { name, version } = client.getServerVersion() ?? {};
  return { name, version, startMs, protocol: client.getNegotiatedProtocolVersion(), tools, keyCheck };
}
