// Which files an agent really reads on this machine, and why.
import type { AgentDefinition } from '../catalog/definition.ts';
import type { FileFacts, FileRule, ScopeFacts } from '../catalog/mcp-facts.ts';
import { exists, pathsOf, quietly, type ReadHost } from '../host/host.ts';
import { findAll, findPaths, resolvePath } from '../host/path-template.ts';
import { fail, type Outcome, succeed } from '../problem.ts';

/**
 * `chosen`: where a new server goes. `merged`: also read. `superseded`: read by another version or setup
 * of the agent. `ignored`: never read, though people put servers there.
 */
export type FileRole = 'chosen' | 'merged' | 'superseded' | 'ignored';

export interface Location {
  agent: AgentDefinition;
  path: string;
  why: string;
  role: FileRole;
  facts: FileFacts;
  /** The file holds this one server, and goes when it goes. */
  isOwnFile: boolean;
  /** It stands for one project's part of the user's own file. */
  isLocal?: boolean;
}

const ROLES: readonly FileRole[] = ['chosen', 'merged', 'superseded', 'ignored'];

export function scopeOf(agent: AgentDefinition, project: string | undefined): Outcome<ScopeFacts> {
  if (!agent.mcp) {
    return fail(
      'mcp-unsupported',
      `Patchbay does not know where ${agent.name} keeps its servers.`,
      'Add it in the agent’s own settings.',
    );
  }
  if (project === undefined) return succeed(agent.mcp.user);
  if (agent.mcp.project) return succeed(agent.mcp.project);
  return fail(
    'scope-unsupported',
    `${agent.name} has no settings for a single project.`,
    'Set it up for all projects instead.',
  );
}

async function pathsFor(host: ReadHost, template: string, name: string | undefined): Promise<string[]> {
  const { dirname, basename, join } = pathsOf(host);
  const file = basename(template);
  // A name that could leave the folder has no file of its own.
  if (file.includes('{name}') && name !== undefined && /[\\/]/.test(name)) return [];
  const path = join(
    dirname(template),
    file.replace('{name}', () => name ?? '*'),
  );
  if (file.includes('{name}') && name === undefined) return (await quietly(findPaths(host, path))) ?? [];
  const hasPattern = dirname(path).replace(host.home, '').includes('*');
  const folders = hasPattern ? await quietly(findPaths(host, dirname(path))) : undefined;
  return folders ? folders.map((folder) => join(folder, basename(path))) : [path];
}

/** Without a server's name, files that hold one server each are all listed. */
export async function locateFiles(
  host: ReadHost,
  agent: AgentDefinition,
  { project, name }: { project?: string; name?: string },
): Promise<Outcome<Location[]>> {
  const scope = scopeOf(agent, project);
  if (!scope.ok) return scope;
  const usual = agent.mcp?.file as FileFacts;
  const context = { home: (await agent.movedHome?.(host)) ?? agent.home, project };
  const rules = typeof scope.value.files === 'function' ? await scope.value.files(host) : scope.value.files;

  async function applies({ when }: FileRule, path: string): Promise<boolean> {
    if (when === undefined || when === 'never') return when === undefined;
    return when === 'exists' ? exists(host, path) : (await findAll(host, when, context)).length > 0;
  }

  const locations: Location[] = [];
  for (const rule of rules) {
    const resolved = resolvePath(host, rule.path, context);
    if (!resolved) continue;
    const isMoved =
      resolved.variable !== undefined && rule.when !== 'never' && !/^(LOCAL)?APPDATA$/.test(resolved.variable);
    const why = isMoved ? `${rule.why} ${resolved.variable} points here.` : rule.why;
    const isOpen = rule.also || !locations.some((location) => location.role === 'chosen');
    for (const path of await pathsFor(host, resolved.path, name)) {
      const unchosen = rule.when === 'never' ? 'ignored' : rule.merged ? 'merged' : 'superseded';
      const role = isOpen && (await applies(rule, path)) ? 'chosen' : unchosen;
      const isOwnFile = pathsOf(host).basename(resolved.path).includes('{name}');
      locations.push({ agent, path, why, role, facts: { ...usual, ...rule.file }, isOwnFile });
    }
  }
  const ranked = locations.toSorted((a, b) => ROLES.indexOf(a.role) - ROLES.indexOf(b.role));
  return succeed(ranked.filter(({ path }, index) => ranked.findIndex((other) => other.path === path) === index));
}
