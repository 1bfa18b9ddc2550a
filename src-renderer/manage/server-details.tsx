// The body of a server's page, for this computer and for a saved report.
import type { ReactElement, ReactNode } from 'react';
import type { Overview, OverviewFinding, RevealedEntry, ServerView } from '../../src-preload/contract.ts';
import { groupFindings } from '../computer/finding-groups.ts';
import { RepairButton } from '../computer/repair-button.tsx';
import { healthOf, runningTestOf } from '../computer/status.ts';
import type { ServerTab } from '../flow/screens.ts';
import { isAboutKeychain } from '../parts/keychain.ts';
import { ProblemNotice } from '../parts/notice.tsx';
import { SignInAll } from '../parts/sign-in.tsx';
import { type Tab, Tabs } from '../parts/tabs.tsx';
import { LastLines, TestProgress } from '../parts/test-progress.tsx';
import { isLost, TestOutcomes } from '../parts/test-result.tsx';
import { useOutputsOf } from '../state/testing.ts';
import { CopyButton, EntryRow, maySignIn } from './entry-row.tsx';
import { OutputTab } from './output-tab.tsx';
import { isSpecial } from './projects.ts';
import { ProjectsTab } from './projects-tab.tsx';
import { agentScopeOf, isSwitchedOn, mainEntryOf, type Row, rowsOf } from './rows.ts';
import { Settings } from './settings.tsx';
import { type PendingTools, toolsOf } from './tools.ts';
import { ToolsTab, toolCount } from './tools-tab.tsx';

interface ServerDetailsProps {
  overview: Overview;
  server: ServerView;
  tab: ServerTab | undefined;
  onTab(tab: ServerTab): void;
  isReadOnly?: boolean;
  isTesting?: boolean;
  /** The switches that the user has moved. */
  pending?: Readonly<Record<string, boolean>>;
  pendingTools?: PendingTools;
  /** Starts the server, to list its tools. */
  listButton?: ReactNode;
  /** By entry id, while the user has the values shown. */
  revealed?: Readonly<Record<string, RevealedEntry>>;
}

/** A failed start is told above the tabs, so its finding is left out, unless that has a button. */
function findingsOf(overview: Overview, { agent, entry, unreadablePath: path }: Row): OverviewFinding[] {
  if (!entry && path === undefined) return [];
  const { findings, test } = healthOf(overview, entry ?? { agent, path });
  return findings.filter(
    ({ fix, runtime, code }) => fix || runtime || isAboutKeychain(code) || code !== test?.problem?.code || isLost(test),
  );
}

export function ServerDetails(props: ServerDetailsProps): ReactElement {
  const {
    overview,
    server,
    tab,
    onTab,
    isReadOnly,
    isTesting,
    pending = {},
    pendingTools = new Map(),
    listButton,
    revealed,
  } = props;
  const outputs = useOutputsOf(server.entries);
  const rows = rowsOf(server);
  const main = mainEntryOf(server);
  const tests = server.entries.flatMap((entry) => {
    const { test } = healthOf(overview, entry);
    return test ? { ...test, cause: (test.cause && revealed?.[entry.id]?.cause) || test.cause } : [];
  });
  // A fault that reads the same in several agents is shown once, unless each has a repair of its own.
  const shared = groupFindings(
    rows
      .flatMap((row) => findingsOf(overview, row))
      .filter(({ fix, fixDownloads, code }) => !fix || fixDownloads || code === 'launcher-missing'),
  ).filter(({ findings }) => findings.length > 1);
  const isShared = (finding: OverviewFinding): boolean => shared.some(({ findings }) => findings.includes(finding));
  const troubled = tests
    .filter((test) => test.problem && !test.problem.runtime && !isAboutKeychain(test.problem.code) && !isLost(test))
    .map((test) => ({ ...test, warnings: [] }));

  const signIns = rows
    .filter((row) => row.switchKey && row.entry && maySignIn(row, healthOf(overview, row.entry).test))
    .map((row) => ({ ...agentScopeOf(row), name: server.name }));

  const agentsPanel = (
    <div className="stack tight">
      {!isReadOnly && <SignInAll targets={signIns} />}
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
  const tools = toolsOf(overview, server);
  const toolsPanel = (
    <ToolsTab
      {...tools}
      overview={overview}
      pending={pendingTools}
      newTools={server.newTools}
      isReadOnly={isReadOnly || server.isForeign}
      listButton={listButton}
    />
  );
  const { inProjects } = server;
  const tabs: Tab<ServerTab>[] = [
    { id: 'agents', title: 'Agents', count: agentCount, panel: agentsPanel },
    { id: 'tools', title: 'Tools', count: toolCount(tools, pendingTools), panel: toolsPanel },
    ...(inProjects
      ? [
          {
            id: 'projects' as const,
            title: 'Projects',
            count: inProjects.projects.filter(isSpecial).length || undefined,
            panel: <ProjectsTab {...inProjects} overview={overview} pending={pending} />,
          },
        ]
      : []),
    { id: 'output', title: 'Output', panel: <OutputTab overview={overview} tests={tests} /> },
  ];
  return (
    <>
      {main && <Settings overview={overview} server={server} main={main} revealed={revealed} />}
      {shared.map(({ key, findings }) => (
        <ProblemNotice
          key={key}
          problem={findings[0]}
          tone={findings[0].severity}
          action={!isReadOnly && <RepairButton findings={findings} />}
        />
      ))}
      {isTesting ? (
        <TestProgress startedMs={runningTestOf(overview, server.entries[0]?.name ?? '')?.startedMs}>
          <LastLines outputs={outputs} />
        </TestProgress>
      ) : (
        <TestOutcomes tests={troubled} agents={overview.agents} isPartial={troubled.length < tests.length} isBrief />
      )}
      {rows.length > 0 && <Tabs label="About this server" tabs={tabs} chosen={tab} onChoose={onTab} />}
    </>
  );
}
