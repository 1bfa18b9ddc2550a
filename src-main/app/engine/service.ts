// Checks each request, hands it to its handler, and turns every failure into a value.
import { fail, maskText, type Outcome, type ProcessTracker, succeed, UsageError } from '../../core/operations/index.ts';
import { describeCrash } from '../crash.ts';
import { forDisplay } from './context.ts';
import { needsSetup } from './installed.ts';
import { createMachine } from './machine.ts';
import { createMount, type Mount } from './mount.ts';
import { OPENING_REQUESTS } from './opening-requests.ts';
import { CANCELLED, type Desktop, type Engine, INTERNAL_ERROR, type Settings } from './protocol.ts';
import { type RequestRow, requireNeeds } from './request.ts';

type Row = RequestRow<unknown, unknown>;

/** A page does not say when a mount has gone, so the one that was used longest ago gives way. */
const MOST_MOUNTS = 8;
const INVALID_REQUEST = fail(
  'invalid-request',
  'A value is too long, or is not what is expected here.',
  'Check what you entered.',
);

function rowIn(table: Record<string, Row>, method: unknown): Row | undefined {
  return typeof method === 'string' && Object.hasOwn(table, method) ? table[method] : undefined;
}

export function createService(options: Settings, desktop: Desktop, trackProcess?: ProcessTracker): Engine {
  const ending = new AbortController();
  const machine = createMachine(options, ending.signal, desktop, trackProcess);
  const shared = { desktop, options, machine, tests: new Map() };
  const mounts = new Map<string, Mount>();
  // The first mount is made early, so that it looks for agents while the page loads.
  const spare = [createMount(shared)];
  let writing: Promise<unknown> = Promise.resolve();

  function forget(id: string): void {
    mounts.get(id)?.end();
    mounts.delete(id);
  }

  function mountFor(id: string): Mount {
    const mount = mounts.get(id) ?? spare.pop() ?? createMount(shared);
    mount.context.mount = id;
    mounts.delete(id);
    mounts.set(id, mount);
    for (const oldId of [...mounts.keys()].slice(0, -MOST_MOUNTS)) forget(oldId);
    return mount;
  }

  async function answer(method: unknown, given: unknown, mountId: unknown = ''): Promise<Outcome<unknown>> {
    const request = rowIn(OPENING_REQUESTS, method) ?? rowIn((await import('./requests.ts')).REQUESTS, method);
    const parsed = request?.schema.safeParse(given);
    if (!request || !parsed?.success || typeof mountId !== 'string' || mountId.length > 100) return INVALID_REQUEST;
    if (ending.signal.aborted) return CANCELLED;
    const { context } = mountFor(mountId);
    try {
      const result = requireNeeds(context, request.needs).then(() => request.handle(context, parsed.data));
      if (request.writes) writing = Promise.allSettled([writing, result]);
      return succeed(await result);
    } catch (error) {
      if (error instanceof UsageError) return { ok: false, problem: forDisplay(context, error.problem) };
      if (error instanceof Error && error.name === 'AbortError') return CANCELLED;
      desktop.log(maskText(`${method} failed with ${describeCrash(error)}`));
      return INTERNAL_ERROR;
    }
  }

  return {
    answer: async (method, given, mount) => JSON.stringify(await answer(method, given, mount)),
    async isSetupNeeded(orUpdate) {
      try {
        return succeed(await needsSetup(machine, options, orUpdate));
      } catch (error) {
        // A thrown error would lose its class and its problem on the way to another thread.
        if (error instanceof UsageError) return { ok: false, problem: error.problem };
        throw error;
      }
    },
    async forgetMounts() {
      const ids = [...mounts.keys()];
      for (const id of ids) forget(id);
      await Promise.all(ids.map((id) => desktop.noteUnsaved(false, id)));
    },
    async stop() {
      ending.abort();
      for (const mount of [...spare, ...mounts.values()]) mount.end();
      await writing;
    },
  };
}
