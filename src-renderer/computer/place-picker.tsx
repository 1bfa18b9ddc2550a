import { useMutation } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import type { PlaceView } from '../../src-preload/contract.ts';
import { useFlow } from '../flow/store.ts';
import { ProjectSelect } from '../parts/project-select.tsx';
import { useBridge } from '../state/bridge.ts';

/** Which places This computer shows. */
export function PlacePicker(): ReactElement {
  const { call } = useBridge();
  const { flow, dispatch } = useFlow();
  const remember = useMutation({ mutationFn: (view: PlaceView) => call('rememberView', { view }) });
  function show(view: PlaceView): void {
    dispatch({ type: 'set', values: { view } });
    remember.mutate(view);
  }
  return (
    <ProjectSelect
      label="Places to show"
      others={{ everywhere: 'Everywhere', user: 'Only my own settings' }}
      other={flow.view === 'project' ? undefined : flow.view}
      onOther={show}
      onProject={() => show('project')}
    />
  );
}
