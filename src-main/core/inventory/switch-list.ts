// Some agents keep the names of switched-off servers in a separate list.
import type { AgentDefinition } from '../catalog/definition.ts';
import type { Container, DisabledList } from '../catalog/mcp-facts.ts';
import { readSettings } from '../catalog/read-settings.ts';
import { unfoldedAt } from '../formats/document.ts';
import { groupBy } from '../group-by.ts';
import { isSamePath, type ReadHost } from '../host/host.ts';
import { resolvePath } from '../host/path-template.ts';
import { type EntryList, type FileReader, readEntryList } from './entry-list.ts';
import type { Location } from './locate.ts';
import type { ProjectSection } from './project-section.ts';

export function isPerProject({ mcp }: AgentDefinition): boolean {
  return mcp?.disabledList?.key !== undefined && mcp.disabledList.key === mcp.projectsKey;
}

/** A server's name as the agent's list spells it. */
export function listedName({ mcp }: AgentDefinition, name: string): string {
  return mcp?.disabledList?.isLowerCase ? name.toLowerCase() : name;
}

function asSet(names: unknown): Set<unknown> {
  return new Set(Array.isArray(names) ? names : []);
}

async function namesIn(
  host: ReadHost,
  { home }: AgentDefinition,
  list: DisabledList | undefined,
  project?: string,
): Promise<Set<unknown>> {
  const path = list && resolvePath(host, list.path, { home, project })?.path;
  return asSet(path && list.names(await readSettings(host, path, list.format, list.key), project));
}

/** The names that are off in all projects, as `listedName` spells them. */
export function switchedOffNames(host: ReadHost, agent: AgentDefinition, project?: string): Promise<Set<unknown>> {
  return namesIn(host, agent, isPerProject(agent) ? undefined : agent.mcp?.disabledList, project);
}

/** The names that are off in this project alone. */
export async function namesOffInProject(
  host: ReadHost,
  agent: AgentDefinition,
  project: string | undefined,
  local: ProjectSection | undefined,
): Promise<Set<unknown>> {
  const list = agent.mcp?.disabledList;
  // A per-project list is in the project section that is loaded already, so a large file is not read twice.
  if (list?.key !== undefined && isPerProject(agent)) {
    const settings = local?.document && unfoldedAt(local.document, [list.key, local.folder]);
    return asSet(settings && list.names({ [list.key]: { [local.folder]: settings } }, local.folder));
  }
  return namesIn(host, agent, projectListOf(host, agent, project), project);
}

/** In the home folder, a project's file would be the user's own. */
function projectListOf(
  host: ReadHost,
  { mcp }: AgentDefinition,
  project: string | undefined,
): DisabledList | undefined {
  return project === undefined || isSamePath(host, project, host.home) ? undefined : mcp?.projectDisabledList;
}

/** The per-project lists in the user's own file in which we have switched off one of these names. */
export function readOurPrivateSwitches(
  reader: FileReader,
  { location: userFile, ledgerFile }: EntryList,
  names: readonly string[] | 'all',
): Promise<EntryList[]> {
  const { agent, facts } = userFile;
  const last = isPerProject(agent) ? agent.mcp?.disabledList?.edit?.at.at(-1) : undefined;
  const ours = ledgerFile.ownedEntries.filter(
    ({ name, container, project }) => project && container.at(-1) === last && (names === 'all' || names.includes(name)),
  );
  const lists = [...groupBy(ours, ({ container }) => container.join('\0')).values()].map(([{ container, project }]) => {
    const location = { ...userFile, facts: { ...facts, container: { at: container, nameAt: [] } }, isLocal: true };
    return readEntryList(reader, location, project);
  });
  return Promise.all(lists);
}

/** Reads the switch lists as lists of entries, so that they are edited, recorded and undone like any other. */
export async function readSwitchLists(
  reader: FileReader,
  agent: AgentDefinition,
  own: readonly EntryList[],
  project: string | undefined,
  local: ProjectSection | undefined,
): Promise<EntryList[]> {
  async function read(list: DisabledList | undefined, folder?: string, section?: ProjectSection): Promise<EntryList[]> {
    if (!list?.edit) return [];
    const path =
      section?.file.location.path ?? resolvePath(reader.host, list.path, { home: agent.home, project: folder })?.path;
    if (path === undefined) return [];
    const at = [...(section ? [list.key ?? '', section.folder] : []), ...list.edit.at];
    const container: Container = list.edit.value ? { at } : { at, nameAt: [] };
    // In a file that also holds servers, its syntax and its lock are known already.
    const shared = own.find(({ location }) => location.path === path)?.location.facts;
    const location: Location = {
      agent,
      path,
      why: `${agent.name} lists ${folder === undefined ? 'its' : 'this project’s'} switched-off servers here.`,
      role: 'chosen',
      facts: { format: list.format, accepts: list.edit.accepts, forms: [], ...shared, container },
      isOwnFile: false,
      isLocal: section && true,
    };
    return [{ ...(await readEntryList(reader, location, folder)), isUnopened: section?.isNew }];
  }
  const { disabledList } = agent.mcp ?? {};
  if (isPerProject(agent)) return local ? read(disabledList, project, local) : [];
  return [...(await read(disabledList)), ...(await read(projectListOf(reader.host, agent, project), project))];
}
