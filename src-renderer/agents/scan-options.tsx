import { SlidersHorizontal } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { ProbeChoices } from '../../src-preload/contract.ts';
import { useDispatch } from '../flow/store.ts';
import { Choice } from '../parts/choice.tsx';
import { Modal } from '../parts/modal.tsx';
import { useProbeChoices, useSession } from '../state/queries.ts';

export function ScanOptions(): ReactElement {
  const { statusCommands } = useSession();
  const probes = useProbeChoices();
  const dispatch = useDispatch();
  const choose = (chosen: ProbeChoices): void => dispatch({ type: 'set', values: { probes: chosen } });
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button type="button" aria-label="Scan options" title="Scan options" onClick={() => setOpen(true)}>
        <SlidersHorizontal aria-hidden className="icon" />
      </button>
      {isOpen && (
        <Modal title="Scan options" onClose={() => setOpen(false)}>
          <Choice
            isOn={probes.versionProbe}
            help="This is what shows that an agent really runs. A few create their own folders when asked. When it is off, a scan runs nothing."
            onChange={(versionProbe) => choose({ versionProbe, statusCommands: false })}
          >
            Ask each agent for its version
          </Choice>
          <Choice
            isOn={probes.statusCommands}
            disabled={!probes.versionProbe}
            help="This is surer than looking at its files, but has side effects. Where the agent is installed, it runs:"
            onChange={(isOn) => choose({ ...probes, statusCommands: isOn })}
          >
            Ask each agent whether it is signed in
          </Choice>
          <ul className="indented stack tight">
            {statusCommands.map(({ id, command, sideEffects }) => (
              <li key={id}>
                <code>{command}</code>
                <p className="help">{sideEffects.join(' ')}</p>
              </li>
            ))}
          </ul>
        </Modal>
      )}
    </>
  );
}
