import { selectAgents } from '../../core/catalog/catalog.ts';
import { planAdd } from '../../core/planning/plan.ts';
import { confirmAndApply, type WriteFlags } from '../confirm-plan.ts';
import { type SourceFlags, wrongUse } from '../server-arguments.ts';
import { serverFrom } from '../server-source.ts';
import { checkProjectExists, installedAgents } from '../targets.ts';
import { type Context, canAsk, EXIT, printProblem } from '../terminal.ts';

export interface AddFlags extends SourceFlags, WriteFlags {
  agent: string[];
  project?: string;
  replace?: boolean;
  followSymlinks?: boolean;
  resolve: boolean;
  startTimeout?: number;
}

/** Every installed agent, less those that a person on a terminal unticks. */
async function chooseAgents(
  context: Context,
  offered: readonly string[] | undefined,
  flags: AddFlags,
): Promise<string[]> {
  const installed = await installedAgents(context, offered);
  if (installed.length < 2 || !canAsk(context) || flags.yes || flags.dryRun) return installed;
  return (await import('../prompts.ts')).askWhichAgents(context, selectAgents({ agents: installed }));
}

export async function add(context: Context, name: string | undefined, flags: AddFlags): Promise<number> {
  const { server, warnings, startSeconds, agents: offered, scopes } = await serverFrom(context, name, flags);
  if (scopes && !scopes.includes(flags.project === undefined ? 'user' : 'project')) {
    wrongUse(
      'The manifest does not allow this scope.',
      flags.project === undefined ? 'Add --project FOLDER.' : 'Leave out --project.',
    );
  }
  await checkProjectExists(context, flags.project);
  const agents = flags.agent.length > 0 ? flags.agent : await chooseAgents(context, offered, flags);
  if (agents.length === 0) {
    printProblem(context, {
      code: 'no-agents',
      message: 'No agent was found on this computer.',
      hint: 'Name one with --agent ID.',
    });
    return EXIT.failed;
  }
  const plan = await planAdd(context.host, server, {
    agents,
    project: flags.project,
    replace: flags.replace,
    followLinks: flags.followSymlinks,
    resolveCommand: flags.resolve,
    startSeconds: flags.startTimeout ?? startSeconds,
  });
  return confirmAndApply(context, { ...plan, warnings: [...warnings, ...plan.warnings] }, flags);
}
