// Describes a recipe for display, with its secrets masked and its inputs marked.

import { showInvisible } from '../formats/invisible.ts';
import { hiddenParts, looksPublic, MASK, maskArgument, maskText } from '../masking/mask-text.ts';
import { SHORTEST_REPEATED } from '../masking/secrets.ts';
import { LOOPBACK } from '../servers/any-form/address.ts';
import { programName } from '../servers/parse-command.ts';
import { firstFew } from '../words.ts';
import {
  type ArgumentGroup,
  type Input,
  inputsIn,
  literal,
  type Recipe,
  type RecipeServer,
  type Template,
} from './recipe.ts';
import { pastedKeys } from './recipe-fields.ts';

/** A piece of text, or the position of an input. */
export type Shown = { text: string; input?: string };

export interface Description {
  name: string;
  transport: RecipeServer['transport'];
  /** The words of the command line, or the address alone. */
  launch: Shown[][];
  /** Variables or headers. */
  named: { name: string; value: Shown[] }[];
  startSeconds?: number;
  /** The client id to sign in with. */
  client?: Shown[];
  /** The ids of the agents that the server is limited to, if any. */
  agents?: readonly string[];
}

/** Replaces an input while the text around it is checked for secrets. */
const SLOT = '\ue000';

function flatText(template: Template): string {
  return template.map((part) => (part.kind === 'text' || part.kind === 'folder' ? part.text : SLOT)).join('');
}

/** The secrets in a value's literal text. Text around an input comes from the instructions, so it is masked less. */
function secretsIn(template: Template, mask: (text: string) => string): string[] {
  const text = flatText(template);
  return hiddenParts(text, text.includes(SLOT) ? maskText(text) : mask(text)).filter((part) => !part.includes(SLOT));
}

function show(template: Template, inputs: readonly Input[], secrets: readonly string[]): Shown[] {
  const masked = (text: string): string =>
    showInvisible(secrets.reduce((result, secret) => result.replaceAll(secret, MASK), text));
  return template.map((part) => {
    if (part.kind === 'reference') return { text: `\${env:${part.variable}}` };
    if (part.kind !== 'answer') return { text: masked(part.text) };
    const { found, label = '' } = inputs.find(({ id }) => id === part.input) ?? {};
    return { text: showInvisible(found?.text ?? label), input: part.input };
  });
}

function describeServer(server: RecipeServer, inputs: readonly Input[], keys = pastedKeys([server])): Description {
  // Hide the “off” groups. Otherwise a switch, and Docker's `-e` for it, would be shown twice.
  const isShown = ({ when }: ArgumentGroup): boolean => when?.isOn !== false;
  const groups = server.transport === 'stdio' ? server.args.filter(isShown) : [];
  const asWord = ({ when, args }: ArgumentGroup): Template[] =>
    when && args.flatMap(inputsIn).length === 0 ? [[{ kind: 'answer', input: when.input }]] : [...args];
  const words =
    server.transport === 'stdio'
      ? [server.command, ...groups.flatMap(asWord)]
      : [[...server.url, ...server.query.flatMap((pair, index) => [...literal(index === 0 ? '?' : '&'), ...pair])]];
  const named = Object.entries(server.transport === 'stdio' ? server.env : server.headers);

  const inWords = words.map((word, index) =>
    secretsIn(word, (text) => maskArgument(text, flatText(words[index - 1] ?? []))),
  );
  const inNamed = named.map(([name, value]) => secretsIn(value, (text) => (looksPublic(name, text) ? text : MASK)));
  // A secret may appear again where nothing marks it as one.
  const repeatable = [...inWords, ...inNamed, keys].flat().filter(({ length }) => length >= SHORTEST_REPEATED);
  const secretsFor = (own: readonly string[] = []): string[] =>
    [...own, ...repeatable].sort((a, b) => b.length - a.length);
  return {
    name: server.name,
    transport: server.transport,
    launch: words.map((word, index) => show(word, inputs, secretsFor(inWords[index]))),
    named: named.map(([name, value], index) => ({
      name: showInvisible(name),
      value: show(value, inputs, secretsFor(inNamed[index])),
    })),
    startSeconds: server.limits?.startSeconds ?? server.startSeconds,
    client: server.oauth && show(server.oauth.clientId, inputs, []),
    agents: server.agents,
  };
}

/** One description for each of the recipe's servers. `keys` are masked wherever they appear. */
export function describeRecipe({ servers, inputs }: Recipe, keys?: string[]): Description[] {
  return servers.map((server) => describeServer(server, inputs, keys));
}

export function shownText(parts: readonly Shown[]): string {
  return parts.map(({ text }) => text).join('');
}

/** The first value that uses an input, split into the text before it, the placeholder, and the text after it. */
export function contextOf(
  descriptions: readonly Description[],
  id: string,
): { before: string; was: string; after: string } {
  const values = descriptions.flatMap(({ launch, named, client = [] }) => [
    ...launch,
    ...named.map((pair) => pair.value),
    client,
  ]);
  const value = values.find((parts) => parts.some(({ input }) => input === id)) ?? [];
  const at = value.findIndex(({ input }) => input === id);
  return { before: shownText(value.slice(0, at)), was: value[at]?.text ?? '', after: shownText(value.slice(at + 1)) };
}

/** One line that tells a recipe from the others in the same paste. */
export function summaryOf({ servers, inputs }: Recipe): string {
  const [only, another] = servers;
  if (!only || another) return [...new Set(servers.map((server) => server.name))].join(', ');
  const { name, launch, named } = describeServer(only, inputs);
  const names = named.map((pair) => pair.name);
  const listed = firstFew(names, 3);
  const line = launch.map(shownText).join(' ');
  const short = line.length > 120 ? `${line.slice(0, 40)} … ${line.slice(-75)}` : line;
  return `${name}: ${short}${listed.length > 0 ? ` (with ${listed.join(', ')})` : ''}`;
}

/** Where a recipe's server runs, in plain words, and whether it asks for a key. */
export function whereItRuns({ servers: [server], inputs, download, signsIn }: Recipe): string {
  if (!server || download) return 'Runs on this computer';
  const first = shownText(describeServer(server, inputs).launch[0] ?? []);
  const key = inputs.some(({ type }) => type === 'secret') ? ', with your key' : '';
  if (server.transport === 'stdio')
    return `Runs on this computer${programName(first) === 'docker' ? ' in Docker' : ''}${key}`;
  const site = first.replace(/^\w+:\/\/([^/]*@)?|[/?#].*/gs, '');
  return LOOPBACK.test(site)
    ? `You start it yourself, at ${site}`
    : `Hosted at ${site}${signsIn ? ', where you sign in' : key}`;
}
