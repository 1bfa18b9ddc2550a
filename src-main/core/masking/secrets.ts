// Finds a server's secrets, and masks the server for display.

import { cached } from '../cached.ts';
import { scalarText } from '../formats/data.ts';
import { showInvisible } from '../formats/invisible.ts';
import { mapValues } from '../map-values.ts';
import { replaceReferences } from '../servers/key-reference.ts';
import { lineOf, literalParts, namedValuesOf, type Server, type Value, type Values } from '../servers/server.ts';
import { reference } from '../servers/values.ts';
import { type Audience, harmlessArguments, harmlessCommand, hasInlineArguments, maskNamedValue } from './harmless.ts';
import { hiddenParts, hide, isSecretName, MASK, maskArgument, maskText, withoutScheme } from './mask-text.ts';

/** A shorter secret is hidden only where it is defined, since elsewhere it may be part of another word. */
export const SHORTEST_REPEATED = 6;

function mapLiterals(value: Value, change: (text: string) => string): Value {
  if (typeof value === 'string') return change(value);
  const { fromEnv, prefix = '', suffix = '' } = value;
  return reference(fromEnv, withoutScheme(prefix) ? change(prefix) : prefix, suffix && change(suffix));
}

/** Masks only what looks secret in the command line. Comparing the result with the original finds the secrets. */
function maskWith(server: Server, known: readonly string[] | undefined): Server {
  const { name } = server;
  const maskAll = (values: Values): Values =>
    mapValues(values, (value, key) => mapLiterals(value, (text) => maskNamedValue(key, text, known)));
  if (server.transport !== 'stdio') {
    return { name, transport: server.transport, url: maskText(server.url, known), headers: maskAll(server.headers) };
  }
  const args = server.args.map((value, index) =>
    mapLiterals(value, (text) => maskArgument(text, scalarText(server.args[index - 1]), known)),
  );
  return { name, transport: 'stdio', command: maskText(server.command, known), args, env: maskAll(server.env) };
}

/** Every text is searched for every secret, so a hostile entry must not supply thousands. */
const MAX_SECRETS = 200;

/** The ways that Python and PHP escape non-ASCII characters. */
function asciiEscaped(secret: string): string[] {
  const hex = (text: string, digits: number): string => text.charCodeAt(0).toString(16).padStart(digits, '0');
  const json = JSON.stringify(secret).slice(1, -1);
  return [
    json.replace(/[^ -~]/g, (sign) => `\\u${hex(sign, 4)}`),
    json.replace(/[^ -~]/g, (sign) => `\\u${hex(sign, 4).toUpperCase()}`),
    Buffer.from(secret)
      .toString('latin1')
      .replace(/[^ -~]/g, (sign) => `\\x${hex(sign, 2)}`),
    secret.replace(/[^ -~]/g, (sign) => `\\x${hex(sign, 2)}`),
    json.replaceAll('/', '\\/'),
  ];
}

/** A secret as a program may print it: whole, line by line, escaped for JSON, and in or out of a URL. */
export function spellingsOf(secret: string): string[] {
  const lines = secret.includes('\n') ? secret.split('\n', MAX_SECRETS).map((line) => line.trim()) : [];
  const inUrl = new URLSearchParams({ '': secret }).toString().slice(1);
  const outOfUrl = new URLSearchParams(`=${secret.replaceAll('&', '%26')}`).get('') ?? '';
  const escaped = [
    JSON.stringify(secret).slice(1, -1),
    inUrl,
    inUrl.replaceAll('+', '%20'),
    outOfUrl,
    ...asciiEscaped(secret),
  ];
  return [secret, withoutScheme(secret), ...escaped, ...lines.filter(({ length }) => length >= 8)];
}

