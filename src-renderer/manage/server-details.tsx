// The body of a server's page, for this computer and for a saved report.
import type { ReactElement } from 'react';
import type { Overview, OverviewFinding, RevealedEntry, ServerView } from '../../src-preload/contract.ts';
import { groupFindings } from '../computer/finding-groups.ts';
import { healthOf } from '../computer/status.ts';
import type { ServerTab } from '../flow/screens.ts';
import { ProblemNotice } from '../parts/notice.tsx';
import { type Tab, Tabs } from '../parts/tabs.tsx';
import { TestProgress } from '../parts/test-progress.tsx';
import { TestOutcomes } from '../parts/test-result.tsx';
import { CopyButton, EntryRow } from './entry-row.tsx';
import { OutputTab } from './output-tab.tsx';
import { isSwitchedOn, mainEntryOf, type Row, rowsOf } from './rows.ts';
import { Settings } from './settings.tsx';

interface ServerDetailsProps {
  overview: Overview;
  server: ServerView;
  tab: ServerTab | undefined;
  onTab(tab: ServerTab): void;
  isReadOnly?: boolean;
  isTesting?: boolean;
  /** The switches that the user has moved. */
  pending?: Readonly<Record<string, boolean>>;
  /** By entry id, while the user has the values shown. */
  revealed?: Readonly<Record<string, RevealedEntry>>;
}

/** One that its test's result shows already is left out, unless it has a repair. */
function findingsOf(overview: Overview, { agent, entry, unreadablePath: path }: Row): OverviewFinding[] {
  if (!entry && path === undefined) return [];
  const { findings, test } = healthOf(overview, entry ?? { agent, path });
  const shown = [test?.problem, ...(test?.warnings ?? [])].map((problem) => problem?.code);
  return findings.filter(({ fix, code }) => fix || !shown.includes(code));
}

export function ServerDetails(props: ServerDetailsProps): ReactElement {
  const { overview, server, tab, onTab, isReadOnly, isTesting, pending = {}, revealed } = props;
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
  const troubled = tests.filter(({ problem, warnings }) => problem || warnings.length > 0);

  const agentsPanel = (
    <div className="stack tight">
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
      {main && !isReadOnly && (
        <div>
          <CopyButton name={server.name} source={main}>
            Copy to other agents…
          </CopyButton>
        </div>
      )}
    </div>
  );
  const agentCount = new Set(server.entries.map(({ agent }) => agent)).size;
  const tabs: Tab<ServerTab>[] = [
    { id: 'agents', title: 'Agents', count: agentCount, panel: agentsPanel },
    { id: 'output', title: 'Output', panel: <OutputTab overview={overview} tests={tests} /> },
  ];
  return (
    <>
      {main && <Settings server={server} main={main} revealed={revealed?.[main.id]} />}
      {shared.map(({ key, findings: [first] }) => (
        <ProblemNotice key={key} problem={first} tone={first.severity} />
      ))}
      {isTesting ? (
        <TestProgress />
      ) : (
        <TestOutcomes tests={troubled} agents={overview.agents} isPartial={troubled.length < tests.length} isBrief />
      )}
      {rows.length > 0 && <Tabs label="About this server" tabs={tabs} chosen={tab} onChoose={onTab} />}
    </>
  );
}
