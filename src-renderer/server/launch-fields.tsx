// What a server starts, as fields: its command or address, its arguments, and its variables or headers.
import { Plus, X } from 'lucide-react';
import { type InputHTMLAttributes, type ReactElement, type ReactNode, useState } from 'react';
import type { Field, ServerDraft } from '../../src-preload/contract.ts';
import { RevealButton } from './reveal-button.tsx';

type FieldInputProps = {
  field: Field;
  /** What is typed is hidden, unless the paste had something there that is plainly no secret. */
  mayBeSecret?: boolean;
  onEdit(field: Field): void;
} & InputHTMLAttributes<HTMLInputElement>;

function FieldInput({ field, mayBeSecret, onEdit, ...rest }: FieldInputProps): ReactElement {
  const [isRevealed, setRevealed] = useState(false);
  const isSecret = mayBeSecret && field.kept === undefined && !field.isPlain && !field.text.includes('${');
  return (
    <>
      <input
        {...rest}
        type={isSecret && !isRevealed ? 'password' : 'text'}
        className="code"
        value={field.text}
        spellCheck={false}
        autoComplete="off"
        // Select a masked value on focus, so that typing replaces all of it, unless main can restore its hidden parts.
        onFocus={(event) => field.kept !== undefined && !field.hidden?.length && event.target.select()}
        onChange={(event) => onEdit({ text: event.target.value, isPlain: field.isPlain, hidden: field.hidden })}
      />
      {isSecret && <RevealButton label="the value" isRevealed={isRevealed} onToggle={setRevealed} />}
    </>
  );
}

interface RowsProps<T> {
  legend: string;
  noun: string;
  help?: string;
  items: readonly T[];
  blank: T;
  onChange(items: T[]): void;
  children(item: T, label: string, change: (item: T) => void): ReactNode;
}

function Rows<T>({ legend, noun, help, items, blank, onChange, children }: RowsProps<T>): ReactElement {
  return (
    <fieldset className="field">
      <legend className="label">{legend}</legend>
      {items.map((item, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a row has no identity but its place
        <div key={index} className="inline">
          {children(item, `${noun} ${index + 1}`, (changed) => onChange(items.with(index, changed)))}
          <button
            type="button"
            className="bare"
            aria-label={`Remove ${noun} ${index + 1}`}
            onClick={() => onChange(items.toSpliced(index, 1))}
          >
            <X aria-hidden className="icon" />
          </button>
        </div>
      ))}
      {help && items.length > 0 && <p className="help">{help}</p>}
      <div>
        <button type="button" className="link" onClick={() => onChange([...items, blank])}>
          <Plus aria-hidden className="icon" />
          Add {noun}
        </button>
      </div>
    </fieldset>
  );
}

interface LaunchFieldsProps {
  draft: ServerDraft;
  onEdit(change: Partial<ServerDraft>): void;
}

export function LaunchFields({ draft, onEdit }: LaunchFieldsProps): ReactElement {
  const isLocal = draft.transport === 'stdio';
  return (
    <>
      {/* biome-ignore lint/a11y/noLabelWithoutControl: FieldInput is the control */}
      <label className="field">
        <span className="label">{isLocal ? 'Command' : 'Web address'}</span>
        <FieldInput
          field={draft.target}
          placeholder={isLocal ? 'npx' : 'https://'}
          onEdit={(target) => onEdit({ target })}
        />
      </label>
      {isLocal && (
        <Rows
          legend="Arguments"
          noun="argument"
          items={draft.args}
          blank={{ text: '' }}
          onChange={(args) => onEdit({ args })}
        >
          {(field, label, change) => <FieldInput field={field} aria-label={label} onEdit={change} />}
        </Rows>
      )}
      <Rows
        legend={isLocal ? 'Environment variables' : 'Headers'}
        noun={isLocal ? 'variable' : 'header'}
        help="To keep a value out of the files, write ${env:NAME}, and the agent takes it from its own environment."
        items={draft.pairs}
        blank={{ name: '', value: { text: '' } }}
        onChange={(pairs) => onEdit({ pairs })}
      >
        {(pair, label, change) => (
          <>
            <input
              className="code"
              aria-label={`Name of ${label}`}
              placeholder="Name"
              value={pair.name}
              spellCheck={false}
              onChange={(event) => change({ ...pair, name: event.target.value })}
            />
            <FieldInput
              mayBeSecret
              field={pair.value}
              aria-label={`Value of ${label}`}
              placeholder="Value"
              onEdit={(value) => change({ ...pair, value })}
            />
          </>
        )}
      </Rows>
    </>
  );
}
