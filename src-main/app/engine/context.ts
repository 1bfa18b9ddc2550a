import type { Answer, Given, Method, Scope } from '../../../src-preload/contract.ts';
import type { Progress } from '../../core/operations/apply.ts';
import type { Examination, Testing, TestMemory } from '../../core/operations/checkup.ts';
import type { Patch, Server, WantedServer } from '../../core/operations/given-server.ts';
import { withTilde } from '../../core/operations/machine.ts';
import { fail, orThrow } from '../../core/operations/outcome.ts';
import type { Answers, Recipe } from '../../core/operations/recipes.ts';
import { mapDeep } from '../../core/operations/safe-text.ts';
import type { Held } from './held.ts';
import type { Machine } from './machine.ts';
import type { Desktop, Settings } from './protocol.ts';

/** A handler throws a `UsageError` for a problem that the window should show. */
export type Handlers<M extends Method = Method> = { [K in M]: (given: Given<K>) => Promise<Answer<K>> };

/** What the handlers of one window share. */
export interface Context {
  desktop: Desktop;
  options: Settings;
  machine: Machine;
  /** Aborts when the window goes. */
  signal: AbortSignal;
  /** The server that a manifest or a host has fixed. */
  offer(): Promise<Recipe | undefined>;
  /** Reads the manifest again, so that “Try again” finds a corrected one. */
  reloadOffer(): Promise<Recipe | undefined>;
  /** The answers that the offered server is set up with. */
  savedAnswers: Answers;
  servers: Held<{ servers: WantedServer<Server>[]; recipe: Recipe }>;
  edits: Held<{ patch: Patch; basis?: Server }>;
  checkups: Held<Examination>;
  /** The folder that the user picked. A window never names one. */
  project?: string;
  tests: TestMemory;
  /** Aborts the download, install, test or sign-in that is under way. */
  working: AbortController;
}

export function refuse(message: string): never {
  return orThrow(fail('not-allowed', message, 'Go back and choose something else.'));
}

export async function requireOwnServer(context: Context): Promise<void> {
  if (await context.offer()) refuse('This setup is for one particular server.');
}

export function projectFor(context: Context, scope: Scope): string | undefined {
  return scope === 'user' ? undefined : (context.project ?? refuse('No project folder has been chosen.'));
}

/** Writes the home folder as `~`, except where the exact text matters. */
export function forDisplay<T>({ machine }: Context, value: T): T {
  return mapDeep(value, {
    text: (text, key) => (key === 'text' || key === 'snippet' ? text : withTilde(machine.launched, text)),
  });
}

/** Ends the work that is under way, and gives the signal for new work. */
export function restartWork(context: Context): AbortSignal {
  context.working.abort();
  context.working = new AbortController();
  if (context.signal.aborted) context.working.abort();
  return context.working.signal;
}

/** For a new round of tests, whose output the window gets as it comes. */
export async function startTesting(context: Context): Promise<Testing> {
  const signal = restartWork(context);
  return {
    signal,
    isShellUnknown: await context.machine.isShellUnknown(),
    onOutput: (launch, output) => context.desktop.showOutput(forDisplay(context, { launch, output })),
  };
}

/** A download reports every few kilobytes, and the window needs only each percent. */
export function progressReporter({ desktop }: Context): (progress: Progress) => void {
  let shown = '';
  return (progress) => {
    const latest = JSON.stringify([progress.step, progress.text, progress.fraction?.toFixed(2)]);
    if (latest === shown) return;
    shown = latest;
    desktop.showWork(progress);
  };
}
