// Signing one agent in. The page's address stays here, so a window cannot have any other opened.
import * as z from 'zod/mini';
import { orThrow } from '../../../core/operations/index.ts';
import { namesIn } from '../../../core/operations/recipes.ts';
import type { SignIn } from '../../../core/operations/sign-in.ts';
import { askAboutProject, type Context, forDisplay, refuse, requireConfirmation, restartWork } from '../context.ts';
import { projectFinder } from '../places.ts';
import { perMount, request } from '../request.ts';
import { agentScope, text } from '../schemas.ts';

const pageOf = perMount((): { address?: string } => ({}));

function showPage(context: Context, address: string): void {
  pageOf(context).address = address;
  context.desktop.tell('workProgress', { step: 'sign-in-page' }, context.mount);
}

/** Our own test has no token, so it would go on saying that a sign-in is needed. */
function forgetTests(context: Context, name: string, agent: string): void {
  for (const [key, { test }] of context.tests)
    if (test.name === name && test.agent === agent) context.tests.delete(key);
}

export const SIGN_IN_REQUESTS = {
  signIn: request({
    given: { ...agentScope.shape, name: text, again: z.boolean() },
    needs: [],
    async handle(context, { name, agent, scope, projectId, again }): Promise<SignIn> {
      const offer = await context.offer();
      if (offer && context.options.tools === false && !namesIn(offer).includes(name))
        refuse('This setup is for one particular server.');
      await requireConfirmation(context, 'Start a sign-in?', () => [`${name} in ${agent}`]);
      pageOf(context).address = undefined;
      const { signIn } = await import('../../../core/operations/sign-in.ts');
      const where = {
        definitions: context.options.definitions,
        agents: [agent],
        project: await projectFinder(context)(scope, projectId),
      };
      const how = { again, signal: restartWork(context), onPage: (address: string) => showPage(context, address) };
      const [result = refuse('The sign-in was cancelled.')] = orThrow(
        await signIn(await context.machine.current(), name, {
          ...where,
          ...how,
          trustProject: (unapproved) => askAboutProject(context, unapproved),
        }),
      );
      context.desktop.log(`sign in to ${name} in ${agent}: ${result.state}`);
      if (result.state === 'signed-in' || result.state === 'already-signed-in') forgetTests(context, name, agent);
      return forDisplay(context, result);
    },
  }),

  /** Opens the page of the sign-in that is under way once more. */
  openSignInPage: request({
    needs: [],
    handle: async (context): Promise<void> =>
      context.desktop.openInBrowser(pageOf(context).address ?? refuse('No sign-in is under way.')),
  }),
};
