// The line under a server's name: what it is, where it is on, and what its last test proved.
import type { Overview, ServerTest, ServerView } from '../../src-preload/contract.ts';
import { whoLosesIt } from '../computer/server-summary.ts';
import { healthOf, isInUse, isOn, testsOf } from '../computer/status.ts';
import { isLost, leastProved } from '../parts/test-result.tsx';
import { count } from '../parts/words.ts';
import { installOf } from './rows.ts';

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
  const [on, all] = [agentsOf(entries.filter(isOn)), agentsOf(entries.filter(({ isSwitchOnly }) => !isSwitchOnly))];
  if (on === 0)
    return entries.some(({ offIn }) => offIn)
      ? 'It is switched off in this project.'
      : 'It is switched off everywhere.';
  return on === all ? `On in ${count(on, 'agent')}.` : `On in ${on} of the ${all} agents that have it.`;
}

/** Any other failure has a notice of its own. */
function whatWasProved(overview: Overview, { entries }: ServerView, tests: readonly ServerTest[]): string | undefined {
  const others = tests.filter((test) => !isLost(test));
  const proof = others.every(({ state }) => state === 'working') && leastProved(others)?.proof;
  const loss = whoLosesIt(overview, tests);
  const isPartial = entries.some((entry) => isInUse(entry) && !healthOf(overview, entry).test);
  return [proof && isPartial ? 'It is only partly tested.' : proof, loss && `${loss}.`].filter(Boolean).join(' ');
}

export function headLine(overview: Overview, server: ServerView): string {
  const tests = testsOf(overview, server.entries);
  return [whatItIs(server, tests), whereItIsOn(server), whatWasProved(overview, server, tests)]
    .filter(Boolean)
    .join(' ');
}
