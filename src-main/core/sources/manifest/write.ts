// Writes servers as a setup.json of version 2. Each secret becomes an input, and the home folder becomes `${home}`.

import { cached } from '../../cached.ts';
import { scalarText } from '../../formats/data.ts';
import { pathsOf, type ReadHost } from '../../host/host.ts';
import { mapValues } from '../../map-values.ts';
import { isHarmlessValue } from '../../masking/harmless.ts';
import { hiddenValuesIn, MASK, withoutScheme } from '../../masking/mask-text.ts';
import { maskServer, SHORTEST_REPEATED } from '../../masking/secrets.ts';
import { literalPattern } from '../../pattern.ts';
import { sameIdentity } from '../../servers/identity.ts';
import { lineOf, literalParts, namedValuesOf, type Server, type Value } from '../../servers/server.ts';
import type { WantedServer } from '../../servers/wanted.ts';
import type { ManifestInput, ManifestV2 } from './schema.ts';

/** `cwd` is the working folder of a server that does not set its own. */
type ExportingMachine = Pick<ReadHost, 'platform' | 'home' | 'cwd'>;
type WrittenServer = ManifestV2['servers'][string];

/** One secret: the variable that it will be read from, and the server that it belongs to. */
interface Secret {
  variable: string;
  server: Server;
  place: string;
  value: string;
  /** The text before the secret, such as `Bearer`, which the user must not type with it. */
  scheme?: string;
}

/** The secrets so far, by what they are looked up by. */
interface Secrets {
  byVariable: Map<string, Secret[]>;
  byServerName: Map<string, Secret[]>;
}

function variableName(...words: string[]): string {
  return (
    words
      .join('_')
      .toUpperCase()
      .replace(/[^A-Z\d]+/g, '_')
      .replace(/^[^A-Z]+|_$/g, '') || 'SECRET'
  );
}

/**
 * Entries of one server share an input even if their keys differ. Different servers share one only if the key is the
 * same, whatever their names.
 */
function inputFor({ byVariable, byServerName }: Secrets, wanted: Secret): string {
  const ofServer = cached(byServerName, wanted.server.name, () => []);
  const known =
    ofServer.find(({ server, place }) => place === wanted.place && sameIdentity(server, wanted.server)) ??
    byVariable.get(wanted.variable)?.find(({ value }) => value === wanted.value);
  const isFree = (name: string): boolean => !byVariable.has(name);
  let variable = known?.variable ?? [wanted.variable, variableName(wanted.server.name, wanted.place)].find(isFree);
  for (let number = 2; variable === undefined; number++)
    variable = [variableName(wanted.variable, String(number))].find(isFree);
  for (const list of [ofServer, cached(byVariable, variable, () => [])]) list.push({ ...wanted, variable });
  return `\${input:${variable}}`;
}

function homePattern({ home }: ExportingMachine): RegExp {
  return home.length < 2 ? /$^/g : new RegExp(`(?<![\\w.-])${literalPattern(home)}(?![\\w.-])`, 'g');
}

function literalText(machine: ExportingMachine, text: string): string {
  const escaped = text.replaceAll('${', () => '$${').replace(homePattern(machine), () => '${home}');
  return machine.platform === 'win32' && escaped.startsWith('${home}') ? escaped.replaceAll('\\', '/') : escaped;
}

/** `hidden` maps each secret to its replacement. */
function textWithout(machine: ExportingMachine, text: string, hidden: ReadonlyMap<string, string>): string {
  const longestFirst = [...hidden.keys()].sort((a, b) => b.length - a.length);
  // No regular expression, since a key may be longer than one can be.
  function replaced(piece: string, from: number): string {
    const index = longestFirst.findIndex((secret, at) => at >= from && piece.includes(secret));
    const secret = longestFirst[index];
    if (secret === undefined) return literalText(machine, piece);
    return piece
      .split(secret)
      .map((rest) => replaced(rest, index + 1))
      .join(hidden.get(secret));
  }
  return replaced(text, 0);
}

function templateOf(machine: ExportingMachine, value: Value, hidden: ReadonlyMap<string, string>): string {
  const [before = '', after = ''] = literalParts(value).map((text) => textWithout(machine, text, hidden));
  return typeof value === 'string' ? before : `${before}\${env:${value.fromEnv}}${after}`;
}

function schemeBefore(value: Value, secret: string): string | undefined {
  return ['Bearer', 'Basic'].find((scheme) => literalParts(value).some((text) => text.includes(`${scheme} ${secret}`)));
}

/** The home's path may look like a secret, and is written as `${home}` anyway. */
function withPlainHome(machine: ExportingMachine, text: string): string {
  return text.replace(homePattern(machine), '~');
}

function secretsInNamed(
  machine: ExportingMachine,
  { secrets, transport }: Server,
  name: string,
  value: Value,
): string[] {
  const texts = literalParts(value).map((text) => (transport === 'stdio' ? text : withoutScheme(text)));
  return texts.filter((text) => !isHarmlessValue(name, withPlainHome(machine, text), secrets));
}

