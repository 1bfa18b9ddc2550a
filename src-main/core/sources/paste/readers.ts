import type { CatalogOptions } from '../../catalog/catalog.ts';
import { splitStatements } from '../../formats/command-line.ts';
import { type Data, type DataMap, isMap, scalarText } from '../../formats/data.ts';
import type { Document } from '../../formats/document.ts';
import type { Format } from '../../formats/syntax.ts';
import type { ReadHost } from '../../host/host.ts';
import { fail, type Outcome } from '../../problem.ts';
import { isWebAddress, looksLikeEndpoint, readAddress } from '../../servers/any-form/address.ts';
import { type ParsedServer, WHAT_TO_PASTE } from '../../servers/any-form/parsed-server.ts';
import { isManifest } from '../manifest/is-manifest.ts';
import type { ManifestFolders } from '../manifest/recipe.ts';
import type { Recipe } from '../recipe.ts';
import { isRegistryEntry, recipesOfRegistryEntry } from '../registry.ts';
import type { Reading } from './choose.ts';
import { BROKEN_LINK, type LinkContent, readInstallLink } from './install-link.ts';
import type { Piece } from './pieces.ts';
import { pasteTooLarge, recipeOfParsed } from './recipe.ts';
import { FRESH_SHELL, readStatement, type ShellState, type StatementMeaning, stateAfter } from './script.ts';
import { findServers } from './settings.ts';
import { parseSnippet, withNumbersAsWritten } from './snippet.ts';

export interface ReadOptions extends CatalogOptions, ManifestFolders {
  /** The name of the file that the text came from. */
  fileName?: string;
  /** The user says that the text is a server, even though it does not look like one. */
  asGiven?: boolean;
}

export interface PasteReader extends ReadOptions {
  host: ReadHost;
}

type CommandPiece = Extract<Piece, { kind: 'command' }>;

/** What a piece holds, and the shell's state after it. */
type PieceReading = { readings: Reading[]; state: ShellState };

/** Settings with none of these words hold no server, and are not worth parsing or blaming. */
const WORTH_PARSING = /command|cmd|ur[il]|packages|remotes|server|product|hooks/i;
/** A limit on the servers in one paste, copies included. The longest READMEs have about a hundred. */
export const MOST_SIGHTINGS = 1000;
export const TOO_MANY = pasteTooLarge('There are more than 1,000 servers and commands in this.');

function recipesOf({ host }: PasteReader, parsedServers: readonly Outcome<ParsedServer>[]): Outcome<Recipe>[] {
  if (parsedServers.length > MOST_SIGHTINGS) return [TOO_MANY];
  return parsedServers.map((parsed) => (parsed.ok ? recipeOfParsed(host, parsed.value) : parsed));
}

/** An Agent Plugin's mcp.json stands alone only when all its servers are remote. */
function needsItsFolder({ mcpServers }: DataMap): boolean {
  return !isMap(mcpServers) || Object.values(mcpServers).some((server) => isMap(server) && server.type === 'stdio');
}

function readData(reader: PasteReader, data: Data | undefined, name: string): Outcome<Recipe>[] {
  if (!isMap(data)) return recipesOf(reader, findServers(data, name));
  // The registry's own API wraps each entry.
  const entry = isRegistryEntry(data.server) ? data.server : data;
  if (isRegistryEntry(entry)) return recipesOfRegistryEntry(reader.host, entry);
  if (scalarText(data.$schema).startsWith('https://agent-plugins.org/') && needsItsFolder(data)) {
    const message = 'This is one file of an Agent Plugin, and the rest is in its folder.';
    return [fail('plugin-needs-folder', message, 'Open the plugin’s folder instead.')];
  }
  if ('manifest_version' in data || 'dxt_version' in data) {
    const message = 'This is the manifest of a bundle (.mcpb), and the server’s files are inside that bundle.';
    return [fail('bundle-manifest', message, 'Open the .mcpb file itself.')];
  }
  return recipesOf(reader, findServers(data, name));
}

