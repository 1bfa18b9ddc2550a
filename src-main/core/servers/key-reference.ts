// A key that is in the keychain leaves a reference in its place, in a variable, an argument or a header.
import { mapValues } from '../map-values.ts';
import { literalParts, type Server, type Value, valuesOf } from './server.ts';

/** No agent, shell or URL reads any of these characters as syntax, so a reference is safe wherever a key is. */
const REFERENCE = /__keychain\.([\w.-]+?)__/g;

const REFERENCE_START = '__keychain.';

export function referenceTo(id: string): string {
  return `__keychain.${id}__`;
}

/** The ids that a text refers to. The text may be a value or a whole file. */
export function keyIdsIn(text: string): string[] {
  return text.includes(REFERENCE_START) ? [...text.matchAll(REFERENCE)].map((match) => match[1] as string) : [];
}

export function keyIdsInData(data: unknown): string[] {
  if (typeof data === 'string') return keyIdsIn(data);
  return typeof data === 'object' && data !== null ? Object.values(data).flatMap(keyIdsInData) : [];
}

export function refersToKeys(data: unknown): boolean {
  return keyIdsInData(data).length > 0;
}

export function keyIdsOf(server: Server | undefined): string[] {
  return server ? [...new Set(valuesOf(server).flatMap(literalParts).flatMap(keyIdsIn))] : [];
}

/** A name as it stands in an id, which has no dot inside a part, no double underscore and no start like a flag's. */
function partOf(name: string): string {
  return name.replace(/[^A-Za-z\d-]+/g, '_').replace(/^[_-]+|_$/g, '') || 'key';
}

/** `token` tells apart the keys of one server and label, as when two agents use different accounts. */
export function keyIdFor(server: string, label: string, token: string): string {
  return `${partOf(server)}.${partOf(label.slice(0, 60))}.${token}`;
}

/** The part that the ids of a server's keys begin with. */
export function ownerFor(server: string): string {
  return partOf(server);
}

export function keyOwnerOf(id: string): string {
  return id.split('.')[0] ?? id;
}

/** The variable, header or flag that the key was stored for. */
export function labelOfKey(id: string): string {
  return id.split('.')[1] ?? id;
}

/** A reference whose key is not in `keys` stays. */
function fillKeys(text: string, keys: ReadonlyMap<string, string>): string {
  return text.replace(REFERENCE, (reference, id: string) => keys.get(id) ?? reference);
}

export function replaceReferences(text: string, replacement: string): string {
  return text.replace(REFERENCE, replacement);
}

/** The server with its keys in plain text, as it is once the launcher has done its work. */
export function withKeysFilled<Given extends Server>(server: Given, keys: ReadonlyMap<string, string>): Given {
  const own = keyIdsOf(server).flatMap((id) => keys.get(id) ?? []);
  if (own.length === 0) return server;
  const fill = (value: Value): Value => (typeof value === 'string' ? fillKeys(value, keys) : value);
  const secrets = [...(server.secrets ?? []), ...own];
  return server.transport === 'stdio'
    ? { ...server, secrets, args: server.args.map(fill), env: mapValues(server.env, fill) }
    : { ...server, secrets, url: fillKeys(server.url, keys), headers: mapValues(server.headers, fill) };
}
