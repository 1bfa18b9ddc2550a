// The keys in a server's command line or address, which have no variable to be shown or changed by.
import { keysInArguments, withTexts } from '../masking/find-keys.ts';
import { keysOf } from '../masking/keys.ts';
import type { Patch } from '../servers/patch-entry.ts';
import type { Server, StdioServer } from '../servers/server.ts';

export interface LineKey {
  /** As `describeKeys` names it. */
  name: string;
  /** The argument's index. Absent for the address. */
  at?: string | number;
  /** The key, or the reference that stands for it. */
  text: string;
}

export function keysInLine(server: Server): LineKey[] {
  if (server.transport !== 'stdio')
    return keysOf(server).flatMap((text) => (server.url.includes(text) ? { name: 'address', text } : []));
  return keysInArguments(server).map(({ label, at, key }) => ({ name: label, at, text: key }));
}

/** Replaces the key alone, and keeps the rest of its argument or address. */
export function patchForLineKey(server: Server, { at, text }: LineKey, key: string): Patch {
  if (server.transport !== 'stdio')
    return { url: server.url.replaceAll(text, encodeURIComponent(key)), secrets: [key] };
  const next = withTexts(server, (word, index) => (index === at ? word.replaceAll(text, () => key) : word));
  return { args: (next as StdioServer).args, secrets: [key] };
}
