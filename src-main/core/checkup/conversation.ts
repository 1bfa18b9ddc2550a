// What is said to a server once a transport is there: the opening, the list of tools, and a recipe's own check of the key.
import {
  Client,
  DEFAULT_NEGOTIATED_PROTOCOL_VERSION,
  type DiscoverResult,
  isSpecType,
  ProtocolError,
  type Transport,
} from '@modelcontextprotocol/client';
import * as z from 'zod/mini';
import type { Capabilities } from '../catalog/tool-facts.ts';
import { type DataMap, scalarText, valueAt } from '../formats/data.ts';
import type { KeyCheck } from '../servers/wanted.ts';
import { CLIENT, isOlderVersion, MODERN_FIELDS } from './discovery.ts';
import { examineTools, type ListedTool, type Page } from './tool-oddities.ts';

/** The caller's signal is the deadline, so the library's own must not come first. */
const NO_TIMEOUT_MS = 2 ** 31 - 1;
const MAX_PAGES = 1000;
/** A server that does not say that it has tools may never answer when it is asked for them. */
const UNANNOUNCED_WAIT_MS = 2000;

export interface Greeting {
  name?: string;
  version?: string;
  protocol?: string;
  /** Of its answer to `initialize`. Most agents give the server up for either. */
  flaw?: 'unknown-version' | 'null-field';
  /** As the server listed them, whatever their shape. */
  tools: ListedTool[];
  /** It changed its tools once it knew the client, so an agent with other capabilities may get others. */
  adaptsTools: boolean;
  startMs: number;
  /** What came of the recipe's call. `refusal` is the server's own words. */
  keyCheck?: 'passed' | 'no-such-tool' | { refusal: string };
}

const TOOLS = z.array(z.unknown());
const PAGE = z.object({ tools: TOOLS, unchecked: z.optional(TOOLS), nextCursor: z.optional(z.unknown()) });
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
    const { tools, unchecked, nextCursor } = await client.request(
      { method: 'tools/list', params: cursor ? { cursor } : undefined },
      PAGE,
      options,
    );
    pages.push({ tools: unchecked ?? tools, nextCursor } as Page);
    if (typeof nextCursor === 'string' && nextCursor !== '' && cursors.size < MAX_PAGES) cursors.add(nextCursor);
  }
  return examineTools(pages);
}

/** Some agents ask for tools whatever the server has said of itself. */
async function listUnannounced(client: Client, { signal }: RequestOptions): Promise<ListedTool[]> {
  const tools = await listTools(client, { signal, timeout: UNANNOUNCED_WAIT_MS }).catch(() => []);
  signal.throwIfAborted();
  for (const { oddities } of tools) oddities.unannounced = 'is of a server that lacks the capability “tools”';
  return tools;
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
  /** Told before `verify` is called. */
  onCall?(): void;
  /** Asks `server/discover` first, and waits so long for the answer. */
  discoveryWaitMs?: number;
  capabilities?: Capabilities;
}

/** Changes an answer to `initialize` that only the most lenient agent takes into one that the library takes. */
function repairGreeting(result: DataMap): Greeting['flaw'] {
  const repaired = JSON.parse(JSON.stringify(result, (_, value) => value ?? undefined));
  if (!isSpecType.InitializeResult(repaired)) return undefined;
  const hasNull = !isSpecType.InitializeResult(result);
  const isKnown = isOlderVersion(repaired.protocolVersion);
  for (const key of Object.keys(result)) delete result[key];
  Object.assign(result, repaired, isKnown ? {} : { protocolVersion: DEFAULT_NEGOTIATED_PROTOCOL_VERSION });
  return isKnown ? (hasNull ? 'null-field' : undefined) : 'unknown-version';
}

/** In the newest version the library checks a result more strictly than agents do, so a list's tools go round it. */
function repairModern(result: DataMap): DataMap {
  return { ...MODERN_FIELDS, ...result, ...(Array.isArray(result.tools) && { tools: [], unchecked: result.tools }) };
}

/** With `discovered`, the talk is in the newest version of the protocol, and otherwise opens with `initialize`. */
export async function greet(
  transport: Transport,
  { signal, verify, onCall, capabilities }: Talk,
  startedAt: number,
  discovered?: DiscoverResult,
): Promise<Greeting> {
  const client = new Client(CLIENT, { capabilities });
  if (capabilities?.roots) client.setRequestHandler('roots/list', () => ({ roots: [] }));
  const options = { signal, timeout: NO_TIMEOUT_MS };
  let flaw: Greeting['flaw'];
  let adaptsTools = false;
  const { onmessage } = transport;
  // The client calls the handler that it finds before it reads a message.
  transport.onmessage = (message) => {
    onmessage?.(message);
    adaptsTools ||= 'method' in message && message.method === 'notifications/tools/list_changed';
    if (!('result' in message)) return;
    if (discovered) message.result = repairModern(message.result as DataMap);
    else if ('protocolVersion' in message.result) flaw = repairGreeting(message.result as DataMap);
  };
  await client.connect(transport, { ...options, prior: discovered && { kind: 'modern', discover: discovered } });
  const startMs = Math.round(performance.now() - startedAt);
  const tools = await (client.getServerCapabilities()?.tools ? listTools : listUnannounced)(client, options);
  const isListed = tools.some(({ definition }) => definition.name === verify?.tool);
  if (verify && isListed) onCall?.();
  const keyCheck = verify && (isListed ? await checkKey(client, verify, options) : 'no-such-tool');
  const { name, version } = client.getServerVersion() ?? {};
  const protocol = flaw === 'unknown-version' ? undefined : client.getNegotiatedProtocolVersion();
  return { name, version, startMs, protocol, flaw, tools, adaptsTools, keyCheck };
}
