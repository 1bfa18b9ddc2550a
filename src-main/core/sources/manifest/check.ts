// Finds every mistake in a manifest, and names its field.
import type * as z from 'zod';
import { type CatalogOptions, findAgent } from '../../catalog/catalog.ts';
import { type DataPath, scalarText, valueAt } from '../../formats/data.ts';
import { showOnOneLine } from '../../formats/invisible.ts';
import { type Failure, fail, type Outcome, succeed } from '../../problem.ts';
import { checkName } from '../../servers/server.ts';
import {
  choicesOf,
  type Manifest,
  type ManifestArgument,
  type ManifestFormer,
  type ManifestInput,
  type ManifestServer,
  manifestOf,
  manifestV1Schema,
  manifestV2Schema,
  NAME_RULE,
} from './schema.ts';
import { inputsIn, splitTemplate } from './template.ts';

type Mistakes = Iterable<[field: string, what: string]>;
type Inputs = readonly ManifestInput[];
type ManifestLaunch = Pick<ManifestServer, 'command' | 'args' | 'env'>;

/** The first input in a template that the user may leave blank. */
function optionalInputIn(inputs: Inputs, template: string): string | undefined {
  return inputsIn(template).find((id) => {
    const input = inputs.find((other) => other.id === id);
    return input !== undefined && !input.required && input.type !== 'boolean';
  });
}

function isPattern(source: string): boolean {
  try {
    return new RegExp(source) instanceof RegExp;
  } catch {
    return false;
  }
}

function* inputMistakes(field: string, input: ManifestInput): Mistakes {
  const { type = 'text', default: preset, choices, pattern, message, min, max, multiple } = input;
  if ((type === 'choice') !== (choices !== undefined))
    yield [`${field}.choices`, 'is needed for the type "choice", and only for it'];
  if (preset !== undefined) {
    if (type === 'secret') yield [`${field}.default`, 'would ship a secret with the manifest'];
    if (typeof preset !== (type === 'boolean' || type === 'number' ? type : 'string'))
      yield [`${field}.default`, `does not suit the type "${type}"`];
    if (choices && !choicesOf(input).some(({ value }) => value === preset))
      yield [`${field}.default`, 'is not one of the choices'];
  }
  if (pattern && !isPattern(pattern)) yield [`${field}.pattern`, 'is not a regular expression'];
  if (pattern && type !== 'text' && type !== 'secret') yield [`${field}.pattern`, 'is only for text and secrets'];
  if ((pattern === undefined) !== (message === undefined))
    yield [`${field}.message`, 'is needed with a "pattern", and only with one'];
  if (min !== undefined && type !== 'number') yield [`${field}.min`, 'is only for the type "number"'];
  if (max !== undefined && type !== 'number') yield [`${field}.max`, 'is only for the type "number"'];
  if ((min ?? -Infinity) > (max ?? Infinity)) yield [`${field}.max`, 'is less than "min"'];
  if (multiple && !['text', 'file', 'folder'].includes(type))
    yield [`${field}.multiple`, 'is only for text, files and folders'];
}

function* templateMistakes(inputs: Inputs, field: string, template: string, takesReference = true): Mistakes {
  const parts = splitTemplate(template);
  for (const part of parts) {
    if (part.kind === 'unknown')
      yield [field, `has \${${part.name}}, which is not a known placeholder (write $\${ for the text itself)`];
    if (part.kind === 'input' && !inputs.some(({ id }) => id === part.name))
      yield [field, `uses the input "${part.name}", which is not defined`];
  }
  const references = parts.filter(({ kind }) => kind === 'env').length;
  if (takesReference && references > 1) yield [field, 'can hold only one ${env:…}'];
  if (!takesReference && references > 0) yield [field, 'cannot hold ${env:…}'];
}

function* argumentMistakes(
  inputs: Inputs,
  field: string,
  argument: ManifestArgument,
  previous?: ManifestArgument,
): Mistakes {
  if (typeof argument !== 'string') {
    for (const template of argument.args) yield* templateMistakes(inputs, field, template);
    if (argument.if) yield* templateMistakes(inputs, field, `\${input:${argument.if}}`);
    return;
  }
  yield* templateMistakes(inputs, field, argument);
  const blank = optionalInputIn(inputs, argument);
  const isFlagsValue = typeof previous === 'string' && /^--?[\w-]+$/.test(previous) && !argument.startsWith('-');
  const advice = `write { "if": "${blank}", "args": […] }`;
  if (blank && isFlagsValue) yield [field, `may be blank, which would leave ${previous} without its value; ${advice}`];
}

/** An optional input cannot be used in the command, or in an address before its query, since those cannot be blank. */
function* essentialMistakes(inputs: Inputs, field: string, template = ''): Mistakes {
  yield* templateMistakes(inputs, field, template, false);
  const blank = optionalInputIn(inputs, template.split('?')[0] ?? '');
  if (blank) yield [field, `uses the input "${blank}", which must then be required`];
}

function* launchMistakes(inputs: Inputs, field: string, { command, args = [], env = {} }: ManifestLaunch): Mistakes {
  yield* essentialMistakes(inputs, `${field}.command`, command);
  for (const [index, argument] of args.entries())
    yield* argumentMistakes(inputs, `${field}.args[${index}]`, argument, args[index - 1]);
  for (const [name, template] of Object.entries(env)) yield* templateMistakes(inputs, `${field}.env.${name}`, template);
}

