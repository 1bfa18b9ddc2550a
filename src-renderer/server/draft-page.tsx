import { useMutation } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import type { ServerDraft } from '../../src-preload/contract.ts';
import type { ScreenOf } from '../flow/screens.ts';
import { useDispatch } from '../flow/store.ts';
import { ErrorNotice } from '../parts/notice.tsx';
import { Page } from '../shell/page.tsx';
import { useBridge } from '../state/bridge.ts';
import { BackButton } from './back-button.tsx';
import { LaunchFields } from './launch-fields.tsx';

export function DraftPage({ screen: { draft, formId } }: { screen: ScreenOf<'editor'> }): ReactElement {
  const { call } = useBridge();
  const dispatch = useDispatch();
  const read = useMutation({
    mutationFn: () => call('readDraft', { draft, formId }),
    onSuccess: (recipe) => dispatch({ type: 'edited', recipe }),
  });
  const edit = (change: Partial<ServerDraft>): void => dispatch({ type: 'edit', draft: { ...draft, ...change } });

  return (
    <Page
      title={formId ? 'Edit the server' : 'Describe the server'}
      lead={
        formId
          ? 'Placeholders can stay as they are. You are asked for them next.'
          : 'Its instructions say what goes here.'
      }
      onSubmit={read.mutate}
      actions={
        <>
          <BackButton />
          <button type="submit" className="primary">
            Continue
          </button>
        </>
      }
    >
      <ErrorNotice error={read.error} />
      <div className="columns">
        <label className="field">
          <span className="label">Name</span>
          <input value={draft.name} spellCheck={false} onChange={(event) => edit({ name: event.target.value })} />
        </label>
        <label className="field">
          <span className="label">Where it runs</span>
          <select
            value={draft.transport}
            onChange={(event) => edit({ transport: event.target.value as ServerDraft['transport'] })}
          >
            <option value="stdio">On this computer (stdio)</option>
            <option value="http">On the web (HTTP)</option>
            <option value="sse">On the web (older SSE)</option>
          </select>
        </label>
      </div>
      <LaunchFields draft={draft} onEdit={edit} />
    </Page>
  );
}
