// The configured servers as they may be shown.

import { showInvisible } from '../formats/invisible.ts';
import { pathsOf, type ReadHost } from '../host/host.ts';
import { describeServer } from '../masking/secrets.ts';
import { checkProject } from '../planning/plan.ts';
import { type Server, withoutCmdWrapper } from '../servers/server.ts';
import { type Configured, groupBy, type InventoryOptions, isLive, takeInventory } from './configured.ts';
import type { FileRole } from './locate.ts';

export interface ListedServer {
  name: string;
  agent: string;
  scope: 'user' | 'project';
  path: string;
  /** It is for one project, but kept in the user's own file. */
  local?: boolean;
  /** Absent when the agent does not understand the entry. */
  transport?: Server['transport'];
  /** Its command line or address, masked. */
  launch?: string;
  /** The names of its variables or headers. */
  settings: string[];
  /**
   * `disabled`: switched off. `shadowed`: another entry of the agent wins. `differs`: unlike most copies of
   * that name. `unread`: in a file that the agent does not read. `invalid`: in a shape that it does not take.
   */
  marks: ('disabled' | 'shadowed' | 'differs' | 'unread' | 'invalid')[];
}

export interface ListedFile {
  agent: string;
  scope: 'user' | 'project';
  path: string;
  why: string;
  role: FileRole;
  exists: boolean;
}

/** Alike for copies that differ only in how they were fitted to an agent. */
export function essenceOf(host: ReadHost, server: Server): string {
  const plain = withoutCmdWrapper(server);
  const sorted = (values: object): unknown =>
    Object.entries(values)
      .filter(([name]) => name !== 'PATH')
      .sort();
  if (plain.transport !== 'stdio') return JSON.stringify([plain.url, sorted(plain.headers)]);
  return JSON.stringify([pathsOf(host).basename(plain.command), plain.args, sorted(plain.env)]);
}

/** How many live copies there are of each essence. */
function countCopies(host: ReadHost, namesakes: readonly Configured[]): Map<string, number> {
  const essences = namesakes.flatMap(({ file, server }) => (server && isLive(file) ? [essenceOf(host, server)] : []));
  return new Map([...groupBy(essences, String)].map(([essence, same]) => [essence, same.length]));
}

/** A local entry wins over the project's, that over the user's, and a chosen file over one that is merged into it. */
function rankOf({ file }: Configured): number {
  return (file.location.isLocal ? 4 : file.project === undefined ? 0 : 2) + Number(file.location.role === 'chosen');
}

function marksOf(
  host: ReadHost,
  self: Configured,
  namesakes: readonly Configured[],
  copies: ReadonlyMap<string, number>,
): ListedServer['marks'] {
  const isBeaten = namesakes.some(
    (other) =>
      other.file.location.agent === self.file.location.agent && isLive(other.file) && rankOf(other) > rankOf(self),
  );
  const own = self.server && essenceOf(host, self.server);
  const marks = {
    unread: !isLive(self.file),
    invalid: !self.server,
    disabled: self.disabled,
    shadowed: isLive(self.file) && isBeaten,
    differs:
      own !== undefined &&
      isLive(self.file) &&
      [...copies].some(([other, count]) => other !== own && count >= (copies.get(own) ?? 0)),
  };
  return (Object.keys(marks) as ListedServer['marks']).filter((mark) => marks[mark]);
}

/** One for each, in the same order. */
export function describeConfigured(host: ReadHost, servers: readonly Configured[]): ListedServer[] {
  const byName = groupBy(servers, ({ entry }) => entry.name);
  const copies = new Map([...byName].map(([name, namesakes]) => [name, countCopies(host, namesakes)]));
  return servers.map((item) => {
    const { file, entry, server } = item;
    return {
      name: showInvisible(entry.name),
      agent: file.location.agent.id,
      scope: file.project === undefined ? 'user' : 'project',
      path: file.location.path,
      local: file.location.isLocal,
      transport: server?.transport,
      launch: server && describeServer(server),
      settings: Object.keys(!server ? {} : server.transport === 'stdio' ? server.env : server.headers).map(
        showInvisible,
      ),
      marks: marksOf(host, item, byName.get(entry.name) ?? [], copies.get(entry.name) ?? new Map()),
    };
  });
}

/** Every configured server, masked. It starts none. */
export async function listServers(host: ReadHost, options: InventoryOptions = {}): Promise<ListedServer[]> {
  const { servers } = await takeInventory(host, { ...options, project: await checkProject(host, options.project) });
  return describeConfigured(host, servers);
}
