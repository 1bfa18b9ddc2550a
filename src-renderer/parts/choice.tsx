import type { ReactElement, ReactNode } from 'react';

interface ChoiceProps {
  /** Makes it a radio button of that group. Without one, it is a checkbox. */
  group?: string;
  isOn: boolean;
  disabled?: boolean;
  help?: string;
  onChange(isOn: boolean): void;
  children: ReactNode;
}

export function Choice({ group, isOn, disabled, help, onChange, children }: ChoiceProps): ReactElement {
  return (
    <label className="choice">
      <input
        type={group ? 'radio' : 'checkbox'}
        name={group}
        checked={isOn}
        disabled={disabled}
        onChange={(event) => onChange(event.target.checked)}
      />
      <span>
        {children}
        {help && <span className="help">{help}</span>}
      </span>
    </label>
  );
}
