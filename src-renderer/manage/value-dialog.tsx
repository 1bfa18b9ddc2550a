import { useMutation } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import type { Scope } from '../../src-preload/contract.ts';
import { Modal } from '../parts/modal.tsx';
import { ErrorNotice } from '../parts/notice.tsx';
import { RevealButton } from '../server/reveal-button.tsx';
import { useBridge } from '../state/bridge.ts';
import { useProjectsLeft } from './reach.ts';

interface ValueDialogProps {
  serverId: string;
  /** The variable or header. */
  name: string;
  scopes: readonly Scope[];
  onChosen(editId: string): void;
  onClose(): void;
}

export function ValueDialog({ serverId, name, scopes, onChosen, onClose }: ValueDialogProps): ReactElement {
  const { call } = useBridge();
  const projectsLeft = useProjectsLeft(scopes);
  const [value, setValue] = useState('');
  const [isRevealed, setRevealed] = useState(false);
  const choose = useMutation({
    mutationFn: () => call('chooseEdit', { serverId, edit: { kind: 'value', name, value } }),
    onSuccess: onChosen,
  });
  const review = (
    <button type="button" className="primary" onClick={() => choose.mutate()}>
      Review changes
    </button>
  );
  return (
    <Modal title={`Change ${name} everywhere`} closeLabel="Cancel" onClose={onClose} actions={review}>
      <p className="muted">
        Every agent that has this server gets the new value, and nothing else changes.{projectsLeft}
        {/^authorization$/i.test(name) && ' Give the whole value, with its “Bearer” if it has one.'}
      </p>
      <div className="inline">
        <input
          className="code"
          type={isRevealed ? 'text' : 'password'}
          aria-label={`New value of ${name}`}
          placeholder="New value"
          value={value}
          spellCheck={false}
          autoComplete="off"
          onChange={(event) => setValue(event.target.value)}
          onKeyDown={(event) => event.key === 'Enter' && choose.mutate()}
        />
        <RevealButton label="the value" isRevealed={isRevealed} onToggle={setRevealed} />
      </div>
      <ErrorNotice error={choose.error} />
    </Modal>
  );
}
