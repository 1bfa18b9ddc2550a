// Some agents keep servers for one project in the user's own file, under the project's folder.
import type { AgentDefinition } from '../catalog/definition.ts';
import { projectKeysOf } from '../catalog/project-keys.ts';
import { readSettings } from '../catalog/read-settings.ts';
import { type Data, isEmpty, isMap, membersOf, valueAt } from '../formats/data.ts';
import { type Document, unfoldedAt } from '../formats/document.ts';
import { repositoryRoot } from '../host/git.ts';
import { pathsOf, quietly, type ReadHost } from '../host/host.ts';
import { succeed } from '../problem.ts';
import { openConfig } from '../servers/entries.ts';
import { type EntryList, type FileReader, readEntryList } from './entry-list.ts';
import type { Location } from './locate.ts';

export interface ProjectSection {
  file: EntryList;
  /** The project's folder as the file spells it. */
  folder: string;
  /** Absent when the whole file is unreadable, rather than only this section. */
  document?: Document;
  /** The agent has not been used in this project, so the section does not exist yet. */
  isNew?: boolean;
}

/** The keys that the section may be under, likeliest first. All folders and worktrees of a repository share one. */
async function spellingsOf(host: ReadHost, project: string): Promise<string[]> {
  const real = (await quietly(host.files.realPath(project))) ?? project;
  const root = (await repositoryRoot(host, real)) ?? real;
  // The agent no longer reads a section that was written before its folder became part of a repository.
  const paths = root === real ? [real, project] : [root];
  return [...new Set(paths.flatMap((path) => projectKeysOf(host, path)))];
}

async function readAt(
  reader: FileReader,
  userFile: Location,
  key: string,
  folder: string,
  project: string,
): Promise<ProjectSection> {
  // The agent gives each project its map of servers, even an empty one.
  const container = { ...userFile.facts.container, at: [key, folder, ...userFile.facts.container.at], required: true };
  const why = `${userFile.agent.name} keeps your private servers for this project here.`;
  const location = { ...userFile, why, facts: { ...userFile.facts, container }, isLocal: true };
  const file = await readEntryList(reader, location, project);
  if (file.read.ok) return { file, folder, document: file.read.value.document };
  const snapshot = await reader.snapshotOf(location);
  const opened = snapshot.ok ? await openConfig(snapshot.value.bytes, location.facts) : snapshot;
  return { file, folder, document: opened.ok ? opened.value : undefined };
}

/** The parts of a section that are about servers. */
function serverKeysOf({ agent, facts }: Location): string[] {
  return [facts.container.at[0] ?? [], agent.mcp?.disabledList?.edit?.at[0] ?? []].flat();
}

function isInUse(userFile: Location, section: Data | undefined): boolean {
  return serverKeysOf(userFile).some((key) => !isEmpty(valueAt(section, [key])));
}

async function allSections(host: ReadHost, { agent, path, facts }: Location): Promise<Data | undefined> {
  return valueAt(await readSettings(host, path, facts.format), [agent.mcp?.projectsKey ?? '']);
}

/** The folders, with symlinks resolved, whose sections have servers or switches. `files` has the user's lists. */
export async function foldersWithSections(
  host: ReadHost,
  agent: AgentDefinition,
  files: readonly EntryList[],
): Promise<Set<string | undefined>> {
  const userFile = agent.mcp?.projectsKey && files.find(({ ref }) => ref.agent === agent.id)?.location;
  if (!userFile) return new Set();
  const used = membersOf(await allSections(host, userFile)).filter(([, section]) => isInUse(userFile, section));
  return new Set(
    await Promise.all(used.map(([folder]) => quietly(host.files.realPath(pathsOf(host).resolve(folder))))),
  );
}

/**
 * Reads these sections as if the file held nothing else, so that it is not scanned again for each project.
 * Undefined when there is nothing in them to show.
 */
async function excerptReader(
  reader: FileReader,
  userFile: Location,
  folders: readonly string[],
): Promise<FileReader | undefined> {
  const [snapshot, sections] = await Promise.all([reader.snapshotOf(userFile), allSections(reader.host, userFile)]);
  if (!snapshot.ok) return reader;
  if (!folders.some((folder) => isInUse(userFile, valueAt(sections, [folder])))) return undefined;
  const own = folders.flatMap((folder) => {
    const section = valueAt(sections, [folder]);
    const parts = serverKeysOf(userFile).map((key) => [key, valueAt(section, [key])]);
    return section === undefined ? [] : [[folder, Object.fromEntries(parts)]];
  });
  const bytes = Buffer.from(JSON.stringify({ [userFile.agent.mcp?.projectsKey ?? '']: Object.fromEntries(own) }));
  return { ...reader, snapshotOf: async () => succeed({ ...snapshot.value, bytes }) };
}

/** Undefined when the agent has no per-project sections. */
export async function readProjectSection(
  given: FileReader,
  userFile: Location,
  project: string,
): Promise<ProjectSection | undefined> {
  const key = userFile.agent.mcp?.projectsKey;
  if (key === undefined) return undefined;
  const [usual = project, ...others] = await spellingsOf(given.host, project);
  const reader = given.isForViewing ? await excerptReader(given, userFile, [usual, ...others]) : given;
  if (!reader) return undefined;
  const first = await readAt(reader, userFile, key, usual, project);
  if (!first.document) return first;
  const projects = valueAt(first.document.parsed.data, [key]);
  const existing = [usual, ...others].filter((spelling) => valueAt(projects, [spelling]) !== undefined);
  const sections = await Promise.all(
    existing.map((folder) => (folder === usual ? first : readAt(reader, userFile, key, folder, project))),
  );
  // An editor and a terminal spell the drive differently, which leaves two sections, often with servers in only one.
  const section = sections.find(({ file }) => file.read.ok && file.read.value.entries.length > 0) ?? sections[0];
  return { ...(section ?? first), isNew: section === undefined };
}

/** The sections of all projects that have one of these servers, or any server if `names` is `all`. */
export async function readProjectSections(
  reader: FileReader,
  userFile: EntryList,
  names: readonly string[] | 'all',
): Promise<EntryList[]> {
  const { agent, facts } = userFile.location;
  const key = agent.mcp?.projectsKey;
  if (key === undefined || !userFile.read.ok) return [];
  const { document } = userFile.read.value;
  const isFolded = typeof valueAt(document.parsed.data, [key]) === 'string';
  const projects = isFolded ? valueAt(unfoldedAt(document, []), [key]) : unfoldedAt(document, [key]);
  const folders = membersOf(projects).filter(([, settings]) => {
    const servers = valueAt(settings, facts.container.at);
    return isMap(servers) && Object.keys(servers).some((name) => names === 'all' || names.includes(name));
  });
  const sections = folders.map(([folder]) =>
    readAt(reader, userFile.location, key, folder, pathsOf(reader.host).normalize(folder)),
  );
  return (await Promise.all(sections)).map(({ file }) => file);
}
