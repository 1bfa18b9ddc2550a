import type { Scope } from '../../src-preload/contract.ts';
import { useFlow } from '../flow/store.ts';

/** With all places in view, an edit of one of the user's servers leaves the projects' own files. Empty otherwise. */
export function useProjectsLeft(scopes: readonly Scope[]): string {
  const isLeft = useFlow().flow.view === 'everywhere' && scopes.includes('user') && scopes.includes('project');
  return isLeft ? ' To change a project’s own file too, choose that project on This computer.' : '';
}