function* agentMistakes(field: string, agents: readonly string[] = [], options?: CatalogOptions): Mistakes {
  for (const [index, id] of agents.entries()) {
    const agent = findAgent(id, options);
    if (!agent.ok) yield [`${field}[${index}]`, `is not an agent’s id. ${agent.problem.hint}`];
  }
}

function* formerMistakes(inputs: Inputs, field: string, former: ManifestFormer): Mistakes {
  const { name, command, url, args = [], env = {}, headers = {} } = former;
  const templates = [...args, ...Object.values(env), ...Object.values(headers)];
  if (command !== undefined && url !== undefined) yield [`${field}.url`, 'does not go with a "command"'];
  else if ((command ?? url) === undefined && (name === undefined || templates.length > 0))
    yield [field, 'needs a "command" or a "url", or only a "name"'];
  else for (const template of [command ?? url ?? '', ...templates]) yield* templateMistakes(inputs, field, template);
}

function* serverMistakes(inputs: Inputs, field: string, server: ManifestServer): Mistakes {
  const platforms = Object.entries(server.platforms ?? {});
  const isLocal = [server, ...platforms.map(([, launch]) => launch)].some((launch) => launch?.command !== undefined);
  if (!checkName(server.name).ok) yield [field, `has a name that ${NAME_RULE}`];
  if (!isLocal && server.url === undefined) yield [field, 'needs a "command" or a "url"'];
  for (const key of isLocal ? ['url', 'transport', 'headers', 'oauth'] : ['args', 'env', 'platforms', 'folder'])
    if (key in server) yield [`${field}.${key}`, isLocal ? 'does not go with a "command"' : 'needs a "command"'];
  yield* launchMistakes(inputs, field, server);
  for (const [index, former] of (server.formerly ?? []).entries())
    yield* formerMistakes(inputs, `${field}.formerly[${index}]`, former);
  for (const [name, launch] of platforms) yield* launchMistakes(inputs, `${field}.platforms.${name}`, launch ?? {});
  yield* essentialMistakes(inputs, `${field}.url`, server.url);
  yield* templateMistakes(inputs, `${field}.oauth.clientId`, server.oauth?.clientId ?? '', false);
  yield* templateMistakes(inputs, `${field}.folder`, server.folder ?? '', false);
  for (const [name, template] of Object.entries(server.headers ?? {}))
    yield* templateMistakes(inputs, `${field}.headers.${name}`, template);
}

/** Two servers with the same name must be for different agents. */
function* clashesIn(servers: Manifest['servers']): Mistakes {
  const overlap = (left?: readonly string[], right?: readonly string[]): boolean =>
    !left || !right || left.some((id) => right.includes(id));
  for (const [index, [field, { name, agents }]] of servers.entries()) {
    const [earlier] =
      servers.slice(0, index).find(([, other]) => other.name === name && overlap(other.agents, agents)) ?? [];
    if (earlier) yield [field, `has the name of ${earlier}, so each needs "agents" of its own`];
  }
}

function* mistakesIn({ inputs = [], servers, agents }: Manifest, options?: CatalogOptions): Mistakes {
  if (servers.length === 0) yield ['servers', 'has no server'];
  for (const [index, input] of inputs.entries()) {
    if (inputs.findIndex(({ id }) => id === input.id) !== index) yield [`inputs[${index}].id`, 'is used twice'];
    yield* inputMistakes(`inputs[${index}]`, input);
  }
  for (const [field, server] of servers) {
    yield* serverMistakes(inputs, field, server);
    yield* agentMistakes(`${field}.agents`, server.agents, options);
  }
  yield* clashesIn(servers);
  yield* agentMistakes('agents', agents, options);
}

function* schemaMistakes(data: unknown, { issues }: z.ZodError): Mistakes {
  for (const issue of issues) {
    const steps = issue.path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${String(step)}`));
    const field = steps.join('').slice(1);
    const isMissing = valueAt(data, issue.path as DataPath) === undefined;
    if (issue.code === 'unrecognized_keys')
      for (const key of issue.keys) yield [field ? `${field}.${key}` : key, 'is not a known field'];
    else yield [field || 'the file', isMissing ? 'is missing' : issue.message.replace(/^Invalid \w+: /, '')];
  }
}

function refusal(mistakes: Mistakes): Failure {
  const list = [...mistakes].map(([field, what]) => `\n• ${showOnOneLine(`${field}: ${what}`)}`).join('');
  const hint = 'Its publisher needs to correct these fields.';
  return fail('invalid-manifest', `The setup file has mistakes:${list}\n`, hint);
}

export function checkManifest(data: unknown, options?: CatalogOptions): Outcome<Manifest> {
  if (JSON.stringify(data)?.includes('\ufffd'))
    return fail('encoding', 'The setup file is not valid UTF-8.', 'Save it with the encoding UTF-8, then try again.');
  const version = valueAt(data, ['version']);
  if (typeof version === 'number' && version > 2)
    return fail(
      'invalid-manifest',
      `The setup file has version ${version}, which is too new for this app.`,
      'Update the app.',
    );
  // Without a version, the shape says which was meant, so that only real mistakes are listed.
  const isVersion2 = version === undefined ? valueAt(data, ['server']) === undefined : scalarText(version) === '2';
  const parsed = (isVersion2 ? manifestV2Schema : manifestV1Schema).safeParse(data);
  if (!parsed.success) return refusal(schemaMistakes(data, parsed.error));
  const manifest = manifestOf(parsed.data);
  const mistakes = [...mistakesIn(manifest, options)];
  return mistakes.length > 0 ? refusal(mistakes) : succeed(manifest);
}
