// Fills a recipe's templates with the answers, to produce its servers.
import { pathsOf, type ReadHost } from '../host/host.ts';
import { isHarmlessValue } from '../masking/harmless.ts';
import { isReference, withoutScheme } from '../masking/mask-text.ts';
import { type Outcome, succeed } from '../problem.ts';
import type { Bundle } from '../servers/bundle.ts';
import {
  checkServer,
  namedValuesOf,
  type Server,
  type ServerInput,
  type Value,
  type Values,
} from '../servers/server.ts';
import { literalOrReference, type ValuePiece } from '../servers/values.ts';
import type { WantedServer } from '../servers/wanted.ts';
import { type Answers, answerTo } from './answers.ts';
import { ESCAPES } from './escapes.ts';
import { withChangedFields } from './pasted-fields.ts';
import {
  type ArgumentGroup,
  inputsIn,
  inputsUsedBy,
  type Recipe,
  type RecipeServer,
  type Template,
  type Templates,
  usesFolder,
} from './recipe.ts';
import { allInputsOf, pastedKeys } from './recipe-fields.ts';
import { answersToSave, ownValuesIn } from './saved-answers.ts';

/** People paste all of `Bearer abc` or `https://acme.notes.test` where only a part is asked for, so trim the rest. */
function withoutSurroundingText(answer: string, before: string, after: string): string {
  const lead = /(?:Bearer |Basic |[Tt]oken |\w+:\/\/|(?<![\w-])[a-z]{2,6}[-_])$/.exec(before.slice(-20))?.[0];
  const own = lead && answer.startsWith(lead) ? answer.slice(lead.length) : answer;
  if (!lead?.endsWith('://')) return own;
  const host = own.replace(/^https?:\/\//, '').replace(/\/$/, '');
  const rest = [after.replace(/\/$/, ''), after.split('/', 1)[0] ?? ''].find((end) => end !== '' && host.endsWith(end));
  return rest ? host.slice(0, -rest.length) : host;
}

function textAt(template: Template, index: number): string {
  const part = template[index];
  return part?.kind === 'text' ? part.text : '';
}

/** Undefined when an input that the template uses is blank. A placeholder from a paste stays if it gets no answer. */
function fillTemplate(host: ReadHost, { inputs }: Recipe, answers: Answers, template: Template): Value | undefined {
  const pieces = template.map((part, index): ValuePiece | undefined => {
    if (part.kind === 'reference') return { kind: 'variable', raw: '', name: part.variable };
    if (part.kind !== 'answer') return { kind: 'text', raw: '', text: part.text };
    const { found } = inputs.find(({ id }) => id === part.input) ?? {};
    // Several values in one string are joined with commas.
    const answer = answerTo(answers, part.input)?.toString().replaceAll('\n', ',');
    if (answer === undefined && found?.variable) return { kind: 'variable', raw: '', name: found.variable };
    if (answer === undefined) return found && { kind: 'text', raw: '', text: found.text };
    const own = found
      ? withoutSurroundingText(answer, textAt(template, index - 1), textAt(template, index + 1))
      : answer;
    return { kind: 'text', raw: '', text: part.escape ? ESCAPES[part.escape](own) : own };
  });
  if (!pieces.every((piece) => piece !== undefined)) return undefined;
  const value = literalOrReference(pieces);
  return template[0]?.kind === 'folder' && typeof value === 'string' ? pathsOf(host).normalize(value) : value;
}

function secretsIn(recipe: Recipe, server: RecipeServer, answers: Answers): string[] {
  const answered = allInputsOf({ ...recipe, servers: [server] }).flatMap(({ id, type, pasted }) => {
    const secret = type === 'secret' && pasted?.isKey !== false ? answerTo(answers, id) : undefined;
    if (typeof secret !== 'string' || (pasted && (secret === '' || isReference(secret)))) return [];
    return [secret, withoutScheme(secret), ESCAPES.url(secret), ESCAPES.json(secret)];
  });
  return [...new Set([...(recipe.secrets ?? []), ...answered, ...pastedKeys([server])])];
}

function applies({ when }: ArgumentGroup, answers: Answers): boolean {
  if (!when) return true;
  const answer = answerTo(answers, when.input);
  return when.isOn ? Boolean(answer) : answer === false;
}

/** An argument is written once for each value of an input that has several. */
function oneValueAtATime(template: Template, answers: Answers): Answers[] {
  const id = inputsIn(template).find((own) => String(answerTo(answers, own)).includes('\n'));
  if (id === undefined) return [answers];
  return String(answers[id])
    .split('\n')
    .map((value) => ({ ...answers, [id]: value }));
}

function launchOf(host: ReadHost, recipe: Recipe, server: RecipeServer, answers: Answers): ServerInput {
  const fill = (template: Template): Value | undefined => fillTemplate(host, recipe, answers, template);
  const fillAll = (templates: Templates): Values =>
    Object.fromEntries(
      Object.entries(templates).flatMap(([name, template]) => {
        const value = fill(template);
        return value === undefined ? [] : [[name, value]];
      }),
    );
  const { name } = server;
  if (server.transport !== 'stdio') {
    const pairs = server.query.flatMap((pair) => fill(pair) ?? []);
    const url = `${fill(server.url) ?? ''}${pairs.length > 0 ? `?${pairs.join('&')}` : ''}`;
    return { name, transport: server.transport, url, headers: fillAll(server.headers) };
  }
  const fillEach = (template: Template): (Value | undefined)[] =>
    oneValueAtATime(template, answers).map((own) => fillTemplate(host, recipe, own, template));
  const args = server.args.flatMap((group): Value[] => {
    const values = applies(group, answers) ? group.args.flatMap(fillEach) : [];
    return values.every((value) => value !== undefined) ? values : [];
  });
  return { name, command: String(fill(server.command) ?? ''), args, env: fillAll(server.env) };
}

function plainValuesOf(server: Server): Record<string, string> {
  const named = Object.entries(namedValuesOf(server));
  const isPlain = (pair: [string, Value]): pair is [string, string] =>
    typeof pair[1] === 'string' && isHarmlessValue(pair[0], pair[1], server.secrets);
  return Object.fromEntries(named.filter(isPlain));
}

function fillServer(host: ReadHost, whole: Recipe, wanted: RecipeServer, answers: Answers): Outcome<Server> {
  const used = inputsUsedBy(wanted);
  const recipe =
    whole.servers.length === 1 ? whole : { ...whole, inputs: whole.inputs.filter(({ id }) => used.includes(id)) };
  const launch = launchOf(host, recipe, withChangedFields(wanted, answers), answers);
  const server = checkServer({ ...launch, secrets: secretsIn(recipe, wanted, answers) });
  const { ownVariables } = wanted;
  if (!server.ok) return server;
  if (['manifest', 'host'].includes(recipe.origin))
    return ownVariables?.length ? succeed({ ...server.value, pasted: { ownVariables } }) : server;
  const editorVariables = recipe.inputs.flatMap(({ id, found }) =>
    found?.kind === 'editor-variable' && answerTo(answers, id) === undefined ? [found.text] : [],
  );
  return succeed({
    ...server.value,
    pasted: { editorVariables, ownVariables, plainValues: plainValuesOf(server.value) },
  });
}

/** The files to unpack for a server. A copy of the publisher's folder is needed only if the server refers to it. */
function bundleFor({ bundle }: Recipe, server: RecipeServer): Bundle | undefined {
  return bundle && (bundle.info || usesFolder(server, bundle.directory)) ? bundle : server.bundle;
}

/** `answers` must have passed `checkAnswers`. */
export function fillRecipe(host: ReadHost, recipe: Recipe, answers: Answers): Outcome<WantedServer<Server>[]> {
  if (recipe.obstacle) return { ok: false, problem: recipe.obstacle };
  // A manifest's `id` identifies its entries. Without an id, as in version 1, the server's name does.
  const isNameGiven = recipe.isNamedByUser || recipe.origin === 'host' || (recipe.origin === 'manifest' && !recipe.id);
  const filled: WantedServer<Server>[] = [];
  for (const wanted of recipe.servers) {
    const { name, agents, startSeconds, isOff, dataFolder, formerly, verify } = wanted;
    const server = fillServer(host, recipe, wanted, answers);
    if (!server.ok && recipe.servers.length > 1)
      return { ok: false, problem: { ...server.problem, message: `${name}: ${server.problem.message}` } };
    if (!server.ok) return server;
    const folder = wanted.folder && fillTemplate(host, recipe, answers, wanted.folder);
    const clientId = wanted.oauth && fillTemplate(host, recipe, answers, wanted.oauth.clientId);
    const limits = {
      ...wanted.limits,
      ...(typeof folder === 'string' && { folder }),
      ...(typeof clientId === 'string' && { oauth: { ...wanted.oauth, clientId } }),
    };
    const saved = answersToSave(recipe, wanted, server.value, answers);
    const bundle = bundleFor(recipe, wanted);
    const details = { agents, startSeconds, isOff, limits, bundle, dataFolder, formerly, saved, verify };
    const ownValues = ownValuesIn(wanted, answers);
    filled.push({
      server: server.value,
      isNameSuggested: !isNameGiven,
      keepsKeys: recipe.origin === 'paste',
      ...details,
      ...(ownValues && { ownValues }),
    });
  }
  return succeed(filled);
}
