// Where each server's keys are. It shows no key.
import { showOnOneLine } from '../formats/invisible.ts';
import { groupBy } from '../group-by.ts';
import type { ReadHost } from '../host/host.ts';
import type { Entry } from '../inventory/entry.ts';
import { isShared } from '../inventory/entry-list.ts';
import { type Inventory, type InventoryOptions, takeInventory, unreadProblems } from '../inventory/inventory.ts';
import { checkProject } from '../inventory/project-folder.ts';
import { keyMissing } from '../keychain/store.ts';
import { valuePlacesOf } from '../masking/find-keys.ts';
import { movableKeys } from '../planning/keys/key-changes.ts';
import { type PlannedLauncher, planLauncher } from '../planning/keys/launcher.ts';
import { hasKeyInAddress, IN_ADDRESS, whyKeptPlain } from '../planning/keys/obstacles.ts';
import { noSuchServer } from '../planning/switch-and-remove.ts';
import { type Outcome, type Problem, succeed } from '../problem.ts';
import { keyIdsIn, keyIdsOf } from '../servers/key-reference.ts';
import { findKeysInHistory } from '../store/keys-in-history.ts';

export interface KeyPlace {
  agent: string;
  path: string;
  /** The folder of the project that the entry is for. */
  project?: string;
  in: 'keychain' | 'file';
  /** For a key in a file: why it cannot be moved, as a phrase. */
  stays?: string;
  /** For a key in the keychain: why the server would not get it. */
  problem?: Problem;
}

export interface ListedKey {
  server: string;
  /** The variable, header or flag, or else `argument` or `address`. */
  name: string;
  places: KeyPlace[];
}

export interface KeyListing {
  keys: ListedKey[];
  /** How many of history's files have to go for these keys to be in none. */
  historyFiles: number;
  /** Files that could not be read, whose keys are not listed. */
  problems: Problem[];
}

/** A bridge has the header's key in a variable of its own, so the key is named after the header. */
function labelled({ original }: Entry, label: string, text: string): string {
  const headers = original && original.transport !== 'stdio' ? Object.entries(original.headers) : [];
  return headers.find(([, value]) => value === text)?.[0] ?? label;
}

/** One missing key says nothing about the entry's others. */
function problemOf({ keys, keyProblem }: Entry, text: string): Problem | undefined {
  if (keyProblem?.code !== 'key-missing') return keyProblem;
  const missing = keyIdsIn(text).find((id) => !keys?.has(id));
  return missing === undefined ? undefined : keyMissing(missing);
}

async function placesIn(
  host: ReadHost,
  inventory: Inventory,
  entry: Entry,
  launcher: PlannedLauncher,
): Promise<[string, KeyPlace][]> {
  const { server, file, ref } = entry;
  if (!server) return [];
  const where = { agent: ref.agent, path: ref.path, project: file.project };
  const stored = valuePlacesOf(server).filter(({ text }) => keyIdsIn(text).length > 0);
  const plain = movableKeys(host, server, entry);
  const stays =
    plain.length > 0
      ? await whyKeptPlain(host, inventory, { file, old: entry, server }, launcher.keyLauncherFor(file))
      : undefined;
  return [
    ...stored.map(({ label, text }): [string, KeyPlace] => [
      labelled(entry, label, text),
      { ...where, in: 'keychain', problem: problemOf(entry, text) },
    ]),
    ...plain.map(({ label, text }): [string, KeyPlace] => [
      labelled(entry, label, text),
      { ...where, in: 'file', stays },
    ]),
    ...(hasKeyInAddress(server)
      ? [['address', { ...where, in: 'file', stays: IN_ADDRESS }] as [string, KeyPlace]]
      : []),
  ];
}

/** `entries` come from an inventory that has read the keys. */
export async function describeKeys(
  host: ReadHost,
  inventory: Inventory,
  entries: readonly Entry[],
): Promise<ListedKey[]> {
  const launcher = await planLauncher(host);
  const each = entries.map(async (entry) =>
    (await placesIn(host, inventory, entry, launcher)).map(([name, place]) => ({
      server: entry.ref.name,
      name,
      place,
    })),
  );
  const groups = groupBy((await Promise.all(each)).flat(), ({ server, name }) => JSON.stringify([server, name]));
  return [...groups.values()].map((own) => ({
    server: showOnOneLine(own[0].server),
    name: showOnOneLine(own[0].name),
    places: [...groupBy(own, ({ place }) => JSON.stringify(place)).values()].map(([{ place }]) => place),
  }));
}

/** Stops at the first such key, since there may be thousands. A project's shared file is moved by itself. */
export async function hasKeyToMove(host: ReadHost, inventory: Inventory, entries: readonly Entry[]): Promise<boolean> {
  const launcher = await planLauncher(host);
  for (const entry of entries) {
    const { server, file } = entry;
    if (!server || isShared(file) || movableKeys(host, server, entry).length === 0) continue;
    if (!(await whyKeptPlain(host, inventory, { file, old: entry, server }, launcher.keyLauncherFor(file))))
      return true;
  }
  return false;
}

/** Looks in every project that an agent or the ledger knows. Without a name, at every server. */
export async function listKeys(
  host: ReadHost,
  name: string | undefined,
  options: InventoryOptions = {},
): Promise<Outcome<KeyListing>> {
  const project = await checkProject(host, options.project);
  const inventory = await takeInventory(host, { ...options, project, everywhere: true, readsKeys: true });
  const entries = inventory.servers.filter(({ ref }) => ref.name === (name ?? ref.name));
  const problems = unreadProblems(inventory);
  if (name !== undefined && entries.length + problems.length === 0) return { ok: false, problem: noSuchServer(name) };
  const all = entries.flatMap((entry) => {
    const { server, keys, ref } = entry;
    const plain = server ? movableKeys(host, server, entry).map(({ key }) => key) : [];
    return [...plain, ...keyIdsOf(server).flatMap((id) => keys?.get(id) ?? [])].map((key) => ({
      key,
      server: ref.name,
    }));
  });
  const [keys, inHistory] = await Promise.all([describeKeys(host, inventory, entries), findKeysInHistory(host, all)]);
  return succeed({ keys, historyFiles: inHistory.length, problems });
}
