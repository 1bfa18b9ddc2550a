import { createContext, type Dispatch, useContext } from 'react';
import type { Action } from './reducer.ts';
import { currentRun, type Flow, type Run } from './screens.ts';

interface FlowState {
  flow: Flow;
  dispatch: Dispatch<Action>;
}

export const FlowContext = createContext<FlowState | undefined>(undefined);

/** `run` is the one in view. */
export function useFlow(): FlowState & { run: Run } {
  const state = useContext(FlowContext);
  if (!state) throw new Error('This component must be inside <Setup>.');
  return { ...state, run: currentRun(state.flow) };
}
