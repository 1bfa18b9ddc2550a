import type { Command } from 'commander';
import { checkProject, redirectTo, type Server, selectAgents, type WantedServer } from '../../core/operations/index.ts';
import { planTasks } from '../../core/operations/tasks.ts';
import { confirmAndApply, type WriteFlags } from '../confirm-plan.ts';
import { examples, wholeNumber, withAddFlags, withChangeFlags, withServerFlags } from '../flags.ts';
import { type GivenServers, type SourceFlags, wrongUse } from '../server-arguments.ts';
import { serversFrom } from '../server-source.ts';
import { optionsOf, type TargetFlags } from '../targets.ts';
import { type CommandContext, canAsk, EXIT, print, printProblem, withProgress } from '../terminal.ts';

export interface AddFlags extends SourceFlags, WriteFlags, TargetFlags {
  replace?: boolean;
  allowAllTools?: boolean;
  resolve: boolean;
  startTimeout?: number;
  test?: boolean;
  clientId?: string;
  callbackPort?: number;
}

/** Every installed agent, less those that a person on a terminal unticks. An update starts from those that have it. */
async function chooseAgents(
  context: CommandContext,
  { agents: offered, servers, holders = [] }: GivenServers,
  flags: AddFlags,
): Promise<string[]> {
  if (flags.update) return holders;
  if (flags.agent.length > 0) return flags.agent;
  const kept = flags.isWizard ? holders : [];
  const asks = canAsk(context) && !flags.yes && !flags.dryRun && !flags.check;
  if (kept.length > 0 && !asks) return kept;
  const installed = await withProgress(async (say) => {
    say('Looking for agents…');
    const { installedAgents } = await import('../../core/operations/agents.ts');
    const countsData = servers.length > 0 && servers.every(({ agents }) => agents);
    return installedAgents(context.host, { agents: offered, countsData, signal: context.signal });
  });
  const listed = [...new Set([...kept, ...installed])];
  if (!asks || listed.length < (flags.isWizard ? 1 : 2)) return listed;
  return (await import('../prompts.ts')).askWhichAgents(
    context,
    selectAgents({ agents: listed }),
    kept.length > 0 ? kept : listed,
  );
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

export function define(command: Command): void {
  withAddFlags(withChangeFlags(withServerFlags(command), 'every installed agent'))
    .description('connect a server, after showing the diff of each file')
    .option('--all', 'every server of the file; a setup.json or a plugin always means all of it')
    .option(
      '--install',
      'allow downloads: a missing Node.js or uv, the package itself, and a bridge where an agent takes no address',
    )
    .option('--test', 'start the server first, and write only if it answers')
    .option('--allow-all-tools', 'also to a new agent that cannot block the tools that the file blocks')
    .option('--client-id <id>', 'for a remote server: the client that its publisher has registered for signing in')
    .option('--callback-port <port>', 'with --client-id: the port of http://localhost:PORT/callback', wholeNumber)
    .option(
      '--start-timeout <seconds>',
      'let a slow server take this long, in agents that have such a setting',
      wholeNumber,
    )
    .addHelpText(
      'after',
      examples(
        command,
        'add notes --env NOTES_DIR=/srv/notes -- npx -y notes-mcp',
        'add docs --url https://example.com/mcp --bearer-from DOCS_TOKEN --agent codex',
        'add --from notes.mcpb --install --test',
        'add --from setup.json --update --yes',
      ),
    );
}

export async function run(context: CommandContext, name: string | undefined, flags: AddFlags): Promise<number> {
  // A mistyped folder is reported before anybody is asked a question.
  await checkProject(context.host, flags.project);
  return addServers(context, await serversFrom(context, name, flags), flags);
}

export async function addServers(context: CommandContext, given: GivenServers, flags: AddFlags): Promise<number> {
  const { scopes, recipe, skills } = given;
  if (scopes && !scopes.includes(flags.project === undefined ? 'user' : 'project')) {
    wrongUse(
      given.servers.some(({ bundle, dataFolder }) => bundle ?? dataFolder)
        ? 'This server’s files are in your own folder, so it cannot be set up for a project.'
        : 'The manifest does not allow this scope.',
      flags.project === undefined ? 'Add --project FOLDER.' : 'Leave out --project.',
    );
  }
  const agents = await chooseAgents(context, given, flags);
  if (agents.length === 0 && flags.update && !context.json)
    print('It is not set up in any of these agents, so there is nothing to update.');
  if (agents.length === 0 && !flags.update) {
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
    limits: withClient(wanted, flags),
  }));
  const task = { kind: 'add', servers, agents, recipe, skills, resolveCommand: flags.resolve } as const;
  const downloads = { getRuntime: flags.install, installPackage: flags.install, bridge: flags.install };
  const { replace, allowAllTools, test } = flags;
  const options = { ...optionsOf(flags), replace, allowAllTools, test };
  const plan = await planTasks(context.host, [{ ...task, ...downloads }], options);
  return confirmAndApply(context, { ...plan, warnings: [...given.warnings, ...plan.warnings] }, flags);
}
