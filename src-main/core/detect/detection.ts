import type { LoginMethod } from '../catalog/definition.ts';
import type { Problem } from '../problem.ts';

/** In order of precedence. These are names, not scores: each caller decides how much a state folder proves. */
export const HEURISTICS = ['binary', 'app-dir', 'extension', 'provider-root', 'env-config-dir', 'config-dir'] as const;
export type Heuristic = (typeof HEURISTICS)[number];

export const STATUSES = ['runnable', 'found', 'missing', 'unknown'] as const;
export type Status = (typeof STATUSES)[number];

export interface Evidence {
  heuristic: Heuristic;
  path: string;
  version?: string;
  /** For a command: true if it is on PATH, and false if it is only in a common install folder. */
  onPath?: boolean;
  /** For a state folder: the environment variable that pointed to it. */
  variable?: string;
}

export interface Login {
  /** `logged-in` means that a login is stored, not that it is still valid. */
  state: 'logged-in' | 'logged-out' | 'unknown';
  source?: 'command' | 'credential-file' | 'env';
  method?: LoginMethod;
  path?: string;
  variable?: string;
}

export interface Detection {
  id: string;
  name: string;
  status: Status;
  detectedBy?: Heuristic;
  version?: string;
  /** Strongest first. */
  evidence: Evidence[];
  auth: Login;
  problems: Problem[];
  /** The commands, extensions and paths that were looked for and not found. */
  searched: string[];
  /** True in a progress update while the agent's commands are still running. */
  pending?: boolean;
}

/** Whether the program itself was seen. State alone may be what a removed agent left behind. */
export function isInstalled({ detectedBy }: Pick<Detection, 'detectedBy'>): boolean {
  return detectedBy === 'binary' || detectedBy === 'app-dir' || detectedBy === 'extension';
}
