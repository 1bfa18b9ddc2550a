import { groupNextSteps, groupSteps, type StepGroup } from '../core/operations/grouping.ts';
import type { AgentResult, Intent, Plan, Problem, ServerAction, Step } from '../core/operations/index.ts';
import { groupBy } from '../core/operations/index.ts';
import { withAdviceFor } from '../core/operations/wording.ts';
import { diffLines } from './print-diff.ts';
import { skillLines } from './print-skill.ts';
import { type Colour, type CommandContext, paint, plain, print, problemText, table } from './terminal.ts';

/** The flag that gets past a problem. */
function flagFor({ code }: Problem, intent: Intent): string | undefined {
  if (code === 'symbolic-link') return '--follow-symlinks';
  if (code === 'key-in-git') return '--allow-shared-key';
  if (code === 'tool-limit-lost') return '--allow-all-tools';
  if (code !== 'conflict') return undefined;
  return intent === 'remove' || intent === 'undo' ? '--force' : '--replace';
}

const NOTHING_TO_DO: Record<Intent, (names: string) => string> = {
  add: (names) => `already has ${names}`,
  edit: (names) => `needs no change to ${names}`,
  'switch-on': (names) => `already has ${names} on`,
  'switch-off': (names) => `already has ${names} off`,
  remove: (names) => `does not have ${names}`,
  repair: () => 'needs no repair',
  undo: () => 'has nothing to undo',
};

function actionsText(servers: readonly ServerAction[]): string {
  return [...groupBy(servers, ({ action }) => action)]
    .map(([action, own]) => `${action.replace('-', ' ')} ${own.map(({ name }) => name).join(', ')}`)
    .join('; ');
}

function summary(context: CommandContext, { intent }: Plan, step: Step): string {
  const { state, action, servers } = step;
  if (step.kind === 'skill' && state === 'noop') return `no change to the skill ${step.skill.name}`;
  if (step.kind === 'skill' && state === 'ready') return `${action} the skill ${step.skill.name}`;
  if (state === 'noop')
    return plain(context, NOTHING_TO_DO[intent]([...new Set(servers.map(({ name }) => name))].join(', ')));
  if (state === 'refused') return paint('yellow', 'left alone');
  if (state === 'conflict') return paint('yellow', 'conflict');
  return plain(context, `${actionsText(servers) || action}`);
}

function agentNames(plan: Plan, steps: readonly Step[]): string {
  const own = plan.agents.filter(({ id }) => steps.some(({ agents }) => agents.includes(id)));
  return own.map(({ name }) => name).join(', ');
}

function wholeFileText({ wholeFile }: Step): string {
  return wholeFile ? `(the file is ${wholeFile})` : '';
}

function warningLine(context: CommandContext, warning: Problem): string {
  const line = `${paint('yellow', 'Note:')} ${problemText(context, warning)}`;
  if (warning.code === 'earlier-entry-kept')
    return `${line} For that, use --restore, after \`${context.command} undo\` if this has been written.`;
  return warning.code === 'earlier-entry-restored' ? `${line} For that, use --no-restore.` : line;
}

function fileLines(context: CommandContext, plan: Plan, file: Step, verbose = false): string[] {
  const flag = file.problem && flagFor(file.problem, plan.intent);
  const others = file.heldBack.filter(({ message }) => message !== file.problem?.message);
  const heldBack = others.map((problem) => {
    const own = flagFor(problem, plan.intent);
    return `${paint('yellow', 'Left as it is:')} ${problemText(context, problem)}${own ? ` To go ahead, add ${own}.` : ''}`;
  });
  const canRename = flag === '--replace' && file.kind !== 'skill' && !context.app.hasFixedServer;
  const details = [
    ...(plan.intent === 'add' && file.state !== 'noop' ? [paint('dim', plain(context, file.why))] : []),
    ...(file.linkTarget && file.diff ? [`A link leads to ${plain(context, file.linkTarget)}.`] : []),
    ...(file.problem ? [problemText(context, file.problem)] : []),
    ...(file.canRepair ? [`\`${context.command} doctor --fix\` can repair the file.`] : []),
    ...(canRename ? ['To keep both, give your server another name.'] : []),
    ...(flag
      ? [`To go ahead, run this again with ${flag}${file.state === 'conflict' ? ', which does this:' : '.'}`]
      : []),
    ...(file.diff ? diffLines(file.diff, paint) : []),
    ...(file.kind === 'skill' ? skillLines(plan, file, verbose) : []),
    ...heldBack,
    ...file.warnings.map((warning) => warningLine(context, warning)),
    ...(file.snippet
      ? [
          context.app.hasFixedServer
            ? 'To add it by hand, with your own values where some are hidden:'
            : `To add it by hand (\`${context.command} render --show-secrets\` prints it unmasked):`,
          ...file.snippet.trimEnd().split('\n'),
        ]
      : []),
  ];
  const title = `${paint('bold', agentNames(plan, [file]))}  ${plain(context, file.path)}  ${summary(context, plan, file)}`;
  return [`${title} ${wholeFileText(file)}`.trimEnd(), ...details.map((line) => `  ${line}`), ''];
}

