import { useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { usePaged } from '../parts/expander.tsx';
import { ReviewButton } from '../parts/review-button.tsx';
import { listOf } from '../parts/words.ts';
import { useBridge } from '../state/bridge.ts';

/** The skills that Patchbay has set up. Shows nothing when there are none. */
export function SkillList(): ReactElement | null {
  const { call } = useBridge();
  const { data: skills = [] } = useQuery({ queryKey: ['files', 'skills'], queryFn: () => call('skills') });
  const { shown, more } = usePaged(skills);
  if (skills.length === 0) return null;
  return (
    <section aria-label="Skills">
      <div className="section-head">
        <h2 className="group grow">Skills</h2>
      </div>
      <ul className="card rows">
        {shown.map(({ name, agents, projects }) => (
          <li key={name} className="row">
            <div className="grow">
              <span className="name">{name}</span>
              <p className="muted">
                {listOf(agents)}
                {projects.length > 0 && `, in ${listOf(projects)}`}
              </p>
            </div>
            <ReviewButton aria-label={`Remove the skill ${name}`} task={{ kind: 'remove-skill', name }}>
              Remove…
            </ReviewButton>
          </li>
        ))}
      </ul>
      {more}
    </section>
  );
}
