// The plan and its steps. A plan is safe to show or serialise: the bytes to write, which hold secrets, are kept beside
// it.
import type { ReadHost } from '../host/host.ts';
import type { TreeFile } from '../host/read-tree.ts';
import type { ServerCode } from '../inventory/code-folder.ts';
import type { Snapshot } from '../inventory/config-file.ts';
import type { Entry } from '../inventory/entry.ts';
import type { Consent, EntryList } from '../inventory/entry-list.ts';
import type { EntryRef } from '../inventory/entry-ref.ts';
import type { Keys } from '../keychain/store.ts';
import type { SecretKeys } from '../masking/secret-keys.ts';
import type { Failure, Problem } from '../problem.ts';
import type { InstallStep } from '../runtimes/install-job.ts';
import type { Layout } from '../servers/entries.ts';
import type { MoveKind } from '../store/compare-data.ts';
import type { EntryEdit } from '../store/entry-edit.ts';
import type { ServerAction } from '../store/history.ts';
import type { Install } from '../store/installs.ts';
import type { MovedKey } from '../store/keys-in-history.ts';
import type { LedgerFile } from '../store/ledger-file.ts';
import type { MovedEntry } from '../store/moved.ts';
import type { OwnedSkill } from '../store/owned-skill.ts';
import type { Action } from '../store/record.ts';
import type { Diff } from './diff.ts';

/** All that is planned for one file, however many of its entries change. */
export interface FileStep {
  kind: 'file';
  path: string;
  /** The ids of the agents that read the file. */
  agents: string[];
  /** Why this file was chosen. */
  why: string;
  state: 'ready' | 'noop' | 'conflict' | 'refused';
  action?: Action;
  /** What happens to each server. When there is nothing to do, what was asked for. */
  servers: ServerAction[];
  /** The paths of earlier steps. This step is skipped unless they succeeded. */
  needs: string[];
  /** Set when the whole file is created or deleted. */
  wholeFile?: 'created' | 'deleted';
  /** Set when the path is a symbolic link. */
  linkTarget?: string;
  /** For a conflict, what replacing would do. */
  diff?: Diff;
  /** Why the step is a conflict, or refused. */
  problem?: Problem;
  /** The file is refused for a fault that can be repaired. */
  canRepair?: boolean;
  /** Why some of its servers are left as they are, while the others are written. */
  heldBack: Problem[];
  warnings: Problem[];
  /** For a refused addition: the entry to paste by hand, masked. */
  snippet?: string;
  /** How many other servers the file holds. */
  otherServers: number;
}

/** The change to one file of a skill. */
export interface SkillFileChange {
  /** Relative to the skill's folder. */
  name: string;
  action: 'add' | 'update' | 'remove';
  isProgram: boolean;
  diff: Diff;
}

/** All that is planned for one folder of a skill. Its `path` is that folder. */
export interface SkillStep extends Omit<FileStep, 'kind'> {
  kind: 'skill';
  skill: {
    name: string;
    description?: string;
    /** The tools that the skill lets an agent use without asking. */
    allowedTools?: string;
    files: SkillFileChange[];
  };
}

export type Step = FileStep | SkillStep;

/** Work that is done before any file is written. If a preparation fails, no file is written. */
export interface Preparation {
  id: string;
  kind: 'runtime' | 'check' | 'package' | 'bridge' | 'bundle' | 'folder' | 'test' | 'keychain';
  /** `done`: an earlier run already did it. `declined`: it was not allowed, or not asked for. */
  state: 'ready' | 'done' | 'declined';
  title: string;
  detail: string;
  /** Where the download comes from, or whom the check asks. */
  origin?: string;
  /** What a test starts, masked. */
  launches?: string[];
  /** The calls of a tool that a test makes, each with its server's name. Only a recipe's `verify` gives one. */
  calls?: string[];
  /** The files whose entries need this preparation. */
  paths: string[];
}

export interface PlannedMove {
  /** The server's name. */
  name: string;
  from: ServerCode;
  to: ServerCode;
  kind: Exclude<MoveKind, 'catch-up'>;
  /** Other entries still run from the source folder. */
  isSourceInUse: boolean;
}

/** A package whose code a plan would run. With no `step`, `runner` or `install`, its command cannot be resolved. */
export interface CheckTarget {
  name: string;
  servers: readonly string[];
  paths: readonly string[];
  /** Set when Patchbay installs it. */
  step?: InstallStep;
  /** Set when npx or uvx fetches it. */
  runner?: ServerCode['runner'];
  /** Set when Patchbay has installed it earlier. */
  install?: Install;
}

