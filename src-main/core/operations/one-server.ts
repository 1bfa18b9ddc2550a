// One server with all its copies: what it starts, where it is on, and how the copies differ.

import type { TestMemory } from '../checkup/test-memory.ts';
import { recall } from '../checkup/test-memory.ts';
import { plainCauseOf } from '../checkup/verdict.ts';
import { showInvisible } from '../formats/invisible.ts';
import type { ReadHost } from '../host/host.ts';
import { withoutAbsentReaders } from '../inventory/absent-readers.ts';
import type { ServerData } from '../inventory/code-folder.ts';
import { findData } from '../inventory/code-folder.ts';
import type { Entry } from '../inventory/entry.ts';
import { meantBy } from '../inventory/installed-entries.ts';
import { checkProject, type InventoryOptions, takeInventory } from '../inventory/inventory.ts';
import { filledIn } from '../inventory/placeholders.ts';
import { isLive, mayHideServer } from '../inventory/seen-file.ts';
import { describeEntries, type ListedServer, variantsOf } from '../inventory/server-list.ts';
import { strandedServers } from '../inventory/stranded.ts';
import { describeServer, describeValue, maskServer } from '../masking/secrets.ts';
import { describeLimit, LIMIT_NAMES, readLimits } from '../servers/limits.ts';
import { namedValuesOf, type Server, withoutCmdWrapper } from '../servers/server.ts';

export interface ServerEntry extends ListedServer {
  agentName: string;
  /** Its limits, in words. */
  limits: string[];
}

/** One server with all its copies. Every value in it is masked. */
export interface ServerDetail {
  /** Exactly as the files have it, for tasks. */
  name: string;
  copies: ServerEntry[];
  /** The agents with a file that cannot be read, and may hold it. */
  unread: string[];
  /**
   * The index of the copy that represents the server: one of the commonest variant. Absent when no agent understands
   * its copy.
   */
  main?: number;
  /** That copy's variables or headers. */
  named: { name: string; value: string }[];
  /** The files that it has written beside its code. */
  data: ServerData[];
}

export interface OneServer {
  detail: ServerDetail;
  /** The entries behind `detail.copies`, secrets included. */
  own: Entry[];
  /** The main copy, secrets included, and the same masked. */
  main?: { server: Server; masked: Server };
}

function limitsOf({ file, form, raw }: Entry): string[] {
  const limits = readLimits(file.location, form, raw.value);
  return LIMIT_NAMES.filter((limit) => limits[limit] !== undefined).map((limit) =>
    showInvisible(describeLimit(limits, limit)),
  );
}

/** `name` may also be as a list shows it. */
export async function readOneServer(host: ReadHost, name: string, options: InventoryOptions = {}): Promise<OneServer> {
  const whole = await takeInventory(host, { ...options, project: await checkProject(host, options.project) });
  const { files, ...present } = await withoutAbsentReaders(host, whole);
  const servers = [...present.servers, ...(await strandedServers(host, whole))];
  const exact = servers.find(({ ref }) => ref.name === name || showInvisible(ref.name) === name)?.ref.name ?? name;
  const own = servers.filter(({ ref }) => ref.name === exact);
  const copies = describeEntries(own).map((listed, index): ServerEntry => {
    const entry = own[index] as Entry;
    return { ...listed, agentName: entry.file.location.agent.name, limits: limitsOf(entry) };
  });
  const unread = files.filter((file) => isLive(file) && mayHideServer(file, exact)).map(({ ref }) => ref.agent);
  const main = variantsOf(own)
    .map(([first]) => first)
    .find((entry) => entry && !filledIn(host, entry, own));
  const meant = main && meantBy(main);
  const data = await findData(host, own);
  if (!main || !meant) return { detail: { name: exact, copies, unread, named: [], data }, own };
  const server = withoutCmdWrapper(meant);
  const masked = maskServer(server);
  const named = Object.entries(namedValuesOf(masked)).map(([key, value]) => ({
    name: key,
    value: showInvisible(describeValue(value)),
  }));
  return {
    detail: { name: exact, copies, unread, main: own.indexOf(main), named, data },
    own,
    main: { server, masked },
  };
}

/** What a server's page hides, for its owner who asks to see it. */
export interface RevealedServer {
  /** One for each of its copies. */
  copies: { launch?: string; named: { name: string; value: string }[] }[];
  /** The server's own words in its last failed test, by agent. */
  causes: Record<string, string>;
}

export function revealServer({ own }: OneServer, tests: TestMemory): RevealedServer {
  const copies = own.map((entry) => {
    const server = meantBy(entry);
    const named = Object.entries(server ? namedValuesOf(server) : {});
    return {
      launch: server && describeServer(server, 'owner'),
      named: named.map(([name, value]) => ({ name, value: showInvisible(describeValue(value)) })),
    };
  });
  const causes = own.flatMap((entry) => {
    const cause = plainCauseOf(recall(tests, entry)?.problem);
    return cause === undefined ? [] : [[entry.ref.agent, cause]];
  });
  return { copies, causes: Object.fromEntries(causes) };
}
