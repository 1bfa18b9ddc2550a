// The state of one mount of the screens. Two mounts in a page share only the machine and the tests' results.
import type { Recipe } from '../../core/operations/index.ts';
import { titleOf } from '../../core/operations/recipes.ts';
import { PLAIN_APP, vendorApp } from '../../core/operations/wording.ts';
import { type Context, restartWork } from './context.ts';
import { createIdCache } from './id-cache.ts';
import { liveOverviewOf } from './live-overview.ts';
import { loadOffer } from './offer.ts';

export interface Mount {
  context: Context;
  /** Cancels the mount's work. A write that has started is finished. */
  end(): void;
}

export function createMount(shared: Pick<Context, 'desktop' | 'options' | 'machine' | 'tests'>): Mount {
  const { options, machine } = shared;
  const ending = new AbortController();
  let offer: Promise<Recipe | undefined> | undefined;

  async function readOffer(): Promise<Recipe | undefined> {
    const recipe = await loadOffer(machine, options);
    context.app = recipe ? vendorApp(titleOf(recipe)) : PLAIN_APP;
    return recipe;
  }

  const context: Context = {
    ...shared,
    mount: '',
    // A manifest that cannot be read gives no name.
    app: options.manifest === undefined ? PLAIN_APP : { name: 'this app', hasFixedServer: true },
    signal: ending.signal,
    offer: () => offer ?? context.reloadOffer(),
    reloadOffer: () => (offer = readOffer()),

    servers: createIdCache(20),
    edits: createIdCache(20),
    working: new AbortController(),
  };
  ending.signal.addEventListener('abort', () => restartWork(context));
  // It starts to read now, while the page loads.
  liveOverviewOf(context);
  return { context, end: () => ending.abort() };
}
