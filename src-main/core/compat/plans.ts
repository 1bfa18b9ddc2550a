// The functions and the plan of 0.1.0, which knew one server at a time.
import type { Host, ReadHost } from '../host/host.ts';
import { type Applied, type ApplyOptions, applySteps } from '../operations/apply.ts';
import { planTasks, type Task, type TaskOptions } from '../operations/tasks.ts';
import type { ChangePlan, FileStep } from '../planning/step.ts';
import type { UndoOptions } from '../planning/undo-file.ts';
import { type Outcome, succeed } from '../problem.ts';
import type { ServerInput } from '../servers/server.ts';
import { RELEASED_INTENTS, type ReleasedIntent } from './released-intents.ts';

/** What is planned for one file. */
export type FileChange = Omit<FileStep, 'kind' | 'servers' | 'needs' | 'heldBack'>;

export interface Plan extends Pick<ChangePlan, 'project' | 'agents' | 'leftOut' | 'notes'> {
  intent: ReleasedIntent;
  /** The server's name. */
  name: string;
  files: FileChange[];
  /** About the server, whichever file it goes into. */
  warnings: ChangePlan['warnings'];
  unreached?: ChangePlan['unreached'];
}

export interface PlanOptions extends TaskOptions {
  /** Ids or aliases. They are obeyed whether or not the agents are installed. */
  agents: readonly string[];
}

export interface AddOptions extends PlanOptions {
  /** Writes the command so that it also starts from the desktop. Off by default. */
  resolveCommand?: boolean;
  /** How long the server needs to start, for agents whose entries can say so. */
  startSeconds?: number;
}

export interface EnsureOptions extends AddOptions {
  /** `present` by default. */
  desired?: 'present' | 'absent';
}

function toReleasedPlan({ intent, names, steps, ...rest }: ChangePlan): Plan {
  return { intent: RELEASED_INTENTS[intent], name: names.join(', '), files: steps, ...rest };
}

export function releasedTask(desired: 'present' | 'absent', target: string | ServerInput, options: AddOptions): Task {
  const { agents, resolveCommand, startSeconds } = options;
  if (typeof target === 'string') return { kind: 'remove', name: target, agents };
  if (desired === 'absent') return { kind: 'remove', name: target.name, server: target, agents };
  return { kind: 'add', servers: [{ server: target, startSeconds }], agents, resolveCommand };
}

/** Throws a `UsageError` for an invalid server or an unknown agent. Every other failure is in the plan. */
export async function planAdd(host: ReadHost, input: ServerInput, options: AddOptions): Promise<Plan> {
  return toReleasedPlan(await planTasks(host, [releasedTask('present', input, options)], options));
}

/** Given only a name, an entry is ours when the ledger says so. Given the server, also when it matches. */
export async function planRemove(host: ReadHost, target: string | ServerInput, options: PlanOptions): Promise<Plan> {
  return toReleasedPlan(await planTasks(host, [releasedTask('absent', target, options)], options));
}

export async function planUndo(host: ReadHost, options: UndoOptions = {}): Promise<Outcome<Plan>> {
  const plan = await (await import('../operations/history.ts')).planUndoing(host, options);
  return plan.ok ? succeed(toReleasedPlan(plan.value)) : plan;
}

/** Writes a plan's ready files. One file's failure never stops the others. */
export function applyPlan(host: Host, plan: Plan | ChangePlan, options: ApplyOptions = {}): Promise<Applied> {
  if ('steps' in plan) return applySteps(host, plan, options);
  const { name, files, unreached = [], ...rest } = plan;
  return applySteps(host, { ...rest, names: [name], steps: files as FileStep[], unreached }, options);
}

/** Plans and applies in one call, for flows with nobody to ask. */
export async function ensure(host: Host, server: ServerInput, options: EnsureOptions): Promise<Applied> {
  const plan = await planTasks(host, [releasedTask(options.desired ?? 'present', server, options)], options);
  return applySteps(host, plan, { onStale: 'replan', definitions: options.definitions });
}
