// Signing agents in. The page's address stays here, so a window cannot have any other opened.
import * as z from 'zod/mini';
import type { SignInProgress, SignInTarget } from '../../../../src-preload/views.ts';
import { orThrow } from '../../../core/operations/index.ts';
import { namesIn } from '../../../core/operations/recipes.ts';
import type { SignIn } from '../../../core/operations/sign-in.ts';
import { askAboutProject, type Context, forDisplay, refuse, requireConfirmation } from '../context.ts';
import { projectFinder } from '../places.ts';
import { FOR_ONE_SERVER, request } from '../request.ts';
import { signInTarget } from '../schemas.ts';
import { type SignInHooks, signInQueueOf } from '../sign-in-queue.ts';

/** Our own test has no token, so it would go on saying that a sign-in is needed. */
function forgetTests(context: Context, name: string, agent: string): void {
  for (const [key, { test }] of context.tests)
    if (test.name === name && test.agent === agent) context.tests.delete(key);
}

async function signInFor(
  context: Context,
  target: SignInTarget,
  how: SignInHooks & { again: boolean },
): Promise<SignIn> {
  const { name, agent, scope, projectId } = target;
  const offer = await context.offer();
  if (offer && context.options.tools === false && !namesIn(offer).includes(name)) refuse(FOR_ONE_SERVER);
  await requireConfirmation(context, 'Start a sign-in?', () => [`${name} in ${agent}`]);
  const { signIn } = await import('../../../core/operations/sign-in.ts');
  const [result = refuse('No agent has signed in.')] = orThrow(
    await signIn(await context.machine.current(), name, {
      ...how,
      definitions: context.options.definitions,
      agents: [agent],
      project: await projectFinder(context)(scope, projectId),
      trustProject: (unapproved) => askAboutProject(context, unapproved),
    }),
  );
  context.desktop.log(`sign in to ${name} in ${agent}: ${result.state}`);
  if (result.state === 'signed-in' || result.state === 'already-signed-in') forgetTests(context, name, agent);
  return forDisplay(context, result);
}

export const SIGN_IN_REQUESTS = {
  signIn: request({
    given: { ...signInTarget.shape, again: z.boolean() },
    needs: [],
    handle: (context, { again, ...target }): Promise<SignIn> =>
      signInQueueOf(context).run(target, (hooks) => signInFor(context, target, { ...hooks, again })),
  }),

  /** The sign-in whose turn it is, if any. */
  currentSignIn: request({
    needs: [],
    handle: async (context): Promise<SignInProgress> => {
      const { target, agentName, address } = signInQueueOf(context).current() ?? {};
      return { target, agentName, hasPage: address !== undefined };
    },
  }),

  cancelSignIn: request({
    given: signInTarget.shape,
    needs: [],
    handle: async (context, target): Promise<void> => signInQueueOf(context).cancel(target),
  }),

  /** Opens the page of the sign-in that is under way once more. */
  openSignInPage: request({
    needs: [],
    handle: async (context): Promise<void> =>
      context.desktop.openInBrowser(signInQueueOf(context).current()?.address ?? refuse('No sign-in is under way.')),
  }),
};
