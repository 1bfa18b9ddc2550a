import { selectAgents } from '../../core/operations/catalog.ts';
import { checkProject, planTasks } from '../../core/operations/tasks.ts';
import { confirmAndApply, type WriteFlags } from '../confirm-plan.ts';
import { type GivenServers, type SourceFlags, wrongUse } from '../server-arguments.ts';
import { serversFrom } from '../server-source.ts';
import { optionsOf, type TargetFlags } from '../targets.ts';
import { type Context, canAsk, EXIT, printProblem, withProgress } from '../terminal.ts';

export interface AddFlags extends SourceFlags, WriteFlags, TargetFlags {
  replace?: boolean;
  resolve: boolean;
  startTimeout?: number;
}

/** Every installed agent, less those that a person on a terminal unticks. */
async function chooseAgents(
  context: Context,
  { agents: offered, servers }: GivenServers,
  flags: AddFlags,
): Promise<string[]> {
  const installed = await withProgress(async (say) => {
    say('Looking for agents…');
    const { installedAgents } = await import('../../core/operations/agents.ts');
    const countsData = servers.every(({ agents }) => agents);
    return installedAgents(context.host, { agents: offered, countsData, signal: context.signal });
  });
  if (installed.length < 2 || !canAsk(context) || flags.yes || flags.dryRun || flags.check) return installed;
  return (await import('../prompts.ts')).askWhichAgents(context, selectAgents({ agents: installed }));
}

export async function add(context: Context, name: string | undefined, flags: AddFlags): Promise<number> {
  // A mistyped folder is reported before anybody is asked a question.
  await checkProject(context.host, flags.project);
  const given = await serversFrom(context, name, flags);
  const { scopes, recipe } = given;
  if (scopes && !scopes.includes(flags.project === undefined ? 'user' : 'project')) {
    wrongUse(
      'The manifest does not allow this scope.',
      flags.project === undefined ? 'Add --project FOLDER.' : 'Leave out --project.',
    );
  }
  const agents = flags.agent.length > 0 ? flags.agent : await chooseAgents(context, given, flags);
  if (agents.length === 0) {
    const which = given.agents ? `None of the file’s agents (${given.agents.join(', ')})` : 'No agent';
    printProblem(context, {
      code: 'no-agents',
      message: `${which} was found on this computer.`,
      hint: 'Name one with --agent ID.',
    });
    return EXIT.failed;
  }
  const servers = given.servers.map((wanted) => ({
    ...wanted,
    startSeconds: flags.startTimeout ?? wanted.startSeconds,
  }));
  const task = { kind: 'add', servers, agents, recipe, resolveCommand: flags.resolve } as const;
  const plan = await planTasks(context.host, [task], { ...optionsOf(flags), replace: flags.replace });
  return confirmAndApply(context, { ...plan, warnings: [...given.warnings, ...plan.warnings] }, flags);
}
