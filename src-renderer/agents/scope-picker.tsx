import { type ReactElement, useId } from 'react';
import type { Scope } from '../../src-preload/contract.ts';
import { useFlow } from '../flow/store.ts';
import { Choice } from '../parts/choice.tsx';
import { ProjectSelect } from '../parts/project-select.tsx';
import { usePickProject, useProjects, useScope, useSession } from '../state/queries.ts';

export function ScopePicker(): ReactElement | null {
  const { scopes } = useSession();
  const { flow, dispatch } = useFlow();
  const { project } = flow;
  const choose = (chosen: Scope): void => dispatch({ type: 'choose', choices: { scope: chosen } });
  const scope = useScope();
  const group = useId();
  const known = useProjects().data;
  const pick = usePickProject(() => choose('project'));
  if (!scopes.includes('project')) return null;
  return (
    <div className="scope" role="radiogroup" aria-label="For which projects">
      {scopes.includes('user') && (
        <Choice group={group} isOn={scope === 'user'} onChange={() => choose('user')}>
          For all my projects
        </Choice>
      )}
      <Choice
        group={group}
        isOn={scope === 'project'}
        onChange={() => (project || known?.[0] ? choose('project') : pick.mutate())}
      >
        For one project
      </Choice>
      {scope === 'project' && (
        <ProjectSelect
          label="Project"
          others={project ? {} : { none: 'Choose a project…' }}
          other={project ? undefined : 'none'}
        />
      )}
    </div>
  );
}
