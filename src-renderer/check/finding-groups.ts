// The rows in which findings are shown. This computer and Check this machine both use them, so their counts agree.
import type { Checkup, TaskRequest } from '../../src-preload/contract.ts';
import { type FindingGroup, type NumberedFinding, numbered } from '../manage/findings.ts';
import { listOf } from '../parts/words.ts';

/** A fault of a whole file stands alone. So does one with an optional fix, which is decided case by case. */
function groupKey(finding: NumberedFinding): number | string {
  const { number, server, isFixOptional, severity, code, message, hint, cause, fix } = finding;
  if (server === undefined || isFixOptional) return number;
  return JSON.stringify([severity, code, message, hint, cause, fix]);
}

/** One cause is one row, however many servers and agents it stops. */
export function groupedFindings(checkup: Checkup): FindingGroup[] {
  return [...Map.groupBy(numbered(checkup), groupKey).values()] as FindingGroup[];
}

export function needingAttention(checkup: Checkup): FindingGroup[] {
  return groupedFindings(checkup).filter(([{ severity }]) => severity !== 'info');
}

function serversOf(group: FindingGroup): string[] {
  return [...new Set(group.flatMap(({ server }) => server ?? []))];
}

/** Such as “notes in Cursor and Zed”. */
export function subjectOf({ agents }: Checkup, group: FindingGroup): string {
  const ids = [...new Set(group.flatMap(({ agent }) => agent ?? []))];
  const names = ids.map((id) => agents.find((agent) => agent.id === id)?.name ?? id);
  return [listOf(serversOf(group)), listOf(names)].filter(Boolean).join(' in ') || 'This computer';
}

/** The server whose page can be opened for the row. One that no agent has any more has no page. */
export function serverToOpen({ servers }: Checkup, group: FindingGroup): string | undefined {
  const [only, second] = serversOf(group);
  return second === undefined && servers.some(({ name }) => name === only) ? only : undefined;
}

export function taskToFix(checkupId: string, group: FindingGroup): TaskRequest {
  return { kind: 'fix', checkupId, finding: group.map(({ number }) => number) };
}
