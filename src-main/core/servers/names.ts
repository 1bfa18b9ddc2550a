import type { TextServer } from './any-form/parsed-server.ts';
import { invocationOf, withoutVersion } from './invocation.ts';
import { checkName } from './server.ts';

/** Parts of a package's or a script's name that every server could have. */
const SAYS_NOTHING =
  /^(|mcp|server|stdio|index|main|console|artisan|app|cli|dist|build|src|bin|lib|out|api|www|path|to|com|io)$/;

/** A name that suits every agent. */
export function toName(text: string): string {
  const plain = text.slice(0, 200).normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  return plain
    .replace(/[^a-z0-9]+/g, '-')
    .replace(/^[^a-z]+/, '')
    .slice(0, 32)
    .replace(/-$/, '');
}

/** The last part that tells servers apart: `notes` in `@notes/mcp-server@latest` and in `notes-mcp/dist/index.js`. */
export function nameIn(subject: string): string | undefined {
  return withoutVersion(subject)
    .replace(/\.(m?[jt]s|cjs|py|go|csproj|rb|php|jar|dll|exe|sh|git)$/, '')
    .replace(/-\d+\.\d[\w.-]{0,30}$/, '')
    .split(/[\\/]/)
    .map((segment) => toName(segment).replace(/^(mcp-)?(server-|server$)?|(-mcp)?(-server)?$/g, ''))
    .findLast((segment) => !SAYS_NOTHING.test(segment));
}

function nameOfAddress(url: string): string {
  const labels = URL.canParse(url) ? new URL(url).hostname.split('.') : [];
  return toName(labels.at(-2) ?? labels[0] ?? '') || 'remote';
}

function suggestName(server: TextServer): string {
  if (server.transport !== 'stdio') return nameOfAddress(server.url);
  const { subject, ownArgs } = invocationOf(server.command, server.args);
  // A bridge is named after what it leads to.
  const address = /mcp-(remote|proxy)|supergateway/.test(subject) && ownArgs.find((word) => /^https?:/.test(word));
  return address
    ? nameOfAddress(address)
    : (nameIn(subject) ?? (/^\d/.test(subject) ? toName(`server-${withoutVersion(subject)}`) : 'server'));
}

/** Its own name where agents take that, and otherwise the nearest one that they do. */
export function usableName(server: TextServer): string {
  if (checkName(server.name).ok) return server.name;
  return toName(server.name.replace(/^[\w.@-]+\//, '')) || suggestName(server);
}
