// Some agents keep servers for one project in the user's own file, under the project's folder.

import { isMap, valueAt } from '../formats/data.ts';
import type { Document } from '../formats/document.ts';
import { unfoldedAt } from '../formats/document.ts';
import { repositoryRoot } from '../host/git.ts';
import { pathsOf, quietly, type ReadHost } from '../host/host.ts';
import { openConfig } from '../servers/entries.ts';
import type { Location } from './locate.ts';
import { type FileUser, type SeenFile, seeFile } from './seen-file.ts';

export interface LocalPart {
  file: SeenFile;
  /** The project's folder as the file spells it. */
  folder: string;
  /** Absent when the whole file is unreadable, and not just this part of it. */
  document?: Document;
  /** The agent has not been used in this project, so the file has no such part yet. */
  isNew?: boolean;
}

/** Likeliest first. All the folders and worktrees of one repository share a part. */
async function spellingsOf(host: ReadHost, project: string): Promise<[string, ...string[]]> {
  const real = (await quietly(host.files.realPath(project))) ?? project;
  const root = (await repositoryRoot(host, real)) ?? real;
  // A part from before its folder was in a repository is no longer read.
  const paths = root === real ? [real, project] : [root];
  return [root, ...paths.flatMap((path) => [path, path.replaceAll('\\', '/')])];
}

async function readAt(
  reader: FileUser,
  own: Location,
  key: string,
  folder: string,
  project: string,
): Promise<LocalPart> {
  // The agent gives each project its map of servers, even an empty one.
  const container = { ...own.facts.container, at: [key, folder, ...own.facts.container.at], required: true };
  const why = `${own.agent.name} keeps your private servers for this project here.`;
  const location = { ...own, why, facts: { ...own.facts, container }, isLocal: true };
  const file = await seeFile(reader, location, project);
  if (file.read.ok) return { file, folder, document: file.read.value.document };
  const snapshot = await reader.snapshotOf(location);
  const opened = snapshot.ok ? await openConfig(snapshot.value.bytes, location.facts) : snapshot;
  return { file, folder, document: opened.ok ? opened.value : undefined };
}

/** `own` is the user's own file. Undefined when the agent keeps no such parts. */
export async function readLocalPart(reader: FileUser, own: Location, project: string): Promise<LocalPart | undefined> {
  const key = own.agent.mcp?.projectsKey;
  if (key === undefined) return undefined;
  const spellings = await spellingsOf(reader.host, project);
  const first = await readAt(reader, own, key, spellings[0], project);
  if (!first.document) return first;
  const projects = valueAt(first.document.parsed.data, [key]);
  const folder = spellings.find((spelling) => valueAt(projects, [spelling]) !== undefined);
  // The agent itself writes a new project's folder with forward slashes.
  const wanted = folder ?? (reader.host.platform === 'win32' ? first.folder.replaceAll('\\', '/') : first.folder);
  const part = wanted === first.folder ? first : await readAt(reader, own, key, wanted, project);
  return { ...part, isNew: folder === undefined };
}

/** The parts of all projects that have one of these servers, or with `all` any server. */
export async function readLocalParts(
  reader: FileUser,
  own: SeenFile,
  names: readonly string[] | 'all',
): Promise<SeenFile[]> {
  const { agent, facts } = own.location;
  const key = agent.mcp?.projectsKey;
  if (key === undefined || !own.read.ok) return [];
  const { document } = own.read.value;
  const isFolded = typeof valueAt(document.parsed.data, [key]) === 'string';
  const projects = isFolded ? valueAt(unfoldedAt(document, []), [key]) : unfoldedAt(document, [key]);
  const folders = Object.entries(isMap(projects) ? projects : {}).filter(([, settings]) => {
    const servers = valueAt(settings, facts.container.at);
    return isMap(servers) && Object.keys(servers).some((name) => names === 'all' || names.includes(name));
  });
  const parts = folders.map(([folder]) =>
    readAt(reader, own.location, key, folder, pathsOf(reader.host).normalize(folder)),
  );
  return (await Promise.all(parts)).map(({ file }) => file);
}
