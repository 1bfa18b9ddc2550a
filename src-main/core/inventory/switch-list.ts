// Some agents list their switched-off servers apart from the entries.
import type { AgentDefinition } from '../catalog/definition.ts';
import type { Container } from '../catalog/mcp-facts.ts';
import { readSettings } from '../catalog/read-settings.ts';
import { unfoldedAt } from '../formats/document.ts';
import type { ReadHost } from '../host/host.ts';
import { resolvePath } from '../host/path-template.ts';
import type { LocalPart } from './local-part.ts';
import type { Location } from './locate.ts';
import { type FileUser, type SeenFile, seeFile } from './seen-file.ts';

export function isPerProject({ mcp }: AgentDefinition): boolean {
  return mcp?.disabledList?.key !== undefined && mcp.disabledList.key === mcp.projectsKey;
}

/** A server's name as the agent's list spells it. */
export function listedName({ mcp }: AgentDefinition, name: string): string {
  return mcp?.disabledList?.isLowerCase ? name.toLowerCase() : name;
}

async function readNames(
  host: ReadHost,
  agent: AgentDefinition,
  project?: string,
  local?: LocalPart,
): Promise<unknown> {
  const list = agent.mcp?.disabledList;
  if (!list) return undefined;
  // A list among the projects comes with the local part, which saves reading a large file again.
  if (list.key !== undefined && isPerProject(agent)) {
    if (!local?.document) return undefined;
    const settings = unfoldedAt(local.document, [list.key, local.folder]) ?? null;
    return list.names({ [list.key]: { [local.folder]: settings } }, local.folder);
  }
  const path = resolvePath(host, list.path, agent)?.path;
  return path && list.names(await readSettings(host, path, list.format, list.key), project);
}

export async function switchedOffNames(
  host: ReadHost,
  agent: AgentDefinition,
  project?: string,
  local?: LocalPart,
): Promise<Set<unknown>> {
  const names = await readNames(host, agent, project, local);
  return new Set(Array.isArray(names) ? names : []);
}

/** The list as a file of entries, so that it is edited, recorded and undone like any other. */
export async function seeSwitchList(
  reader: FileUser,
  agent: AgentDefinition,
  own: readonly SeenFile[],
  local: LocalPart | undefined,
): Promise<SeenFile | undefined> {
  const list = agent.mcp?.disabledList;
  const part = isPerProject(agent) ? local : undefined;
  if (!list?.edit || (isPerProject(agent) && !part)) return undefined;
  const path = part?.file.location.path ?? resolvePath(reader.host, list.path, agent)?.path;
  if (path === undefined) return undefined;
  const at = [...(part ? [list.key ?? '', part.folder] : []), ...list.edit.at];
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
  return seeFile(reader, location, part?.file.project);
}
