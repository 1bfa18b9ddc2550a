import { useMutation } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import type { Overview, RevealedEntry, ServerEntry, ServerView } from '../../src-preload/contract.ts';
import { useDispatch } from '../flow/store.ts';
import { KeyCalls } from '../parts/key-calls.tsx';
import { ErrorNotice } from '../parts/notice.tsx';
import { PathText } from '../parts/path-text.tsx';
import { count, formatSize, listOf } from '../parts/words.ts';
import { useBridge } from '../state/bridge.ts';
import { installOf, scopesOf } from './rows.ts';
import { SettingRow } from './setting-row.tsx';
import { ValueRow } from './value-row.tsx';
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

interface SettingsProps {
  overview: Overview;
  server: ServerView;
  main: ServerEntry;
  revealed?: Readonly<Record<string, RevealedEntry>>;
}

/** What the main entry starts and, where the server can be edited, the ways to change that in all its entries. */
export function Settings({ overview, server, main, revealed }: SettingsProps): ReactElement {
  const dispatch = useDispatch();
  const { name, edit, named, keys, data } = server;
  const scopes = scopesOf(server);
  const calls = server.entries.flatMap(({ call }) => call ?? []);
  const installed = installOf(server);
  const others = main.settings.filter((own) => !keys.some((key) => key.name === own));
  const isAddress = main.transport !== 'stdio' || main.installed?.kind === 'bridge';
  return (
    <section aria-label="Settings">
      <ul className="card rows">
        <SettingRow
          name={isAddress ? 'Address' : 'Runs'}
          note={<code>{revealed?.[main.id]?.launch ?? main.installed?.original ?? main.launch}</code>}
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
        {others.length > 0 && !edit && named.length === 0 && (
          <SettingRow name="Sets" note={<code>{others.join(', ')}</code>} />
        )}
        {[...new Set([...named, ...keys].map((own) => own.name))].map((valueName) => (
          <ValueRow
            // An edit changes the entry's id, which hides a value that was shown.
            key={`${main.id} ${valueName} ${revealed !== undefined}`}
            overview={overview}
            server={server}
            name={valueName}
            revealed={revealed}
          />
        ))}
        {calls.length > 0 && <SettingRow name="A test tries the key" note={<KeyCalls calls={calls} />} />}
        {data.map((own, index) => (
          <DataRow key={own.folder} name={name} data={own} index={index} />
        ))}
      </ul>
    </section>
  );
}
