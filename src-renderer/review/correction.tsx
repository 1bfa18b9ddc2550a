// After a stop: the button that leads to the value which may be wrong. Review is then planned again with the new one.
import { useMutation } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import type { Correction } from '../../src-preload/contract.ts';
import { useFlow } from '../flow/store.ts';
import { BusyButton } from '../parts/busy-button.tsx';
import { Modal } from '../parts/modal.tsx';
import { ErrorNotice } from '../parts/notice.tsx';
import { useBridge } from '../state/bridge.ts';

interface CorrectionProps {
  correction: Correction;
  serverId: string;
}

const WORDS: Record<Correction['part'], [noun: string, label: string, help: string]> = {
  package: ['package', 'Package', 'Its name, as in its instructions. With no version after it, you get the newest.'],
  script: ['file', 'File', 'The full path of the file that starts the server.'],
  command: ['command', 'Command', 'The program’s name or its full path, without the words that follow it.'],
  address: ['address', 'Web address', 'As in the server’s instructions. It often ends in /mcp.'],
  key: ['key', 'Key', 'Paste the whole key.'],
};

function CorrectionDialog({ correction, serverId, onClose }: CorrectionProps & { onClose(): void }): ReactElement {
  const { call } = useBridge();
  const { run, dispatch } = useFlow();
  const { name, part } = correction;
  const [text, setText] = useState(correction.text ?? '');
  const form = run.behind.findLast((screen) => screen.kind === 'form');
  const correct = useMutation({
    mutationFn: () =>
      call('correctServer', { formId: form?.recipes[form.index]?.id ?? '', serverId, name, part, text }),
    onSuccess(corrected) {
      onClose();
      dispatch({ type: 'corrected', ...corrected });
    },
  });
  const [noun, label, help] = WORDS[part];
  return (
    <Modal
      title={`Change the ${noun} of ${name}`}
      closeLabel="Cancel"
      onClose={onClose}
      actions={
        <BusyButton className="primary" isBusy={correct.isPending} onClick={() => correct.mutate()}>
          Use this {noun}
        </BusyButton>
      }
    >
      <label className="field">
        <span className="label">{label}</span>
        <input
          className="code"
          type={part === 'key' ? 'password' : 'text'}
          value={text}
          spellCheck={false}
          autoComplete="off"
          onChange={(event) => setText(event.target.value)}
          onKeyDown={(event) => event.key === 'Enter' && correct.mutate()}
        />
      </label>
      <p className="help">{help} All else stays as you chose it.</p>
      <ErrorNotice error={correct.error} />
    </Modal>
  );
}

export function CorrectionButton(props: CorrectionProps): ReactElement {
  const { dispatch } = useFlow();
  const { part, inputId } = props.correction;
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button
        type="button"
        className="primary"
        onClick={() => (inputId === undefined ? setOpen(true) : dispatch({ type: 'correct', inputId }))}
      >
        Change the {WORDS[part][0]}
      </button>
      {isOpen && <CorrectionDialog {...props} onClose={() => setOpen(false)} />}
    </>
  );
}
