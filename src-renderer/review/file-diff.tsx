import { useMutation } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import type { Diff, FileView } from '../../src-preload/contract.ts';
import { ErrorNotice } from '../parts/notice.tsx';
import { isMasked } from '../parts/words.ts';
import { RevealButton } from '../server/reveal-button.tsx';
import { useBridge } from '../state/bridge.ts';
import { useSession } from '../state/queries.ts';
import { DiffView } from './diff-view.tsx';

/** A file's diff, with a way for its owner to see what is hidden in it. A vendor's page never gets others' keys. */
export function FileDiff({ planId, file, diff }: { planId: string; file: FileView; diff: Diff }): ReactElement {
  const { call } = useBridge();
  const { offer } = useSession();
  const reveal = useMutation({ mutationFn: () => call('revealDiff', { planId, fileId: file.id }), gcTime: 0 });
  const hidesAny = diff.hunks.flat().some(({ parts }) => parts.some(({ text }) => isMasked(text)));
  return (
    <>
      <DiffView diff={{ ...diff, hunks: (reveal.data ?? diff).hunks }} path={file.path} />
      {hidesAny && !offer && (
        <p className="why muted">
          {reveal.data ? 'Keys are on show.' : 'What may be a key is hidden.'}
          <RevealButton
            label={`the hidden values in ${file.path}`}
            isRevealed={reveal.data !== undefined}
            onToggle={(isOn) => (isOn ? reveal.mutate() : reveal.reset())}
          />
        </p>
      )}
      <ErrorNotice error={reveal.error} />
    </>
  );
}
