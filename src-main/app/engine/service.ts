// Checks each request, hands it to its handler, and turns every failure into a value.

import type { Method } from '../../../src-preload/contract.ts';
import { fail, type Outcome, succeed, UsageError } from '../../core/operations/outcome.ts';
import { maskText } from '../../core/operations/safe-text.ts';
import { describeCrash } from '../crash.ts';
import { type Context, forDisplay, type Handlers, restartWork } from './context.ts';
import { changeHandlers } from './handlers/changes.ts';
import { checkupHandlers } from './handlers/checkup.ts';
import { installHandlers } from './handlers/installs.ts';
import { manageHandlers } from './handlers/manage.ts';
import { createScanner } from './handlers/scan.ts';
import { sessionHandlers } from './handlers/session.ts';
import { signInHandlers } from './handlers/sign-in.ts';
import { sourceHandlers } from './handlers/source.ts';
import { createHeld } from './held.ts';
import { isOfferMissing } from './installed.ts';
import { createMachine } from './machine.ts';
import { loadOffer } from './offer.ts';
import { CANCELLED, type Desktop, type Engine, INTERNAL_ERROR, isWrite, type Settings } from './protocol.ts';
import { REQUEST_SCHEMAS } from './request-schemas.ts';

const TOOL_METHODS: readonly Method[] = [
  'history',
  'clearHistory',
  'checkup',
  'openReport',
  'server',
  'chooseEdit',
  'exportSetup',
  'findNewer',
  'unused',
  'removeUnused',
];

export function createService(options: Settings, desktop: Desktop): Engine {
  const ending = new AbortController();
  const { signal } = ending;
  const machine = createMachine(options, signal, desktop);
  let offer: ReturnType<Context['offer']> | undefined;
  const context: Context = {
    desktop,
    options,
    machine,
    signal,
    offer: () => offer ?? context.reloadOffer(),
    reloadOffer: () => (offer = loadOffer(machine.launched, options)),
    savedAnswers: {},
    servers: createHeld(20),
    edits: createHeld(20),
    checkups: createHeld(2),
    tests: new Map(),
    working: new AbortController(),
  };
  signal.addEventListener('abort', () => restartWork(context));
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
  };
  let writing: Promise<unknown> = Promise.resolve();

  async function answer(method: unknown, given: unknown): Promise<Outcome<unknown>> {
    const name = typeof method === 'string' && Object.hasOwn(REQUEST_SCHEMAS, method) ? (method as Method) : undefined;
    const isAllowed = name !== undefined && (options.tools !== false || !TOOL_METHODS.includes(name));
    const parsed = isAllowed ? REQUEST_SCHEMAS[name].safeParse(given) : undefined;
    if (!name || !parsed?.success)
      return fail(
        'invalid-request',
        'A value is too long, or is not what Patchbay expects here.',
        'Check what you entered.',
      );
    try {
      const result = handlers[name](parsed.data as never);
      if (isWrite(name)) writing = Promise.allSettled([writing, result]);
      return succeed(await result);
    } catch (error) {
      if (error instanceof UsageError) return { ok: false, problem: forDisplay(context, error.problem) };
      if (error instanceof Error && error.name === 'AbortError') return CANCELLED;
      desktop.log(maskText(`${name} failed with ${describeCrash(error)}`));
      return INTERNAL_ERROR;
    }
  }

  return {
    answer: async (method, given) => JSON.stringify(await answer(method, given)),
    async isSetupNeeded() {
      try {
        return succeed(await isOfferMissing(machine, options));
      } catch (error) {
        // A thrown error would lose its class and its problem on the way to another thread.
        if (error instanceof UsageError) return { ok: false, problem: error.problem };
        throw error;
      }
    },
    async stop() {
      ending.abort();
      await writing;
    },
  };
}
