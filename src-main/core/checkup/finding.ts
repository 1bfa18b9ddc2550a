import { showInvisible } from '../formats/invisible.ts';
import { hashOf } from '../hash.ts';
import type { Entry } from '../inventory/entry.ts';
import type { Problem } from '../problem.ts';
import type { Fix, Offer } from './fixes.ts';

export const SEVERITIES = ['error', 'warning', 'info'] as const;
export type Severity = (typeof SEVERITIES)[number];

/** Every code that a checkup can give. */
export const FINDING_CODES = {
  'config-unreadable': 'error',
  'bom-rejected': 'error',
  'wrong-shape': 'error',
  'command-not-found': 'error',
  'command-only-in-terminal': 'error',
  'command-not-executable': 'error',
  'script-not-found': 'error',
  'folder-not-found': 'error',
  'tilde-not-expanded': 'error',
  'path-not-escaped': 'error',
  'split-at-space': 'error',
  'not-stdio': 'error',
  'blocked-by-policy': 'error',
  'placeholder-unfilled': 'error',
  'server-exited': 'error',
  'runtime-not-running': 'error',
  'server-error': 'error',
  'certificate-untrusted': 'error',
  'server-timed-out': 'error',
  'server-unreachable': 'error',
  'package-cache-broken': 'error',
  'download-failed': 'error',
  'not-an-mcp-server': 'error',
  'config-empty': 'warning',
  'config-not-checked': 'warning',
  'config-not-read': 'warning',
  'folder-not-trusted': 'warning',
  'switched-off-in-agent': 'warning',
  'failed-in-agent': 'warning',
  'restart-needed': 'warning',
  'agent-on-windows': 'warning',
  'entry-vanished': 'warning',
  'variable-unset': 'warning',
  'variable-not-expanded': 'warning',
  'old-node': 'warning',
  'temporary-path': 'warning',
  'needs-sign-in': 'warning',
  'stdout-noise': 'warning',
  'era-mismatch': 'warning',
  'slow-start': 'warning',
  'agent-not-checked': 'warning',
  'ledger-damaged': 'warning',
  'key-in-git': 'warning',
  'folder-unreadable': 'warning',
  'login-shell-failed': 'warning',
  'approval-pending': 'info',
  'server-shadowed': 'info',
  'agent-leftovers': 'info',
  'competing-installs': 'info',
} as const satisfies Record<string, Severity>;

export interface Finding extends Problem {
  severity: Severity;
  agent?: string;
  server?: string;
  /** It is about the project's private part of the user's own file. */
  local?: boolean;
  /** What a safe fix would do, when there is one. */
  fix?: string;
  /** Left out of “Repair all”, since the present state may be intended. */
  isFixOptional?: boolean;
  /** The server's or the agent's own words, masked. */
  cause?: string;
}

/** A finding with the way to fix it, which stays in the core. */
export interface Diagnosis {
  finding: Finding;
  fix?: Fix;
}

export function diagnosis(problem: Problem, about: Partial<Finding>, offer?: Offer): Diagnosis {
  const severity = FINDING_CODES[problem.code as keyof typeof FINDING_CODES] ?? 'warning';
  return {
    finding: { severity, ...problem, ...about, fix: offer?.label, isFixOptional: offer?.isOptional || undefined },
    fix: offer?.fix,
  };
}

/** The same in every checkup for as long as the finding holds. */
export function findingId({ code, agent, server, path, local, message }: Finding): string {
  return hashOf(JSON.stringify([code, agent, server, path, local, message])).slice(0, 20);
}

export function aboutEntry({ ref, file }: Entry): Partial<Finding> {
  return { agent: ref.agent, server: showInvisible(ref.name), path: ref.path, local: file.location.isLocal };
}
