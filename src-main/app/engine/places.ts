// The projects that a window can choose among. It names one by its id, and only a folder dialog adds to them.
import type { PlaceView, ProjectOption } from '../../../src-preload/views.ts';
import { quietly, type Scope } from '../../core/operations/index.ts';
import {
  type PlaceChoice,
  projectFolders,
  projectIdOf,
  readPlaceChoice,
  rememberPlace,
} from '../../core/operations/projects.ts';
import { type Context, refuse } from './context.ts';
import { perMount } from './request.ts';

/** A vendor's installer neither uses nor changes the choice that was made in Patchbay, and reads no project unasked. */
function remembers({ options }: Context): boolean {
  return options.manifest === undefined && options.server === undefined && options.tools !== false;
}

async function restore(context: Context): Promise<PlaceView> {
  if (!remembers(context)) return 'user';
  // The first screen does not wait for the login shell.
  const host = context.machine.launched;
  const { view, project } = await readPlaceChoice(host);
  if (view !== 'project') return view;
  if (project === undefined || (await quietly(host.files.stat(project)))?.kind !== 'folder') return 'everywhere';
  context.project ??= project;
  return view;
}

/** The view of the last launch. Its project becomes the chosen one, unless that folder has gone. */
export const restoredViewOf = perMount(restore);

export async function remember(
  context: Context,
  view: PlaceChoice['view'] | undefined,
  picked?: string,
): Promise<void> {
  const choice = view && { view, project: view === 'project' ? context.project : undefined };
  if (remembers(context) && (choice || picked)) await rememberPlace(context.machine.launched, choice ?? {}, picked);
}

async function foldersOf(context: Context): Promise<{ path: string; isHome?: boolean }[]> {
  const known = await projectFolders(await context.machine.current(), { definitions: context.options.definitions });
  const { project } = context;
  return project === undefined ? known : [...known.filter(({ path }) => path !== project), { path: project }];
}

export async function projectOptions(context: Context): Promise<ProjectOption[]> {
  const folders = (await foldersOf(context)).filter(({ isHome }) => !isHome);
  return folders.map(({ path }) => ({ id: projectIdOf(path), path })).sort((a, b) => a.path.localeCompare(b.path));
}

/** Gives the folder that a scope and an id stand for. Without an id, that is the chosen project. */
export function projectFinder(context: Context): (scope: Scope, id?: string) => Promise<string | undefined> {
  let folders: ReturnType<typeof foldersOf> | undefined;
  return async (scope, id) => {
    if (scope === 'user') return undefined;
    if (id === undefined) return context.project ?? refuse('No project folder has been chosen.');
    folders ??= foldersOf(context);
    return (
      (await folders).find(({ path }) => projectIdOf(path) === id)?.path ?? refuse('That project is no longer there.')
    );
  };
}
