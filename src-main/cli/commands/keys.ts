import { type Command, Option } from 'commander';
import { count, groupBy, listOf, selectAgents } from '../../core/operations/index.ts';
import { type KeyListing, type KeyPlace, type ListedKey, listKeys } from '../../core/operations/keys.ts';
import { confirmAndApply, type WriteFlags } from '../confirm-plan.ts';
import { examples, withChangeFlags, withKeyFlag } from '../flags.ts';
import type { KeysOutput } from '../json/schemas.ts';
import { namedAgents, optionsOf, type TargetFlags } from '../targets.ts';
import {
  type CommandContext,
  EXIT,
  fileProblemLine,
  paint,
  plain,
  print,
  printJson,
  printProblem,
  problemText,
  table,
} from '../terminal.ts';

interface KeysFlags extends WriteFlags, TargetFlags {
  move?: boolean;
  restore?: boolean;
}

export function define(command: Command): void {
  withChangeFlags(
    withKeyFlag(command.argument('[name]', 'the server’s name (default: every server)')),
    'every agent that has it',
  )
    .description('show where each key is, move keys into the keychain, or put them back')
    .option('--move', 'take the keys out of the agents’ files and history, into the keychain')
    .addOption(new Option('--restore', 'put the keys back into the agents’ files').conflicts('move'))
    .addHelpText('after', examples(command, 'keys', 'keys notes --move', 'keys notes --restore'));
}

function agentsOf(places: readonly KeyPlace[]): string {
  const names = places.map(
    ({ agent, project }) => `${selectAgents({ agents: [agent] })[0]?.name}${project ? ` (${project})` : ''}`,
  );
  return [...new Set(names)].join(', ');
}

function whereText(places: readonly [KeyPlace, ...KeyPlace[]]): string {
  const [{ in: place, problem }] = places;
  if (place === 'file')
    return paint('yellow', `plain text in ${count(new Set(places.map(({ path }) => path)).size, 'file')}`);
  return problem
    ? paint('red', problem.code === 'key-missing' ? 'missing from the keychain' : 'keychain, not usable')
    : paint('green', 'keychain');
}

function notesOn(context: CommandContext, { server, name, places }: ListedKey): string[] {
  const staying = [
    ...groupBy(
      places.filter(({ stays }) => stays),
      ({ stays }) => stays ?? '',
    ),
  ];
  return [
    ...places.flatMap(({ problem }) =>
      problem ? [`${plain(context, server)}: ${problemText(context, problem)}`] : [],
    ),
    ...staying.map(([why, own]) =>
      plain(context, `${server}: ${name} stays in plain text for ${agentsOf(own)}: ${why}.`),
    ),
  ];
}

function printKeys(
  context: CommandContext,
  { keys, historyFiles, problems }: KeyListing,
  given: string | undefined,
): void {
  const rows = keys.flatMap(({ server, name, places }) =>
    [...groupBy(places, (place) => `${place.in} ${place.problem?.code}`).values()].map((own) => [
      plain(context, server),
      plain(context, name),
      whereText(own),
      plain(context, agentsOf(own)),
    ]),
  );
  const movable = keys.flatMap(({ places }) => places.filter((place) => place.in === 'file' && !place.stays));
  const projects = [
    ...new Set(movable.flatMap(({ project, path }) => (project && path.startsWith(project) ? [project] : []))),
  ];
  const move = `${context.command} keys ${given ? `${plain(context, given)} ` : ''}--move`;
  const notes = [
    ...new Set(keys.flatMap((key) => notesOn(context, key))),
    ...problems.map((problem) => fileProblemLine(context, problem)),
    ...(historyFiles > 0 ? [`History has a key in plain text too, in ${count(historyFiles, 'file')}.`] : []),
    ...(movable.length > 0 ? [`To move them into the keychain: ${move}`] : []),
    ...(projects.length > 0 ? [plain(context, `For the files of ${listOf(projects)}, add --project FOLDER.`)] : []),
  ];
  const none = given ? `${plain(context, given)} has no key.` : 'No server has a key.';
  print(
    ...(rows.length > 0 ? table(['SERVER', 'KEY', 'WHERE', 'AGENTS'], rows) : [none]),
    ...(notes.length > 0 ? ['', ...notes] : []),
  );
}

export async function run(context: CommandContext, name: string | undefined, flags: KeysFlags): Promise<number> {
  const agents = namedAgents(flags);
  if (flags.move || flags.restore) {
    const { planTasks } = await import('../../core/operations/tasks.ts');
    const task = { kind: 'keys', name, agents, action: flags.move ? 'move' : 'restore' } as const;
    return confirmAndApply(context, await planTasks(context.host, [task], optionsOf(flags)), flags, { version: 2 });
  }
  const listed = await listKeys(context.host, name, { agents, project: flags.project });
  if (!listed.ok) return printProblem(context, listed.problem);
  const { keys, historyFiles, problems } = listed.value;
  if (context.json)
    printJson({ schema: 'patchbay.keys/v1', keys, history_files: historyFiles, problems } satisfies KeysOutput);
  else printKeys(context, listed.value, name);
  return EXIT.done;
}
