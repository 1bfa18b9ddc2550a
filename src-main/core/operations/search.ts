// Finds a server by its name, or by what it is for. Only `searchRegistry` uses the network.
import { scalarText } from '../formats/data.ts';
import { showOnOneLine } from '../formats/invisible.ts';
import type { ReadHost } from '../host/host.ts';
import { maskText } from '../masking/mask-text.ts';
import { fail, type Outcome, type Problem, succeed } from '../problem.ts';
import { LISTED_SERVERS } from '../sources/list/list.ts';
import type { ListItem } from '../sources/list/list-item.ts';
import { recipesOfListed } from '../sources/list/recipes.ts';
import { certainPackage, listedWith } from '../sources/package-name.ts';
import { publisherOf, publisherText, REGISTRY_NAME } from '../sources/publisher.ts';
import { readName } from '../sources/read-name.ts';
import type { Recipe } from '../sources/recipe.ts';
import { recipesOfRegistryEntry } from '../sources/registry.ts';
import { rankList } from '../sources/search/rank-list.ts';
import { rankRows } from '../sources/search/rank-registry.ts';
import { type RegistryOptions, type RegistryRow, registrySite, rowNamed } from '../sources/search/registry-api.ts';
import { findRows } from '../sources/search/search-registry.ts';
import { LONGEST_SEARCH, wordsOf } from '../sources/search/words.ts';
import { listOf } from '../words.ts';

export { registrySite };

export interface FoundServer {
  /** What `add` takes: a name of the list, or a registry's full name. */
  name: string;
  title: string;
  description: string;
  /** A domain or a GitHub user. Nobody has verified that a registry's publisher makes the product. */
  publisher: string;
  /** Only Patchbay's list names the maker. */
  maker?: string;
  /** Where its recommended way runs. Absent when there is a `problem`. */
  runs?: 'hosted' | 'local';
  isDeprecated?: boolean;
  /** Why it cannot be set up on this computer. */
  problem?: Problem;
}

/** A result, with its ways to be set up, the recommended one first. */
export type SearchResult = FoundServer & { recipes: Recipe[] };

export interface RegistryResults {
  results: SearchResult[];
  /** Why there may be more. */
  warnings: Problem[];
}

const LONGEST_TITLE = 60;
const LONGEST_DESCRIPTION = 300;

export function withoutRecipes(results: readonly SearchResult[]): FoundServer[] {
  return results.map(({ recipes: _, ...found }) => found);
}

function runsOf([first]: readonly Recipe[]): FoundServer['runs'] {
  return first && (first.servers[0]?.transport === 'stdio' ? 'local' : 'hosted');
}

/** A server of the list, with the index of the way that the words name. */
interface Match {
  server: ListItem;
  way?: number;
}

export function describeMatch({ server, way = 0 }: Match): FoundServer {
  const { name, title, description, site, maker, ways } = server;
  return { name, title, description, publisher: site, maker, runs: ways[way]?.command ? 'local' : 'hosted' };
}

