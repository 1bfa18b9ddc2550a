// Some agents keep the names of switched-off servers in a separate list.
import type { AgentDefinition } from '../catalog/definition.ts';
import type { Container } from '../catalog/mcp-facts.ts';
import { readSettings } from '../catalog/read-settings.ts';
import { unfoldedAt } from '../formats/document.ts';
import type { ReadHost } from '../host/host.ts';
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

export async function switchedOffNames(
  host: ReadHost,
  agent: AgentDefinition,
  project?: string,
  local?: ProjectSection,
): Promise<Set<unknown>> {
  const asSet = (names: unknown): Set<unknown> => new Set(Array.isArray(names) ? names : []);
  const list = agent.mcp?.disabledList;
  if (!list) return new Set();
  // A per-project list is in the project section that is loaded already, so a large file is not read twice.
  if (list.key !== undefined && isPerProject(agent)) {
    if (!local?.document) return new Set();
    const settings = unfoldedAt(local.document, [list.key, local.folder]) ?? null;
    return asSet(list.names({ [list.key]: { [local.folder]: settings } }, local.folder));
  }
  const path = resolvePath(host, list.path, agent)?.path;
  return asSet(path && list.names(await readSettings(host, path, list.format, list.key), project));
}

/** Reads the switch list as a list of entries, so that it is edited, recorded and undone like any other. */
export async function readSwitchList(
  reader: FileReader,
  agent: AgentDefinition,
  own: readonly EntryList[],
  local: ProjectSection | undefined,
): Promise<EntryList | undefined> {
  const list = agent.mcp?.disabledList;
  const section = isPerProject(agent) ? local : undefined;
  if (!list?.edit || (isPerProject(agent) && !section)) return undefined;
  const path = section?.file.location.path ?? resolvePath(reader.host, list.path, agent)?.path;
  if (path === undefined) return undefined;
  const at = [...(section ? [list.key ?? '', section.folder] : []), ...list.edit.at];
  const container: Container = list.edit.value ? { at } : { at, nameAt: [] };
  // In a file that also holds servers, its syntax and its lock are known already.
  const shared = own.find(({ location }) => location.path === path)?.location.facts;
  const location: Location = {
    agent,
    path,
    why: `${agent.name} lists its switched-off servers here.`,
    role: 'chosen',
    facts: { format: list.format, accepts: list.edit.accepts, forms: [], ...shared, container },
    isOwnFile: false,
  };
  return readEntryList(reader, location, section?.file.project);
}
