// The line under a server's name: what it is, where it is on, and what its last test proved.
import type { Overview, ServerTest, ServerView } from '../../src-preload/contract.ts';
import { healthOf, isOn } from '../computer/status.ts';
import { count } from '../parts/words.ts';
import { installOf } from './rows.ts';

export function testsOf(overview: Overview, { entries }: ServerView): ServerTest[] {
  return entries.flatMap((entry) => healthOf(overview, entry).test ?? []);
}

function whatItIs(server: ServerView, tests: readonly ServerTest[]): string | undefined {
  const installed = installOf(server);
  if (installed) return `${installed.name} ${installed.version}, installed.`;
  const { title, version } = tests.find((test) => test.title) ?? {};
  return title && `${[title, version].filter(Boolean).join(' ')}.`;
}

function whereItIsOn({ entries, unreadable }: ServerView): string {
  if (entries.length === 0)
    return unreadable.length > 0 ? 'It is in a file that cannot be read.' : 'No agent has this server any more.';
  const agentsOf = (some: typeof entries): number => new Set(some.map(({ agent }) => agent)).size;
  const [on, all] = [agentsOf(entries.filter(isOn)), agentsOf(entries)];
  if (on === 0) return 'It is switched off everywhere.';
  return on === all ? `On in ${count(on, 'agent')}.` : `On in ${on} of the ${all} agents that have it.`;
}

function whatWasProved(tests: readonly ServerTest[]): string | undefined {
  return tests.length > 0 && tests.every(({ state }) => state === 'working') ? 'It starts.' : undefined;
}

export function headLine(overview: Overview, server: ServerView): string {
  const tests = testsOf(overview, server);
  return [whatItIs(server, tests), whereItIsOn(server), whatWasProved(tests)].filter(Boolean).join(' ');
}
