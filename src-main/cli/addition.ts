// What `add` and a vendor's `setup` do once the servers are known: choose the agents, plan, and confirm.
import type { Applied } from '../core/operations/apply.ts';
import type { Downloads, Plan, Problem, Server, WantedServer } from '../core/operations/index.ts';
import { listOf, redirectTo, selectAgents } from '../core/operations/index.ts';
import { lackInProject } from '../core/operations/project-runtime.ts';
import type { AddTask } from '../core/operations/task.ts';
import { planTasks } from '../core/operations/tasks.ts';
import { confirmAndApply, type WriteFlags } from './confirm-plan.ts';
import { askForCure, type Cures } from './second-try.ts';
import { type SourceFlags, withFlags, wrongUse } from './server-arguments.ts';
import { optionsOf, type TargetFlags } from './targets.ts';
import { type CommandContext, canAsk, printProblem, withProgress } from './terminal.ts';

export interface AddFlags extends SourceFlags, WriteFlags, TargetFlags {
  replace?: boolean;
  private?: boolean;
  keychain?: boolean;
  allowAllTools?: boolean;
  resolve: boolean;
  startTimeout?: number;
  test?: boolean;
  clientId?: string;
  callbackPort?: number;
}

/**
 * The agents that are named, or else those that `find` gives, less any that the user unticks. A vendor's setup starts
 * from `current`, the agents that have the server.
 */
export async function chooseAgents(
  context: CommandContext,
  flags: AddFlags,
  find: () => Promise<string[]>,
  current: string[] = [],
): Promise<string[]> {
  if (flags.agent.length > 0) return flags.agent;
  const asks = canAsk(context) && !flags.yes && !flags.dryRun && !flags.check;
  if (current.length > 0 && !asks) return current;
  const found = await withProgress((say) => {
    say('Looking for agents…');
    return find();
  });
  const listed = [...new Set([...current, ...found])];
  if (!asks || listed.length < (flags.isWizard ? 1 : 2)) return listed;
  const { askWhichAgents } = await import('./prompts.ts');
  return askWhichAgents(context, selectAgents({ agents: listed }), current.length > 0 ? current : listed);
}

/** `offered` are the agents that a file is for. Gives the exit code. */
export function reportNoAgents(context: CommandContext, offered?: readonly string[]): number {
  const which = offered ? `None of the file’s agents (${offered.join(', ')})` : 'No agent';
  const message = `${which} was found on this computer.`;
  const hint = 'Install one and open it once, then run this again. Name one with --agent ID to set it up anyway.';
  return printProblem(context, { code: 'no-agents', message, hint });
}

export function launchChoices({ resolve, install, allowScripts }: AddFlags): Downloads & { resolveCommand: boolean } {
  return { resolveCommand: resolve, getRuntime: install, installPackage: install, bridge: install, allowScripts };
}

function withClient(
  { server, limits }: WantedServer<Server>,
  { clientId, callbackPort }: AddFlags,
): WantedServer['limits'] {
  if (clientId === undefined && callbackPort === undefined) return limits;
  const id = clientId ?? limits?.oauth?.clientId;
  if (!id || server.transport === 'stdio' || (callbackPort ?? 0) > 65_535)
    wrongUse(
      'A client to sign in with needs a remote server, its id, and a port up to 65535.',
      'Give --url and --client-id.',
    );
  return {
    ...limits,
    oauth: { ...limits?.oauth, clientId: id, ...(callbackPort && { redirectUri: redirectTo(callbackPort) }) },
  };
}

/** Names the flags that get past a runtime which a project's shared file would not find. */
function withWaysForProject(plan: Plan): Problem[] {
  const { problem, privateAgents = [] } = lackInProject(plan) ?? {};
  const privately =
    privateAgents.length > 0 ? ` To keep it to this project in ${listOf(privateAgents)}, add --private --install.` : '';
  const ways = `For all projects, give --install without --project.${privately}`;
  return plan.warnings.map((own) => (own === problem ? { ...own, hint: `${own.hint} ${ways}` } : own));
}

/** A setup file may have asked for the keychain, and then its user does not know of the flag. */
function withWayPastKeychain(own: Plan['leftOut'][number]): Plan['leftOut'][number] {
  if (own.problem.code !== 'keychain-unavailable') return own;
  return { ...own, problem: { ...own.problem, hint: `${own.problem.hint} To do without, add --no-keychain.` } };
}

/** `warnings` are about the source. Gives the exit code. */
export async function confirmAddition(
  context: CommandContext,
  tasks: readonly AddTask<Server>[],
  warnings: readonly Problem[],
  flags: AddFlags,
): Promise<number> {
  if (flags.private && flags.project === undefined)
    wrongUse('--private keeps a server to yourself in one project.', 'Give it with --project.');
  const flagged = tasks.map((task) => ({
    ...task,
    isPrivate: flags.private,
    keychain: flags.keychain ?? task.keychain,
    servers: task.servers.map((wanted) => ({
      ...wanted,
      server: withFlags(wanted.server, flags),
      limits: withClient(wanted, flags),
    })),
  }));
  const { replace, allowAllTools, test } = flags;
  let cures: Cures = { allowScripts: flags.allowScripts, olderSdk: flags.olderSdk };
  async function planNow(): Promise<Plan> {
    const chosen = flagged.map((task) => ({ ...task, ...cures, ...(cures.allowScripts && { installPackage: true }) }));
    const plan = await planTasks(context.host, chosen, { ...optionsOf(flags), replace, allowAllTools, test });
    const leftOut =
      !flags.keychain && tasks.some(({ keychain }) => keychain) ? plan.leftOut.map(withWayPastKeychain) : plan.leftOut;
    return { ...plan, leftOut, warnings: [...warnings, ...(flags.private ? plan.warnings : withWaysForProject(plan))] };
  }
  async function planAgain(plan: Plan, applied: Applied): Promise<Plan | undefined> {
    const more = await askForCure(context, flags, cures, plan, applied);
    cures = more ?? cures;
    return more && planNow();
  }
  return confirmAndApply(context, await planNow(), flags, { planAgain });
}
