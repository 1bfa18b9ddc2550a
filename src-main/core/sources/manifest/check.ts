// Finds every mistake in a manifest, and names its field.

import { type CatalogOptions, findAgent } from '../../catalog/catalog.ts';
import { valueAt } from '../../formats/data.ts';
import { showOnOneLine } from '../../formats/invisible.ts';
import { fail, type Outcome, succeed } from '../../problem.ts';
import { checkName } from '../../servers/server.ts';
import {
  choicesOf,
  type Manifest,
  type ManifestArgument,
  type ManifestFormer,
  type ManifestInput,
  type ManifestServer,
  manifestV1Schema,
  manifestV2Schema,
  NAME_RULE,
  serversOf,
} from './schema.ts';
import { inputsIn, splitTemplate } from './template.ts';

type ManifestMistake = [field: string, what: string];
type ManifestLaunch = Pick<ManifestServer, 'command' | 'args' | 'env'>;

function mayBeBlank(input: ManifestInput | undefined): boolean {
  return input !== undefined && !input.required && input.type !== 'boolean';
}

function isPattern(source: string): boolean {
  try {
    return new RegExp(source) instanceof RegExp;
  } catch {
    return false;
  }
}

function inputMistakes(input: ManifestInput, index: number, all: readonly ManifestInput[]): ManifestMistake[] {
  const field = `inputs[${index}]`;
  const type = input.type ?? 'text';
  const checks: [boolean, string, string][] = [
    [all.findIndex(({ id }) => id === input.id) !== index, 'id', 'is used twice'],
    [
      (type === 'choice') !== (input.choices !== undefined),
      'choices',
      'is needed for the type "choice", and only for it',
    ],
    [input.default !== undefined && type === 'secret', 'default', 'would ship a secret with the manifest'],
    [
      input.default !== undefined &&
        typeof input.default !== (type === 'boolean' || type === 'number' ? type : 'string'),
      'default',
      `does not suit the type "${type}"`,
    ],
    [
      input.default !== undefined &&
        input.choices !== undefined &&
        !choicesOf(input).some(({ value }) => value === input.default),
      'default',
      'is not one of the choices',
    ],
    [input.pattern !== undefined && !isPattern(input.pattern), 'pattern', 'is not a regular expression'],
    [input.pattern !== undefined && type !== 'text' && type !== 'secret', 'pattern', 'is only for text and secrets'],
    [
      (input.pattern === undefined) !== (input.message === undefined),
      'message',
      'is needed with a "pattern", and only with one',
    ],
    [input.min !== undefined && type !== 'number', 'min', 'is only for the type "number"'],
    [input.max !== undefined && type !== 'number', 'max', 'is only for the type "number"'],
    [(input.min ?? -Infinity) > (input.max ?? Infinity), 'max', 'is less than "min"'],
    [
      input.multiple === true && !['text', 'file', 'folder'].includes(type),
      'multiple',
      'is only for text, files and folders',
    ],
  ];
  return checks.flatMap(([isWrong, key, what]): ManifestMistake[] => (isWrong ? [[`${field}.${key}`, what]] : []));
}

function templateMistakes(
  inputs: readonly ManifestInput[],
  field: string,
  template: string,
  takesReference = true,
): ManifestMistake[] {
  const parts = splitTemplate(template);
  const references = parts.filter(({ kind }) => kind === 'env').length;
  const mistakes = parts.flatMap((part): ManifestMistake[] => {
    if (part.kind === 'unknown')
      return [[field, `has \${${part.name}}, which is not a known placeholder (write $\${ for the text itself)`]];
    return part.kind === 'input' && !inputs.some(({ id }) => id === part.name)
      ? [[field, `uses the input "${part.name}", which is not defined`]]
      : [];
  });
  const isOverLimit = references > (takesReference ? 1 : 0);
  return isOverLimit
    ? [...mistakes, [field, takesReference ? 'can hold only one ${env:…}' : 'cannot hold ${env:…}']]
    : mistakes;
}

function argumentMistakes(
  inputs: readonly ManifestInput[],
  field: string,
  argument: ManifestArgument,
  previous?: ManifestArgument,
): ManifestMistake[] {
  if (typeof argument !== 'string') {
    const templates = [...argument.args, argument.if ? `\${input:${argument.if}}` : ''];
    return templates.flatMap((template) => templateMistakes(inputs, field, template));
  }
  const blank = inputsIn(argument).find((id) => mayBeBlank(inputs.find((input) => input.id === id)));
  const strandsFlag =
    blank && typeof previous === 'string' && /^--?[\w-]+$/.test(previous) && !argument.startsWith('-');
  const advice = `may be blank, which would leave ${previous} without its value; write { "if": "${blank}", "args": […] }`;
  return [...templateMistakes(inputs, field, argument), ...(strandsFlag ? [[field, advice] as ManifestMistake] : [])];
}

/** An optional input cannot be used in the command, or in an address before its query, since those cannot be blank. */
function essentialMistakes(
  inputs: readonly ManifestInput[],
  field: string,
  template: string | undefined,
): ManifestMistake[] {
  if (template === undefined) return [];
  const blank = inputsIn(template.split('?')[0] ?? '').find((id) =>
    mayBeBlank(inputs.find((input) => input.id === id)),
  );
  const mistakes = templateMistakes(inputs, field, template, false);
  return blank ? [...mistakes, [field, `uses the input "${blank}", which must then be required`]] : mistakes;
}

