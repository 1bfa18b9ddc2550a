import { useMutation } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import type { Overview, RevealedEntry, ServerView } from '../../src-preload/contract.ts';
import { ErrorNotice } from '../parts/notice.tsx';
import { ReviewButton } from '../parts/review-button.tsx';
import { isMasked } from '../parts/words.ts';
import { useBridge } from '../state/bridge.ts';
import { useSession } from '../state/queries.ts';
import { keyTask, labelOf, plainCopies, whereItIs } from './keys.ts';
import { SettingRow } from './setting-row.tsx';
import { canChange, ValueDialog } from './value-dialog.tsx';

interface ValueRowProps {
  overview: Overview;
  server: ServerView;
  /** Of a variable, a header, or a key in the command or address. */
  name: string;
  /** Set while the user has all values shown. */
  revealed?: Readonly<Record<string, RevealedEntry>>;
}

export function ValueRow({ overview, server, name, revealed }: ValueRowProps): ReactElement {
  const { call } = useBridge();
  const { offer } = useSession();
  const [isChanging, setChanging] = useState(false);
  const key = server.keys.find((own) => own.name === name);
  const pair = server.named.find((own) => own.name === name);
  /** The main entry's, unless only another entry has this key. */
  function valueIn(entries: ValueRowProps['revealed'] = {}): string | undefined {
    const each = [entries[server.mainId ?? ''] ?? [], Object.values(entries)].flat();
    return each.flatMap(({ named, inLine }) => [...named, ...inLine]).find((own) => own.name === name)?.value;
  }
  const reveal = useMutation({
    mutationFn: async () => valueIn(await call('revealServer', { name: server.name })),
    gcTime: 0,
  });
  const masked = pair?.value ?? '••••••••';
  const title = labelOf(server, name);
  const verb = reveal.isSuccess ? 'Hide' : 'Show';
  const problem = key?.places.find((place) => place.problem)?.problem;
  const isReadable = !problem || problem.code === 'launcher-missing';
  const [move, restore] = [key && keyTask(server, 'move', key), key && keyTask(server, 'restore', key)];
  const note = (
    <>
      {key && <p className={problem && 'fault fatal'}>{whereItIs(overview, key)}</p>}
      {key && plainCopies(overview, key).map((sentence) => <p key={sentence}>{sentence}</p>)}
      <ErrorNotice error={reveal.error} />
    </>
  );
  return (
    <SettingRow name={title.replace(/^the /, 'The ')} note={note}>
      <div className="setting-controls">
        <code>{valueIn(revealed) ?? reveal.data ?? masked}</code>
        {isMasked(masked) && isReadable && !revealed && !offer && (
          <button
            type="button"
            className="link"
            aria-label={`${verb} ${title}`}
            onClick={() => (reveal.isSuccess ? reveal.reset() : reveal.mutate())}
          >
            {verb}
          </button>
        )}
        {canChange(server, name) && (
          <button
            type="button"
            className="link"
            aria-label={`Change ${title} everywhere…`}
            onClick={() => setChanging(true)}
          >
            Change…
          </button>
        )}
        {move && (
          <ReviewButton className="link" task={move}>
            Move to the keychain…
          </ReviewButton>
        )}
        {restore && (
          <ReviewButton className="link" task={restore}>
            Put back into the files…
          </ReviewButton>
        )}
      </div>
      {isChanging && <ValueDialog server={server} name={name} onClose={() => setChanging(false)} />}
    </SettingRow>
  );
}
