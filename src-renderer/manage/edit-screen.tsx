import { useMutation } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import type { ScreenOf } from '../flow/screens.ts';
import { useDispatch } from '../flow/store.ts';
import { ErrorNotice } from '../parts/notice.tsx';
import { BackButton } from '../server/back-button.tsx';
import { LaunchFields } from '../server/launch-fields.tsx';
import { Page } from '../shell/page.tsx';
import { useBridge } from '../state/bridge.ts';
import { useProjectsLeft } from './reach.ts';

export function EditScreen({ screen }: { screen: ScreenOf<'edit-server'> }): ReactElement {
  const { call } = useBridge();
  const { name, serverId, scopes, draft, isEdited } = screen;
  const dispatch = useDispatch();
  const projectsLeft = useProjectsLeft(scopes);
  const choose = useMutation({
    mutationFn: () => call('chooseEdit', { serverId, edit: { kind: 'draft', draft } }),
    onSuccess: (editId) => dispatch({ type: 'review', task: { kind: 'edit', name, editId, scopes } }),
  });
  return (
    <Page
      title={`Edit ${name}`}
      lead={`Only what you change here is written, in every agent that has it.${projectsLeft}`}
      onSubmit={() => isEdited && choose.mutate()}
      actions={
        <>
          <BackButton />
          <button type="submit" className="primary" disabled={!isEdited}>
            Review changes
          </button>
        </>
      }
    >
      <ErrorNotice error={choose.error} />
      <LaunchFields draft={draft} onEdit={(change) => dispatch({ type: 'edit', draft: { ...draft, ...change } })} />
    </Page>
  );
}
