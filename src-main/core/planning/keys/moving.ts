// Which entries a move of keys, or their restoring, is for.
import { groupBy } from '../../group-by.ts';
import type { ReadHost } from '../../host/host.ts';
import type { Entry } from '../../inventory/entry.ts';
import { isShared } from '../../inventory/entry-list.ts';
import type { Inventory } from '../../inventory/inventory.ts';
import { isDistinctive } from '../../masking/find-keys.ts';
import { keysOf } from '../../masking/keys.ts';
import type { Problem } from '../../problem.ts';
import { keyIdsOf } from '../../servers/key-reference.ts';
import type { KeysChange } from '../change.ts';
import { type ChangeSet, joinChangeSets } from '../change-set.ts';
import { changesForUnread } from '../editing.ts';
import { intendedServer } from '../repair-entry.ts';
import { noSuchServer, type Selection } from '../switch-and-remove.ts';
import { movableKeys } from './key-changes.ts';
import { noKeyToMove, staysPlain, whoseFile } from './obstacles.ts';

type Action = KeysChange['action'];

export function changesForKeys(entries: readonly Entry[], action: Action): ChangeSet {
  return { changes: entries.map(({ ref }) => ({ kind: 'keys', action, ref })) };
}

function isEditable({ file, server }: Entry): boolean {
  return server !== undefined && !whoseFile(file);
}

function plainKeysOf({ server, raw }: Entry): readonly string[] {
  const meant = server ?? intendedServer(raw.name, raw.value);
  return meant ? keysOf(meant) : [];
}

/** Why an entry that the move does not reach keeps the key. */
function whyLeft({ file, server }: Entry, isOtherServer: boolean): string {
  const owner = whoseFile(file);
  if (owner) return owner;

  if (!server) return 'the agent does not understand the entry';
  if (isOtherServer) return 'that server has the same key, and is moved by itself';
  return isShared(file) ? `it is in the project ${file.project}, which is moved by itself` : 'it was not chosen';
}

/** Without a name, for every server. The user's own entries include an agent's private ones for single projects. */
export function changesToMoveKeys(
  host: ReadHost,
  inventory: Inventory,
  { name, agents, project }: Omit<Selection, 'name'> & { name?: string },
  action: Action,
): ChangeSet {
  const all = [
    ...inventory.servers,
    ...inventory.privateServers,
    ...(inventory.elsewhere ?? []).filter(({ file }) => isShared(file)),
  ];
  const named = all.filter(({ ref }) => ref.name === (name ?? ref.name));
  const isInReach = ({ file }: Entry): boolean =>
    agents.includes(file.location.agent) && (project === undefined ? !isShared(file) : file.project === project);
  const chosen = named.filter((entry) => isInReach(entry) && isEditable(entry));
  const unread =
    name === undefined
      ? []
      : inventory.lists.filter((list) => list.project === project).flatMap((list) => changesForUnread(list, name));
  if (name !== undefined && named.length + unread.length === 0) return { unreached: [noSuchServer(name)] };
  const refers = (entry: Entry): boolean =>
    keyIdsOf(entry.server).length > 0 || entry.server?.keyLauncher !== undefined;
  if (action === 'restore') {
    const warnings = named
      .filter((entry) => refers(entry) && isShared(entry.file) && !chosen.includes(entry))
      .map(
        ({ ref, file }): Problem => ({
          code: 'also-in-project',
          message: `${ref.name} in the project ${file.project} keeps its key in the keychain.`,
          hint: 'Choose that project to restore it there too.',
          path: file.project,
        }),
      );
    // An entry without a reference still takes part, so that a run that was killed is finished.
    return joinChangeSets([
      changesForKeys(name === undefined ? chosen.filter(refers) : chosen, action),
      ...unread,
      { warnings },
    ]);
  }
  const withKeys = new Set(chosen.filter((entry) => refers(entry) || plainKeysOf(entry).length > 0));
  const keys = [...withKeys].flatMap((entry) => (entry.server ? movableKeys(host, entry.server, entry) : []));
  const moved = new Set(keys.map(({ key }) => key).filter(isDistinctive));
  const left = all.filter(
    (entry) =>
      !withKeys.has(entry) &&
      plainKeysOf(entry).some((key) => entry.ref.name === (name ?? entry.ref.name) || moved.has(key)),
  );
  const warnings = [...groupBy(left, ({ ref }) => `${ref.path} ${ref.name}`).values()].map(([entry]) =>
    staysPlain(entry.file, entry.ref.name, whyLeft(entry, entry.ref.name !== (name ?? entry.ref.name))),
  );
  const isIdle = withKeys.size + unread.length === 0;
  return joinChangeSets([
    changesForKeys([...withKeys], action),
    ...unread,
    { warnings, unreached: isIdle && name !== undefined ? [noKeyToMove(`${name} has no key`)] : [] },
  ]);
}
