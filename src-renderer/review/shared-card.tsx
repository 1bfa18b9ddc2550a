import { type ReactElement, type ReactNode, useId, useState } from 'react';
import type { FileView, PlanView } from '../../src-preload/contract.ts';
import { AgentLogo } from '../parts/agent-logo.tsx';
import { agentNames, describeGroup } from './file-words.ts';

interface SharedCardProps {
  plan: PlanView;
  files: readonly FileView[];
  leftOut: readonly string[];
  /** Draws the file in view. `isPicked` is false until the user has chosen one. */
  children(file: FileView, isPicked: boolean): ReactNode;
}

/** Files that get the same change. One of them is in view, and each of the others is one click away. */
export function SharedCard({ plan, files, leftOut, children }: SharedCardProps): ReactElement {
  const [pickedId, setPickedId] = useState<string>();
  const group = useId();
  const picked = files.find(({ id }) => id === pickedId);
  const inView = picked ?? (files[0] as FileView);
  return (
    <div className="card shared">
      <div className="padded stack tight">
        <p>
          <span className="name">{describeGroup(files)}</span>{' '}
          <span className="muted small">Choose one to see it{inView.state === 'ready' && ' or to leave it out'}.</span>
        </p>
        <div className="actions" role="radiogroup" aria-label="Whose file is shown">
          {files.map((file) => (
            <label key={file.id} className="chip">
              <input type="radio" name={group} checked={file === inView} onChange={() => setPickedId(file.id)} />
              {plan.agents
                .filter(({ id }) => file.agents.includes(id))
                .map(({ id, name }) => (
                  <AgentLogo key={id} id={id} name={name} />
                ))}
              {agentNames(plan, file.agents)}
              {file.state === 'ready' && leftOut.includes(file.id) ? (
                <span className="flag"> (left out)</span>
              ) : (
                file.wholeFile === 'deleted' && <span className="muted"> (its file is deleted)</span>
              )}
            </label>
          ))}
        </div>
      </div>
      {children(inView, picked !== undefined)}
    </div>
  );
}