function launchMistakes(
  inputs: readonly ManifestInput[],
  field: string,
  { command, args = [], env = {} }: ManifestLaunch,
): ManifestMistake[] {
  return [
    ...essentialMistakes(inputs, `${field}.command`, command),
    ...args.flatMap((argument, index) =>
      argumentMistakes(inputs, `${field}.args[${index}]`, argument, args[index - 1]),
    ),
    ...Object.entries(env).flatMap(([name, template]) => templateMistakes(inputs, `${field}.env.${name}`, template)),
  ];
}

function agentMistakes(
  field: string,
  agents: readonly string[] | undefined,
  options?: CatalogOptions,
): ManifestMistake[] {
  return (agents ?? []).flatMap((id, index): ManifestMistake[] => {
    const agent = findAgent(id, options);
    return agent.ok ? [] : [[`${field}[${index}]`, `is not an agent’s id. ${agent.problem.hint}`]];
  });
}

function formerMistakes(inputs: readonly ManifestInput[], field: string, former: ManifestFormer): ManifestMistake[] {
  const { name, command, url, args = [], env = {}, headers = {} } = former;
  if (command !== undefined && url !== undefined) return [[`${field}.url`, 'does not go with a "command"']];
  const templates = [...args, ...Object.values(env), ...Object.values(headers)];
  if ((command ?? url) === undefined && (name === undefined || templates.length > 0))
    return [[field, 'needs a "command" or a "url", or only a "name"']];
  return [command ?? url ?? '', ...templates].flatMap((template) => templateMistakes(inputs, field, template));
}

function serverMistakes(inputs: readonly ManifestInput[], field: string, server: ManifestServer): ManifestMistake[] {
  const platforms = Object.entries(server.platforms ?? {});
  const isLocal = [server, ...platforms.map(([, launch]) => launch)].some((launch) => launch?.command !== undefined);
  const strays = (isLocal ? ['url', 'transport', 'headers', 'oauth'] : ['args', 'env', 'platforms', 'folder']).filter(
    (key) => key in server,
  );
  return [
    ...(checkName(server.name).ok ? [] : [[field, `has a name that ${NAME_RULE}`] as ManifestMistake]),
    ...(!isLocal && server.url === undefined ? [[field, 'needs a "command" or a "url"'] as ManifestMistake] : []),
    ...strays.map(
      (key): ManifestMistake => [`${field}.${key}`, isLocal ? 'does not go with a "command"' : 'needs a "command"'],
    ),
    ...launchMistakes(inputs, field, server),
    ...(server.formerly ?? []).flatMap((former, index) =>
      formerMistakes(inputs, `${field}.formerly[${index}]`, former),
    ),
    ...platforms.flatMap(([name, launch]) => launchMistakes(inputs, `${field}.platforms.${name}`, launch ?? {})),
    ...essentialMistakes(inputs, `${field}.url`, server.url),
    ...templateMistakes(inputs, `${field}.oauth.clientId`, server.oauth?.clientId ?? '', false),
    ...templateMistakes(inputs, `${field}.folder`, server.folder ?? '', false),
    ...Object.entries(server.headers ?? {}).flatMap(([name, template]) =>
      templateMistakes(inputs, `${field}.headers.${name}`, template),
    ),
  ];
}

/** Two servers with the same name must be for different agents. */
function clashesIn(servers: readonly [string, ManifestServer][]): ManifestMistake[] {
  const overlap = (left?: readonly string[], right?: readonly string[]): boolean =>
    !left || !right || left.some((id) => right.includes(id));
  return servers.flatMap(([field, { name, agents }], index): ManifestMistake[] => {
    const [earlier] =
      servers.slice(0, index).find(([, other]) => other.name === name && overlap(other.agents, agents)) ?? [];
    return earlier ? [[field, `has the name of ${earlier}, so each needs "agents" of its own`]] : [];
  });
}

function mistakesIn(manifest: Manifest, options?: CatalogOptions): ManifestMistake[] {
  const { inputs = [] } = manifest;
  const servers = serversOf(manifest);
  return [
    ...(servers.length === 0 ? [['servers', 'has no server'] as ManifestMistake] : []),
    ...inputs.flatMap(inputMistakes),
    ...servers.flatMap(([field, server]) => [
      ...serverMistakes(inputs, field, server),
      ...agentMistakes(`${field}.agents`, server.agents, options),
    ]),
    ...clashesIn(servers),
    ...agentMistakes('agents', manifest.agents, options),
  ];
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
  const parsed = (version === 2 || version === '2' ? manifestV2Schema : manifestV1Schema).safeParse(data);
  const mistakes = parsed.success
    ? mistakesIn(parsed.data, options)
    : parsed.error.issues.flatMap((issue): ManifestMistake[] => {
        const field = issue.path
          .map((step) => (typeof step === 'number' ? `[${step}]` : `.${String(step)}`))
          .join('')
          .slice(1);
        if (issue.code === 'unrecognized_keys')
          return issue.keys.map((key) => [field ? `${field}.${key}` : key, 'is not a known field']);
        const isMissing = valueAt(data, issue.path as (string | number)[]) === undefined;
        return [[field || 'the file', isMissing ? 'is missing' : issue.message.replace(/^Invalid \w+: /, '')]];
      });
  if (parsed.success && mistakes.length === 0) return succeed(parsed.data);
  const list = mistakes.map(([field, what]) => `\n• ${showOnOneLine(`${field}: ${what}`)}`).join('');
  return fail(
    'invalid-manifest',
    `The setup file has mistakes:${list}\n`,
    'Its publisher needs to correct these fields.',
  );
}
