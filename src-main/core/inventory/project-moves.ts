// Finds where a project went, whose folder the ledger knows and the disk no longer has.
import { type CatalogOptions, listAgents } from '../catalog/catalog.ts';
import { digest } from '../hash.ts';
import { isInside, pathsOf, quietly, type ReadHost } from '../host/host.ts';
import { entryIn, openConfig } from '../servers/entries.ts';
import { dialectOf, readEntry } from '../servers/read-entry.ts';
import { SKILL_FILE } from '../servers/skill.ts';
import { readRecords } from '../store/history-store.ts';
import type { Ledger } from '../store/ledger.ts';
import { isOurs, type OwnedEntry } from '../store/owned-entry.ts';
import type { OwnedSkill } from '../store/owned-skill.ts';
import { MAX_FILE_BYTES } from '../store/record.ts';
import { readEach } from '../store/state-files.ts';
import { findKnownProjects } from './known-projects.ts';

export interface ProjectMoves {
  /** From the former folder to today's. */
  moved: ReadonlyMap<string, string>;
  /** The projects that were not found. They may have been deleted. */
  gone: string[];
  /** The projects that may not be read, or whose disk is not there. */
  unreachable: string[];
}

/** A file that we wrote, and how to know it again in another folder. */
interface Trace {
  path: string;
  /** What we wrote to `there` itself is no sign of a move. */
  matches(bytes: Uint8Array, there: string): Promise<boolean>;
}

/** A text that is this short, such as an emptied list of servers, is the same in many projects. */
const FEWEST_TELLING_BYTES = 40;

async function hasOurEntry(options: CatalogOptions, owned: OwnedEntry, bytes: Uint8Array): Promise<boolean> {
  const agent = listAgents(options).find(({ id }) => id === owned.agents[0]);
  const facts = agent?.mcp?.file;
  const document = facts && (await openConfig(bytes, facts));
  if (!agent || !facts || !document?.ok) return false;
  const value = entryIn(document.value, facts, owned.name)?.value;
  return isOurs(owned, readEntry(dialectOf({ agent, facts }), owned.name, value)?.server);
}

async function tracesOf(
  host: ReadHost,
  options: CatalogOptions,
  ledger: Ledger,
  skills: readonly OwnedSkill[],
): Promise<Trace[]> {
  const records = (await readRecords(host, options)).records.filter((record) => 'edits' in record);
  const ofFiles = ledger.files.map(({ id, path, ownedEntries }): Trace => {
    const lastWritten = records.find(({ ledgerFile }) => ledgerFile?.id === id)?.after;
    return {
      path,
      async matches(bytes, there) {
        const taken = ledger.files.find((other) => other.path === there)?.ownedEntries.map(({ name }) => name);
        const free = ownedEntries.filter(({ name }) => !taken?.includes(name));
        if (!taken && bytes.length >= FEWEST_TELLING_BYTES && (await digest(bytes)) === lastWritten) return true;
        return (await Promise.all(free.map((owned) => hasOurEntry(options, owned, bytes)))).includes(true);
      },
    };
  });
  const ofSkills = skills.map(
    ({ path, files }): Trace => ({
      path: pathsOf(host).join(path, SKILL_FILE),
      matches: async (bytes, there) =>
        !skills.some((other) => isInside(host, other.path, there)) &&
        files[SKILL_FILE]?.includes((await digest(bytes)) ?? '') === true,
    }),
  );
  return [...ofFiles, ...ofSkills];
}

/**
 * Looks in the projects that the agents know, beside the former folder, and where the user is. A folder counts when it
 * alone has what we wrote.
 */
export async function findProjectMoves(
  host: ReadHost,
  options: CatalogOptions & { project?: string },
  ledger: Ledger,
  skills: readonly OwnedSkill[],
): Promise<ProjectMoves> {
  const { dirname, join, relative } = pathsOf(host);
  const written = [
    ...ledger.files.flatMap(({ path, ownedEntries }) => ownedEntries.map(({ project }) => ({ path, project }))),
    ...skills,
  ].flatMap(({ path, project }) => (project !== undefined && isInside(host, project, path) ? [project] : []));
  const folders = [...new Set(written)];
  const listings = await Promise.all(folders.map((folder) => quietly(host.files.list(folder))));
  const missing = folders.filter((_, index) => !listings[index]);
  if (missing.length === 0) return { moved: new Map(), gone: [], unreachable: [] };

  const known = await findKnownProjects(host, listAgents(options), ledger);
  const unreachable = missing.filter((folder) =>
    known.some(({ path, state }) => path === folder && state === 'unreachable'),
  );
  const traces = await tracesOf(host, options, ledger, skills);
  const moved = new Map<string, string>();
  for (const former of missing.filter((folder) => !unreachable.includes(folder))) {
    const beside = ((await quietly(host.files.list(dirname(former)))) ?? []).map((name) => join(dirname(former), name));
    const candidates = [...new Set([options.project ?? host.cwd, ...beside, ...known.map(({ path }) => path)])].filter(
      // In the home folder, a project's files are the user's own.
      (folder) => folder !== host.home,
    );
    const own = traces.filter(({ path }) => isInside(host, former, path));
    const found = await readEach(candidates, async (folder) => {
      const each = own.map(async ({ path, matches }) => {
        const there = join(folder, relative(former, path));
        const bytes = await quietly(host.files.read(there, MAX_FILE_BYTES));
        return bytes !== undefined && matches(bytes, there);
      });
      return (await Promise.all(each)).includes(true) ? [folder] : [];
    });
    const [only, another] = found.flat();
    if (only !== undefined && another === undefined) moved.set(former, only);
  }
  return { moved, unreachable, gone: missing.filter((folder) => !moved.has(folder) && !unreachable.includes(folder)) };
}
