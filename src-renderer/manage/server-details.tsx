// The body of a server's page, for this computer and for a saved report.
import type { ReactElement } from 'react';
import type { Overview, OverviewFinding, RevealedEntry, ServerView } from '../../src-preload/contract.ts';
import { groupFindings } from '../computer/finding-groups.ts';
import { healthOf, isOn } from '../computer/status.ts';
import { ProblemNotice } from '../parts/notice.tsx';
import { TestProgress } from '../parts/test-progress.tsx';
import { TestOutcomes } from '../parts/test-result.tsx';
import { count } from '../parts/words.ts';
import { CopyButton, EntryRow } from './entry-row.tsx';
import { isSwitchedOn, mainEntryOf, type Row, rowsOf } from './rows.ts';
import { Settings } from './settings.tsx';

interface ServerDetailsProps {
  overview: Overview;
  server: ServerView;
  isReadOnly?: boolean;
  isTesting?: boolean;
  /** The switches that the user has moved. */
  pending?: Readonly<Record<string, boolean>>;
  /** By entry id, while the user has the values shown. */
  revealed?: Readonly<Record<string, RevealedEntry>>;
}

export function whereItIsOn({ entries, unreadable }: ServerView): string {
  if (entries.length === 0)
    return unreadable.length > 0 ? 'It is in a file that cannot be read.' : 'No agent has this server any more.';
  const agentsOf = (some: typeof entries): number => new Set(some.map(({ agent }) => agent)).size;
  const [on, all] = [agentsOf(entries.filter(isOn)), agentsOf(entries)];
  if (on === 0) return 'It is switched off everywhere.';
  return on === all ? `On in ${count(on, 'agent')}.` : `On in ${on} of the ${all} agents that have it.`;
}

/** One that its test's result shows already is left out, unless it has a repair. */
function findingsOf(overview: Overview, { agent, entry, unreadablePath: path }: Row): OverviewFinding[] {
  if (!entry && path === undefined) return [];
  const { findings, test } = healthOf(overview, entry ?? { agent, path });
  const shown = [test?.problem, ...(test?.warnings ?? [])].map((problem) => problem?.code);
  return findings.filter(({ fix, code }) => fix || !shown.includes(code));
}

export function ServerDetails(props: ServerDetailsProps): ReactElement {
  const { overview, server, isReadOnly, isTesting, pending = {}, revealed } = props;
  const rows = rowsOf(server);
  const main = mainEntryOf(server);
  const tests = server.entries.flatMap((entry) => {
    const { test } = healthOf(overview, entry);
    return test ? { ...test, cause: (test.cause && revealed?.[entry.id]?.cause) || test.cause } : [];
  });
  // A fault that reads the same in several agents is shown once, unless each has a repair of its own.
  const shared = groupFindings(rows.flatMap((row) => findingsOf(overview, row)).filter(({ fix }) => !fix)).filter(
    ({ findings }) => findings.length > 1,
  );
  const isShared = (finding: OverviewFinding): boolean => shared.some(({ findings }) => findings.includes(finding));
  return (
    <>
      {main && <Settings server={server} main={main} revealed={revealed?.[main.id]} />}
      {shared.map(({ key, findings: [first] }) => (
        <ProblemNotice key={key} problem={first} tone={first.severity} />
      ))}
      {isTesting ? <TestProgress /> : <TestOutcomes tests={tests} agents={overview.agents} />}
      {rows.length > 0 && (
        <section aria-label="Where it is on">
          <div className="section-head">
            <h2 className="group grow">Where it is on</h2>
            {main && !isReadOnly && (
              <CopyButton name={server.name} source={main}>
                Copy to other agents…
              </CopyButton>
            )}
          </div>
          <ul className="card rows">
            {rows.map((row) => (
              <EntryRow
                key={row.key}
                overview={overview}
                server={server}
                row={row}
                isOn={isSwitchedOn(row, pending)}
                findings={findingsOf(overview, row).filter((finding) => !isShared(finding))}
                revealed={row.entry && revealed?.[row.entry.id]}
                isReadOnly={isReadOnly}
              />
            ))}
          </ul>
        </section>
      )}
    </>
  );
}
