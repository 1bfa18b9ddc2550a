// Some agents keep servers for one project in the user's own file, under the project's folder.
import { valueAt } from '../formats/data.ts';
import type { Document } from '../formats/document.ts';
import { repositoryRoot } from '../host/git.ts';
import { quietly, type ReadHost } from '../host/host.ts';
import { openConfig } from '../servers/entries.ts';
import type { Location } from './locate.ts';
import { type Reader, type SeenFile, seeFile } from './seen-file.ts';

export interface LocalPart {
  file: SeenFile;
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

/** `own` is the user's own file. Undefined when the agent has no such part for this project. */
export async function readLocalPart(reader: Reader, own: Location, project: string): Promise<LocalPart | undefined> {
  const key = own.agent.mcp?.projectsKey;
  if (key === undefined) return undefined;

  const readAt = async (folder: string): Promise<LocalPart> => {
    // The agent gives each project its map of servers, even an empty one.
    const container = { ...own.facts.container, at: [key, folder, ...own.facts.container.at], required: true };
    const why = `${own.agent.name} keeps your private servers for this project here.`;
    const location = { ...own, why, facts: { ...own.facts, container }, isLocal: true };
    const file = await seeFile(reader, location, project);
    if (file.read.ok) return { file, folder, document: file.read.value.document };
    const snapshot = await reader.snapshotOf(location);
    const opened = snapshot.ok ? await openConfig(snapshot.value.bytes, location.facts) : snapshot;
    return { file, folder, document: opened.ok ? opened.value : undefined };
  };

  const spellings = await spellingsOf(reader.host, project);
  const first = await readAt(spellings[0]);
  if (!first.document) return first;
  const projects = valueAt(first.document.parsed.data, [key]);
  const folder = spellings.find((spelling) => valueAt(projects, [spelling]) !== undefined);
  if (folder === undefined) return undefined;
  return folder === first.folder ? first : readAt(folder);
}
