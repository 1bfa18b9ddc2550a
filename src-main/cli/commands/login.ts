import type { Command } from 'commander';
import { count, orThrow } from '../../core/operations/index.ts';
import { type SignIn, signIn } from '../../core/operations/sign-in.ts';
import { withAdviceFor } from '../../core/operations/wording.ts';
import { examples, trustProjectFlag, withServerName, withTargetFlags } from '../flags.ts';
import type { SignInOutput } from '../json/schemas.ts';
import { namedAgents, type TargetFlags } from '../targets.ts';
import {
  type Colour,
  type CommandContext,
  EXIT,
  paint,
  plain,
  print,
  printJson,
  problemText,
  table,
} from '../terminal.ts';
import { projectTrust, type TrustFlags } from '../trust-project.ts';

const STATES: Record<SignIn['state'], [string, Colour]> = {
  'signed-in': ['signed in', 'green'],
  'already-signed-in': ['signed in', 'green'],
  'by-hand': ['to do', 'yellow'],
  failed: ['failed', 'red'],
  cancelled: ['cancelled', 'dim'],
};

function remarkOn(context: CommandContext, { state, step, problem, cause, tools }: SignIn): string {
  const listed = tools && `The bridge lists ${count(tools.length, 'tool')}.`;
  if (state === 'already-signed-in') return `It was already. ${listed ?? 'To sign in anew, add --force.'}`;
  if (state === 'signed-in') return listed ?? '';
  return [problem && problemText(context, problem), cause && `(${plain(context, cause)})`, plain(context, step)]
    .filter(Boolean)
    .join(' ');
}

export function define(command: Command): void {
  withTargetFlags(withServerName(command), 'every agent that has it')
    .description('sign agents in to a remote server, each through its own command')
    .option('--force', 'also where the agent says that it is signed in')
    .addOption(trustProjectFlag())
    .addHelpText('after', examples(command, 'login docs', 'login docs --agent codex'));
}

export async function run(
  context: CommandContext,
  name: string,
  flags: TargetFlags & TrustFlags & { force?: boolean },
): Promise<number> {
  const tell = (line: string): void => void process.stderr.write(`${plain(context, line)}\n`);
  const signedIn = orThrow(
    await signIn(context.host, name, {
      agents: namedAgents(flags),
      project: flags.project,
      again: flags.force,
      trustProject: projectTrust(context, flags),
      signal: context.signal,
      onStart: (agentName) => tell(`Signing in for ${agentName}. Finish that in your browser.`),
      onPage: (address) => tell(`If no browser opens, go to ${address}`),
    }),
  );
  context.signal.throwIfAborted();
  const results = withAdviceFor(context.app, signedIn);
  const rows = results.map((result) => [
    result.agentName,
    paint(STATES[result.state][1], STATES[result.state][0]),
    remarkOn(context, result),
  ]);
  if (context.json)
    printJson({
      schema: 'patchbay.sign-in/v1',
      name,
      results: results.map(({ agentName: _, ...result }) => result),
    } satisfies SignInOutput);
  else print(...table([], rows));
  return results.some(({ state }) => state === 'failed') ? EXIT.failed : EXIT.done;
}
