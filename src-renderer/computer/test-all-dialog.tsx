import type { ReactElement } from 'react';
import type { Overview, OverviewEntry } from '../../src-preload/contract.ts';
import { Badge } from '../parts/badge.tsx';
import { Modal } from '../parts/modal.tsx';
import { ErrorNotice, ProblemNotice } from '../parts/notice.tsx';
import { TestProgress } from '../parts/test-progress.tsx';
import { TestOutcomes } from '../parts/test-result.tsx';
import { count } from '../parts/words.ts';
import { useBridge } from '../state/bridge.ts';
import { useTestEntries } from '../state/overview.ts';
import { groupFindings } from './finding-groups.ts';
import { healthOf, isError, isInUse, startStatus } from './status.ts';

interface TestRowProps {
  overview: Overview;
  name: string;
  entries: readonly OverviewEntry[];
  isTesting: boolean;
}

function TestRow({ overview, name, entries, isTesting }: TestRowProps): ReactElement {
  const health = isTesting ? [] : entries.map((entry) => healthOf(overview, entry));
  const status = isTesting ? undefined : startStatus(overview, entries);
  const failing = health.flatMap(({ test }) => (test && test.state !== 'working' ? test : []));
  // Why a server that has answered is not green.
  const errors = health.flatMap(({ test, findings }) => (test?.state === 'working' ? findings.filter(isError) : []));
  return (
    <li className="padded stack tight" aria-label={name}>
      <div className="actions">
        <span className="grow name">{name}</span>
        {status && <Badge tone={status.tone}>{status.label}</Badge>}
      </div>
      <p className="code muted">{[...new Set(entries.map(({ launch }) => launch))].join(' · ')}</p>
      <TestOutcomes tests={failing} agents={overview.agents} isPartial={failing.length < entries.length} />
      {groupFindings(errors).map(({ key, findings: [first] }) => (
        <ProblemNotice key={key} problem={first} tone="error" />
      ))}
    </li>
  );
}

/** Every command is in view beside the button that starts it. */
export function TestAllDialog({ overview, onClose }: { overview: Overview; onClose(): void }): ReactElement {
  const { cancelWork } = useBridge();
  const test = useTestEntries();
  const inUse = overview.servers.filter(isInUse);
  const byName = [...Map.groupBy(inUse, ({ name }) => name)];
  const start = `Start ${count(byName.length, 'server')}`;
  return (
    <Modal
      title="Test all servers"
      onClose={onClose}
      actions={
        <button
          type="button"
          className="primary"
          disabled={inUse.length === 0 && !test.isPending}
          onClick={() => (test.isPending ? cancelWork() : test.mutate(inUse))}
        >
          {test.isPending ? 'Cancel' : test.isSuccess ? 'Test again' : start}
        </button>
      }
    >
      <p className="muted">Each is started as its agent would start it, and asked for its tools. No tool is used.</p>
      <ErrorNotice error={test.error} />
      {test.isPending && <TestProgress />}
      <ul className="card rows">
        {byName.map(([name, entries]) => (
          <TestRow key={name} overview={overview} name={name} entries={entries} isTesting={test.isPending} />
        ))}
      </ul>
    </Modal>
  );
}
