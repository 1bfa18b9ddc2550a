// What the one box of “Add a server” makes of a line: words to search for, a package's name, or a paste.
import type { ReadHost } from '../host/host.ts';
import { parseCommand, withoutVersion } from '../servers/parse-command.ts';
import { LISTED_SERVERS } from '../sources/list/list.ts';
import { commandFor, isProgram, listedWith, mayBePackage, packagesNamed } from '../sources/package-name.ts';
import { REGISTRY_NAME } from '../sources/publisher.ts';
import { readSource } from '../sources/read-source.ts';
import { isNamed } from '../sources/search/rank-list.ts';
import { LONGEST_SEARCH, wordsOf } from '../sources/search/words.ts';
import { describeMatch, type FoundServer, matchPage, matchWords } from './search.ts';

/** The text itself as a server. `line` is what to read as a paste. */
export interface TypedServer {
  kind: 'npm' | 'python' | 'command';
  name: string;
  line: string;
}

export interface BoxResults {
  typed: TypedServer[];
  listed: FoundServer[];
  /** The text is more likely meant as a server itself than as a search. */
  isTypedFirst: boolean;
}

/** A flag, `mcp add`, or a package's name after another word makes it a command. */
function isWords(given: string): boolean {
  // In a sentence, “this/that” is no path, and “this: that” no setting.
  const text = given.replace(/: | \/ |(?<= \p{L}+)\/(?=\p{L}+[ ?])/gu, ' ');
  return /^[\p{L}\p{M}\p{N} '’.,&+#?!()-]*$/u.test(text) && !/(^| )-|\bmcp add\b| (\S+-mcp|mcp-)/.test(text);
}

async function typedPackages(host: ReadHost, text: string): Promise<TypedServer[]> {
  const packages = await packagesNamed(host, text, LISTED_SERVERS);
  // The list asks for the package's settings, so it stands in for one that has no version of its own.
  const unlisted = packages.filter(
    (named) => withoutVersion(named.spec) !== named.spec || !listedWith(LISTED_SERVERS, named),
  );
  return unlisted.map((named) => {
    const { command, args } = commandFor(named);
    return { kind: named.kind, name: named.spec, line: [command, ...args].join(' ') };
  });
}

/** Undefined for a paste. */
export async function searchBox(host: ReadHost, given: string): Promise<BoxResults | undefined> {
  const text = given.trim().replace(/^[`"“](.*)[`"”]$/, '$1');
  const atPage = matchPage(text);
  if (atPage.length > 0) return { typed: [], listed: atPage.map(describeMatch), isTypedFirst: false };
  const isName = mayBePackage(text) || REGISTRY_NAME.test(text);
  if (text.length > LONGEST_SEARCH || !(isName || isWords(text))) return undefined;
  const listed = REGISTRY_NAME.test(text) ? [] : matchWords(text).map(describeMatch);
  const [first = '', ...rest] = text.split(/ +/);
  const hasRunner = rest.length > 0 && parseCommand(first, rest).hasRunner;
  const mayBeServer = hasRunner || (isName && wordsOf(text).join('-') !== text);
  if (listed.length > 0 && !mayBeServer) return { typed: [], listed, isTypedFirst: false };
  // Anybody may own a package such as `notion-mcp`, so the maker's server comes before it.
  const isTypedFirst = mayBeServer && !LISTED_SERVERS.some((server) => isNamed(server, text));
  const isCommand = (hasRunner || (await isProgram(host, first))) && (await readSource(host, text)).ok;
  // As a paste, the command is refused with its reason.
  if (hasRunner && !isCommand) return undefined;
  const typed: TypedServer[] = isCommand
    ? [{ kind: 'command', name: text, line: text }]
    : await typedPackages(host, text);
  return { typed, listed, isTypedFirst };
}
