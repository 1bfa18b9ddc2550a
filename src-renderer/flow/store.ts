// The user's choices. Each mount has a store of its own, so two mounts share nothing.
import { createContext, useContext } from 'react';
import { createStore, type StoreApi, useStore } from 'zustand';
import type { Session } from '../../src-preload/contract.ts';
import { type FlowAction, reduce, startFlow } from './reducer.ts';
import { currentRun, type Flow, type Run } from './screens.ts';

interface FlowState {
  flow: Flow;
  dispatch(action: FlowAction): void;
}

export function createFlowStore(session: Session): StoreApi<FlowState> {
  return createStore((set) => ({
    flow: startFlow(session),
    dispatch: (action) => set(({ flow }) => ({ flow: reduce(flow, action) })),
  }));
}

export const FlowContext = createContext<StoreApi<FlowState> | undefined>(undefined);

function useFlowStore<T>(select: (state: FlowState) => T): T {
  const store = useContext(FlowContext);
  if (!store) throw new Error('This component must be inside <Setup>.');
  return useStore(store, select);
}

/** `run` is the one in view. */
export function useFlow(): FlowState & { run: Run } {
  const state = useFlowStore((whole) => whole);
  return { ...state, run: currentRun(state.flow) };
}

/** For a component that reads no choice, and so need not be drawn again when one changes. */
export function useDispatch(): FlowState['dispatch'] {
  return useFlowStore(({ dispatch }) => dispatch);
}
