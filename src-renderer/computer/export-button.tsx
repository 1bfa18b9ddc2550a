import { useMutation } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { useFlow } from '../flow/store.ts';
import { Modal } from '../parts/modal.tsx';
import { ErrorNotice, Problems } from '../parts/notice.tsx';
import { PathText } from '../parts/path-text.tsx';
import { count } from '../parts/words.ts';
import { useBridge } from '../state/bridge.ts';

export function ExportButton(): ReactElement {
  const { call } = useBridge();
  const saving = useMutation({ mutationFn: () => call('exportSetup') });
  const { view } = useFlow().flow;
  const saved = saving.data;
  return (
    <>
      <button type="button" className="link small" onClick={() => saving.mutate()}>
        Export for another computer…
      </button>
      {saving.error && (
        <Modal title="Nothing was exported" onClose={saving.reset}>
          <ErrorNotice error={saving.error} />
        </Modal>
      )}
      {saved && (
        <Modal
          title={saved.leftOut.length > 0 ? 'Part of your set-up is saved' : 'Your set-up is saved'}
          onClose={saving.reset}
        >
          <p className="code">
            <PathText path={saved.path} />
          </p>
          <p>
            On the other computer, press Add a server and drop this file on the box.
            {saved.variables.length > 0 &&
              ` It will ask for what it leaves out: ${count(saved.variables.length, 'secret')}.`}
            {view !== 'user' && ' The servers of single projects are not in it.'}
          </p>
          <Problems
            problems={saved.leftOut.map((problem) => ({ ...problem, message: `Left out: ${problem.message}` }))}
          />
          <Problems problems={saved.warnings} tone="info" />
        </Modal>
      )}
    </>
  );
}
