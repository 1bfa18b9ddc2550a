// A plan is safe to show or serialise. The bytes to write, which hold secrets, are kept beside it.
import type { Data } from '../formats/data.ts';
import { type Document, documentBytes } from '../formats/document.ts';
import type { ReadHost } from '../host/host.ts';
import { type Snapshot, writeBarrier } from '../inventory/config-file.ts';
import type { Failure, Problem } from '../problem.ts';
import type { Layout } from '../servers/entries.ts';
import { type Diff, diffDocuments } from './diff.ts';

export type Action = 'add' | 'update' | 'remove' | 'repair' | 'undo';

/** What is planned for one file. */
export interface FileChange {
  path: string;
  /** The ids of the agents that read it. */
  agents: string[];
  /** Why this file. */
  why: string;
  state: 'ready' | 'noop' | 'conflict' | 'refused';
  action?: Action;
  /** Set when the whole file is created or deleted. */
  wholeFile?: 'created' | 'deleted';
  /** Set when the path is a symbolic link. */
  linkTarget?: string;
  /** For a conflict, what replacing would do. */
  diff?: Diff;
  /** Why it is a conflict, or refused. */
  problem?: Problem;
  warnings: Problem[];
  /** For a refused addition: the entry to paste by hand, masked. */
  snippet?: string;
  /** How many other servers the file holds. */
  otherServers: number;
}

/** An agent that gets no file: `skipped` when it cannot take this, `refused` when a value is at fault. */
export interface AgentLeftOut {
  agent: string;
  state: 'skipped' | 'refused';
  problem: Problem;
}

export interface PlanAgent {
  id: string;
  name: string;
  /** What is left to do in the agent after a change. */
  nextStep?: string;
}

export interface Plan {
  intent: 'add' | 'remove' | 'repair' | 'undo';
  /** The server's name. */
  name: string;
  project?: string;
  agents: PlanAgent[];
  files: FileChange[];
  leftOut: AgentLeftOut[];
  /** About the server, whichever file it goes into. */
  warnings: Problem[];
  notes: string[];
}

export interface Write {
  before: Snapshot;
  /** Absent to delete the file. */
  after?: Uint8Array;
  layout: Layout;
  lockFolder: boolean;
  entryBefore?: Data;
  entryAfter?: Data;
  /** Folders to take away with a deleted file, if they are empty. */
  folders?: readonly string[];
  undoes?: string;
  /** For history, which must mask them later. */
  secrets?: readonly string[];
}

interface Hidden {
  write?: Write;
  snippet?: string;
  /** Works the same change out again, on the file as it is now. */
  replan?(host: ReadHost): Promise<FileChange>;
}

const hidden = new WeakMap<FileChange, Hidden>();

export function hiddenOf(change: FileChange): Hidden {
  return hidden.get(change) ?? {};
}

export function withHidden(change: FileChange, more: Hidden): FileChange {
  hidden.set(change, { ...hiddenOf(change), ...more });
  return change;
}

/** The snippet with its secrets, for the clipboard. */
export function revealSnippet(change: FileChange): string | undefined {
  return hiddenOf(change).snippet;
}

export type ChangeBase = Pick<FileChange, 'path' | 'agents' | 'why' | 'warnings' | 'otherServers'>;

export function refused(base: ChangeBase, { problem }: Failure): FileChange {
  return { ...base, state: 'refused', problem: { ...problem, path: base.path } };
}

/** True for every file, or the paths that it holds for. */
export type Consent = boolean | readonly string[];

export function consents(consent: Consent | undefined, path: string): boolean {
  return typeof consent === 'object' ? consent.includes(path) : consent === true;
}

export interface Proposal {
  action: Action;
  before: Document;
  after: Document;
  deletesFile?: boolean;
  write: Omit<Write, 'after'>;
  /** Set when it needs the user's leave. */
  conflict?: Problem;
  followLink: boolean;
  secrets: readonly string[];
  plainValues?: Readonly<Record<string, string>>;
}

export function propose(base: ChangeBase, proposal: Proposal): FileChange {
  const { action, write, conflict, deletesFile } = proposal;
  const link = write.before.isLink ? { linkTarget: write.before.target } : {};
  const barrier = writeBarrier(write.before, base.path, proposal.followLink);
  if (barrier) return { ...refused(base, barrier), ...link };

  const masking = { known: proposal.secrets, plain: proposal.plainValues, nameDepth: write.layout.container.at.length };
  const diff = diffDocuments(proposal.before, proposal.after, masking);
  const wholeFile = deletesFile ? 'deleted' : write.before.bytes ? undefined : 'created';
  const change = { ...base, ...link, action, diff, wholeFile } as const;
  if (conflict) return { ...change, state: 'conflict', problem: { ...conflict, path: base.path } };
  const after = deletesFile ? undefined : documentBytes(proposal.after);
  return withHidden({ ...change, state: 'ready' }, { write: { ...write, after } });
}

/** For a removal from every agent: only those that have the server, or whose file cannot be read. */
export function withoutUnaffected(plan: Plan): Plan {
  const files = plan.files.filter(({ state }) => state !== 'noop');
  const agents = plan.agents.filter(({ id }) => files.some((file) => file.agents.includes(id)));
  return { ...plan, files, agents, leftOut: [] };
}
