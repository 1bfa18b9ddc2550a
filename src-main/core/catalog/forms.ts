// Entry forms and variable syntaxes that several agents share.
import type { PathSpec } from '../host/path-template.ts';
import type { EntryForm, FileFacts, FileRule, RemoteForm, StdioForm, ValueField, VariableSyntax } from './mcp-facts.ts';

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
export const EVERY_FIELD: readonly ValueField[] = ['command', 'args', 'env', 'url', 'headers'];

export const TEXT_FIELDS: readonly ValueField[] = ['args', 'env', 'headers'];

/** A file that the agent also reads, but that new servers are not written to. */
export function alsoRead(path: PathSpec, why: string, more: Partial<FileRule> = {}): FileRule {
  return { path, why, when: [], merged: true, ...more };
}

/** An administrator's file, which has either higher or lower precedence than all of the user's files. */
export function managedFile(path: PathSpec, rank: 'wins' | 'gives-way', file?: Partial<FileFacts>): FileRule {
  const precedence = rank === 'wins' ? 100 : -100;
  return alsoRead(path, 'An administrator’s file.', { isManaged: true, precedence, file });
}

/** Matches a whole variable name, in any letter case. */
export function anyName(alternatives: readonly string[]): RegExp {
  return new RegExp(`^(${alternatives.join('|')})$`, 'i');
}

/** `$NAME` */
export const BARE_VARIABLE = /\$([A-Za-z_]\w*)/;
/** `${NAME}` */
export const BRACED_VARIABLE = /\$\{([A-Za-z_]\w*)\}/;
/** `${NAME}` and `${NAME:-default}` */
export const VARIABLE_WITH_DEFAULT = /\$\{([A-Za-z_]\w*)(?::-([^}]*))?\}/;
/** `${env:NAME}` */
export const ENV_VARIABLE = /\$\{env:([^}]+)\}/;
/** `${` and `}` around anything. */
export const ANYTHING_BRACED = /\$\{[^}]+\}/;
/** A leading `~` in an argument. */
export const TILDE_ARGUMENT: VariableSyntax['further'] = { fields: ['args'], patterns: [/^~(?=$|\/)/] };
/** `${workspaceFolder}` and the like. */
export const EDITOR_VARIABLE = /\$\{(?:userHome|workspaceFolder(?:Basename)?|pathSeparator|\/)\}/;
