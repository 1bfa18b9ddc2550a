// Validates the user's answers to a recipe's inputs.
import { showInvisible } from '../formats/invisible.ts';
import { pathsOf, quietly, type ReadHost, variable } from '../host/host.ts';
import { MASK } from '../masking/mask-text.ts';
import type { Problem } from '../problem.ts';
import { keyIdsIn } from '../servers/key-reference.ts';
import { findPlaceholders } from './placeholders/find.ts';
import type { Input, PastedField } from './recipe.ts';

export type Answer = string | boolean;
export type Answers = Readonly<Record<string, Answer | undefined>>;

export interface Mistake {
  message: string;
  /** Patchbay only guesses that the answer is wrong, so `asGiven` overrules this mistake. */
  isGuess?: boolean;
}

export interface CheckedAnswers {
  /** With defaults filled in, paths made absolute, and blanks left out. */
  answers: Answers;
  /** By input id, for each answer that cannot be used. */
  mistakes: Record<string, Mistake>;
}

type Checked = { answer?: Answer } | Mistake;

/** Reads own properties only, so that an id such as `constructor` does not match the prototype. */
export function answerTo(answers: Answers, id: string): Answer | undefined {
  return Object.hasOwn(answers, id) ? answers[id] : undefined;
}

/** The environment variable that an input is read from. */
export function variableFor(input: Input): string {
  return input.variable ?? `PATCHBAY_INPUT_${input.id.toUpperCase()}`;
}

/** Reads missing answers from variables. A file can name any variable, so each one used gets a warning. */
export function withAnswersInEnvironment(
  host: ReadHost,
  inputs: readonly Input[],
  given: Answers = {},
): { answers: Answers; warnings: Problem[] } {
  const taken = inputs.filter((input) => answerTo(given, input.id) === undefined && variable(host, variableFor(input)));
  const answers = Object.fromEntries(taken.map((input) => [input.id, variable(host, variableFor(input))]));
  const warnings = taken.map(
    (input): Problem => ({
      code: 'answer-from-variable',
      message: `“${showInvisible(input.label)}” is taken from your variable ${variableFor(input)}, and goes to this server.`,
      hint: 'If it is not meant for this server, unset it or give another answer.',
    }),
  );
  return { answers: { ...given, ...answers }, warnings };
}

/** Windows' "Copy as path" adds quotes, and no agent expands `~`. */
export function expandedPath(host: ReadHost, text: string): string {
  return text.replace(/^"(.*)"$/, '$1').replace(/^(~|\$HOME|\$\{HOME\})(?=$|[\\/])/, () => host.home);
}

async function checkPath(
  host: ReadHost,
  { type, found, required, mayBeNew, default: preset }: Input,
  text: string,
): Promise<Checked> {
  const { resolve, dirname, isAbsolute } = pathsOf(host);
  const expanded = (own: string): string => expandedPath(host, own);
  const isDefault = typeof preset === 'string' && preset.split('\n').map(expanded).includes(expanded(text));
  // The server resolves its own relative default. The folder that we run in means nothing to it.
  if (isDefault && !isAbsolute(expanded(text))) return { answer: text };
  const path = resolve(host.cwd, expanded(text));
  const kindAt = async (at: string): Promise<string | undefined> => (await quietly(host.files.stat(at)))?.kind;
  const kind = await kindAt(path);
  if (kind === type) return { answer: path };
  if (isDefault && kind === undefined && (mayBeNew || !required)) return mayBeNew ? { answer: path } : {};
  if (!found && !mayBeNew) return { message: `There is no such ${type}.` };
  // A placeholder does not show for sure whether it is a file or a folder, nor whether the server creates the file.
  const isNewFile = kind === undefined && type === 'file' && (await kindAt(dirname(path))) === 'folder';
  if (isNewFile || (kind !== undefined && type === 'folder')) return { answer: path };
  return {
    message: kind === undefined ? `There is no such ${type}.` : 'This is a folder. Choose the file in it.',
    isGuess: true,
  };
}

/** Only a clearly marked placeholder counts, since users usually mean what they type. */
export function isPlaceholder(host: ReadHost, text: string): boolean {
  const place = { kind: 'variable', name: '', label: '', text } as const;
  const placeholders = findPlaceholders(place, { home: host.home, words: new Set() });
  return placeholders.some(({ certainty, start, end }) => certainty === 'marked' && end - start > text.length / 2);
}

