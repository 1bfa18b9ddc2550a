import type { ReactElement } from 'react';
import type { Overview, OverviewEntry } from '../../src-preload/contract.ts';
import { Modal } from '../parts/modal.tsx';
import { count } from '../parts/words.ts';
import { isInUse } from './status.ts';

interface TestAllDialogProps {
  overview: Overview;
  onStart(entries: OverviewEntry[]): void;
  onClose(): void;
}

/** Shows the commands before any is started. The results come in the list of servers. */
export function TestAllDialog({ overview, onStart, onClose }: TestAllDialogProps): ReactElement {
  const inUse = overview.servers.filter(isInUse);
  const byName = [...Map.groupBy(inUse, ({ name }) => name)];
  return (
    <Modal
      title="Test all servers"
      onClose={onClose}
      actions={
        <button
          type="button"
          className="primary"
          disabled={inUse.length === 0}
          onClick={({ currentTarget }) => {
            onStart(inUse);
            currentTarget.closest('dialog')?.close();
          }}
        >
          Start {count(byName.length, 'server')}
        </button>
      }
    >
      <p className="muted">
        Each is started as its agent would start it, and asked for its tools. No tool is used, unless a server’s setup
        names one to try its key.
      </p>
      <ul className="card rows">
        {byName.map(([name, entries]) => (
          <li key={name} className="padded" aria-label={name}>
            <span className="name">{name}</span>
            <p className="code muted">{[...new Set(entries.map(({ launch }) => launch))].join(' · ')}</p>
          </li>
        ))}
      </ul>
    </Modal>
  );
}
