// The list of known projects, with a folder dialog only as the last resort.
import { useMutation } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { useFlow } from '../flow/store.ts';
import { useBridge } from '../state/bridge.ts';
import { useProjects } from '../state/queries.ts';
import { ErrorNotice } from './notice.tsx';

const ANOTHER = 'another';
const CHOSEN = 'chosen';

interface ProjectSelectProps<Other extends string> {
  label: string;
  /** The choices that come before the projects, each with its words. */
  others: Partial<Record<Other, string>>;
  /** Undefined while the chosen project is the choice. */
  other: Other | undefined;
  onOther?(other: Other): void;
  onProject?(): void;
}

export function ProjectSelect<Other extends string>(props: ProjectSelectProps<Other>): ReactElement {
  const { label, others, other, onOther, onProject } = props;
  const { call } = useBridge();
  const { flow, dispatch } = useFlow();
  const { data: projects = [], refetch } = useProjects();
  const choose = useMutation({
    mutationFn: (id: string) => (id === ANOTHER ? call('pickProject') : call('chooseProject', { id })),
    onSuccess(project) {
      if (project === undefined) return;
      dispatch({ type: 'set', values: { project } });
      onProject?.();
    },
    onSettled: () => void refetch(),
  });
  const current = projects.find(({ path }) => path === flow.project)?.id ?? CHOSEN;
  function change(value: string): void {
    if (value in others) onOther?.(value as Other);
    else if (value === CHOSEN) onProject?.();
    else choose.mutate(value);
  }
  return (
    <>
      <select
        className="link small"
        aria-label={label}
        value={other ?? current}
        onChange={({ target }) => change(target.value)}
      >
        {Object.entries<string | undefined>(others).map(([value, words]) => (
          <option key={value} value={value} disabled={!onOther}>
            {words}
          </option>
        ))}
        {flow.project !== undefined && current === CHOSEN && <option value={CHOSEN}>{flow.project}</option>}
        {projects.length > 0 && (
          <optgroup label="Projects">
            {projects.map(({ id, path }) => (
              <option key={id} value={id}>
                {path}
              </option>
            ))}
          </optgroup>
        )}
        <option value={ANOTHER}>Another folder…</option>
      </select>
      <ErrorNotice error={choose.error} />
    </>
  );
}
