import type { ReactElement } from 'react';
import type { Overview, OverviewEntry } from '../../src-preload/contract.ts';
import { KeyCalls } from '../parts/key-calls.tsx';
import { Modal } from '../parts/modal.tsx';
import { count, folderName, listOf } from '../parts/words.ts';
import { isInUse } from './status.ts';

interface TestAllDialogProps {
  overview: Overview;
  onStart(entries: OverviewEntry[]): void;
  onClose(): void;
}

/** Says so when a command is not in the user's own settings. */
function whereFrom(entries: readonly OverviewEntry[]): string | undefined {
  if (entries.some(({ project, plugin }) => !project && !plugin)) return undefined;
  const places = entries.map(({ project = '', plugin }) =>
    plugin ? `the ${plugin.kind} ${plugin.name}` : `the project ${folderName(project)}`,
  );
  return `from ${listOf([...new Set(places)])}`;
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
        Each is started as its agent would start it, and asked for its tools. No tool is used
        {inUse.some(({ call }) => call) && ', except those named below, which try a key'}.
      </p>
      <ul className="card rows">
        {byName.map(([name, entries]) => (
          <li key={name} className="padded" aria-label={name}>
            <span className="name">{name}</span>
            {[...Map.groupBy(entries, ({ launch }) => launch)].map(([launch, same]) => (
              <p key={launch} className="muted">
                <code>{launch}</code> {whereFrom(same)}
              </p>
            ))}
            <KeyCalls calls={entries.map(({ call }) => call)} />
          </li>
        ))}
      </ul>
    </Modal>
  );
}