/** Files that get the same change: a line for each, and the first one's diff. */
function groupLines(context: CommandContext, plan: Plan, { indexes, notes }: StepGroup): string[] {
  const files = indexes.map((index) => plan.steps[index] as Step);
  const [first] = files as [Step];
  if (files.length === 1) return fileLines(context, plan, first);
  const rows = files.map((file) => [agentNames(plan, [file]), plain(context, file.path), wholeFileText(file)]);
  const diff =
    first.kind === 'skill'
      ? skillLines(plan, first, false)
      : first.diff
        ? diffLines({ ...first.diff, notes }, paint)
        : [];
  const caption = `As in ${plain(context, first.path)} (--verbose shows every diff):`;
  const details = [
    ...table([], rows),
    ...(diff.length > 0 ? ['', paint('dim', caption), ...diff] : []),
    ...first.warnings.map((warning) => warningLine(context, warning)),
  ];
  const title = `${paint('bold', agentNames(plan, files))}  ${summary(context, plan, first)}`;
  return [title, ...details.map((line) => `  ${line}`.trimEnd()), ''];
}

function adviceFor({ app }: CommandContext, { code }: Problem): string {
  // A vendor's setup downloads by default, so it needs no hint about flags.
  if (app.hasFixedServer) return '';
  if (code === 'several-servers') return ' For that, add --agent ID.';
  if (code === 'folder-moved') return ' For that, add --project FOLDER.';
  return code === 'needs-download' ? ' For that, add --install.' : '';
}

function otherWayLines(context: CommandContext, { address, canBridge }: Plan['leftOut'][number]): string[] {
  const bridge = `${address ? 'To set up a bridge on this computer instead' : 'To set up a bridge'}, run this again with --install.`;
  return [
    ...(address ? [`  The address is ${plain(context, address)}`] : []),
    ...(canBridge && !context.app.hasFixedServer ? [`  ${bridge}`] : []),
  ];
}

/** With `verbose`, every file has a diff of its own. */
export function printPlan(context: CommandContext, given: Plan, verbose = false): void {
  const plan = withAdviceFor(context.app, given);
  const notes = [
    ...plan.notes.map((note) => plain(context, note)),
    ...plan.warnings.map((warning) => warningLine(context, warning)),
    ...plan.unreached.map(
      (problem) => `${paint('red', 'Not done:')} ${problemText(context, problem)}${adviceFor(context, problem)}`,
    ),
  ];
  const leftOut = plan.leftOut.flatMap((own) => {
    const { agent, state, problem } = own;
    const name = plan.agents.find(({ id }) => id === agent)?.name ?? agent;
    return [
      `${paint('bold', name)}  ${paint('yellow', state)}`,
      `  ${problemText(context, problem)}${adviceFor(context, problem)}`,
      ...otherWayLines(context, own),
      '',
    ];
  });
  const lines = [
    ...(verbose
      ? plan.steps.flatMap((file) => fileLines(context, plan, file, true))
      : withAdviceFor(context.app, groupSteps(given)).flatMap((group) => groupLines(context, plan, group))),
    ...leftOut,
    ...notes,
    ...(notes.length > 0 ? [''] : []),
  ];
  if (lines.length > 0) print(...lines);
}

const RESULTS: Record<AgentResult['state'], [string, Colour]> = {
  applied: ['written', 'green'],
  noop: ['unchanged', 'dim'],
  skipped: ['skipped', 'dim'],
  conflict: ['conflict', 'yellow'],
  failed: ['failed', 'red'],
};

function resultOf({ state, files }: AgentResult): [string, Colour] {
  const [word, colour] = RESULTS[state];
  const isPartial = state !== 'applied' && files.some((file) => file.state === 'applied');
  return [isPartial ? `${word} in part` : word, colour];
}

export function printResults(context: CommandContext, results: readonly AgentResult[]): void {
  const alike = groupBy(
    results,
    (result) => `${resultOf(result)} ${result.problem ? problemText(context, result.problem) : ''}`,
  );
  const lines = [...alike.values()].map((group) => {
    const [{ problem }] = group;
    const [word, colour] = resultOf(group[0]);
    const names = group.map(({ name }) => name).join(', ');
    return `${names}  ${paint(colour, word)}${problem ? `  ${problemText(context, problem)}` : ''}`;
  });
  const nextSteps = groupNextSteps(results).map(({ text }) => `  ${plain(context, text)}`);
  print(...lines, ...(nextSteps.length > 0 ? ['', paint('bold', 'Left to do'), ...nextSteps] : []));
}
