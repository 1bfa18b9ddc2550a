// Which files an agent really reads on this machine, and why.
import type { AgentDefinition } from '../catalog/definition.ts';
import type { FileFacts, FileRule, ScopeFacts, Successor, SuccessorUse } from '../catalog/mcp-facts.ts';
import type { Plugin } from '../catalog/plugin-facts.ts';
import { exists, pathsOf, quietly, type ReadHost } from '../host/host.ts';
import { findAll, findPaths, resolvePath } from '../host/path-template.ts';
import { once } from '../host/remembering-host.ts';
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
  /** The file holds a single server, and is deleted with it. */
  isOwnFile: boolean;
  /** With `isOwnFile`: the name of the server that the path was built for. */
  forName?: string;
  /** The location is one project's section of the user's file. */
  isLocal?: boolean;
  /** The file is an administrator's or a plugin's, and is never written. */
  isManaged?: boolean;
  plugin?: Plugin;
  isReadElsewhere?: boolean;
  precedence?: number;
  /** Set on the file that later versions of the agent prefer. */
  successor?: SuccessorUse;
  /** It is written in place of the successor, for a server that the successor cannot take. */
  isFallback?: boolean;
}

const ROLES: readonly FileRole[] = ['chosen', 'merged', 'superseded', 'ignored'];

export function scopeOf(agent: AgentDefinition, project: string | undefined): Outcome<ScopeFacts> {
  if (!agent.mcp) {
    return fail(
      'mcp-unsupported',
      `It is not known where ${agent.name} keeps its servers.`,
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

interface FoundFile {
  path: string;
  forName?: string;
}

/** Files that hold one server each: a path for each of `names`, followed by the files that exist. */
async function ownFiles(host: ReadHost, template: string, names: readonly string[]): Promise<FoundFile[]> {
  const { dirname, basename, join } = pathsOf(host);
  const pathFor = (name: string): string =>
    join(
      dirname(template),
      basename(template).replace('{name}', () => name),
    );
  // Skip names with a slash, which could escape the folder.
  const named = names.filter((name) => !/[\\/]/.test(name)).map((name) => ({ path: pathFor(name), forName: name }));
  const existing = (await quietly(findPaths(host, pathFor('*')))) ?? [];
  return [...named, ...existing.map((path) => ({ path }))];
}

async function filesAt(host: ReadHost, path: string): Promise<FoundFile[]> {
  const { dirname, basename, join, normalize } = pathsOf(host);
  const hasPattern = dirname(path).replace(host.home, '').includes('*');
  const folders = hasPattern ? await quietly(findPaths(host, dirname(path))) : undefined;
  return folders ? folders.map((folder) => ({ path: join(folder, basename(path)) })) : [{ path: normalize(path) }];
}

async function withSuccessor(
  host: ReadHost,
  agent: AgentDefinition,
  { path: spec, why, file, use }: Successor,
  older: readonly Location[],
  project: string | undefined,
): Promise<readonly Location[]> {
  const successor = await once(host, `successor ${agent.id} ${project === undefined}`, () => use(host));
  const resolved = resolvePath(host, spec, { project });
  if (successor === 'unread' || !resolved) return older;
  const isWritten = successor === 'written';
  const own: Location = {
    agent,
    path: pathsOf(host).normalize(resolved.path),
    why: resolved.variable === undefined ? why : `${why} ${resolved.variable} points here.`,
    role: isWritten ? 'chosen' : 'merged',
    facts: { ...(agent.mcp?.file as FileFacts), ...file },
    isOwnFile: false,
    precedence: -1,
    successor,
  };
  const asFallback = (location: Location): Location =>
    location.role === 'chosen' ? { ...location, role: isWritten ? 'merged' : 'chosen', isFallback: true } : location;
  return [...older.map(asFallback), own];
}

/** `names` lists the servers that may get a file of their own. */
export async function locateFiles(
  host: ReadHost,
  agent: AgentDefinition,
  { project, names = [] }: { project?: string; names?: readonly string[] },
): Promise<Outcome<Location[]>> {
  const scope = scopeOf(agent, project);
  if (!scope.ok) return scope;
  const defaults = agent.mcp?.file as FileFacts;
  const context = { home: (await agent.movedHome?.(host)) ?? agent.home, project };
  const rules = typeof scope.value.files === 'function' ? await scope.value.files(host, project) : scope.value.files;

  async function applies({ when, unless }: FileRule, path: string): Promise<boolean> {
    if (unless && (await findAll(host, unless, context)).length > 0) return false;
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
    const canBeChosen = rule.also || !locations.some((location) => location.role === 'chosen');
    const isOwnFile = pathsOf(host).basename(resolved.path).includes('{name}');
    const { isManaged, isReadElsewhere, precedence } = rule;
    const facts = { ...defaults, ...rule.file };
    const unchosen = rule.when === 'never' ? 'ignored' : rule.merged ? 'merged' : 'superseded';
    const found = isOwnFile ? await ownFiles(host, resolved.path, names) : await filesAt(host, resolved.path);
    for (const { path, forName } of found) {
      const role = canBeChosen && (await applies(rule, path)) ? 'chosen' : unchosen;
      locations.push({ agent, path, why, role, facts, isOwnFile, forName, isManaged, isReadElsewhere, precedence });
    }
  }
  const { successor } = scope.value;
  const all = successor ? await withSuccessor(host, agent, successor, locations, project) : locations;
  const ranked = all.toSorted((a, b) => ROLES.indexOf(a.role) - ROLES.indexOf(b.role));
  return succeed(ranked.filter(({ path }, index) => ranked.findIndex((other) => other.path === path) === index));
}
