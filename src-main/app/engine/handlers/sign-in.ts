// Signing one agent in. The page's address stays here, so a window cannot have any other opened.
import { orThrow } from '../../../core/operations/index.ts';
import { namesIn } from '../../../core/operations/recipes.ts';
import {
  askAboutProject,
  type Context,
  forDisplay,
  type Handlers,
  projectFor,
  refuse,
  requireConfirmation,
  restartWork,
} from '../context.ts';

export function signInHandlers(context: Context): Handlers<'signIn' | 'openSignInPage'> {
  const { desktop, machine, options } = context;
  let page: string | undefined;

  function showPage(address: string): void {
    page = address;
    desktop.showWork({ step: 'sign-in-page' }, context.mount);
  }

  /** Our own test has no token, so it would go on saying that a sign-in is needed. */
  function forgetTests(name: string, agent: string): void {
    for (const [key, { test }] of context.tests)
      if (test.name === name && test.agent === agent) context.tests.delete(key);
  }

  return {
    async signIn({ name, agent, scope, again }) {
      const offer = await context.offer();
      if (offer && options.tools === false && !namesIn(offer).includes(name))
        refuse('This setup is for one particular server.');
      await requireConfirmation(context, 'Start a sign-in?', () => [`${name} in ${agent}`]);
      page = undefined;
      const { signIn } = await import('../../../core/operations/sign-in.ts');
      const where = { definitions: options.definitions, agents: [agent], project: projectFor(context, scope) };
      const how = { again, signal: restartWork(context), onPage: showPage };
      const [result = refuse('The sign-in was cancelled.')] = orThrow(
        await signIn(await machine.current(), name, {
          ...where,
          ...how,
          trustProject: (unapproved) => askAboutProject(context, unapproved),
        }),
      );
      desktop.log(`sign in to ${name} in ${agent}: ${result.state}`);
      if (result.state === 'signed-in' || result.state === 'already-signed-in') forgetTests(name, agent);
      return forDisplay(context, result);
    },
    openSignInPage: async () => void (await desktop.openInBrowser(page ?? refuse('No sign-in is under way.'))),
  };
}
