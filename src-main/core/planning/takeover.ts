// A new version of a recipe takes over the entries of earlier versions, or removes them.

import { groupBy } from '../group-by.ts';
import type { Entry } from '../inventory/entry.ts';
import { isLive } from '../inventory/entry-list.ts';
import { entriesNamed } from '../inventory/entry-ref.ts';
import type { Inventory } from '../inventory/inventory.ts';
import { isFormerEntry } from '../inventory/same-server.ts';
import type { Problem } from '../problem.ts';
import { namedValuesOf } from '../servers/server.ts';
import type { WantedServer } from '../servers/wanted.ts';
import type { Change, Removal } from './change.ts';
import type { ChangeSet } from './change-set.ts';

export interface Takeover {
  recipe?: string;
  project?: string;
  /** By agent id, the servers that the agent should have now. */
  wanted: ReadonlyMap<string, readonly WantedServer[]>;
  /** The names of all the recipe's servers. */
  names: ReadonlySet<string>;
  /** The names whose entries stay as they are. */
  leftOut?: readonly string[];
}

/** An entry that is removed or taken over. `successor` is the server that replaces it. */
export interface Outdated {
  entry: Entry;
  successor?: WantedServer;
  /** The recipe lists this entry under `formerly`, so it is taken over whoever wrote it. */
  isClaimed: boolean;
}

function outdatedIn(
  entries: readonly Entry[],
  wanted: readonly WantedServer[],
  recipe: string | undefined,
): Outdated[] {
  const byName = groupBy(wanted, ({ server }) => server.name);
  const claimants = wanted.filter(({ formerly }) => formerly);
  const claimed = entries.flatMap((entry): Outdated[] => {
    const candidates = byName.get(entry.ref.name) ?? claimants;
    const successor = candidates.find(({ formerly = [] }) =>
      formerly.some((former) => isFormerEntry(entry, former, recipe)),
    );
    return successor && isLive(entry.file) ? [{ entry, successor, isClaimed: true }] : [];
  });
  const dropped = entries.filter(
    (entry) =>
      recipe !== undefined &&
      entry.owned?.recipe === recipe &&
      !byName.has(entry.ref.name) &&
      !claimed.some((own) => own.entry === entry),
  );
  const arriving = wanted.filter(
    (server) =>
      !entriesNamed(entries, server.server.name).some(({ owned }) => owned?.recipe === recipe) &&
      !claimed.some(({ successor }) => successor === server),
  );
  // If exactly one name is dropped and one is new, that counts as a rename.
  const isRenaming = arriving.length === 1 && new Set(dropped.map(({ ref }) => ref.name)).size === 1;
  return [
    ...claimed,
    ...dropped.map((entry) => ({ entry, successor: isRenaming ? arriving[0] : undefined, isClaimed: false })),
  ];
}

export function findOutdated(
  { servers, agents }: Inventory,
  { recipe, project, wanted, names, leftOut }: Takeover,
): Outdated[] {
  return agents.flatMap(({ id }) => {
    const entries = servers.filter(
      ({ ref, file }) =>
        ref.agent === id && file.project === project && !file.location.isManaged && !leftOut?.includes(ref.name),
    );
    const own = wanted.get(id);
    if (own) return outdatedIn(entries, own, recipe);
    // An agent that is not part of this task keeps the servers that the recipe still has.
    const dropped = entries.filter(({ ref }) => !names.has(ref.name));
    return outdatedIn(dropped, [], recipe);
  });
}

/** An agent that does not get the successor keeps the entry that it has. */
function removalsOf(outdated: readonly Outdated[], additions: readonly Change[]): Removal[] {
  return outdated.flatMap(({ entry: { ref, server }, successor, isClaimed }): Removal[] => {
    const equivalents = isClaimed && server ? [{ server }] : [];
    const removal: Removal = { kind: 'remove', ref, equivalents, restores: 'if-any' };
    if (!successor) return [removal];
    const put = additions.find(
      (change) => change.kind === 'put' && change.ref.agent === ref.agent && change.ref.name === successor.server.name,
    );
    return put?.kind === 'put' && put.ref.name !== ref.name ? [{ ...removal, successor: put.ref }] : [];
  });
}

/** Warns of settings that people added to an old snippet, such as a proxy, and that the new entry will lack. */
function lostSettings({ entry: { ref, server, file }, successor, isClaimed }: Outdated): Problem[] {
  if (!isClaimed || !server || !successor) return [];
  const given = successor.server;
  const known = [
    'PATH',
    ...Object.keys(('url' in given ? given.headers : given.env) ?? {}),
    ...(successor.formerly ?? []).flatMap(({ named = [] }) => named),
  ];
  const lost = Object.keys(namedValuesOf(server)).filter((name) => !known.includes(name));
  const message = `The earlier ${ref.name} in ${file.location.agent.name} also had ${lost.join(', ')}, which the new entry does not.`;
  return lost.length > 0
    ? [{ code: 'settings-not-copied', message, hint: 'If you need that, add it to the file by hand.', path: ref.path }]
    : [];
}

export function changesForOutdated(outdated: readonly Outdated[], additions: readonly Change[]): ChangeSet {
  return { changes: removalsOf(outdated, additions), warnings: outdated.flatMap(lostSettings) };
}
