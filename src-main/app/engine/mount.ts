// The state and the handlers of one mount of the screens. Two mounts in a page share only the machine and the tests' results.
import { installerName } from '../../core/operations/brand.ts';
import type { Recipe } from '../../core/operations/index.ts';
import { titleOf } from '../../core/operations/recipes.ts';
import { type Context, type Handlers, restartWork } from './context.ts';
import { changeHandlers } from './handlers/changes.ts';
import { checkupHandlers } from './handlers/checkup.ts';
import { installHandlers } from './handlers/installs.ts';
import { manageHandlers } from './handlers/manage.ts';
import { reportHandlers } from './handlers/reports.ts';
import { createScanner } from './handlers/scan.ts';
import { sessionHandlers } from './handlers/session.ts';
import { signInHandlers } from './handlers/sign-in.ts';
import { sourceHandlers } from './handlers/source.ts';
import { createIdCache } from './id-cache.ts';
import { loadOffer } from './offer.ts';

export interface Mount {
  context: Context;
  handlers: Handlers;
  /** Cancels the mount's work. A write that has started is finished. */
  end(): void;
}

export function createMount(shared: Pick<Context, 'desktop' | 'options' | 'machine' | 'tests'>): Mount {
  const { options, machine } = shared;
  const ending = new AbortController();
  let offer: Promise<Recipe | undefined> | undefined;

  async function readOffer(): Promise<Recipe | undefined> {
    const recipe = await loadOffer(machine, options);
    context.brandName = recipe && installerName(titleOf(recipe));
    return recipe;
  }

  const context: Context = {
    ...shared,
    mount: '',
    // A manifest that cannot be read gives no name.
    brandName: options.manifest === undefined ? undefined : 'this app',
    signal: ending.signal,
    offer: () => offer ?? context.reloadOffer(),
    reloadOffer: () => (offer = readOffer()),

    servers: createIdCache(20),
    edits: createIdCache(20),
    checkups: createIdCache(2),
    working: new AbortController(),
  };
  ending.signal.addEventListener('abort', () => restartWork(context));
  const scanner = createScanner(context);
  const handlers: Handlers = {
    scan: scanner.scan,
    ...sessionHandlers(context),
    ...sourceHandlers(context),
    ...changeHandlers(context),
    ...manageHandlers(context),
    ...installHandlers(context),
    ...signInHandlers(context),
    ...checkupHandlers(context, scanner),
    ...reportHandlers(context),
  };
  return { context, handlers, end: () => ending.abort() };
}
