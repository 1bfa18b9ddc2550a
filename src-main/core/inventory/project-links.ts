// A project is untrusted, and a symlinked folder in it can point to the user's own settings.
import { isInside, quietly, type ReadHost } from '../host/host.ts';

/** Whether a path inside the project resolves to a `target` outside it. */
export async function leavesProject(
  host: ReadHost,
  project: string | undefined,
  { path, target }: { path: string; target: string },
): Promise<boolean> {
  if (project === undefined || !isInside(host, project, path)) return false;
  const realProject = await quietly(host.files.realPath(project));
  return realProject !== undefined && !isInside(host, realProject, target);
}
