// Plain words for what detection found. The technical name is shown beside them.
import type { Detection, Evidence, Login } from '../../src-preload/contract.ts';
import type { Tone } from '../parts/badge.tsx';

const STATUSES: Record<Detection['status'], [Tone, string]> = {
  runnable: ['good', 'Runnable'],
  found: ['present', 'Found'],
  missing: ['quiet', 'Missing'],
  unknown: ['warning', 'Unknown'],
};

export function statusOf({ status, pending }: Pick<Detection, 'status' | 'pending'>): [Tone, string] {
  return pending ? ['busy', 'Checking'] : STATUSES[status];
}

export const LOGINS: Record<Login['state'], string> = {
  'logged-in': 'Signed in',
  'logged-out': 'Signed out',
  unknown: 'Sign-in unknown',
};

export function describeEvidence({ heuristic, path, onPath }: Evidence): string {
  if (heuristic === 'binary') return onPath ? 'Command on your PATH' : 'Command in an install folder';
  if (heuristic === 'app-dir') return 'Application';
  return heuristic === 'extension' ? 'Editor extension' : `Saved data in ${path}`;
}

export function describeLogin({ state, source, path, variable }: Login): string {
  if (source === 'command') return `Its own status command says: ${LOGINS[state].toLowerCase()}.`;
  if (source === 'env') return `The variable ${variable} is set.`;
  return source === 'credential-file'
    ? `Stored in ${path}`
    : 'Nothing here shows it. It may be kept in the system’s keychain.';
}
