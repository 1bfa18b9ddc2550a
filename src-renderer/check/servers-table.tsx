import { type ReactElement, useMemo, useState } from 'react';
import type { Checkup, Finding, ListedServer } from '../../src-preload/contract.ts';
import { Badge, ToneIcon } from '../parts/badge.tsx';
import { usePaged } from '../parts/expander.tsx';
import { Empty } from '../parts/notice.tsx';
import { indexFindings, SEVERITIES } from './copy-findings.ts';
import { MARKS, ServerDialog } from './server-dialog.tsx';

interface CopyProps {
  server: ListedServer;
  worst?: Finding;
  showsScope: boolean;
}

function Copy({ server, worst, showsScope }: CopyProps): ReactElement {
  const scope = server.managed
    ? 'Managed'
    : !showsScope
      ? ''
      : server.local
        ? 'Private'
        : server.scope === 'user'
          ? 'User'
          : 'Project';
  // These two marks already say what their finding does.
  const isNamed = server.marks.includes('invalid') || server.marks.includes('unread');
  const labels = [
    ...(worst && !isNamed ? [SEVERITIES[worst.severity]] : []),
    ...server.marks.map((mark) => MARKS[mark]),
    ...(server.held && !worst && server.marks.length === 0 ? ['Held up'] : []),
  ];
  if (labels.length === 0)
    return (
      <span className="present">
        <ToneIcon tone="good" />
        {scope || <span className="spoken">Set up</span>}
      </span>
    );
  const isBroken = worst?.severity === 'error' || server.marks.includes('invalid');
  return <Badge tone={isBroken ? 'error' : 'warning'}>{[scope, ...labels].filter(Boolean).join(', ')}</Badge>;
}

export function ServersTable({ checkup, checkupId }: { checkup: Checkup; checkupId?: string }): ReactElement {
  const [filter, setFilter] = useState('');
  const [opened, setOpened] = useState<string>();
  const byName = [...Map.groupBy(checkup.servers, ({ name }) => name)].sort(([a], [b]) => a.localeCompare(b));
  const { shown, more } = usePaged(byName.filter(([name]) => name.toLowerCase().includes(filter.trim().toLowerCase())));
  const findingsOf = useMemo(() => indexFindings(checkup.findings), [checkup.findings]);
  const holders = new Set(checkup.servers.map(({ agent }) => agent));
  const agents = checkup.agents.filter(({ id }) => holders.has(id));
  if (byName.length === 0)
    return <Empty title="No agent has a server">Servers are listed here whoever set them up.</Empty>;
  return (
    <>
      {byName.length > 10 && (
        <input
          type="search"
          aria-label="Filter servers"
          placeholder={`Filter ${byName.length} servers`}
          value={filter}
          onChange={(event) => setFilter(event.target.value)}
        />
      )}
      <div className="card matrix">
        <table aria-label="Servers by agent">
          <thead>
            <tr>
              <th scope="col">Server</th>
              {agents.map(({ id, name }) => (
                <th key={id} scope="col">
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map(([name, copies]) => (
              <tr key={name}>
                <th scope="row">
                  <button type="button" className="link" onClick={() => setOpened(name)}>
                    {name || '(no name)'}
                  </button>
                </th>
                {agents.map(({ id }) => (
                  <td key={id}>
                    {copies.map(
                      (server, index) =>
                        server.agent === id && (
                          <Copy
                            // biome-ignore lint/suspicious/noArrayIndexKey: one file can hold a name twice
                            key={index}
                            server={server}
                            worst={findingsOf(server).find(({ severity }) => severity !== 'info')}
                            showsScope={checkup.project !== undefined}
                          />
                        ),
                    )}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {more}
      <p className="muted">Choose a server to see its command{checkupId && ', test it, copy it or remove it'}.</p>
      {opened !== undefined && (
        <ServerDialog name={opened} checkup={checkup} checkupId={checkupId} onClose={() => setOpened(undefined)} />
      )}
    </>
  );
}
