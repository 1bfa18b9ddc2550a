import { Fragment, type ReactElement, useState } from 'react';
import type { RevealedServer, ServerView } from '../../src-preload/contract.ts';
import { useDispatch } from '../flow/store.ts';
import { PathText } from '../parts/path-text.tsx';
import { count, listOf } from '../parts/words.ts';
import { mainCopyOf, scopesOf } from './rows.ts';
import { ValueDialog } from './value-dialog.tsx';
import { VersionLine } from './version-line.tsx';

const SHOWN_FILES = 3;

function DataLine({ data: { folder, files, isInCache } }: { data: ServerView['data'][number] }): ReactElement {
  const names = files.length > SHOWN_FILES ? count(files.length, 'file') : listOf(files);
  return (
    <>
      <dt>Data</dt>
      <dd>
        It keeps {names} in{' '}
        <code>
          <PathText path={folder} />
        </code>
        <span className="help">
          {isInCache
            ? 'That is a download cache, which may be emptied. Add the server again with its install, and the data goes along.'
            : 'It goes along when the server is updated.'}
        </span>
      </dd>
    </>
  );
}

/** What the commonest copy starts, with the ways to change that in all of them. */
export function Settings({
  server,
  revealed,
}: {
  server: ServerView;
  revealed?: RevealedServer['copies'][number];
}): ReactElement | null {
  const dispatch = useDispatch();
  const [changing, setChanging] = useState<string>();
  const { id, name, draft, data } = server;
  const named = revealed?.named ?? server.named;
  const main = mainCopyOf(server);
  if (!main || !draft) return null;
  const scopes = scopesOf(server);
  const { installed } =
    [main, ...server.copies].find((copy) => copy.installed && copy.installed.kind !== 'bridge') ?? {};
  return (
    <section className="understood" aria-label="Settings">
      <dl className="card padded roomy">
        <dt>{draft.transport === 'stdio' ? 'Runs' : 'Address'}</dt>
        <dd>
          <code>{revealed?.launch ?? main.installed?.original ?? main.launch}</code>
          <button
            type="button"
            className="link after"
            onClick={() => dispatch({ type: 'edit-server', name, serverId: id, scopes, draft })}
          >
            Edit…
          </button>
        </dd>
        {installed && <VersionLine key={installed.version} name={name} installed={installed} />}
        {named.map((pair) => (
          <Fragment key={pair.name}>
            <dt>{pair.name}</dt>
            <dd>
              <code>{pair.value}</code>
              <button
                type="button"
                className="link after"
                aria-label={`Change ${pair.name} everywhere…`}
                onClick={() => setChanging(pair.name)}
              >
                Change everywhere…
              </button>
            </dd>
          </Fragment>
        ))}
        {data.map((own) => (
          <DataLine key={own.folder} data={own} />
        ))}
      </dl>
      {changing !== undefined && (
        <ValueDialog
          serverId={id}
          name={changing}
          onChosen={(editId) => dispatch({ type: 'review', task: { kind: 'edit', name, editId, scopes } })}
          onClose={() => setChanging(undefined)}
        />
      )}
    </section>
  );
}