function writeServer(
  machine: ExportingMachine,
  { server, agents, limits = {}, isOff, verify }: WantedServer<Server>,
  secrets: Secrets,
): WrittenServer {
  const { name } = server;
  // A key may appear again in an argument, and uses the same input there.
  const repeated = new Map<string, string>();
  const named = mapValues(namedValuesOf(server), (value, key) => {
    const isOwnName = server.transport === 'stdio' && /^[A-Za-z]\w*$/.test(key);
    const variable = isOwnName ? key : variableName(name, key);
    const own = secretsInNamed(machine, server, key, value).map((secret, index): [string, string] => [
      secret,
      inputFor(secrets, {
        variable,
        server,
        place: index === 0 ? key : `the end of ${key}`,
        value: secret,
        scheme: schemeBefore(value, secret),
      }),
    ]);
    for (const [secret, input] of own) if (secret.length >= SHORTEST_REPEATED) repeated.set(secret, input);
    return templateOf(machine, value, new Map(own));
  });

  const line = lineOf(server);
  const shown = lineOf(maskServer({ ...server, secrets: [...(server.secrets ?? []), ...repeated.keys()] }));
  const paths = pathsOf(machine);
  const places: string[] = [];
  const [first = '', ...args] = line.map((value, index) => {
    const masked = literalParts(shown[index] ?? MASK);
    const found = literalParts(value)
      .flatMap((text, part) => hiddenValuesIn(text, masked[part] ?? MASK, scalarText(line[index - 1])))
      .filter(({ value: own, label = 'key' }) => !(/^\d+$/.test(own) && isHarmlessValue(label, own, server.secrets)));
    const own = found.map(({ value: secret, label }): [string, string] => {
      const what = label ?? (server.transport === 'stdio' ? `argument ${index}` : 'key in the address');
      const count = places.filter((other) => other === what).length;
      places.push(what);
      const place = count === 0 ? what : `${what} ${count + 1}`;
      const wanted = { variable: variableName(name, place), server, place, value: secret };
      const input = repeated.get(secret) ?? inputFor(secrets, { ...wanted, scheme: schemeBefore(value, secret) });
      if (secret.length >= SHORTEST_REPEATED) repeated.set(secret, input);
      return [secret, input];
    });
    // In a setup file, ./ would mean the file's own folder.
    const isRelative = typeof value === 'string' && /^\.\.?\//.test(value) && own.length === 0;
    return templateOf(
      machine,
      isRelative ? paths.resolve(machine.cwd, limits.folder ?? '.', value) : value,
      new Map(own),
    );
  });

  const isNamed = Object.keys(named).length > 0;
  const launch =
    server.transport === 'stdio'
      ? { command: first, args: args.length > 0 ? args : undefined, env: isNamed ? named : undefined }
      : { url: first, transport: server.transport, headers: isNamed ? named : undefined };
  const { folder, startSeconds, blockedTools, allowedTools, oauth } = limits;
  return {
    ...launch,
    agents: agents && [...agents],
    folder:
      folder === undefined || server.transport !== 'stdio'
        ? undefined
        : literalText(machine, paths.resolve(machine.cwd, folder)),
    startSeconds,
    blockedTools: blockedTools && [...blockedTools],
    allowedTools: allowedTools && [...allowedTools],
    oauth: oauth && {
      ...oauth,
      clientId: literalText(machine, oauth.clientId),
      scopes: oauth.scopes && [...oauth.scopes],
    },
    verify,
    enabled: !isOff,
  };
}

export interface WrittenManifest {
  manifest: ManifestV2;
  /** The variables whose one input stands for different keys in different agents. */
  merged: string[];
}

/** `wanted` has one item for each agent's entry. Entries that are written identically become one server. */
export function writeManifest(
  machine: ExportingMachine,
  id: string,
  wanted: readonly WantedServer<Server>[],
): WrittenManifest {
  const secrets: Secrets = { byVariable: new Map(), byServerName: new Map() };
  const forms = new Map<string, { name: string; written: WrittenServer }>();
  for (const item of wanted) {
    const { name } = item.server;
    const written = writeServer(machine, item, secrets);
    const identity = JSON.stringify([name, { ...written, agents: undefined }]);
    const agents = [...(forms.get(identity)?.written.agents ?? []), ...(written.agents ?? [])];
    forms.set(identity, { name, written: { ...written, agents } });
  }
  const servers = new Map<string, WrittenServer>();
  for (const { name, written } of forms.values()) {
    if (servers.has(name)) servers.set(`${name} in ${written.agents?.[0]}`, { name, ...written });
    else servers.set(name, written);
  }
  const firsts = [...secrets.byVariable.values()].flatMap((same) => same.slice(0, 1));
  const inputs = firsts.map(({ variable, server, place, scheme }): ManifestInput => {
    const help = scheme && `Without the word “${scheme}”.`;
    return { id: variable, label: `${server.name}: ${place}`, help, type: 'secret', required: true, env: variable };
  });
  const merged = firsts.filter((first) =>
    secrets.byVariable.get(first.variable)?.some(({ value }) => value !== first.value),
  );
  return {
    manifest: { version: 2, id, servers: Object.fromEntries(servers), inputs: inputs.length > 0 ? inputs : undefined },
    merged: merged.map(({ variable }) => variable),
  };
}
