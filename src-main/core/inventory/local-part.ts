// Some agents keep servers for one project in the user's own file, under the project's folder.
import type { AgentDefinition } from '../catalog/definition.ts';
import { valueAt } from '../formats/data.ts';
import type { Document } from '../formats/document.ts';
import { repositoryRoot } from '../host/git.ts';
import { quietly, type ReadHost } from '../host/host.ts';
import type { Outcome } from '../problem.ts';
import { at, type ConfigFile, openConfig, takeSnapshot, withEntries } from './config-file.ts';
import { type Location, locateFiles } from './locate.ts';

export interface LocalPart {
  location: Location;
  read: Outcome<ConfigFile>;
  /** The project's folder as the file spells it. */
  folder: string;
  /** Absent when the whole file is unreadable, and not just this part of it. */
  document?: Document;
}

/** Likeliest first. All the folders and worktrees of one repository share a part. */
async function spellingsOf(host: ReadHost, project: string): Promise<[string, ...string[]]> {
  const real = (await quietly(host.files.realPath(project))) ?? project;
  const root = (await repositoryRoot(host, real)) ?? real;
  return [root, ...[root, real, project].flatMap((path) => [path, path.replaceAll('\\', '/')])];
}

/** Undefined when the agent has no such part for this project. */
export async function readLocalPart(
  host: ReadHost,
  agent: AgentDefinition,
  project: string,
): Promise<LocalPart | undefined> {
  const key = agent.mcp?.projectsKey;
  if (key === undefined) return undefined;
  const locations = await locateFiles(host, agent, {});
  const own = locations.ok ? locations.value[0] : undefined;
  if (!own) return undefined;
  const snapshot = await takeSnapshot(host, own.path, own.facts);

  const readAt = async (folder: string): Promise<LocalPart> => {
    // The agent gives each project its map of servers, even an empty one.
    const container = { ...own.facts.container, at: [key, folder, ...own.facts.container.at], required: true };
    const why = `${agent.name} keeps your private servers for this project here.`;
    const location = { ...own, why, facts: { ...own.facts, container }, isLocal: true };
    if (!snapshot.ok) return { location, folder, read: snapshot };
    const opened = await openConfig(snapshot.value.bytes, location.facts);
    if (!opened.ok) return { location, folder, read: at(own.path, opened) };
    const document = opened.value;
    return { location, folder, document, read: withEntries(own.path, snapshot.value, document, location.facts) };
  };
  const spellings = await spellingsOf(host, project);
  const first = await readAt(spellings[0]);
  if (!first.document) return first;
  const projects = valueAt(first.document.parsed.data, [key]);
  const folder = spellings.find((spelling) => valueAt(projects, [spelling]) !== undefined);
  if (folder === undefined) return undefined;
  return folder === first.folder ? first : readAt(folder);
}
