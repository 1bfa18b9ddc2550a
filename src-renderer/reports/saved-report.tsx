import { type ReactElement, useState } from 'react';
import type { OpenedReport, Overview, ServerView } from '../../src-preload/contract.ts';
import { AgentCards } from '../computer/agent-cards.tsx';
import { summaryOf } from '../computer/finding-groups.ts';
import { Findings } from '../computer/findings.tsx';
import { ServerList } from '../computer/server-list.tsx';
import type { ServerTab } from '../flow/screens.ts';
import { ServerDetails } from '../manage/server-details.tsx';
import { headLine } from '../manage/server-words.ts';
import { Notice } from '../parts/notice.tsx';
import { formatTime, PLATFORMS } from '../parts/words.ts';
import { Page } from '../shell/page.tsx';

/** A report has the entries of a server, and none of its values. */
function serverIn({ servers }: Overview, name: string): ServerView {
  const entries = servers.filter((entry) => entry.name === name);
  const usable = entries.filter(({ launch, marks }) => launch !== undefined && !marks.includes('unread'));
  const main = usable.find(({ marks }) => !marks.includes('differs')) ?? usable[0];
  return { name, entries, mainId: main?.id, named: [], keys: [], unreadable: [], possibleAgents: [], data: [] };
}

/** The view of This computer, read only. */
export function SavedReport({ file, overview, onClose }: OpenedReport & { onClose(): void }): ReactElement {
  const [isUnfolded, setUnfolded] = useState(true);
  const [opened, setOpened] = useState<string>();
  const [tab, setTab] = useState<ServerTab>();
  const { label, platform, time, patchbay, project, agents, files } = overview;
  const title = `Report: ${label || file}`;
  const notice = (
    <Notice tone="info">
      <strong>This is a saved report, so nothing here can be changed or started.</strong> {file} was made on{' '}
      {PLATFORMS[platform]}, {formatTime(time)}, by version {patchbay}
      {project && `, with the project ${project}`}.
    </Notice>
  );
  if (opened !== undefined) {
    const server = serverIn(overview, opened);
    return (
      <Page
        key="server"
        title={opened || '(no name)'}
        parent={{ label: title, onOpen: () => setOpened(undefined) }}
        lead={headLine(overview, server)}
      >
        {notice}
        <ServerDetails overview={overview} server={server} tab={tab} onTab={setTab} isReadOnly />
      </Page>
    );
  }
  return (
    <Page title={title} parent={{ label: 'Reports', onOpen: onClose }} lead={summaryOf(overview)}>
      {notice}
      <Findings
        overview={overview}
        isReadOnly
        isUnfolded={isUnfolded}
        onUnfold={setUnfolded}
        onOpenServer={setOpened}
      />
      <section aria-label="Servers">
        <h2 className="group">Servers</h2>
        <ServerList overview={overview} onOpen={setOpened} />
      </section>
      <AgentCards agents={agents} files={files} />
    </Page>
  );
}
