// What is outdated or unpinned, and the way to update it.
import { type ReactElement, useState } from 'react';
import type { PackageVersion } from '../../src-preload/contract.ts';
import { useFlow } from '../flow/store.ts';
import { Badge, type Status } from '../parts/badge.tsx';
import { Modal } from '../parts/modal.tsx';
import { Empty, ErrorNotice, Waiting } from '../parts/notice.tsx';
import { ReviewButton } from '../parts/review-button.tsx';
import { listOf } from '../parts/words.ts';
import { useBridge } from '../state/bridge.ts';
import { upgradeTask, useCheckVersions, useVersions } from '../state/versions.ts';

const UPDATE_AVAILABLE: Status = { tone: 'info', label: 'Update available' };

/** For a server's row, once the user has asked. A saved report is of another computer, and gets none. */
export function UpdateBadge({ name }: { name: string }): ReactElement | null {
  const isThisComputer = useFlow().run.screen.kind === 'computer';
  const isOutdated = useVersions(false).data?.some((row) => row.name === name && row.newer);
  return isThisComputer && isOutdated ? <Badge tone={UPDATE_AVAILABLE.tone}>{UPDATE_AVAILABLE.label}</Badge> : null;
}

function statusOf({ kind, newer, newest, problem }: PackageVersion): Status {
  if (kind === 'unpinned') return { tone: 'warning', label: 'Unpinned' };
  if (problem) return { tone: 'error', label: 'Could not check' };
  if (newer) return UPDATE_AVAILABLE;
  return newest ? { tone: 'good', label: 'Up to date' } : { tone: 'quiet', label: 'Not checked' };
}

function VersionRow({ row }: { row: PackageVersion }): ReactElement {
  const { dispatch } = useFlow();
  const { name, kind, version, newer, problem } = row;
  const { tone, label } = statusOf(row);
  return (
    <li className="row" aria-label={name}>
      <div className="grow">
        <span className="name">{name}</span>
        <p className="muted">
          {kind === 'unpinned' ? `${row.package}, in no fixed version.` : `${row.package} ${version}, ${kind}.`}
          {newer && ` There is ${newer}.`}
          {problem && ` ${problem.message} ${problem.hint}`}
        </p>
      </div>
      {newer && (
        <ReviewButton className="link" task={upgradeTask([row])}>
          Update…
        </ReviewButton>
      )}
      {kind === 'unpinned' && (
        <button type="button" className="link" onClick={() => dispatch({ type: 'open-server', name })}>
          Open
        </button>
      )}
      <Badge tone={tone}>{label}</Badge>
    </li>
  );
}

function UpdatesDialog({ onClose }: { onClose(): void }): ReactElement {
  const { cancelWork } = useBridge();
  const { data: rows, error } = useVersions(true);
  const check = useCheckVersions();
  const origins = listOf([...new Set(rows?.flatMap(({ origin }) => origin ?? []))]);
  const outdated = rows?.filter(({ kind, newer }) => kind === 'installed' && newer) ?? [];
  function close(): void {
    if (check.isPending) cancelWork();
    onClose();
  }
  const actions = origins !== '' && (
    <>
      <button
        type="button"
        className={outdated.length > 0 ? undefined : 'primary'}
        onClick={() => check.isPending || check.mutate()}
      >
        {rows?.some(({ newest }) => newest) ? 'Check again' : 'Check for updates'}
      </button>
      {outdated.length > 0 && (
        <ReviewButton className="primary" task={upgradeTask(outdated)}>
          Update all…
        </ReviewButton>
      )}
    </>
  );
  return (
    <Modal title="Updates" onClose={close} actions={actions}>
      <ErrorNotice error={error ?? check.error} />
      {!rows && !error && <Waiting>Reading your agents’ settings…</Waiting>}
      {rows?.length === 0 && <Empty title="Nothing to update">No server starts a package or an image.</Empty>}
      {origins !== '' && (
        <p role="status">
          {check.isPending
            ? `Asking ${origins}…`
            : `A check sends the packages’ names to ${origins}, and installs nothing.`}
        </p>
      )}
      {rows?.[0] && (
        <ul className="card rows">
          {rows.map((row) => (
            <VersionRow key={`${row.name} ${row.kind} ${row.package}`} row={row} />
          ))}
        </ul>
      )}
      {rows?.some(({ kind, newer }) => kind === 'pinned' && newer) && (
        <p className="muted">A pinned server is updated only by its own button, since its version was chosen.</p>
      )}
      {rows?.some(({ kind }) => kind === 'unpinned') && (
        <p className="muted">
          An unpinned server may get other code at any start. To keep it on one version, open it and add the version to
          its command.
        </p>
      )}
    </Modal>
  );
}

export function UpdatesButton(): ReactElement {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button type="button" className="link small" onClick={() => setOpen(true)}>
        Updates…
      </button>
      {isOpen && <UpdatesDialog onClose={() => setOpen(false)} />}
    </>
  );
}
