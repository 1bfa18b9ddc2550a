// Which agents have anything in a project. One listing of its folder rules out most of their files.
import type { AgentDefinition } from '../catalog/definition.ts';
import { pathsOf, quietly, type ReadHost } from '../host/host.ts';
import { findPaths, type PathSpec, resolvePath } from '../host/path-template.ts';
import type { KnownProject } from './known-projects.ts';

/** A file that agents read in any project, as a path from its top. It may have a `*`. */
export interface ProjectFile {
  agent: AgentDefinition;
  path: string;
}

/** By the first step of their paths, in lower case, since many disks ignore the case. */
export type ProjectFileIndex = ReadonlyMap<string, readonly ProjectFile[]>;

async function specsOf(host: ReadHost, { mcp }: AgentDefinition, project: string): Promise<PathSpec[]> {
  if (!mcp?.project) return [];
  const { files, successor } = mcp.project;
  const rules = typeof files === 'function' ? await files(host, project) : files;
  const read = [...rules.filter(({ when }) => when !== 'never'), successor, mcp.projectDisabledList];
  return read.flatMap((file) => file?.path ?? []);
}

export async function indexProjectFiles(host: ReadHost, agents: readonly AgentDefinition[]): Promise<ProjectFileIndex> {
  const { join, relative, sep } = pathsOf(host);
  const project = join(host.home, 'any-project');
  const index = new Map<string, ProjectFile[]>();
  for (const agent of agents) {
    for (const spec of await specsOf(host, agent, project)) {
      const resolved = resolvePath(host, spec, { project });
      if (!resolved) continue;
      const path = relative(project, resolved.path).replace('{name}', '*');
      const top = path.split(sep)[0]?.toLowerCase() ?? '';
      index.set(top, [...(index.get(top) ?? []), { agent, path }]);
    }
  }
  return index;
}

/** The files that the project may have, by what its folder holds, with their full paths. */
export function possibleFiles(host: ReadHost, index: ProjectFileIndex, project: KnownProject): ProjectFile[] {
  return project.names
    .flatMap((name) => index.get(name.toLowerCase()) ?? [])
    .map(({ agent, path }) => ({ agent, path: pathsOf(host).join(project.path, path) }));
}

export async function agentsWithFiles(
  host: ReadHost,
  index: ProjectFileIndex,
  project: KnownProject,
): Promise<AgentDefinition[]> {
  const each = possibleFiles(host, index, project).map(async ({ agent, path }) =>
    // A file that cannot be inspected counts, so that its fault is reported.
    (await quietly(findPaths(host, path)))?.length === 0 ? [] : [agent],
  );
  return (await Promise.all(each)).flat();
}
