// The tools that an update has brought, which a server's page marks for as long as the window is open.
import type { ServerView } from '../../../src-preload/views.ts';
import type { Applied } from '../../core/operations/apply.ts';
import type { ServerDetail } from '../../core/operations/one-server.ts';
import type { Written } from '../../core/operations/written.ts';
import type { Context } from './context.ts';
import { perMount } from './request.ts';

/** By the server's name. */
const noted = perMount(() => new Map<string, ServerView['newTools']>());

export function noteNewTools(context: Context, { toolChanges = [] }: Applied, { entries }: Written): void {
  for (const { server, added } of toolChanges) {
    const version = entries.find(({ ref, install }) => ref.name === server && install)?.install?.version;
    if (version) noted(context).set(server, { version, names: added.map(({ name }) => name) });
  }
}

/** Undefined once that version is no longer in use, as after an undo. */
export function newToolsOf(context: Context, { name, entries }: ServerDetail): ServerView['newTools'] {
  const own = noted(context).get(name);
  return entries.some(({ installed }) => installed?.version === own?.version) ? own : undefined;
}
