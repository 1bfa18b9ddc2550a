// Choosing a project, and which places This computer shows.
import type { ProjectOption } from '../../../../src-preload/views.ts';
import { forDisplay } from '../context.ts';
import { projectFinder, projectOptions, remember } from '../places.ts';
import { request } from '../request.ts';
import { placeView, word } from '../schemas.ts';

export const PROJECT_REQUESTS = {
  projects: request({
    needs: [],
    handle: async (context): Promise<ProjectOption[]> => forDisplay(context, await projectOptions(context)),
  }),

  /** `id` is one that `projects` gave. Gives the folder. */
  chooseProject: request({
    given: { id: word },
    needs: [],
    async handle(context, { id }): Promise<string | undefined> {
      context.project = await projectFinder(context)('project', id);
      return forDisplay(context, context.project);
    },
  }),

  /** Gives the folder, or undefined when the user picks none. */
  pickProject: request({
    needs: [],
    async handle(context): Promise<string | undefined> {
      const folder = await context.desktop.pickPath({ kind: 'folder', title: 'Choose the project’s folder' });
      context.project = folder ?? context.project;
      await remember(context, undefined, folder);
      return forDisplay(context, folder);
    },
  }),

  /** For the next launch. `project` stands for the one that is chosen now. */
  rememberView: request({
    given: { view: placeView },
    needs: ['tools'],
    writes: true,
    handle: (context, { view }): Promise<void> => remember(context, view),
  }),
};
