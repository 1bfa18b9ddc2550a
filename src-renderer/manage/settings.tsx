import { useMutation } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import type { RevealedEntry, ServerEntry, ServerView } from '../../src-preload/contract.ts';
import { useDispatch } from '../flow/store.ts';
import { KeyCalls } from '../parts/key-calls.tsx';
import { ErrorNotice } from '../parts/notice.tsx';
import { PathText } from '../parts/path-text.tsx';
import { count, formatSize, isMasked, listOf } from '../parts/words.ts';
import { useBridge } from '../state/bridge.ts';
import { installOf, scopesOf } from './rows.ts';
import { SettingRow } from './setting-row.tsx';
import { ValueDialog } from './value-dialog.tsx';
import { VersionLine } from './version-line.tsx';

const SHOWN_FILES = 3;

function DataRow({
  name,
  data,
  index,
}: {
  name: string;
  data: ServerView['data'][number];
  index: number;
}): ReactElement {
  const { call } = useBridge();
  const show = useMutation({ mutationFn: () => call('showServerData', { name, index }) });
  const { folder, files, bytes, isInCache } = data;
  const note = (
    <>
      It keeps {files.length > SHOWN_FILES ? count(files.length, 'file') : listOf(files)}, {formatSize(bytes)}, in{' '}
      <code>
        <PathText path={folder} />
      </code>
      .{' '}
      {isInCache
        ? 'That is a download cache, which may be emptied. Add the server again with its install, and the data goes along.'
        : 'It goes along when the server is updated.'}
      <ErrorNotice error={show.error} />
    </>
  );
  return (
    <SettingRow name="Its data" note={note}>
      <button type="button" className="link" onClick={() => show.mutate()}>
        Show in folder
      </button>
    </SettingRow>
  );
}

interface ValueRowProps {
  server: ServerView;
  pair: ServerView['named'][number];
  /** Set while the user has all values shown. */
  revealed?: RevealedEntry;
  onChange(): void;
}

function ValueRow({ server, pair, revealed, onChange }: ValueRowProps): ReactElement {
  const { call } = useBridge();
  const valueIn = (entry: RevealedEntry | undefined): string | undefined =>
    entry?.named.find(({ name }) => name === pair.name)?.value;
  const reveal = useMutation({
    mutationFn: async () => valueIn((await call('revealServer', { name: server.name }))[server.mainId ?? '']),
  });
  const isHidden = isMasked(pair.value);
  const verb = reveal.isSuccess ? 'Hide' : 'Show';
  const note = (
    <>
      {isHidden && pair.plainFiles > 0 && `Plain text in ${count(pair.plainFiles, 'file')}`}
      <ErrorNotice error={reveal.error} />
    </>
  );
  return (
    <SettingRow name={pair.name} note={note}>
      <code>{valueIn(revealed) ?? reveal.data ?? pair.value}</code>
      {isHidden && !revealed && (
        <button
          type="button"
          className="link"
          aria-label={`${verb} ${pair.name}`}
          onClick={() => (reveal.isSuccess ? reveal.reset() : reveal.mutate())}
        >
          {verb}
        </button>
      )}
      {server.edit && (
        <button type="button" className="link" aria-label={`Change ${pair.name} everywhere…`} onClick={onChange}>
          Change…
        </button>
      )}
    </SettingRow>
  );
}

interface SettingsProps {
  server: ServerView;
  main: ServerEntry;
  revealed?: RevealedEntry;
}

/** What the main entry starts and, where the server can be edited, the ways to change that in all its entries. */
export function Settings({ server, main, revealed }: SettingsProps): ReactElement {
  const dispatch = useDispatch();
  const [changing, setChanging] = useState<string>();
  const { name, edit, named, data } = server;
  const scopes = scopesOf(server);
  const calls = server.entries.flatMap(({ call }) => call ?? []);
  const installed = installOf(server);
  const isAddress = main.transport !== 'stdio' || main.installed?.kind === 'bridge';
  return (
    <section aria-label="Settings">
      <ul className="card rows">
        <SettingRow
          name={isAddress ? 'Address' : 'Runs'}
          note={<code>{revealed?.launch ?? main.installed?.original ?? main.launch}</code>}
        >
          {edit && (
            <button
              type="button"
              className="link"
              onClick={() => dispatch({ type: 'edit-server', name, scopes, ...edit })}
            >
              Edit…
            </button>
          )}
        </SettingRow>
        {installed && edit && <VersionLine key={installed.version} name={name} installed={installed} />}
        {main.installed?.original && !edit && <SettingRow name="Installed as" note={<code>{main.launch}</code>} />}
        {main.settings.length > 0 && !edit && named.length === 0 && (
          <SettingRow name="Sets" note={<code>{main.settings.join(', ')}</code>} />
        )}
        {named.map((pair) => (
          <ValueRow
            // An edit changes the entry's id, which hides a value that was shown.
            key={`${main.id} ${pair.name} ${revealed !== undefined}`}
            server={server}
            pair={pair}
            revealed={revealed}
            onChange={() => setChanging(pair.name)}
          />
        ))}
        {calls.length > 0 && <SettingRow name="A test tries the key" note={<KeyCalls calls={calls} />} />}
        {data.map((own, index) => (
          <DataRow key={own.folder} name={name} data={own} index={index} />
        ))}
      </ul>
      {edit && changing !== undefined && (
        <ValueDialog
          serverId={edit.serverId}
          name={changing}
          scopes={scopes}
          onChosen={(editId) => dispatch({ type: 'review', task: { kind: 'edit', name, editId, scopes } })}
          onClose={() => setChanging(undefined)}
        />
      )}
    </section>
  );
}
