import { type ReactElement, useId } from 'react';
import type { Answer, InputView, Mistake } from '../../src-preload/contract.ts';
import { useDispatch } from '../flow/store.ts';
import { ToneIcon } from '../parts/badge.tsx';
import { useBridge } from '../state/bridge.ts';
import { ChoiceControl, TextControl } from './input-control.tsx';
import { SeveralControl } from './several-control.tsx';

interface InputFieldProps {
  formId: string;
  input: InputView;
  value: Answer | undefined;
  mistake?: Mistake;
  /** The user has said that it is not a placeholder. */
  isAsGiven: boolean;
}

function originOf({ kind, was, place }: NonNullable<InputView['placeholder']>): string {
  if (was === '') return `was empty in ${place}`;
  return kind === 'possible-example'
    ? `in ${place} may be a placeholder. Left empty, it stays.`
    : `was “${was}” in ${place}`;
}

export function InputField({ formId, input, value, mistake, isAsGiven }: InputFieldProps): ReactElement {
  const { call } = useBridge();
  const dispatch = useDispatch();
  const onChange = (answer: Answer): void => dispatch({ type: 'answer', id: input.id, value: answer });
  const { label, type, required, help, placeholder, linkSite } = input;
  const id = useId();
  const wiring = { id, 'aria-describedby': `${id}-origin ${id}-notes`, 'aria-invalid': mistake !== undefined };
  const isBlank = String(value ?? '').trim() === '';
  const canOverrule = isAsGiven || mistake?.isGuess || (placeholder?.kind === 'example' && isBlank);
  const notes = (
    <div id={`${id}-notes`}>
      {help && <p className="help">{help}</p>}
      {linkSite && (
        <p className="help">
          <button
            type="button"
            className="link"
            onClick={() => call('openInputLink', { formId, inputId: input.id }).catch(() => undefined)}
          >
            {type === 'secret' ? 'Get your key' : 'Look it up'}
          </button>{' '}
          at {linkSite}, in your browser.
        </p>
      )}
      {mistake && (
        <p className="mistake">
          <ToneIcon tone="warning" />
          {mistake.message}
        </p>
      )}
    </div>
  );
  if (type === 'boolean' && input.value !== undefined) {
    return (
      <div className="choice">
        <input
          {...wiring}
          type="checkbox"
          checked={value === true}
          onChange={(event) => onChange(event.target.checked)}
        />
        <div>
          <label htmlFor={id}>{label}</label>
          {notes}
        </div>
      </div>
    );
  }

  const Box = input.isMultiple && !input.isSaved ? SeveralControl : TextControl;
  const Control = type === 'choice' || type === 'boolean' ? ChoiceControl : Box;
  return (
    <div className="field">
      <div>
        <label className="label" htmlFor={id}>
          {label} {!required && <span className="muted">(optional)</span>}
        </label>{' '}
        <span id={`${id}-origin`} className="muted small">
          {placeholder && originOf(placeholder)}
        </span>
      </div>
      {isAsGiven && isBlank && placeholder ? (
        <p className="in-context">
          <code>{placeholder.before + placeholder.was + placeholder.after || '(empty)'}</code>
        </p>
      ) : (
        <Control input={input} value={value} wiring={wiring} onChange={onChange} />
      )}
      {notes}
      {canOverrule && (
        <div>
          <button
            type="button"
            className="link small"
            aria-describedby={`${id}-origin`}
            onClick={() => dispatch({ type: 'keep-as-given', id: input.id, isOn: !isAsGiven })}
          >
            {isAsGiven ? 'It is kept as it is. Give another value' : 'That is not a placeholder: keep it as it is'}
          </button>
        </div>
      )}
    </div>
  );
}
