// Whatever a person has for a server, as recipes. Nothing is fetched or run.
import { stripVTControlCharacters } from 'node:util';
import { type Data, isMap } from '../formats/data.ts';
import type { Document } from '../formats/document.ts';
import type { Format } from '../formats/syntax.ts';
import type { ReadHost } from '../host/host.ts';
import { fail, type Outcome, succeed } from '../problem.ts';
import { isWebAddress, looksLikeEndpoint, readAddress } from './paste/address.ts';
import { chooseRecipes, type Reading } from './paste/choose.ts';
import { withExistingPathsKept } from './paste/existing-paths.ts';
import { BROKEN_LINK, type LinkContent, readInstallLink } from './paste/install-link.ts';
import { type Piece, splitBlocks } from './paste/pieces.ts';
import { recipeOfSketch } from './paste/recipe.ts';
import { FRESH_SHELL, readStatement, type ShellState, stateAfter } from './paste/script.ts';
import { findServers } from './paste/settings.ts';
import { splitStatements } from './paste/shell-words.ts';
import { type Sketch, WHAT_TO_PASTE } from './paste/sketch.ts';
import { parseSnippet, withNumbersAsWritten } from './paste/snippet.ts';
import type { Recipe } from './recipe.ts';
import { isRegistryEntry, recipesOfRegistryEntry } from './registry.ts';
import { MAX_SOURCE_BYTES } from './text.ts';

export interface ReadOptions {
  /** The folder of the file that the text came from, for a setup.json's own files. */
  folder?: string;
  /** What looks like no server is meant as one. */
  asGiven?: boolean;
}

interface Reader extends ReadOptions {
  host: ReadHost;
}

/** Settings with none of these words hold no server, and are not worth parsing or blaming. */
const WORTH_PARSING = /command|cmd|ur[il]|packages|remotes|server|product|hooks/i;
/** Copies count too. The longest READMEs have about a hundred. */
const MOST_SIGHTINGS = 1000;
const MOST_LINES = 100_000;
const TOO_MANY = fail(
  'too-large',
  'There are more than 1,000 servers and commands in this.',
  'Paste only the server’s part.',
);

function recipesOf({ host }: Reader, sketches: readonly Outcome<Sketch>[]): Outcome<Recipe>[] {
  if (sketches.length > MOST_SIGHTINGS) return [TOO_MANY];
  return sketches.map((sketch) => (sketch.ok ? recipeOfSketch(host, sketch.value) : sketch));
}

function readData(reader: Reader, data: Data | undefined, name: string): Outcome<Recipe>[] {
  if (!isMap(data)) return recipesOf(reader, findServers(data, name));
  // The registry's own API wraps each entry.
  const entry = isRegistryEntry(data.server) ? data.server : data;
  if (isRegistryEntry(entry)) return recipesOfRegistryEntry(reader.host, entry);
  if ('manifest_version' in data || 'dxt_version' in data) {
    const message = 'This is the manifest of a bundle (.mcpb), and the server’s files are inside that bundle.';
    return [fail('bundle-manifest', message, WHAT_TO_PASTE)];
  }
  return recipesOf(reader, findServers(data, name));
}

async function readDocument(reader: Reader, document: Document, name = ''): Promise<Reading> {
  const { data } = document.parsed;
  if (isMap(data) && 'product' in data && 'server' in data) {
    const { readManifest } = await import('./manifest/recipe.ts');
    return { rank: 'settings', outcomes: [readManifest(reader.host, data, { folder: reader.folder })] };
  }
  const outcomes = readData(reader, withNumbersAsWritten(document), name);
  if (outcomes.length > 0) return { rank: 'settings', outcomes };
  const isHook = isMap(data) && 'hooks' in data;
  const message = isHook
    ? 'These settings are hooks, which an agent runs at certain moments, and no server.'
    : 'There is no server in these settings: none has a “command” or a server’s “url”.';
  return { rank: 'mention', outcomes: [fail('no-server', message, WHAT_TO_PASTE)] };
}

