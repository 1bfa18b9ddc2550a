// The answers that an installed server was set up with, so that an update need not ask for them again.
import { literalPattern } from '../pattern.ts';
import { type Server, type Value, withoutCmdWrapper } from '../servers/server.ts';
import type { Answer, Answers } from './answers.ts';
import {
  type ArgumentGroup,
  inputsIn,
  type Recipe,
  type RecipeServer,
  type Template,
  type Templates,
} from './recipe.ts';

type Recovered = [id: string, text: string];

/** The answer inside a value, when the value fits a template that has one input. */
function answerIn(template: Template, value: Value | undefined): Recovered[] {
  const [id, ...more] = inputsIn(template);
  if (id === undefined || more.length > 0 || typeof value !== 'string') return [];
  const pattern = template.map((part) =>
    part.kind === 'text' ? literalPattern(part.text) : part.kind === 'answer' ? '(.+)' : '.*',
  );
  const answer = new RegExp(`^${pattern.join('')}$`, 's').exec(value)?.[1];
  return answer === undefined ? [] : [[id, answer]];
}

function fixedText(template: Template | undefined): string | undefined {
  return template?.every((part) => part.kind === 'text') ? template.map((part) => part.text).join('') : undefined;
}

function answersInArguments(groups: readonly ArgumentGroup[], args: readonly Value[]): Recovered[] {
  const templates = groups.flatMap((group) => group.args);
  const inValues = templates.flatMap((template, index) => {
    if (template[0]?.kind !== 'answer') return args.flatMap((value) => answerIn(template, value));
    // A bare input fits any argument, so only the fixed word before it, or its place, can tell which is meant.
    const flag = fixedText(templates[index - 1]);
    if (flag !== undefined) return args.includes(flag) ? answerIn(template, args[args.indexOf(flag) + 1]) : [];
    return templates.length === args.length ? answerIn(template, args[index]) : [];
  });
  const switches = groups.flatMap(({ when, args: words }): Recovered[] => {
    if (!when?.isOn || words.flatMap(inputsIn).length > 0) return [];
    return [[when.input, String(words.every((word) => args.some((value) => value === fixedText(word))))]];
  });
  return [...switches, ...inValues];
}

function answersInAddress(base: Template, query: readonly Template[], url: string): Recovered[] {
  const [start, ...pairs] = url.split(/[?&]/);
  const found = [
    ...answerIn(base, start),
    ...query.flatMap((template) => pairs.flatMap((pair) => answerIn(template, pair))),
  ];
  return found.map(([id, text]) => [id, new URLSearchParams(`v=${text}`).get('v') ?? text]);
}

function answersInNamed(templates: Templates, values: Readonly<Record<string, Value>>): Recovered[] {
  return Object.entries(templates).flatMap(([name, template]) => answerIn(template, values[name]));
}

function recoveredFrom(wanted: RecipeServer, installed: Server): Recovered[] {
  if (wanted.transport === 'stdio' && installed.transport === 'stdio')
    return [...answersInArguments(wanted.args, installed.args), ...answersInNamed(wanted.env, installed.env)];
  if (wanted.transport === 'stdio' || installed.transport === 'stdio') return [];
  return [
    ...answersInAddress(wanted.url, wanted.query, installed.url),
    ...answersInNamed(wanted.headers, installed.headers),
  ];
}

export function recoverAnswers(recipe: Recipe, wanted: RecipeServer, installed: Server): Answers {
  const found = new Map(recoveredFrom(wanted, withoutCmdWrapper(installed)));
  const groups = wanted.transport === 'stdio' ? wanted.args : [];
  const isBareSwitch = (id: string, text: string): boolean =>
    /^(true|false)$/.test(text) && groups.some(({ when }) => when?.input === id);
  return Object.fromEntries(
    recipe.inputs.flatMap(({ id, type }): [string, Answer][] => {
      const text = found.get(id);
      if (text === undefined) return [];
      return type === 'boolean' ? [[id, text === 'true']] : isBareSwitch(id, text) ? [] : [[id, text]];
    }),
  );
}
