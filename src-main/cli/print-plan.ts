import type { AgentResult } from '../core/applying/apply.ts';
import type { FileChange, Plan } from '../core/planning/change.ts';
import type { Diff, DiffLine } from '../core/planning/diff.ts';
import { type Colour, type Context, paint, plain, print, problemText, table } from './terminal.ts';

const SIGNS: Record<DiffLine['kind'], [string, Colour | undefined]> = {
  same: [' ', undefined],
  added: ['+', 'green'],
  removed: ['-', 'red'],
  'comma-added': ['~', 'yellow'],
  'comma-removed': ['~', 'yellow'],
};

/** The flag that gets past a problem. */
const FLAGS: Record<string, Partial<Record<Plan['intent'], string>>> = {
  conflict: { add: '--replace', remove: '--force', undo: '--force' },
  'symbolic-link': { add: '--follow-symlinks', remove: '--follow-symlinks', undo: '--follow-symlinks' },
};

export function diffLines(diff: Diff, style: (colour: Colour, text: string) => string = (_, text) => text): string[] {
  const numberOf = (line: DiffLine): string => String(line.after ?? line.before);
  const width = diff.hunks.flat().reduce((widest, line) => Math.max(widest, numberOf(line).length), 0);
  const hunks = diff.hunks.map((hunk) =>
    hunk.map((line) => {
      const [sign, colour] = SIGNS[line.kind];
      const text = `${sign} ${line.parts.map((part) => part.text).join('')}`;
      return `${style('dim', numberOf(line).padStart(width))} ${colour ? style(colour, text) : text}`.trimEnd();
    }),
  );
  return [...diff.notes, ...hunks.flatMap((hunk, index) => (index === 0 ? hunk : ['…', ...hunk]))];
}

function summary({ intent, name }: Plan, { state, action, wholeFile }: FileChange): string {
  if (state === 'noop')
    return {
      add: `already has ${name}`,
      remove: `does not have ${name}`,
      repair: 'needs no repair',
      undo: 'has nothing to undo',
    }[intent];
  if (state === 'refused') return paint('yellow', 'left alone');
  if (state === 'conflict') return paint('yellow', 'conflict');
  return `${action} ${name}${wholeFile ? ` (the file is ${wholeFile})` : ''}`;
}

function fileLines(context: Context, plan: Plan, file: FileChange): string[] {
  const names = plan.agents.filter(({ id }) => file.agents.includes(id)).map(({ name }) => name);
  const flag = file.problem && FLAGS[file.problem.code]?.[plan.intent];
  const details = [
    ...(plan.intent === 'add' && file.state !== 'noop' ? [paint('dim', plain(context, file.why))] : []),
    ...(file.linkTarget && file.diff ? [`It is a link to ${plain(context, file.linkTarget)}.`] : []),
    ...(file.problem ? [problemText(context, file.problem)] : []),
    ...(flag ? [`To go ahead, run this again with ${flag}${file.diff ? ', which does this:' : '.'}`] : []),
    ...(file.diff ? diffLines(file.diff, paint) : []),
    ...file.warnings.map((warning) => `${paint('yellow', 'Note:')} ${problemText(context, warning)}`),
    ...(file.snippet
      ? [
          'To add it by hand (`patchbay render --show-secrets` prints it unmasked):',
          ...file.snippet.trimEnd().split('\n'),
        ]
      : []),
  ];
  const title = `${paint('bold', names.join(', '))}  ${plain(context, file.path)}  ${plain(context, summary(plan, file))}`;
  return [title, ...details.map((line) => `  ${line}`), ''];
}

export function printPlan(context: Context, plan: Plan): void {
  const notes = [
    ...plan.notes.map((note) => plain(context, note)),
    ...plan.warnings.map((warning) => `${paint('yellow', 'Note:')} ${problemText(context, warning)}`),
  ];
  const leftOut = plan.leftOut.flatMap(({ agent, state, problem }) => {
    const name = plan.agents.find(({ id }) => id === agent)?.name ?? agent;
    return [`${paint('bold', name)}  ${paint('yellow', state)}`, `  ${problemText(context, problem)}`, ''];
  });
  const lines = [
    ...plan.files.flatMap((file) => fileLines(context, plan, file)),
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

export function printResults(context: Context, results: readonly AgentResult[]): void {
  const rows = results.map(({ name, state, problem, nextStep }) => {
    const [word, colour] = RESULTS[state];
    return [name, paint(colour, word), problem ? problemText(context, problem) : (nextStep ?? '')];
  });
  print(...table([], rows));
}
