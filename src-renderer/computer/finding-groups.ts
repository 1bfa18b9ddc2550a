// The rows in which findings are shown, and the sentence that counts them.
import type { Overview, OverviewFinding } from '../../src-preload/contract.ts';
import { groupOf } from '../agents/agent-groups.tsx';
import { count, listOf } from '../parts/words.ts';

export interface FindingGroup {
  /** The same in every overview for as long as the cause is there. */
  key: string;
  findings: [OverviewFinding, ...OverviewFinding[]];
}

/** A fault of a whole file stands alone. So does one with an optional repair, which is decided case by case. Each server's missing key is entered by itself. */
function groupKey(finding: OverviewFinding): string {
  const { id, server, isFixOptional, fixDownloads, severity, code, message, hint, cause, fix } = finding;
  return server === undefined || (isFixOptional && !fixDownloads)
    ? id
    : JSON.stringify([severity, code, message, hint, cause, fix, code === 'key-missing' && server]);
}

/** One cause is one group, however many servers and agents it stops. */
export function groupFindings(findings: readonly OverviewFinding[]): FindingGroup[] {
  return [...Map.groupBy(findings, groupKey)].map(([key, own]) => ({ key, findings: own as FindingGroup['findings'] }));
}

export function serversOf({ findings }: FindingGroup): string[] {
  return [...new Set(findings.flatMap(({ server }) => server ?? []))];
}

export function agentName({ agents }: Overview, id: string): string {
  return agents.find((agent) => agent.id === id)?.name ?? id;
}

/** Such as “notes in Cursor and Zed”. */
export function subjectOf(overview: Overview, group: FindingGroup): string {
  const agents = [...new Set(group.findings.flatMap(({ agent }) => agent ?? []))].map((id) => agentName(overview, id));
  return [listOf(serversOf(group)), listOf(agents)].filter(Boolean).join(' in ') || 'This computer';
}

/** Such as “4 servers and 6 agents. 1 problem.” */
export function summaryOf({ servers, agents, findings }: Overview): string {
  const found = agents.filter(({ status }) => status !== 'missing');
  const installed = found.filter((agent) => groupOf(agent) === 'installed').length;
  const traces = found.length - installed;
  const things = [count(new Set(servers.map(({ name }) => name)).size, 'server'), count(installed, 'agent')];
  if (traces > 0) things.push(`traces of ${traces} more`);

  const severities = groupFindings(findings).map(({ findings: [first] }) => first.severity);
  const counted = (severity: string, noun: string): string[] => {
    const { length } = severities.filter((own) => own === severity);
    return length > 0 ? [count(length, noun)] : [];
  };
  return `${listOf(things)}. ${listOf([...counted('error', 'problem'), ...counted('warning', 'warning')]) || 'No problems'}.`;
}

/** Each agent once, as a list in words. */
export function agentNames(overview: Overview, items: readonly { agent: string }[]): string {
  return listOf([...new Set(items.map(({ agent }) => agentName(overview, agent)))]);
}

/** Such as “Zed loads” or “Cursor and Zed load”. */
export function agentsDo(overview: Overview, items: readonly { agent: string }[], verb: string): string {
  return `${agentNames(overview, items)} ${verb}${new Set(items.map(({ agent }) => agent)).size === 1 ? 's' : ''}`;
}
