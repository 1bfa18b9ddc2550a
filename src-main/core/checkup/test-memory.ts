// A test's result stands until its entry changes, or what keeps the agent from starting it does.
import type { Entry } from '../inventory/entry.ts';
import { asLoaded } from '../inventory/layers.ts';
import type { ServerTest } from './test-servers.ts';

/** By entry. It holds what each entry was, secrets included, so it stays in the core. */
export type TestMemory = Map<string, { state: string; test: ServerTest }>;

function keyOf({ ref }: Entry): string {
  return JSON.stringify(ref);
}

function stateOf(entry: Entry): string {
  const state = [asLoaded(entry).raw.value, entry.disabled, entry.block?.problem.code];
  return JSON.stringify(state, (_, value) => (typeof value === 'bigint' ? String(value) : value));
}

export function recall(memory: TestMemory, entry: Entry): ServerTest | undefined {
  const kept = memory.get(keyOf(entry));
  return kept && kept.state === stateOf(entry) ? kept.test : undefined;
}

/** Keeps test results. A test that was cancelled before any output does not replace an earlier result. */
export function remember(memory: TestMemory, tests: ReadonlyMap<Entry, ServerTest>): void {
  for (const [entry, test] of tests) {
    const saysNothing = test.problem?.code === 'cancelled' && test.output === undefined;
    if (!saysNothing || !recall(memory, entry)) memory.set(keyOf(entry), { state: stateOf(entry), test });
  }
}