function checkSwitch(text: string): Checked {
  if (/^(true|yes|1|on)$/i.test(text)) return { answer: true };
  return /^(false|no|0|off)$/i.test(text) ? { answer: false } : { message: 'This must be true or false.' };
}

function checkNumber({ min = -Infinity, max = Infinity }: Input, text: string): Checked {
  if (!/^-?\d+(\.\d+)?$/.test(text)) return { message: 'This must be a number, such as 10 or 2.5.' };
  if (Number(text) < min) return { message: `This must be at least ${min}.` };
  return Number(text) > max ? { message: `This must be at most ${max}.` } : { answer: text };
}

async function checkEach(host: ReadHost, input: Input, text: string, asGiven: boolean): Promise<Checked> {
  const lines = text.split(/\r?\n/).filter((line) => line.trim() !== '');
  const values: (Answer | undefined)[] = [];
  for (const [index, line] of lines.entries()) {
    const checked = await checkAnswer(host, { ...input, isMultiple: false }, line, asGiven);
    if ('message' in checked)
      return lines.length > 1 ? { ...checked, message: `Number ${index + 1}: ${checked.message}` } : checked;
    values.push(checked.answer);
  }
  return { answer: values.join('\n') };
}

/** An answer that repeats the pasted value is none, so that its bytes stay. An empty one leaves the value out. */
function checkChange(host: ReadHost, { type, required, pasted }: PastedField, given: Answer | undefined): Checked {
  if (given === undefined || given === pasted.text || given === pasted.shown) return {};
  const text = String(given).trim();
  if (text === '' && required) return { message: 'This cannot be left out.' };
  if (text.includes(MASK.charAt(0))) return { message: 'This still has hidden characters (•). Type its whole value.' };
  if (/\p{Cc}/u.test(text)) return { message: 'This must be one line of text.' };
  return { answer: type === 'file' || type === 'folder' ? expandedPath(host, text) : text };
}

async function checkAnswer(
  host: ReadHost,
  input: Input,
  given: Answer | undefined,
  asGiven: boolean,
): Promise<Checked> {
  if (input.pasted) return checkChange(host, input as PastedField, given);
  const text = String(given ?? input.default ?? '').trim();
  if (text === '' && input.type === 'boolean' && input.default !== undefined) return { answer: false };
  if (text === '') return input.required && !(asGiven && input.found) ? { message: 'This is required.' } : {};
  if (input.type === 'boolean') return checkSwitch(text);
  if (input.isMultiple) return checkEach(host, input, text, asGiven);
  // A saved answer that a locked keychain holds cannot be read. It was checked when it was given.
  if (keyIdsIn(text).length > 0) return { answer: text };
  if (input.type === 'number') return checkNumber(input, text);
  if (/\p{Cc}/u.test(text)) return { message: 'This must be one line of text.' };
  if (input.pattern && !new RegExp(`^(?:${input.pattern.source})$`).test(text))
    return { message: input.pattern.message };
  if (input.type === 'choice') {
    const choices = (input.choices ?? []).map(({ value }) => value);
    return choices.includes(text) ? { answer: text } : { message: `This must be one of: ${choices.join(', ')}.` };
  }
  if (input.type === 'file' || input.type === 'folder') {
    const checked = await checkPath(host, input, text);
    return asGiven && 'isGuess' in checked ? { answer: text } : checked;
  }
  const isUnchanged = input.required && text === input.found?.text;
  if (asGiven || !(isUnchanged || isPlaceholder(host, text))) return { answer: text };
  return { message: 'This looks like a placeholder. Enter your own value.', isGuess: true };
}

/** `asGiven` lists the ids of the inputs whose answer is meant literally, even if it looks like a placeholder. */
export async function checkAnswers(
  host: ReadHost,
  inputs: readonly Input[],
  given: Answers,
  asGiven: readonly string[] = [],
): Promise<CheckedAnswers> {
  const answers: Record<string, Answer> = {};
  const mistakes: Record<string, Mistake> = {};
  for (const input of inputs) {
    const result = await checkAnswer(host, input, answerTo(given, input.id), asGiven.includes(input.id));
    if ('message' in result) mistakes[input.id] = result;
    else if (result.answer !== undefined) answers[input.id] = result.answer;
  }
  return { answers, mistakes };
}
