// A bundle's `user_config`, as the inputs of a form.
import { type Data, type DataMap, isMap, membersOf, scalarText } from '../../formats/data.ts';
import { pathsOf, type ReadHost } from '../../host/host.ts';
import type { InputType } from '../../servers/any-form/parsed-server.ts';
import { takesSecret } from '../placeholders/secrets.ts';
import { freeInputId, type Input } from '../recipe.ts';

const TYPES = new Map<unknown, InputType>([
  ['boolean', 'boolean'],
  ['number', 'number'],
  ['integer', 'number'],
  ['directory', 'folder'],
  ['file', 'file'],
]);

/** The folders that `${NAME}` can refer to in a manifest. */
export function foldersOf(host: ReadHost, directory: string): Map<string, string> {
  const { join } = pathsOf(host);
  return new Map([
    ['__dirname', directory],
    ['HOME', host.home],
    ['DESKTOP', join(host.home, 'Desktop')],
    ['DOCUMENTS', join(host.home, 'Documents')],
    ['DOWNLOADS', join(host.home, 'Downloads')],
  ]);
}

function defaultOf(host: ReadHost, directory: string, type: InputType, given: Data | undefined): Input['default'] {
  if (type === 'boolean') return scalarText(given) === 'true';
  const { sep, normalize } = pathsOf(host);
  const variables = new Map([...foldersOf(host, directory), ['pathSeparator', sep], ['/', sep]]);
  const values = [given ?? []]
    .flat()
    .map((value) => scalarText(value).replace(/\$\{([^}]*)\}/g, (raw, name) => variables.get(name) ?? raw))
    .filter((value) => value !== '')
    .map((value) => (type === 'file' || type === 'folder' ? normalize(value) : value));
  return values.join('\n') || undefined;
}

function inputOf(host: ReadHost, directory: string, key: string, id: string, field: DataMap): Input {
  const declared = TYPES.get(field.type) ?? 'text';
  const isMultiple = field.multiple === true && declared !== 'boolean';
  const isSensitive = field.sensitive === true && declared !== 'boolean';
  const preset = defaultOf(host, directory, declared, field.default);
  const isSecretByName = !isSensitive && declared === 'text' && preset === undefined && takesSecret(key);
  return {
    id,
    label: scalarText(field.title).trim() || key,
    help: scalarText(field.description).trim() || undefined,
    type: isSensitive || isSecretByName ? 'secret' : declared,
    isSecretByName,
    required: field.required === true && declared !== 'boolean',
    default: preset,
    isMultiple: isMultiple && !isSensitive,
    mayBeNew: true,
    min: typeof field.min === 'number' ? field.min : undefined,
    max: typeof field.max === 'number' ? field.max : undefined,
  };
}

/** Keyed by the manifest's own keys, which may not be valid input ids. */
export function inputsOf(host: ReadHost, directory: string, userConfig: Data | undefined): Map<string, Input> {
  const inputs = new Map<string, Input>();
  for (const [key, field] of membersOf(userConfig)) {
    const id = freeInputId([...inputs.values()], key);
    inputs.set(key, inputOf(host, directory, key, id, isMap(field) ? field : {}));
  }
  return inputs;
}