async function readSettings(reader: Reader, text: string, format: Format, line = 1, name = ''): Promise<Reading[]> {
  if (!WORTH_PARSING.test(text)) return [];
  const document = await parseSnippet(text, format, line);
  if (document.ok) return [await readDocument(reader, document.value, name)];
  // Broken settings that plainly hold a server must not give way to a lesser command beside them.
  return [
    {
      rank: /mcp_?servers|"(servers|context_servers|mcp|command)"/i.test(text) ? 'settings' : 'other-command',
      outcomes: [document],
    },
  ];
}

async function dataIn(json: string | undefined): Promise<Data | undefined> {
  const document = json === undefined ? undefined : await parseSnippet(json, 'json');
  return document?.ok ? withNumbersAsWritten(document.value) : undefined;
}

async function readLinkContent(reader: Reader, content: LinkContent): Promise<Outcome<Recipe>[]> {
  const entry = 'entry' in content ? content.entry : await dataIn(content.json);
  const inputs = await dataIn(content.inputs);
  const outcomes = readData(reader, inputs && isMap(entry) ? { ...entry, inputs } : entry, content.name);
  return outcomes.length > 0 ? outcomes : [BROKEN_LINK];
}

async function readLink(reader: Reader, { text, standsAlone }: Piece & { kind: 'link' }): Promise<Reading[]> {
  const link = readInstallLink(text);
  if (link?.ok) return [{ rank: 'settings', outcomes: await readLinkContent(reader, link.value) }];
  if (link) return [{ rank: 'mention', outcomes: [link] }];
  const isEndpoint = looksLikeEndpoint(text);
  if (!isWebAddress(text) || !(standsAlone || isEndpoint)) return [];
  const rank = !standsAlone ? 'mention' : isEndpoint ? 'command' : 'other-command';
  return [{ rank, outcomes: recipesOf(reader, [readAddress(text, reader.asGiven === true)]) }];
}