/** `isWanted` selects the variables and headers whose whole value counts as a secret. */
function findSecrets(
  server: Server,
  isWanted: (name: string, value: string) => boolean,
  audience?: Audience,
): string[] {
  const shown = lineOf(maskWith(server, server.secrets)).flatMap(literalParts);
  const inLine = lineOf(server)
    .flatMap(literalParts)
    .flatMap((text, index) => hiddenParts(text, shown[index] ?? ''));
  const named = Object.entries(namedValuesOf(server)).flatMap(([key, value]) => {
    if (typeof value !== 'string' || maskNamedValue(key, value, server.secrets, audience) !== MASK) return [];

    // A connection string holds a password that may be printed alone.
    const inside = /^([A-Z]:)?[\\/]/.test(value) ? [] : hiddenParts(value, maskText(value));
    return [...(isWanted(key, value) ? [value] : []), ...inside];
  });
  const found = [...new Set([...named, ...inLine])].slice(0, MAX_SECRETS).flatMap(spellingsOf);
  const distinctive = found.filter((secret) => secret.length >= 4 && !/^(true|false|none|null)$/i.test(secret));
  return [...new Set([...(server.secrets ?? []), ...distinctive.slice(0, 5 * MAX_SECRETS)])];
}

/** Cached, since this is asked once for each agent that gets the server. */
const knownSecrets = new WeakMap<Server, readonly string[]>();

/** The server's secrets, to mask wherever else they appear. Short harmless values such as `true` are left out. */
export function secretsOf(server: Server): readonly string[] {
  // A folder's path in a variable would otherwise be masked in the command too.
  const isWanted = (name: string, value: string): boolean =>
    isSecretName(name) || (value.length >= 8 && !/^([A-Z]:)?[\\/]/.test(value));
  return cached(knownSecrets, server, () => findSecrets(server, isWanted));
}

/** The secrets to hide even where no name or flag marks them. */
function maskedEverywhere(server: Server): string[] {
  return findSecrets(server, isSecretName).filter(({ length }) => length >= SHORTEST_REPEATED);
}

/** The server with every value masked that is not known to be harmless. */
export function maskServer(server: Server, audience: Audience = 'screen'): Server {
  const masked = maskWith(server, [...(server.secrets ?? []), ...maskedEverywhere(server)]);
  if (masked.transport !== 'stdio') return { ...masked, url: harmlessArguments('', [masked.url], audience).join() };
  const [program = ''] = hasInlineArguments(masked.command) ? masked.command.split(/\s/) : [masked.command];
  const shown = harmlessArguments(program, masked.args.map(describeValue), audience);
  const args = masked.args.map((value, index) => {
    if (typeof value === 'string') return shown[index] ?? MASK;
    return shown[index] === describeValue(value) ? value : mapLiterals(value, hide);
  });
  return { ...masked, command: harmlessCommand(masked.command, audience), args };
}

export function describeValue(value: Value): string {
  return typeof value === 'string' ? value : `${value.prefix ?? ''}\${${value.fromEnv}}${value.suffix ?? ''}`;
}

/** A key that is in the keychain looks like any other hidden key. Only a diff shows the reference. */
export function maskReferences(text: string): string {
  return replaceReferences(text, MASK);
}

/** The command line or address for display, masked unless the audience is `owner`. Not safe to pass to a shell. */
export function describeServer(server: Server, audience: Audience | 'owner' = 'screen'): string {
  const words = lineOf(audience === 'owner' ? server : maskServer(server, audience))
    .map(describeValue)
    .map(maskReferences);
  if (server.transport !== 'stdio') return showInvisible(words.join());
  return showInvisible(
    words.map((word) => (/^[^\s"']+$/.test(word) ? word : `"${word.replaceAll('\n', '\\n')}"`)).join(' '),
  );
}

/** Every value that a diff or list hides, so that it can also be masked in the output of the server or its agent. */
export function hiddenValuesOf(server: Server, audience: Audience = 'screen'): string[] {
  const line = lineOf(server).map(describeValue);
  const shown = lineOf(maskServer(server, audience)).map(describeValue);
  const inLine = line.flatMap((word, index) => hiddenParts(word, shown[index] ?? ''));
  // A hidden part of a shell line or a connection string may be printed piece by piece.
  const pieces = inLine.flatMap((part) => part.split(/[\s"';=:,]+/)).filter((piece) => /[^a-z-]/.test(piece.slice(1)));
  const own = [...inLine, ...pieces].slice(0, MAX_SECRETS).flatMap(spellingsOf);
  return [...findSecrets(server, () => true, audience), ...own.filter(({ length }) => length >= 4)];
}
