// The props of one mounted <Setup>. Nothing is kept at module level, so two mounts share nothing.
import { createContext, useContext } from 'react';
import type { SetupProps } from '../setup-props.ts';

export const PropsContext = createContext<SetupProps>({});

export function useSetupProps(): SetupProps {
  return useContext(PropsContext);
}