async function readCommands(
  reader: Reader,
  { text, line, isQuoted }: Piece & { kind: 'command' },
  before: ShellState,
): Promise<{ readings: Reading[]; state: ShellState }> {
  const statements = splitStatements(text);
  if (!statements.ok) {
    const rank = / (mcp add|mcp add-json|--add-mcp) /.test(text) && !/`/.test(text) ? 'settings' : 'mention';
    return { readings: [{ rank, outcomes: [statements] }], state: before };
  }
  const readings: Reading[] = [];
  let state = before;
  for (const statement of statements.value) {
    const next = stateAfter(state, statement);
    state = next ?? state;
    if (next) continue;
    const found = readStatement(statement, state, reader.asGiven === true);
    if (found.kind === 'prose') {
      // What was exported above a paragraph belongs to another example.
      state = FRESH_SHELL;
      if (!isQuoted) readings.push({ rank: 'other-command', outcomes: [] });
    } else if (found.kind === 'agent-json')
      readings.push(...(await readSettings(reader, found.json, 'json', line, found.name)));
    else {
      const isAdded = found.kind === 'agent-command';
      const isTitle = line === 1 && statement.words.length === 1;
      const plain = isAdded ? 'settings' : found.isLikely && !isTitle ? 'command' : 'other-command';
      // In a sentence, a command may be only named, as in "use `claude mcp add`".
      const rank = isQuoted && !(isAdded && found.sketch.ok) ? 'mention' : plain;
      const isOnlyAWord = isQuoted && !isAdded && (!found.isLikely || statement.words.length < 2);
      if (!isOnlyAWord) readings.push({ rank, outcomes: recipesOf(reader, [found.sketch]) });
    }
  }
  return { readings, state: isQuoted ? before : state };
}

function readPiece(
  reader: Reader,
  piece: Piece,
  state: ShellState,
): Promise<{ readings: Reading[]; state: ShellState }> {
  if (piece.kind === 'command') return readCommands(reader, piece, state);
  const read =
    piece.kind === 'link' ? readLink(reader, piece) : readSettings(reader, piece.text, piece.format, piece.line);
  return read.then((readings) => ({ readings, state }));
}

async function readBlocks(reader: Reader, blocks: readonly Piece[][]): Promise<Outcome<Reading[]>> {
  const all: Reading[] = [];
  const seen = new Set<string>();
  let servers = 0;
  for (const pieces of blocks) {
    let shell = FRESH_SHELL;
    for (const piece of pieces) {
      // A piece that is repeated to the letter says nothing new, unless it depends on the lines before it.
      const key = JSON.stringify({ ...piece, line: 0 });
      if (seen.has(key) && shell === FRESH_SHELL) continue;
      const { readings, state } = await readPiece(reader, piece, shell);
      if (state === FRESH_SHELL) seen.add(key);
      shell = state;
      all.push(...readings);
      servers += readings.flatMap(({ rank, outcomes }) =>
        rank === 'settings' || rank === 'command' ? outcomes : [],
      ).length;
      if (servers > MOST_SIGHTINGS) return TOO_MANY;
    }
  }
  return succeed(all);
}

/** JSON that was copied out of a string or a page's source still has its quotes escaped. */
function withoutEscapedQuotes(text: string): string {
  if (/^\s*\{\s*&quot;/.test(text)) return text.replaceAll('&quot;', '"').replaceAll('&amp;', '&');
  if (!/^\s*"?\{\s*(\\n\s*)?\\"/.test(text)) return text;
  const inside = text.trim().replace(/^"|"$/g, '');
  return inside.replace(/\\(["\\n])/g, (_, sign: string) => (sign === 'n' ? '\n' : sign));
}

async function readText(reader: Reader, given: string): Promise<Outcome<Recipe[]>> {
  const text = withoutEscapedQuotes(given);
  // A whole file is not cut up, since its comments may hold anything.
  const whole = /^\s*(\{|\/[/*])/.test(text) ? await parseSnippet(text, 'json') : undefined;
  if (whole?.ok) return chooseRecipes([await readDocument(reader, whole.value)]);
  const readings = await readBlocks(reader, splitBlocks(text));
  return readings.ok ? chooseRecipes(readings.value) : readings;
}

/** At least one recipe, or a problem that says what is wrong. */
export async function readSource(host: ReadHost, input: string, options: ReadOptions = {}): Promise<Outcome<Recipe[]>> {
  if (input.length > MAX_SOURCE_BYTES)
    return fail('too-large', 'This is more than 1 MiB of text.', 'Paste only the server’s part.');
  if (input.split('\n', MOST_LINES + 1).length > MOST_LINES)
    return fail('too-large', 'This is more than 100,000 lines of text.', 'Paste only the server’s part.');
  if (input.includes('\0'))
    return fail(
      'encoding',
      'This is not text, or it is not saved as UTF-8.',
      `Save it with the encoding UTF-8. ${WHAT_TO_PASTE}`,
    );
  const text = stripVTControlCharacters(input)
    .replace(/[\ufeff\u200b\u2060]/g, '')
    .replace(/\r\n?/g, '\n');
  if (text.trim() === '') return fail('no-server', 'There is nothing here yet.', WHAT_TO_PASTE);
  const recipes = await readText({ ...options, host }, text);
  return recipes.ok
    ? succeed(await Promise.all(recipes.value.map((recipe) => withExistingPathsKept(host, recipe))))
    : recipes;
}

/** For a pasted server that has been edited, or one that was typed into the form. */
export async function readSketch(host: ReadHost, sketch: Sketch): Promise<Outcome<Recipe>> {
  const recipe = recipeOfSketch(host, sketch);
  return recipe.ok ? succeed(await withExistingPathsKept(host, recipe.value)) : recipe;
}
