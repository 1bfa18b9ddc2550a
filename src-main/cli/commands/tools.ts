import type { Command } from 'commander';
import { mapDeep, type Outcome, type Problem, toSnakeCase } from '../../core/operations/index.ts';
import { planTasks } from '../../core/operations/tasks.ts';
import { doubtToolNames, type ListToolsOptions, listTools } from '../../core/operations/tool-listing.ts';
import { withAdviceFor } from '../../core/operations/wording.ts';
import { confirmAndApply, type WriteFlags } from '../confirm-plan.ts';
import { examples, repeatable, trustProjectFlag, withChangeFlags, withServerName } from '../flags.ts';
import { printTools } from '../print-tools.ts';
import { namedAgents, optionsOf, type TargetFlags } from '../targets.ts';
import { type CommandContext, EXIT, printJson, printProblem, withProgress } from '../terminal.ts';
import { projectTrust, type TrustFlags } from '../trust-project.ts';

export interface ToolsFlags extends WriteFlags, TargetFlags, TrustFlags {
  off: string[];
  on: string[];
  test: boolean;
}

/** A server that is slow to start must not keep a tool from being switched off. */
const NAME_CHECK_MS = 15_000;

export function define(command: Command): void {
  withChangeFlags(withServerName(command), 'every agent that has it')
    .description('start a server to list its tools and their cost, or switch single tools off and on')
    .addOption(repeatable('--off <tool>', 'a tool to switch off; repeat it for more'))
    .addOption(repeatable('--on <tool>', 'a tool to switch on again; repeat it for more'))
    .option('--no-test', 'with --off or --on: do not start the server to check the names')
    .addOption(trustProjectFlag())
    .addHelpText(
      'after',
      examples(command, 'tools notes', 'tools notes --off delete_all', 'tools notes --on delete_all --agent codex'),
    );
}

async function startServer(
  context: CommandContext,
  name: string,
  flags: ToolsFlags,
  options: ListToolsOptions,
): ReturnType<typeof listTools> {
  const { host, signal } = context;
  const tests = await withProgress((say) =>
    listTools(host, name, {
      agents: namedAgents(flags),
      project: flags.project,
      trustProject: projectTrust(context, flags, () => say('')),
      signal,
      onStart: (launch) => say(`Starting ${launch}`),
      ...options,
    }),
  );
  signal.throwIfAborted();
  return tests;
}

async function list(context: CommandContext, name: string, flags: ToolsFlags): Promise<number> {
  const listed = await startServer(context, name, flags, {});
  if (!listed.ok) return printProblem(context, listed.problem);
  const tests = withAdviceFor(context.app, listed.value);
  if (context.json) printJson({ schema: 'patchbay.tools/v1', name, tests: mapDeep(tests, { key: toSnakeCase }) });
  else printTools(context, name, tests, flags.verbose);
  const isListed = tests.some(({ toolList }) => toolList) && tests.every(({ state }) => state !== 'failed');
  return isListed ? EXIT.done : EXIT.failed;
}

async function checkNames(
  context: CommandContext,
  name: string,
  flags: ToolsFlags,
  tools: readonly string[],
): Promise<Outcome<Problem[]>> {
  if (!flags.test || flags.dryRun || tools.length === 0) return doubtToolNames([], tools);
  const options = { timeoutMs: NAME_CHECK_MS, trustProject: flags.trustProject };
  const listed = await startServer(context, name, flags, options);
  return doubtToolNames(listed.ok ? listed.value : [], tools);
}

export async function run(context: CommandContext, name: string, flags: ToolsFlags): Promise<number> {
  const { off, on } = flags;
  if (off.length + on.length === 0) return list(context, name, flags);
  const task = { kind: 'tools', name, off, on, agents: namedAgents(flags) } as const;
  const plan = await planTasks(context.host, [task], optionsOf(flags));
  // A rule can be taken away whether or not its tool exists, so `--on` is doubted only when it finds none.
  const changesNothing = plan.steps.length > 0 && plan.steps.every(({ state }) => state === 'noop');
  const doubts = await checkNames(context, name, flags, changesNothing ? [...off, ...on] : off);
  if (!doubts.ok) return printProblem(context, doubts.problem);
  return confirmAndApply(context, { ...plan, warnings: [...doubts.value, ...plan.warnings] }, flags, { version: 2 });
}
