// The line under a server's name in the list.
import type { ListedServer, Overview, ServerTest } from '../../src-preload/contract.ts';
import { isLost } from '../parts/test-result.tsx';
import { count, folderName, formatTokens, listOf } from '../parts/words.ts';
import { agentNames, agentsDo } from './finding-groups.ts';
import { isOn, testsOf } from './status.ts';

function whereItRuns(entries: readonly ListedServer[]): string {
  const { transport, launch = '', installed } = entries.find((entry) => entry.transport) ?? {};
  if (installed?.kind === 'bridge') return URL.parse(installed.original ?? '')?.host ?? 'On the web';
  if (transport === undefined) return 'Not understood';
  return transport === 'stdio' ? 'Runs locally' : (URL.parse(launch)?.host ?? 'On the web');
}

const MOST_PROJECTS = 2;

function projectNames(paths: readonly string[]): string[] {
  const distinct = [...new Set(paths)];
  return distinct.length > MOST_PROJECTS ? [count(distinct.length, 'project')] : distinct.map(folderName);
}

function whoHasIt(overview: Overview, all: readonly ListedServer[]): string {
  const entries = all.filter(({ plugin }) => !plugin);
  const inPlugin = all.find(({ plugin }) => plugin);
  const kind = inPlugin && `a ${agentNames(overview, [inPlugin])} ${inPlugin.plugin?.kind}`;
  const projects = projectNames(all.flatMap((entry) => (isOn(entry) && entry.project) || []));
  const isUsers = all.some(({ scope }) => scope === 'user');
  const where = projects.length > 0 ? `, ${isUsers ? 'also' : 'only'} in ${listOf(projects)}` : '';
  const offProjects = projectNames(all.flatMap((entry) => entry.offIn ?? ((!isOn(entry) && entry.project) || [])));
  const offWords = (names: readonly string[]): string => (names.length > 0 ? `, off in ${listOf(names)}` : '');
  if (entries.length === 0) return `From ${kind}${where}${offWords(offProjects)}`;
  // With one project in view, an entry that is off there is still on for the others.
  const on = new Set(entries.filter((entry) => isOn(entry) || entry.offIn).map(({ agent }) => agent));
  const off = entries.filter(({ agent }) => !on.has(agent));
  if (on.size === 0) return `Off in ${agentNames(overview, off)}`;
  const offAgents = [...new Set(off.map((entry) => agentNames(overview, [entry])))];
  return `In ${count(on.size, 'agent')}${kind ? ` and ${kind}` : ''}${where}${offWords([...offAgents, ...offProjects])}`;
}

/** The cost is given only if some agent pays it with every message. */
function whatItOffers(tests: readonly ServerTest[]): string | undefined {
  const listed = tests.filter(({ tools }) => tools);
  if (listed.length === 0) return undefined;
  const sentBy = ({ toolList = [] }: ServerTest): typeof toolList => toolList.filter(({ fate }) => fate === 'sent');
  const all = Math.max(...listed.map(({ tools = [] }) => tools.length));
  // A report of an earlier version has only the names.
  const sent = Math.max(...listed.map((test) => (test.toolList ? sentBy(test).length : all)));
  const costs = listed
    .filter(({ loadsAllTools }) => loadsAllTools)
    .map((test) => sentBy(test).reduce((sum, { tokens }) => sum + tokens, 0));
  const cost = Math.max(0, ...costs);
  return `${sent < all ? `${sent} of ` : ''}${count(all, 'tool')}${cost > 0 ? `, about ${formatTokens(cost)} tokens` : ''}`;
}

/** Undefined unless some agent gets none of the server's tools. */
export function whoLosesIt(overview: Overview, tests: readonly ServerTest[]): string | undefined {
  const lost = tests.filter(isLost);
  const causes = lost.flatMap(({ toolList = [] }) => toolList.filter(({ why }) => why).map(({ name }) => name));
  if (causes.length === 0) return lost[0] && `${agentsDo(overview, lost, 'get')} none of its tools`;
  return `${agentsDo(overview, lost, 'drop')} all its tools, because of ${listOf([...new Set(causes)])}`;
}

function whatWentWrong(overview: Overview, tests: readonly ServerTest[]): string | undefined {
  const troubled = tests.filter(({ state }) => state !== 'working');
  const failed = troubled.filter(({ state }) => state === 'failed');
  const worst = failed.find((test) => !isLost(test)) ?? failed[0] ?? troubled[0];
  if (!worst?.problem) return undefined;
  if (isLost(worst)) return whoLosesIt(overview, tests);
  const same = troubled.filter(({ problem }) => problem?.code === worst.problem?.code);
  const agents = agentNames(overview, same);
  const reason = (worst.state === 'failed' && worst.cause) || worst.problem.message;
  return same.length < tests.length && !reason.startsWith(agents) ? `In ${agents}: ${reason}` : reason;
}

/** A test that did not end well gives its reason in place of the rest. */
export function summaryOfServer(overview: Overview, entries: readonly ListedServer[], isRunning: boolean): string {
  const tests = isRunning ? [] : testsOf(overview, entries);
  return (
    whatWentWrong(overview, tests) ?? `${whoHasIt(overview, entries)} · ${whatItOffers(tests) ?? whereItRuns(entries)}`
  );
}
