import { useMutation } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import type { ServerView } from '../../src-preload/contract.ts';
import { useDispatch } from '../flow/store.ts';
import { Modal } from '../parts/modal.tsx';
import { ErrorNotice } from '../parts/notice.tsx';
import { RevealButton } from '../server/reveal-button.tsx';
import { useBridge } from '../state/bridge.ts';
import { labelOf } from './keys.ts';
import { useProjectsLeft } from './reach.ts';
import { scopesOf } from './rows.ts';

interface ValueDialogProps {
  server: ServerView;
  /** Of a variable, a header, or a key in the command or address. */
  name: string;
  onClose(): void;
}

export function canChange({ edit, named, keys }: ServerView, name: string): boolean {
  return edit !== undefined && [...named, ...keys.filter(({ isInLine }) => isInLine)].some((own) => own.name === name);
}

export function ValueDialog({ server, name, onClose }: ValueDialogProps): ReactElement {
  const { call } = useBridge();
  const dispatch = useDispatch();
  const scopes = scopesOf(server);
  const serverId = server.edit?.serverId ?? '';
  const isNamed = server.named.some((own) => own.name === name);
  const title = labelOf(server, name);
  const places = server.keys.find((key) => key.name === name)?.places ?? [];
  const isStored = places.length > 0 && places.every((place) => place.in === 'keychain');
  const projectsLeft = useProjectsLeft(scopes);
  const [value, setValue] = useState('');
  const [isRevealed, setRevealed] = useState(false);
  const choose = useMutation({
    mutationFn: () => call('chooseEdit', { serverId, edit: { kind: 'value', name, value } }),
    onSuccess: (editId) => dispatch({ type: 'review', task: { kind: 'edit', name: server.name, editId, scopes } }),
  });
  const review = (
    <button type="button" className="primary" onClick={() => choose.mutate()}>
      Review changes
    </button>
  );
  return (
    <Modal title={`Change ${title} everywhere`} closeLabel="Cancel" onClose={onClose} actions={review}>
      <p className="muted">
        Every agent that has this server gets the new value, and nothing else changes.
        {isStored && ' It goes into the keychain.'}
        {projectsLeft}
        {!isNamed && ' Give the key alone.'}
        {isNamed && /^authorization$/i.test(name) && ' Give the whole value, with its “Bearer” if it has one.'}
      </p>
      <div className="inline">
        <input
          className="code"
          type={isRevealed ? 'text' : 'password'}
          aria-label={`New value of ${title}`}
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
