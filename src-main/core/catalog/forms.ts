// Entry forms and file rules that several agents share.
import type { PathSpec } from '../host/path-template.ts';
import type { EntryForm, FileFacts, FileRule, RemoteForm, StdioForm, ValueField } from './mcp-facts.ts';

export const STDIO: StdioForm = { transport: 'stdio', command: 'command', args: 'args', env: 'env' };

/** Writes `"type": "stdio"`, which is optional for the agent. */
export const TYPED_STDIO: StdioForm = { ...STDIO, tag: { key: 'type', value: 'stdio', also: [undefined] } };

/** Writes `"type": "stdio"`, which the agent requires. */
export const REQUIRED_TYPE_STDIO: StdioForm = { ...STDIO, tag: { key: 'type', value: 'stdio' } };

/** `{url, headers}`, with a `type` when one is given. `also` lists other values of `type` that mean the same. */
export function remote(transport: 'http' | 'sse', type?: string, ...also: (string | undefined)[]): RemoteForm {
  const form: RemoteForm = { transport, url: 'url', headers: ['headers'] };
  return type === undefined ? form : { ...form, tag: { key: 'type', value: type, also } };
}

/** `{url, headers}` is HTTP, unless it has `"transport": "sse"`. */
export const HTTP_OR_TAGGED_SSE: readonly RemoteForm[] = [
  { ...remote('http'), tag: { key: 'transport', value: undefined, also: ['http'] } },
  { ...remote('sse'), tag: { key: 'transport', value: 'sse' } },
];

/** The hint for an agent that may support SSE, in a format that we do not know. */
export function sseAdvice(place: string): string {
  return `Use the server’s Streamable HTTP address, often ending in /mcp, or try adding it in ${place}.`;
}

/** OpenCode's forms, which its forks kept. */
export const LOCAL_OR_REMOTE: readonly EntryForm[] = [
  { transport: 'stdio', tag: { key: 'type', value: 'local' }, command: 'command', env: 'environment' },
  remote('http', 'remote'),
  remote('sse', 'remote'),
];

export const MCP_SERVERS = { at: ['mcpServers'] } as const;
export const JSONC = { comments: true, trailingCommas: true } as const;
export const STRICT_JSON = { comments: false, trailingCommas: false } as const;
export const TEXT_FIELDS: readonly ValueField[] = ['args', 'env', 'headers'];

export function usualFile(path: PathSpec, file?: Partial<FileFacts>): FileRule {
  return { path, why: 'Its usual settings file.', ...(file && { file }) };
}

export function projectFile(path: PathSpec, file?: Partial<FileFacts>): FileRule {
  return { path, why: 'The project’s shared file.', ...(file && { file }) };
}

/** For another agent that reads Claude Code's project file. Claude Code takes no comments in it. */
export const CLAUDE_PROJECT_FILE = projectFile('{project}/.mcp.json', { accepts: {} });

/** A file that the agent also reads, but that new servers are not written to. */
export function alsoRead(path: PathSpec, why: string, more: Partial<FileRule> = {}): FileRule {
  return { path, why, when: [], merged: true, ...more };
}

/** An administrator's file, which has either higher or lower precedence than all of the user's files. */
export function managedFile(path: PathSpec, rank: 'wins' | 'gives-way', file?: Partial<FileFacts>): FileRule {
  const precedence = rank === 'wins' ? 100 : -100;
  return alsoRead(path, 'An administrator’s file.', { isManaged: true, precedence, file });
}
