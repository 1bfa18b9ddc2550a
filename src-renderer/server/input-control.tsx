// The box, list or picker in which one input is answered.
import { type ReactElement, useState } from 'react';
import type { Answer, InputView } from '../../src-preload/contract.ts';
import { useBridge } from '../state/bridge.ts';
import { RevealButton } from './reveal-button.tsx';

export interface ControlProps {
  input: InputView;
  value: Answer | undefined;
  /** What ties it to its label and notes. */
  wiring: { id: string; 'aria-describedby': string; 'aria-invalid': boolean; 'aria-label'?: string };
  onChange(value: Answer): void;
}

const SWITCH_CHOICES = [
  { value: 'true', label: 'On' },
  { value: 'false', label: 'Off' },
];
const LONGEST_CONTEXT = 36;

/** Also for a switch with no default, which must be able to stay unset. */
export function ChoiceControl({ input, value = '', wiring, onChange }: ControlProps): ReactElement {
  const { required, type } = input;
  return (
    <select {...wiring} required={required} value={String(value)} onChange={(event) => onChange(event.target.value)}>
      {(!required || value === '') && <option value="">{required ? 'Choose…' : 'Not set'}</option>}
      {(type === 'boolean' ? SWITCH_CHOICES : input.choices).map((choice) => (
        <option key={choice.value} value={choice.value}>
          {choice.label}
        </option>
      ))}
    </select>
  );
}

function emptyTextOf({ type, required, isSaved, placeholder }: InputView, value?: Answer): string | undefined {
  if (isSaved && value !== false) return 'Saved. Leave this empty to keep it.';
  if (placeholder && !required) return placeholder.was;
  return type === 'folder' || type === 'file' ? `Choose a ${type}` : undefined;
}

/** The text around a placeholder is shown too, so that the user sees which part is asked for. */
export function TextControl({ input, value, wiring, onChange }: ControlProps): ReactElement {
  const { call } = useBridge();
  const { label, type, required, isSaved, placeholder } = input;
  const { before = '', after = '' } = placeholder ?? {};
  const [isRevealed, setRevealed] = useState(false);
  const text = typeof value === 'string' ? value : '';
  const pick = (kind: 'file' | 'folder'): Promise<void> =>
    call('pickPath', { kind }).then(
      (path) => onChange(path ?? text),
      () => undefined,
    );
  return (
    <div className={placeholder ? 'inline in-context' : 'inline'}>
      {before && <code>{before.length > LONGEST_CONTEXT ? `…${before.slice(-LONGEST_CONTEXT)}` : before}</code>}
      <input
        {...wiring}
        type={type === 'secret' && !isRevealed ? 'password' : 'text'}
        inputMode={type === 'number' ? 'decimal' : undefined}
        required={required && !isSaved}
        value={text}
        placeholder={emptyTextOf(input, value)}
        spellCheck={false}
        autoComplete="off"
        onChange={(event) => onChange(event.target.value)}
      />
      {after && <code>{after.length > LONGEST_CONTEXT ? `${after.slice(0, LONGEST_CONTEXT)}…` : after}</code>}
      {type === 'secret' && <RevealButton label={label} isRevealed={isRevealed} onToggle={setRevealed} />}
      {(type === 'file' || type === 'folder') && (
        <button type="button" className="link beside" aria-label={`Browse for ${label}`} onClick={() => pick(type)}>
          Browse…
        </button>
      )}
      {isSaved && value !== false && !required && (
        <button type="button" className="link beside" aria-label={`Forget ${label}`} onClick={() => onChange(false)}>
          Forget
        </button>
      )}
    </div>
  );
}
