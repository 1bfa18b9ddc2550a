// Leaving some of an import's servers out.
import type { ReactElement } from 'react';
import type { RecipeView } from '../../src-preload/contract.ts';
import { useDispatch } from '../flow/store.ts';
import { Choice } from '../parts/choice.tsx';

/** The recipe without those servers, and without the questions and warnings that are only theirs. */
export function withoutServers(recipe: RecipeView, leftOut: readonly string[]): RecipeView {
  const isKept = (name: string): boolean => !leftOut.includes(name);
  const names = recipe.names.filter(isKept);
  return {
    ...recipe,
    names,
    name: names.join(', '),
    inputs: recipe.inputs.filter(({ servers = [] }) => servers.length === 0 || servers.some(isKept)),
    descriptions: recipe.descriptions.filter(({ name }) => isKept(name)),
    warnings: recipe.warnings.filter(({ message }) => !leftOut.some((name) => message.startsWith(`${name}: `))),
  };
}

export function ServerChoice({
  names,
  leftOut,
}: {
  names: readonly string[];
  leftOut: readonly string[];
}): ReactElement | null {
  const dispatch = useDispatch();
  if (names.length < 2) return null;
  const isLastOne = names.length - leftOut.length === 1;
  return (
    <fieldset className="stack tight">
      <legend className="label">Servers to set up</legend>
      <div className="server-choice">
        {names.map((name) => (
          <Choice
            key={name}
            isOn={!leftOut.includes(name)}
            disabled={isLastOne && !leftOut.includes(name)}
            onChange={(isOn) => dispatch({ type: 'leave-out', name, isOut: !isOn })}
          >
            {name}
          </Choice>
        ))}
      </div>
      <span className="help">One that you untick is not set up, and stays as it is where you have it already.</span>
    </fieldset>
  );
}
