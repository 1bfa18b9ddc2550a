import type { ReactElement } from 'react';
import type { RecipeView } from '../../src-preload/contract.ts';
import { useFlow } from '../flow/context.ts';
import type { StepOf } from '../flow/steps.ts';
import { ProblemNotice } from '../parts/notice.tsx';
import { BackButton } from './back-button.tsx';
import { InputsPage } from './inputs-page.tsx';
import { Understood } from './understood.tsx';

const AMOUNTS = ['one thing', 'two things', 'three things', 'four things', 'five things'];
/** These tell of something that was done, and ask for nothing. */
const NOTES = ['setting-left-out', 'text-mended'];

function headline({ name, names, inputs }: RecipeView): [title: string, lead: string] {
  const needed = inputs.filter(({ required }) => required);
  if (needed.length === 0)
    return [
      names.length > 1 ? `Are these the right ${names.length} servers?` : 'Is this the right server?',
      'Check it before you go on. Nothing has been run or written.',
    ];
  const lead = needed.some(({ example }) => example)
    ? 'The instructions that you pasted had examples in these places.'
    : 'The server’s own description asks for these.';
  return [
    `${names.length > 1 ? `These ${names.length} servers need` : `${name} needs`} ${AMOUNTS[needed.length - 1] ?? `${needed.length} things`} from you`,
    lead,
  ];
}

/** The first step after a paste: its questions, and what was understood. */
export function RecipePage({ step }: { step: StepOf<'form'> }): ReactElement {
  const { dispatch } = useFlow();
  const { recipes, index } = step;
  const recipe = recipes[index] as RecipeView;
  const { id, draft, warnings } = recipe;
  const [title, lead] = headline(recipe);
  const edit = draft && ((): void => dispatch({ type: 'open-editor', draft, formId: id }));
  const below = <Understood recipe={recipe} answered={step} onEdit={edit} />;
  return (
    <InputsPage form={recipe} answered={step} title={title} lead={lead} secondary={<BackButton />} below={below}>
      {recipes.length > 1 && (
        <label className="field">
          <span className="label">
            There are {recipes.filter(({ isAll }) => !isAll).length} in what you pasted. Which one?
          </span>
          <select
            value={index}
            onChange={(event) => dispatch({ type: 'pick-recipe', index: Number(event.target.value) })}
          >
            {recipes.map((other, at) => (
              <option key={other.id} value={at}>
                {other.isAll ? `All of them: ${other.summary}` : other.summary}
              </option>
            ))}
          </select>
        </label>
      )}
      {warnings.map((warning) => (
        <ProblemNotice
          key={warning.message}
          problem={warning}
          tone={NOTES.includes(warning.code) ? 'info' : 'warning'}
        />
      ))}
    </InputsPage>
  );
}