export async function readDocument(reader: PasteReader, document: Document, name = ''): Promise<Reading> {
  const { data } = document.parsed;
  if (isManifest(data, reader.fileName)) {
    const { readManifest } = await import('../manifest/recipe.ts');
    return { rank: 'settings', outcomes: [await readManifest(reader.host, data, reader)] };
  }
  const outcomes = readData(reader, withNumbersAsWritten(document), name);
  if (outcomes.length > 0) return { rank: 'settings', outcomes };
  const isHook = isMap(data) && 'hooks' in data;
  const message = isHook
    ? 'These settings are hooks, which an agent runs at certain moments, and no server.'
    : 'There is no server in these settings: none has a “command” or a server’s “url”.';
  return { rank: 'mention', outcomes: [fail('no-server', message, WHAT_TO_PASTE)] };
}

async function readSettings(
  reader: PasteReader,
  text: string,
  format: Format,
  line = 1,
  name = '',
): Promise<Reading[]> {
  if (!WORTH_PARSING.test(text)) return [];
  const document = await parseSnippet(text, format, line);
  if (document.ok) return [await readDocument(reader, document.value, name)];
  // Broken settings that plainly hold a server keep their rank, so that their error is shown and not some lesser
  // command.
  const holdsServer = /mcp_?servers|"(servers|context_servers|mcp|command)"/i.test(text);
  return [{ rank: holdsServer ? 'settings' : 'other-command', outcomes: [document] }];
}

async function dataIn(json: string | undefined): Promise<Data | undefined> {
  const document = json === undefined ? undefined : await parseSnippet(json, 'json');
  return document?.ok ? withNumbersAsWritten(document.value) : undefined;
}

async function readLinkContent(reader: PasteReader, content: LinkContent): Promise<Outcome<Recipe>[]> {
  const entry = 'entry' in content ? content.entry : await dataIn(content.json);
  const inputs = await dataIn(content.inputs);
  const outcomes = readData(reader, inputs && isMap(entry) ? { ...entry, inputs } : entry, content.name);
  return outcomes.length > 0 ? outcomes : [BROKEN_LINK];
}

async function readLink(reader: PasteReader, { text, standsAlone }: Piece & { kind: 'link' }): Promise<Reading[]> {
  const link = readInstallLink(text);
  if (link?.ok) return [{ rank: 'settings', outcomes: await readLinkContent(reader, link.value) }];
  if (link) return [{ rank: 'mention', outcomes: [link] }];
  const isEndpoint = looksLikeEndpoint(text);
  if (!isWebAddress(text) || !(standsAlone || isEndpoint)) return [];
  const rank = !standsAlone ? 'mention' : isEndpoint ? 'command' : 'other-command';
  return [{ rank, outcomes: recipesOf(reader, [readAddress(text, reader.asGiven === true)]) }];
}

/** How plainly a command is meant as a server. Undefined for a single word in backticks, which only names something. */
function rankOf(
  found: Extract<StatementMeaning, { parsed: unknown }>,
  { line, isQuoted }: CommandPiece,
  words: number,
): Reading['rank'] | undefined {
  if (found.kind === 'agent-command') return isQuoted && !found.parsed.ok ? 'mention' : 'settings';
  if (isQuoted) return found.isLikely && words > 1 ? 'mention' : undefined;
  const isTitle = line === 1 && words === 1;
  return found.isLikely && !isTitle ? 'command' : 'other-command';
}

async function readCommands(reader: PasteReader, piece: CommandPiece, before: ShellState): Promise<PieceReading> {
  const { text, line, isQuoted } = piece;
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
      const rank = rankOf(found, piece, statement.words.length);
      if (rank) readings.push({ rank, outcomes: recipesOf(reader, [found.parsed]) });
    }
  }
  return { readings, state: isQuoted ? before : state };
}

export async function readPiece(reader: PasteReader, piece: Piece, state: ShellState): Promise<PieceReading> {
  if (piece.kind === 'command') return readCommands(reader, piece, state);
  if (piece.kind === 'link') return { readings: await readLink(reader, piece), state };
  return { readings: await readSettings(reader, piece.text, piece.format, piece.line), state };
}
