// Applies the user's changes to the values that came with a paste, and says which were kept.
import { showInvisible } from '../formats/invisible.ts';
import { pathsOf, quietly, type ReadHost, variable } from '../host/host.ts';
import type { Problem } from '../problem.ts';
import { firstFew, listOf } from '../words.ts';
import { type Answers, answerTo, expandedPath, variableFor } from './answers.ts';
import { ESCAPES } from './escapes.ts';
import {
  type Input,
  mapParts,
  mapServers,
  type PastedField,
  type Recipe,
  type RecipeServer,
  type Template,
  type TemplatePart,
  type Templates,
  templateText,
} from './recipe.ts';
import { fieldsIn, pastedFieldsOf, pastedKeys } from './recipe-fields.ts';

/** What takes a field's place. Undefined keeps its text, and no parts leave it out. */
type Replace = (field: PastedField) => Template | undefined;

const MOST_NAMED = 12;

/** From the last field to the first, so that the earlier ones' positions still hold. */
function replacedInText(text: string, fields: readonly PastedField[], replace: Replace, isLast: boolean): Template {
  const parts: TemplatePart[] = [];
  let rest = text;
  for (const field of fields.toReversed()) {
    const own = replace(field);
    if (!own) continue;
    const [before, after] = [rest.slice(0, field.pasted.start), rest.slice(field.pasted.end)];
    if (own.length > 0) parts.unshift(...own, { kind: 'text', text: after });
    // A parameter goes with its name and one separator.
    const isFollowed = after.startsWith('&') || (after === '' && !(isLast && parts.length === 0));
    if (own.length > 0) rest = before;
    else rest = before.replace(isFollowed ? /[^?&]*$/ : /[?&][^?&]*$/, '') + after.replace(/^&/, '');
  }
  return [{ kind: 'text', text: rest }, ...parts];
}

function replacedIn(template: Template, replace: Replace): Template {
  const parts: TemplatePart[] = [];
  for (const [index, part] of template.entries()) {
    const changed = fieldsIn([part]).find(replace);
    if (!changed) parts.push(part);
    else if (part.kind !== 'text') parts.push(...(replace(changed) ?? []));
    else parts.push(...replacedInText(part.text, fieldsIn([part]), replace, index === template.length - 1));
    if (changed?.pasted.takesRest) break;
  }
  const written = parts.filter((part) => part.kind !== 'text' || part.text !== '');
  return written.length > 0 ? written : template;
}

export function withFieldsReplaced(server: RecipeServer, replace: Replace): RecipeServer {
  if (!pastedFieldsOf({ servers: [server] }).some(replace)) return server;
  const removalOf = (template: Template | undefined): PastedField['pasted']['removes'] =>
    fieldsIn(template ?? []).find((field) => field.pasted.removes !== 'parameter' && replace(field)?.length === 0)
      ?.pasted.removes;
  const named = (templates: Templates): Templates =>
    Object.fromEntries(
      Object.entries(templates).flatMap(([name, own]) => (removalOf(own) ? [] : [[name, replacedIn(own, replace)]])),
    );
  if (server.transport !== 'stdio')
    return { ...server, url: replacedIn(server.url, replace), headers: named(server.headers) };
  const words = server.args.flatMap(({ args }) => args);
  const textAt = (index: number): string => templateText(words[index] ?? [], ' ');
  // Docker's `-e NAME` goes with the variable that it passes on.
  const passesRemoved = (index: number): boolean =>
    /^(-e|--env)$/.test(textAt(index - 1)) &&
    Object.hasOwn(server.env, textAt(index)) &&
    removalOf(server.env[textAt(index)]) !== undefined;
  const isRemoved = (index: number): boolean =>
    !!removalOf(words[index]) ||
    removalOf(words[index + 1]) === 'flag' ||
    passesRemoved(index) ||
    passesRemoved(index + 1);
  const args = words.flatMap((word, index) => (isRemoved(index) ? [] : { args: [replacedIn(word, replace)] }));
  return { ...server, command: replacedIn(server.command, replace), args, env: named(server.env) };
}

/** `${env:NAME}` is a reference wherever an entry can hold one. */
function templateOfAnswer({ pasted }: PastedField, given: string): Template {
  if (given === '') return [];
  // People paste all of `Bearer abc`, though the scheme stands before the field.
  const answer = pasted.scheme && given.startsWith(pasted.scheme) ? given.slice(pasted.scheme.length) : given;
  const canRefer = pasted.removes === 'value' || pasted.removes === 'flag';
  const [, before = '', name, after = ''] = (canRefer && /^(.*?)\$\{env:([A-Za-z_]\w*)\}(.*)$/s.exec(answer)) || [];
  if (name === undefined) return [{ kind: 'text', text: pasted.escape ? ESCAPES[pasted.escape](answer) : answer }];
  return [
    { kind: 'text', text: before },
    { kind: 'reference', variable: name },
    { kind: 'text', text: after },
  ];
}

