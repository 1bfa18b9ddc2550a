import { type ReactElement, useId, useState } from 'react';
import type { PlanView, Task } from '../../src-preload/contract.ts';
import { useFlow } from '../flow/context.ts';
import { useSession } from '../state/queries.ts';

function NameField({ name, current, isTaken }: { name: string; current: string; isTaken: boolean }): ReactElement {
  const { dispatch } = useFlow();
  const id = useId();
  const [typed, setTyped] = useState(isTaken ? `${name}-2` : current);
  const rename = (): void => dispatch({ type: 'rename', name, to: typed.trim() });
  return (
    <div className="card padded stack tight">
      <label htmlFor={id}>
        <span className="name">
          {isTaken ? `Another server is named ${current}` : `This server is named ${current}`}
        </span>
        <span className="help">
          {isTaken ? 'To keep both, give this one another name.' : `The other ${name} stays as it is.`}
        </span>
      </label>
      <div className="inline">
        <input
          id={id}
          className="code"
          type="text"
          value={typed}
          spellCheck={false}
          autoComplete="off"
          onChange={(event) => setTyped(event.target.value)}
          onKeyDown={(event) => event.key === 'Enter' && rename()}
        />
        <button type="button" onClick={rename}>
          Use this name
        </button>
      </div>
    </div>
  );
}

/** A field for each server whose name is taken. It stays once the name is changed, so that it can be corrected. */
export function NameFields({ task, plan }: { task: Task; plan: PlanView }): ReactElement[] {
  const { offer } = useSession();
  if (task.kind !== 'add' || offer) return [];
  const given = new Map(Object.entries(task.names ?? {}));
  const names = new Set([...given.keys(), ...plan.contested.filter((name) => ![...given.values()].includes(name))]);
  return [...names].map((name) => {
    const current = given.get(name) ?? name;
    return <NameField key={name} name={name} current={current} isTaken={plan.contested.includes(current)} />;
  });
}
