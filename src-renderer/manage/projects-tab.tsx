// A server's page, by project: where it is off, and where a project has an entry of its own.

import { type ReactElement, useState } from 'react';
import type { Overview, ServerInProject, ServerProjects } from '../../src-preload/contract.ts';
import { agentNames } from '../computer/finding-groups.ts';
import { useDispatch } from '../flow/store.ts';
import { Badge } from '../parts/badge.tsx';
import { usePaged } from '../parts/expander.tsx';
import { FilterBox, fitsFilter } from '../parts/filter-box.tsx';
import { Notice } from '../parts/notice.tsx';
import { PathText } from '../parts/path-text.tsx';
import { folderName } from '../parts/words.ts';
import { isChangedIn, isSpecial, projectKey, wasOnIn } from './projects.ts';

interface ProjectsTabProps extends ServerProjects {
  overview: Overview;
  pending: Readonly<Record<string, boolean>>;
}

function stateWords(overview: Overview, { agents }: ServerInProject): string {
  const sentence = (start: string, some: typeof agents): string[] =>
    some.length > 0 ? [`${start} ${agentNames(overview, some)}.`] : [];
  return [
    ...sentence(
      'On in',
      agents.filter(({ isOn }) => isOn),
    ),
    ...sentence(
      'Off in',
      agents.filter(({ isOn }) => !isOn),
    ),
    ...sentence(
      'The project has an entry of its own for',
      agents.filter(({ isOwn }) => isOwn),
    ),
  ].join(' ');
}

function ProjectRow({
  overview,
  pending,
  project,
}: Omit<ProjectsTabProps, keyof ServerProjects> & { project: ServerInProject }): ReactElement {
  const dispatch = useDispatch();
  const key = projectKey(project);
  const isChanged = isChangedIn(project, pending);
  const isOn = isChanged ? pending[key] === true : wasOnIn(project);
  const isMixed = !isChanged && isOn && project.agents.some((agent) => !agent.isOn);
  const changing = project.agents.filter((agent) => agent.isOn !== isOn);
  return (
    <li className="row" aria-label={project.path}>
      <div className="grow">
        <span className="name">{folderName(project.path)}</span>{' '}
        <span className="muted">
          <PathText path={project.path} />
        </span>
        <p className="muted">
          {isChanged
            ? `Will be switched ${isOn ? 'on' : 'off'} here in ${agentNames(overview, changing)}.`
            : stateWords(overview, project)}
        </p>
      </div>
      {isMixed && (
        <button type="button" className="link small" onClick={() => dispatch({ type: 'switch', key, isOn: true })}>
          Switch on in all
        </button>
      )}
      {isChanged && <Badge tone="info">Changed</Badge>}
      <input
        type="checkbox"
        role="switch"
        aria-label={`On in ${project.path}`}
        aria-checked={isOn}
        checked={isOn}
        onChange={({ target }) => dispatch({ type: 'switch', key, isOn: target.checked })}
      />
    </li>
  );
}

export function ProjectsTab({ overview, pending, projects, steps }: ProjectsTabProps): ReactElement {
  const [filter, setFilter] = useState('');
  const sorted = projects.toSorted((a, b) => Number(isSpecial(b)) - Number(isSpecial(a)));
  const { shown, more } = usePaged(sorted.filter(({ path }) => fitsFilter(path, filter)));
  return (
    <div className="stack tight">
      {projects.length > 0 && (
        <p className="muted">Switch it off where a project does not need it. It stays on in the others.</p>
      )}
      {projects.length + steps.length === 0 && (
        <p className="muted">
          There is no project to switch it in. One is listed here once an agent has been used in it, or you have chosen
          it on This computer.
        </p>
      )}
      <FilterBox of="projects" total={projects.length} filter={filter} onChange={setFilter} />
      {shown.length > 0 && (
        <ul className="card rows">
          {shown.map((project) => (
            <ProjectRow key={project.id} overview={overview} pending={pending} project={project} />
          ))}
        </ul>
      )}
      {shown.length === 0 && filter !== '' && <p className="muted">No project has that in its path.</p>}
      {more}
      {steps.length > 0 && (
        <Notice tone="info">
          <strong>
            {projects.length > 0
              ? `These switches do not reach ${agentNames(overview, steps)}.`
              : `In ${agentNames(overview, steps)}, it cannot be switched for one project from here.`}
          </strong>
          {`\n${[...new Set(steps.map(({ step }) => step))].join('\n')}`}
        </Notice>
      )}
    </div>
  );
}
