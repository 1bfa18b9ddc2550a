import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import { type ReactElement, useId, useState } from 'react';
import type { Overview } from '../../src-preload/contract.ts';
import { Choice } from '../parts/choice.tsx';
import { Modal } from '../parts/modal.tsx';
import { ErrorNotice } from '../parts/notice.tsx';
import { formatTime, PLATFORMS } from '../parts/words.ts';
import { useBridge } from '../state/bridge.ts';

/** It names no user and no computer. Its random end tells apart two that are made in the same minute. */
function defaultLabel({ platform }: Overview): string {
  return `${PLATFORMS[platform]}, ${formatTime(new Date().toISOString())}, #${Math.random().toFixed(4).slice(2)}`;
}

export function ReportDialog({ overview, onClose }: { overview: Overview; onClose(): void }): ReactElement {
  const { call } = useBridge();
  const [form, setForm] = useState<'markdown' | 'json'>('markdown');
  const [label, setLabel] = useState(() => defaultLabel(overview));
  // Each preview reads the computer again, so it does not follow each key.
  const [previewLabel, setPreviewLabel] = useState(label);
  const group = useId();
  const preview = useQuery({
    queryKey: ['report', overview.time, previewLabel],
    queryFn: () => call('previewReport', { label: previewLabel }),
    gcTime: 0,
    placeholderData: keepPreviousData,
  });
  const send = useMutation({
    async mutationFn(how: 'copy' | 'save'): Promise<string> {
      if (how === 'copy') return call('copyReport', { label }).then(() => 'Copied.');
      const path = await call('saveReport', { label });
      return path ? `Saved as ${path}` : '';
    },
  });
  return (
    <Modal
      title="Report for support"
      onClose={onClose}
      actions={
        <>
          <button type="button" onClick={() => send.mutate('copy')}>
            Copy as Markdown
          </button>
          <button type="button" className="primary" onClick={() => send.mutate('save')}>
            Save…
          </button>
        </>
      }
    >
      <p className="muted">
        This is all of it. The values of variables, any argument that is not plainly harmless, email addresses and your
        user name are hidden. Read it over before you share it. Nothing is sent anywhere.
      </p>
      <div className="field">
        <label className="label" htmlFor={`${group}-label`}>
          Label
        </label>
        <input
          id={`${group}-label`}
          aria-describedby={`${group}-help`}
          value={label}
          maxLength={100}
          onChange={(event) => setLabel(event.target.value)}
          onBlur={() => setPreviewLabel(label)}
        />
        <span id={`${group}-help`} className="help">
          It tells this report from others. A ticket’s number is a good one. The label is not masked.
        </span>
      </div>
      <div className="scope" role="radiogroup" aria-label="Preview">
        <Choice group={group} isOn={form === 'markdown'} onChange={() => setForm('markdown')}>
          As it is copied (Markdown)
        </Choice>
        <Choice group={group} isOn={form === 'json'} onChange={() => setForm('json')}>
          As it is saved (JSON)
        </Choice>
      </div>
      {/* It has its size from the start, so that the buttons do not move under the pointer. */}
      <textarea
        className="code"
        aria-label="Report"
        placeholder={preview.isPending ? 'Writing the report…' : undefined}
        rows={7}
        readOnly
        value={preview.data?.[form] ?? ''}
      />
      <ErrorNotice error={preview.error ?? send.error} />
      <p role="status">{send.data}</p>
    </Modal>
  );
}