/** A field without an answer keeps the pasted text, and one with an empty answer is left out. */
export function withChangedFields(server: RecipeServer, answers: Answers): RecipeServer {
  return withFieldsReplaced(server, (field) => {
    const answer = answerTo(answers, field.id);
    return typeof answer === 'string' ? templateOfAnswer(field, answer) : undefined;
  });
}

function isUnsetKey(host: ReadHost, { pasted }: PastedField): boolean {
  return pasted.isKey && pasted.variable !== undefined && variable(host, pasted.variable) === undefined;
}

/** For a user who can be asked: a key that refers to a variable which is not set becomes a question. */
export function askingForUnsetKeys(host: ReadHost, recipe: Recipe): Recipe {
  const unset = pastedFieldsOf(recipe).filter((field) => isUnsetKey(host, field));
  const inputs = unset.map(({ id, label, pasted: { text, name, variable } }): Input => {
    const help = `There is no variable ${variable} on this computer.`;
    const found = { text, place: name, kind: 'unset-variable', variable } as const;
    return { id, label, type: 'secret', required: true, help, found };
  });
  const asked = (part: TemplatePart): TemplatePart => {
    const input = inputs.find(({ id }) => id === fieldsIn([part])[0]?.id);
    return input ? { kind: 'answer', input: input.id } : part;
  };
  return { ...mapServers(recipe, (server) => mapParts(server, asked)), inputs: [...recipe.inputs, ...inputs] };
}

/** For a file, its folder is enough, since a server creates its own log or database. */
async function isMissing(host: ReadHost, { type }: PastedField, text: string): Promise<boolean> {
  // Looking at a network path would contact that computer.
  if ((type !== 'file' && type !== 'folder') || /^$|^[\\/]{2}|\$\{/.test(text)) return false;
  const { resolve, dirname } = pathsOf(host);
  const path = resolve(host.cwd, expandedPath(host, text));
  return (await quietly(host.files.stat(type === 'file' ? dirname(path) : path))) === undefined;
}

/** The fields whose file or folder is not on this computer. */
export async function missingPaths(host: ReadHost, fields: PastedField[], answers: Answers): Promise<PastedField[]> {
  const verdicts = await Promise.all(
    fields.map((field) => isMissing(host, field, String(answerTo(answers, field.id) ?? field.pasted.text))),
  );
  return fields.filter((_, index) => verdicts[index]);
}

function keptAsPasted(kept: readonly PastedField[]): Problem {
  const names = kept.map(({ id, pasted: { name } }) =>
    showInvisible(name.replace(/^-+|^the /, '').replaceAll('-', '_') === id ? name : `${name} (${id})`),
  );
  return {
    code: 'kept-as-pasted',
    message: `Kept as pasted: ${listOf(firstFew(names, MOST_NAMED))}.`,
    hint: 'Check that each is yours.',
  };
}

/** Names the values that are written as they were pasted. None is quoted, since it may be a real key. */
export async function pastedWarnings(host: ReadHost, recipe: Recipe, answers: Answers): Promise<Problem[]> {
  const fields = pastedFieldsOf(recipe);
  const kept = fields.filter(({ id }) => answerTo(answers, id) === undefined);
  const missing = (await missingPaths(host, fields, answers)).map(
    ({ type, pasted }): Problem => ({
      code: 'may-be-example',
      message: `The ${type} in ${showInvisible(pasted.name)} is not on this computer.`,
      hint: 'Check that it is your own value.',
    }),
  );
  const unset = kept
    .filter((field) => isUnsetKey(host, field))
    .map(
      (field): Problem => ({
        code: 'key-variable-unset',
        message: `The key is to come from the variable ${field.pasted.variable}, which is not set here.`,
        hint: `Set it where your agents start, or give the key itself in ${variableFor(field)}.`,
      }),
    );
  return [...(kept.length > 0 ? [keptAsPasted(kept)] : []), ...missing, ...unset];
}

/** For a server that the user typed, whose values need no second look. */
export function withoutPastedFields(recipe: Recipe): Recipe {
  const bare = (part: TemplatePart): TemplatePart => ('fields' in part ? { ...part, fields: undefined } : part);
  return { ...mapServers(recipe, (server) => mapParts(server, bare)), secrets: pastedKeys(recipe.servers) };
}
