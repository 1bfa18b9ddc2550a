// An entry's settings besides its command or address, read and written under each agent's own keys.
import type { AgentDefinition } from '../catalog/definition.ts';
import type { EntryForm } from '../catalog/mcp-facts.ts';
import type { ClientKeys } from '../catalog/sign-in.ts';
import { type Data, type DataMap, valueAt, withEdit } from '../formats/data.ts';
import { type AgentFile, pathIn } from './read-entry.ts';
import { type OAuthClient, readClient, withClient } from './sign-in-client.ts';

export interface Limits {
  /** The folder that a local server starts in. */
  folder?: string;
  /** How long the agent waits for the server to start. */
  startSeconds?: number;
  blockedTools?: readonly string[];
  /** The only tools that may be used. */
  allowedTools?: readonly string[];
  /** The OAuth client for signing in to a remote server. */
  oauth?: OAuthClient;
}

export const LIMIT_NAMES = ['folder', 'startSeconds', 'blockedTools', 'allowedTools'] as const;
export type LimitName = (typeof LIMIT_NAMES)[number];

/** Where an entry of this form holds a limit. Undefined when the agent has no such setting. */
export function limitPath(
  { agent: { mcp }, facts }: AgentFile,
  form: EntryForm | undefined,
  limit: LimitName,
): readonly string[] | undefined {
  if (facts.ignoresLimits) return undefined;
  if (limit === 'startSeconds') return mcp?.startLimit?.key === undefined ? undefined : [mcp.startLimit.key];
  if (limit !== 'folder') return mcp?.limitKeys?.[limit];
  const key = mcp?.limitKeys?.folder;
  return key === undefined ? undefined : pathIn(form, key);
}

export function clientKeysOf({ agent, facts }: AgentFile, form: EntryForm | undefined): ClientKeys | undefined {
  return facts.ignoresLimits || form?.transport === 'stdio' ? undefined : agent.mcp?.signIn?.client;
}

function unitsPerSecond({ mcp }: AgentDefinition): number {
  return mcp?.startLimit?.unit === 'ms' ? 1000 : 1;
}

export function namesIn(data: Data | undefined): string[] | undefined {
  return Array.isArray(data) ? data.filter((item) => typeof item === 'string') : undefined;
}

/** Returns only the limits that the entry sets. */
export function readLimits(file: AgentFile, form: EntryForm | undefined, entry: Data | undefined): Limits {
  const read = (limit: LimitName): Data | undefined => {
    const path = limitPath(file, form, limit);
    return path && valueAt(entry, path);
  };
  const [folder, time] = [read('folder'), read('startSeconds')];
  const [blockedTools, allowedTools] = [namesIn(read('blockedTools')), namesIn(read('allowedTools'))];
  const startSeconds = typeof time === 'number' && time > 0 ? time / unitsPerSecond(file.agent) : undefined;
  // Some agents write their default into every entry.
  const isOwnLimit = startSeconds !== undefined && time !== form?.fixed?.[file.agent.mcp?.startLimit?.key ?? ''];
  const keys = clientKeysOf(file, form);
  const oauth = keys && readClient(keys, entry);
  return {
    ...(oauth && { oauth }),
    ...(typeof folder === 'string' && folder !== '' && { folder }),
    ...(isOwnLimit && { startSeconds }),
    ...(blockedTools?.length && { blockedTools }),
    // Some agents write an empty list into every entry, and mean all tools by it.
    ...(allowedTools?.length && { allowedTools }),
  };
}

/** Sets the limits that the agent supports. A tool that the entry blocks stays blocked. */
export function withLimits(file: AgentFile, form: EntryForm | undefined, entry: DataMap, limits: Limits): DataMap {
  const own = readLimits(file, form, entry);
  const blocked = [...new Set([...(own.blockedTools ?? []), ...(limits.blockedTools ?? [])])];
  // Some agents ignore the blocked tools once there is a list of allowed ones.
  const usable = limits.allowedTools?.filter((tool) => !blocked.includes(tool));
  // If every allowed tool is blocked, both lists are needed: without the first, all other tools would be allowed.
  const { blockedTools: canBlock, allowedWins } = file.agent.mcp?.limitKeys ?? {};
  const allowed = usable?.length === 0 && canBlock && !allowedWins ? limits.allowedTools : usable;
  const values: Record<LimitName, Data | undefined> = {
    folder: limits.folder,
    startSeconds: limits.startSeconds && Math.ceil(limits.startSeconds * unitsPerSecond(file.agent)),
    blockedTools: limits.blockedTools?.length ? blocked : undefined,
    allowedTools: allowed?.length ? [...allowed] : undefined,
  };
  let result: Data | undefined = entry;
  for (const limit of LIMIT_NAMES) {
    const [path, value] = [limitPath(file, form, limit), values[limit]];
    if (path && value !== undefined) result = withEdit(result, { path, value });
  }
  const keys = clientKeysOf(file, form);
  return (keys && limits.oauth ? withClient(keys, result, limits.oauth) : result) as DataMap;
}

/** The limits that an entry in this file cannot express. */
export function unsupportedLimits(file: AgentFile, limits: Limits): LimitName[] {
  const given = LIMIT_NAMES.filter((limit) => limits[limit] !== undefined);
  if (given.length === 0) return [];
  const kept = readLimits(file, undefined, withLimits(file, undefined, {}, limits));
  const isKept = (limit: LimitName): boolean =>
    kept[limit] !== undefined || (limit === 'blockedTools' && kept.allowedTools !== undefined);
  return given.filter((limit) => !isKept(limit));
}

export function describeLimit(limits: Limits, limit: LimitName): string {
  const words: Record<LimitName, string> = {
    folder: `the folder to start in (${limits.folder})`,
    startSeconds: `the start limit of ${limits.startSeconds} seconds`,
    blockedTools: `the block on ${limits.blockedTools?.join(', ')}`,
    allowedTools: `the list of allowed tools (${limits.allowedTools?.join(', ')})`,
  };
  return words[limit];
}