/** The list's servers whose maker's home page or repository is at this address. */
export function matchPage(address: string): Match[] {
  const pageOf = (url: string): string =>
    url.toLowerCase().replace(/^(https?:\/\/)?(www\.)?|(\.git|\/)?([?#]\S*)?$/g, '');
  const page = pageOf(address);
  // A repository may hold several servers, each in a folder.
  const isAt = ({ site, source }: ListItem): boolean =>
    page === site || [pageOf(source), pageOf(source).replace(/\/(tree|blob)\/.*/, '')].includes(page);
  return LISTED_SERVERS.filter(isAt).map((server) => ({ server }));
}

export function matchWords(text: string): Match[] {
  const named = certainPackage(text);
  const packages = named ? [named] : (['npm', 'python'] as const).map((kind) => ({ kind, spec: text }));
  const listed = packages.map((one) => listedWith(LISTED_SERVERS, one)).find(Boolean);
  if (listed) return [listed];
  return named ? [] : rankList(LISTED_SERVERS, text).map((server) => ({ server }));
}

/** The best first. With no words, the whole list, the most wanted first. */
export function searchList(host: ReadHost, words: string): SearchResult[] {
  const text = words.trim().slice(0, LONGEST_SEARCH);
  const atPage = matchPage(text);
  return (atPage.length > 0 ? atPage : matchWords(text)).map((match) => {
    const all = recipesOfListed(host, match.server);
    return { ...describeMatch(match), recipes: [...all.splice(match.way ?? 0, 1), ...all] };
  });
}

function notesOn({ name, status }: RegistryRow, site: string): Problem[] {
  const origin: Problem = {
    code: 'from-registry',
    message: `This is ${name}, which ${publisherText(publisherOf(name))} published in ${site}.`,
    hint: 'Go on only if you trust that publisher.',
  };
  const deprecated: Problem = {
    code: 'server-deprecated',
    message: 'Its publisher has marked it as deprecated.',
    hint: 'It may stop working. Look for one that replaces it.',
  };
  return status === 'deprecated' ? [deprecated, origin] : [origin];
}

/** Anybody can write these texts, so they are cut short and cannot hide or fake a line. */
function shownText(text: string, longest: number): string {
  const line = text
    .slice(0, 4 * longest)
    .replace(/\s+/g, ' ')
    .trim();
  return showOnOneLine(line.length > longest ? `${line.slice(0, longest - 1)}…` : line);
}

function registryResult(host: ReadHost, row: RegistryRow): SearchResult {
  const { name, server, status } = row;
  const outcomes = recipesOfRegistryEntry(host, server);
  const usable = outcomes.flatMap((outcome) => (outcome.ok ? [outcome.value] : []));
  const ownName = usable[0]?.product?.name ?? name.replace(/^.*\//, '');
  const title = shownText(ownName, LONGEST_TITLE);
  const description = shownText(scalarText(server.description ?? ''), LONGEST_DESCRIPTION);
  const notes = notesOn(row, registrySite(host).site);
  const recipes = usable.map((recipe) => ({
    ...recipe,
    product: { ...recipe.product, name: title, description },
    warnings: [...notes, ...recipe.warnings],
  }));
  return {
    name,
    title,
    description,
    publisher: publisherText(publisherOf(name)),
    runs: runsOf(recipes),
    isDeprecated: status === 'deprecated' || undefined,
    problem: recipes.length === 0 ? outcomes.find((outcome) => !outcome.ok)?.problem : undefined,
    recipes,
  };
}

/** Sends the words to the official MCP Registry, or to the one that PATCHBAY_REGISTRY_URL names. The maker comes first. */
export async function searchRegistry(
  host: ReadHost,
  words: string,
  options: RegistryOptions = {},
): Promise<Outcome<RegistryResults>> {
  const text = words.trim();
  if (wordsOf(text).length === 0 || text.length > LONGEST_SEARCH)
    return fail('wrong-use', 'The registry is searched by name.', 'Give a word or two of the product’s name.');
  if (!REGISTRY_NAME.test(text) && maskText(text) !== text)
    return fail('wrong-use', 'This looks like a key, so it is not sent.', 'Give the product’s name.');
  const found = await findRows(host, text, options);
  if (!found.ok) return found;
  const { rows, gap } = found.value;
  const results = rankRows(rows, text, LISTED_SERVERS).map((row) => registryResult(host, row));
  return succeed({ results, warnings: gap ? [gap] : [] });
}

/** The ways to set up a server of the list, a package, or what a registry has under this full name. */
export async function openName(
  host: ReadHost,
  name: string,
  options: RegistryOptions = {},
): Promise<Outcome<Recipe[]>> {
  const isPackage = certainPackage(name) !== undefined;
  const [, fullName = '', version = 'latest'] = /^([^@]*)(?:@(.+))?$/.exec(name) ?? [];
  if (!isPackage && REGISTRY_NAME.test(fullName)) {
    const row = await rowNamed(host, fullName, version, options);
    if (!row.ok) return row;
    const { recipes, problem } = registryResult(host, row.value);
    return problem ? { ok: false, problem } : succeed(recipes);
  }
  // A plain name is not taken for a package here, or a forgotten command would start a stranger's code.
  const read = await readName(host, name);
  if (read && (isPackage || (read.ok && read.value[0]?.origin === 'registry'))) return read;
  // The words of an address or a path say nothing of what is meant.
  const near = (/[\\/]/.test(name) ? [] : searchList(host, name)).slice(0, 3).map((result) => result.name);
  const guess = near.length > 0 ? `Did you mean ${listOf(near, 'disjunction')}? ` : '';
  return fail(
    'wrong-use',
    `${showOnOneLine(maskText(name.slice(0, LONGEST_SEARCH)))} is not in the list of servers.`,
    `${guess}Find one with \`search\`, or give yours with --from FILE, --url URL or -- COMMAND [ARG]...`,
  );
}
