// The tests that This computer has started. They go on beside a mount's other work, and each server has its own Cancel.
import type { RunningTest } from '../../../src-preload/views.ts';
import { cached, showInvisible, type Testing } from '../../core/operations/index.ts';
import type { Context } from './context.ts';
import { perMount } from './request.ts';

type Entry = Parameters<NonNullable<Testing['signalFor']>>[0];
type Hooks = Pick<Testing, 'signal' | 'signalFor' | 'onResult'>;

interface RunningTests {
  /** A new list each time that a test starts or has a result. */
  list(): readonly RunningTest[];
  run<T>(test: (hooks: Hooks) => Promise<T>): Promise<T>;
  /** Without a name, all of them. */
  cancel(name?: string): void;
}

/** One request's tests. The maps are by the server's name, as the window shows it. */
interface Round {
  stop: AbortController;
  stops: Map<string, AbortController>;
  startedMs: Map<string, number>;
  waiting: Set<Entry>;
}

function nameOf({ ref }: Entry): string {
  return showInvisible(ref.name);
}

function stopOf({ stops }: Round, name: string): AbortController {
  return cached(stops, name, () => new AbortController());
}

function runningIn({ waiting, startedMs }: Round): RunningTest[] {
  return [...new Set([...waiting].map(nameOf))].map((name) => ({
    name,
    startedMs: cached(startedMs, name, Date.now),
  }));
}

function createRunningTests(context: Context): RunningTests {
  const rounds = new Set<Round>();
  let list: readonly RunningTest[] | undefined;

  function noteChange(): void {
    // The window hears once of all that happens before it looks again.
    if (list) context.desktop.tell('testsChanged', undefined, context.mount);
    list = undefined;
  }

  return {
    list: () => (list ??= [...rounds].flatMap(runningIn)),
    async run(test) {
      const round: Round = { stop: new AbortController(), stops: new Map(), startedMs: new Map(), waiting: new Set() };
      rounds.add(round);
      try {
        return await test({
          signal: AbortSignal.any([context.signal, round.stop.signal]),
          signalFor(entry) {
            round.waiting.add(entry);
            noteChange();
            return stopOf(round, nameOf(entry)).signal;
          },
          onResult(entry) {
            round.waiting.delete(entry);
            noteChange();
          },
        });
      } finally {
        rounds.delete(round);
        noteChange();
      }
    },
    cancel(name) {
      for (const round of rounds) (name === undefined ? round.stop : stopOf(round, name)).abort();
    },
  };
}

export const runningTestsOf = perMount(createRunningTests);
