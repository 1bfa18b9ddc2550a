import { type ReactElement, useState } from 'react';
import type { RevealedEntry, ServerEntry, ServerView } from '../../src-preload/contract.ts';
import { useDispatch } from '../flow/store.ts';
import { Fact } from '../parts/fact.tsx';
import { PathText } from '../parts/path-text.tsx';
import { count, listOf } from '../parts/words.ts';
import { scopesOf } from './rows.ts';
import { ValueDialog } from './value-dialog.tsx';
import { VersionLine } from './version-line.tsx';

const SHOWN_FILES = 3;

function DataLine({ data: { folder, files, isInCache } }: { data: ServerView['data'][number] }): ReactElement {
  const names = files.length > SHOWN_FILES ? count(files.length, 'file') : listOf(files);
  return (
    <Fact term="Data">
      It keeps {names} in{' '}
      <code>
        <PathText path={folder} />
      </code>
      <span className="help">
        {isInCache
          ? 'That is a download cache, which may be emptied. Add the server again with its install, and the data goes along.'
          : 'It goes along when the server is updated.'}
      </span>
    </Fact>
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
  const { name, edit, data } = server;
  const named = revealed?.named ?? server.named;
  const scopes = scopesOf(server);
  const { installed } =
    [main, ...server.entries].find((entry) => entry.installed && entry.installed.kind !== 'bridge') ?? {};
  const isAddress = main.transport !== 'stdio' || main.installed?.kind === 'bridge';
  return (
    <section className="understood" aria-label="Settings">
      <dl className="card padded roomy">
        <Fact term={isAddress ? 'Address' : 'Runs'}>
          <code>{revealed?.launch ?? main.installed?.original ?? main.launch}</code>
          {edit && (
            <button
              type="button"
              className="link after"
              onClick={() => dispatch({ type: 'edit-server', name, scopes, ...edit })}
            >
              Edit…
            </button>
          )}
        </Fact>
        {installed && edit && <VersionLine key={installed.version} name={name} installed={installed} />}
        {main.installed?.original && !edit && (
          <Fact term="Installed as">
            <code>{main.launch}</code>
          </Fact>
        )}
        {main.settings.length > 0 && !edit && (
          <Fact term="Sets">
            <code>{main.settings.join(', ')}</code>
          </Fact>
        )}
        {named.map((pair) => (
          <Fact key={pair.name} term={pair.name}>
            <code>{pair.value}</code>
            <button
              type="button"
              className="link after"
              aria-label={`Change ${pair.name} everywhere…`}
              onClick={() => setChanging(pair.name)}
            >
              Change everywhere…
            </button>
          </Fact>
        ))}
        {data.map((own) => (
          <DataLine key={own.folder} data={own} />
        ))}
      </dl>
      {edit && changing !== undefined && (
        <ValueDialog
          serverId={edit.serverId}
          name={changing}
          onChosen={(editId) => dispatch({ type: 'review', task: { kind: 'edit', name, editId, scopes } })}
          onClose={() => setChanging(undefined)}
        />
      )}
    </section>
  );
}