type Work =
  | { kind: 'check'; targets: readonly CheckTarget[] }
  | { kind: 'install'; step: InstallStep; names: readonly string[] }
  /** `former` are the versions in use, of the servers that get another. */
  | { kind: 'test'; entries: readonly Entry[]; former: readonly Entry[] }
  | { kind: 'data'; move: PlannedMove }
  | KeychainWork;

/** `added` are the keys to store, by id. `moved` are taken out of history once the files are written. */
interface KeychainWork {
  kind: 'keychain';
  added: Keys;
  moved: readonly MovedKey[];
  /** The agents' own backups, in which a reference then takes each key's place. */
  backups: readonly string[];
}

/** An agent that gets no change: `skipped` when it cannot take the server, `refused` when a value is at fault. */
export interface AgentLeftOut {
  agent: string;
  state: 'skipped' | 'refused';
  problem: Problem;
  /** Masked. Set when the server would work if this were entered in the agent itself. */
  address?: string;
  /** The agent could get the server through a bridge. */
  canBridge?: boolean;
}

export interface PlanAgent {
  id: string;
  name: string;
  /** What is left to do in the agent after a change. */
  nextStep?: string;
}

export const INTENTS = ['add', 'edit', 'switch-on', 'switch-off', 'remove', 'repair', 'undo'] as const;
export type Intent = (typeof INTENTS)[number];

export interface Plan {
  intent: Intent;
  /** The servers' names. */
  names: string[];
  project?: string;
  agents: PlanAgent[];
  /** In the order in which they are done. */
  preparations: Preparation[];
  steps: Step[];
  /** The same list as `steps`. */
  files: Step[];
  leftOut: AgentLeftOut[];
  /** What was asked for but could not be planned. With any of these, the change is incomplete. */
  unreached: Problem[];
  /** About the servers, whichever file they go into. */
  warnings: Problem[];
  notes: string[];
}

export interface Write {
  before: Snapshot;
  /** The file's new bytes. `same` when only the ledger changes. */
  after: Uint8Array | 'same' | 'deleted';
  layout: Layout;
  secretKeys: SecretKeys;
  project?: string;
  /** The ledger file for this config file, as it was at planning. */
  ledgerFile: LedgerFile;
  edits: EntryEdit[];
  /** Folders to remove with a deleted file, if they are empty. */
  folders: readonly string[];
  undoes?: string;
  isRepaired?: boolean;
  /** The file's new permissions. By default it keeps its own. */
  mode?: number;
  /** The disabled entries that are taken over from the ledger file of a project's former folder. */
  adopted?: readonly MovedEntry[];
}

export interface SkillWrite {
  /** The skill's folder, with links resolved. */
  target: string;
  /** `after` is absent for a file that is deleted. */
  files: { name: string; before: Snapshot; after?: TreeFile }[];
  project?: string;
  ownedBefore?: OwnedSkill;
  ownedAfter?: OwnedSkill;
  /** For a skill that has moved with its project or home: where the ledger has it, and our folders as they are now. */
  former?: Pick<OwnedSkill, 'target' | 'folders'>;
  /** For an undo, the id of the record that is undone. */
  undoes?: string;
}

/** Gives a key in the keychain another value. */
export interface KeyWrite {
  server: string;
  keyId: string;
  key: string;
  /** For an undo, the id of the record that is undone. */
  undoes?: string;
}

interface PrivateData {
  /** What a preparation does. */
  work?: Work;
  /** For an agent that is left out: the address with its secrets. The other fields belong to steps. */
  address?: string;
  skillWrite?: SkillWrite;
  keyWrite?: KeyWrite;
  write?: Write;
  snippet?: string;
  /** The data that must be copied before the file is written. */
  moves?: PlannedMove[];
  /** Each entry that the step writes or finds up to date, once for each agent that reads it. */
  entries?: { file: EntryList; edit: EntryEdit; toolRules?: Entry['toolRules']; renamedTo?: string }[];
  /** Whether the entries that the new values were copied from are still as they were. */
  isSourceUnchanged?(host: ReadHost): Promise<boolean>;
  /** The names that different servers already have. */
  contested?: string[];
  /** What a repair or a replacement would overwrite, or its hash. */
  overwritten?: unknown;
  /** The diff without masking, for a user who asks to see it. */
  plainDiff?(): Diff;
  /** Plans the step without these entries. `dropped` are those that it had, and `step` is absent if nothing is left. */
  without?(entries: readonly EntryRef[]): Promise<{ dropped: EntryRef[]; step?: FileStep }>;
  /** Plans the same step again, on the file as it is now. */
  replan?(host: ReadHost): Promise<FileStep | undefined>;
}

const hidden = new WeakMap<object, PrivateData>();

export function privateDataOf(shown: Step | Preparation | AgentLeftOut): PrivateData {
  return hidden.get(shown) ?? {};
}

export function withPrivateData<S extends Step | Preparation | AgentLeftOut>(shown: S, more: PrivateData): S {
  hidden.set(shown, { ...privateDataOf(shown), ...more });
  return shown;
}

/** The steps that take part when only the files at `only` are confirmed. One that is up to date may need an install. */
export function includedSteps({ steps }: Plan, only?: readonly string[]): Step[] {
  return steps.filter(({ state, path }) => state === 'noop' || (state === 'ready' && (only?.includes(path) ?? true)));
}

/** The data that must be copied before the files at `paths` are written. */
export function movesOf({ steps }: Plan, paths: readonly string[]): PlannedMove[] {
  return [...new Set(steps.flatMap((step) => (paths.includes(step.path) && privateDataOf(step).moves) || []))];
}

export function keychainWorkOf({ preparations }: Plan): KeychainWork | undefined {
  return preparations.map((own) => privateDataOf(own).work).find((work) => work?.kind === 'keychain');
}

export function restoresKeys(step: Step): boolean {
  return privateDataOf(step).entries?.some(({ edit }) => edit.keyAction === 'restore') === true;
}

/** The keys that the plan is about to store, by id. */
export function comingKeysOf(plan: Plan): Keys {
  const changed = plan.steps.flatMap((step) => privateDataOf(step).keyWrite ?? []);
  return new Map([...(keychainWorkOf(plan)?.added ?? []), ...changed.map(({ keyId, key }) => [keyId, key] as const)]);
}

/** The servers of an addition that could be set up under another name. */
export function contestedNames({ steps }: Plan): string[] {
  return [...new Set(steps.flatMap((step) => privateDataOf(step).contested ?? []))];
}

export function revealDiff(step: Step): Diff | undefined {
  return privateDataOf(step).plainDiff?.();
}

/** The snippet with its secrets, for the clipboard. */
export function revealSnippet(step: Step): string | undefined {
  return privateDataOf(step).snippet;
}

/** The address with its secrets, for the clipboard. */
export function revealAddress(leftOut: AgentLeftOut): string | undefined {
  return privateDataOf(leftOut).address;
}

export type StepBase = Pick<FileStep, 'path' | 'agents' | 'why' | 'servers'> & Partial<FileStep>;

export function stepOf(base: StepBase, state: FileStep['state']): FileStep {
  return { kind: 'file', needs: [], heldBack: [], warnings: [], otherServers: 0, ...base, state };
}

export function refused(base: StepBase, { problem }: Failure): FileStep {
  return stepOf({ ...base, problem: { ...problem, path: base.path } }, 'refused');
}

export interface Consents {
  /** Lets an entry that is not ours be replaced or removed. */
  replace?: Consent;
  /** Lets the target of a symbolic link be edited. Once applied, that is remembered for this link and target. */
  followLinks?: Consent;
  /** Lets a file that cannot be read be repaired first, where its meaning is plain. */
  repair?: Consent;
  /** Lets a key be written into a file that git would take. */
  allowSharedKey?: Consent;
  /** Lets a server be copied to an agent that cannot block the tools that its source blocks. */
  allowAllTools?: Consent;
}

/** What the user has allowed for single files, and for the whole plan. */
export interface PlanConsents extends Consents {
  /** `false` lets a package be installed or tested without asking OSV whether it is known malware. */
  malwareCheck?: boolean;
}

/** How a plan's steps are made. */
export interface StepOptions extends PlanConsents {
  /** Required by the companion's protocol: keys are written where asked, permissions stay, no data is moved, and no link is followed. */
  writesAsGiven?: boolean;
  /** A file that we made owner-only gets its earlier permissions back, once our keys have left it. */
  restoresModes?: boolean;
}
