// The entries of one list, whoever wrote them, including disabled entries that are saved in the ledger.

import { cached } from '../cached.ts';
import type { EntryForm } from '../catalog/mcp-facts.ts';
import { type Data, valueAt } from '../formats/data.ts';
import type { Keys } from '../keychain/store.ts';
import type { Problem } from '../problem.ts';
import { isServerEntry, type RawEntry } from '../servers/entries.ts';
import { dialectOf, readEntry } from '../servers/read-entry.ts';
import type { Server } from '../servers/server.ts';
import type { KeyCheck } from '../servers/wanted.ts';
import type { Install } from '../store/installs.ts';
import { isOurs, type OwnedEntry, secretsIn } from '../store/owned-entry.ts';
import { type EntryList, entryRefOf, type FileReader, isForOthers } from './entry-list.ts';
import type { EntryRef } from './entry-ref.ts';
import type { Location } from './locate.ts';
import type { Block } from './policy.ts';
import type { ToolRules } from './tool-rules.ts';

/** One server in one agent's list. It contains secrets, so it must be masked before it leaves the core. */
export interface Entry {
  ref: EntryRef;
  file: EntryList;
  raw: Pick<RawEntry, 'name' | 'value'>;
  /** Both absent when the agent does not understand the entry. */
  server?: Server;
  form?: EntryForm;
  /** Switched off by any means: a key in the entry, the agent's switch list, or the ledger. */
  disabled: boolean;
  /** For one of the user's entries: those of the projects that were read in which it is switched off. */
  offIn?: readonly string[];
  /** The entry is saved in the ledger while it is off, and is not in the file. */
  isInLedger: boolean;
  owned?: OwnedEntry;
  /** The package or bundle, installed by Patchbay, that the entry starts. */
  install?: Install;
  /** What the installed package replaces: an `npx` or `uvx` command, or a bridge's remote server. */
  original?: Server;
  /** The entry points to a deleted install, so its original command is unknown. */
  isInstallGone?: boolean;
  /** The keys that were read from the keychain, by id. Set only on an entry that refers to one, and where they are needed. */
  keys?: Keys;
  /** Set with `keys`, when the server would not get one of them. */
  keyProblem?: Problem;
  /** The entry after merging with the layers below it, for an agent that merges them. */
  loaded?: Pick<Entry, 'raw' | 'server' | 'form'>;
  /** The entry of the same name that the agent uses instead, or merges over this one. */
  overriddenBy?: Entry;
  block?: Block;
  /** The agent's rules for tools, where it keeps them outside its entries. */
  toolRules?: ToolRules;
  /** A variable that the entry uses, and whose value makes the file invalid for the agent. */
  breakingVariable?: string;
  /** The project for which the inventory was read. Also set on the user's own entries. */
  seenFrom?: string;
}

export function isOffInEntry({ facts }: Pick<Location, 'facts'>, entry: Data | undefined): boolean {
  const [key, off] = facts.disabled ?? [];
  return key !== undefined && valueAt(entry, [key]) === off;
}

/** The server's name as it stands in the names of its tools, and in rules for them. */
export function nameInTools({ file, ref }: Entry): string {
  return (file.location.plugin?.prefix?.replaceAll(':', '_') ?? '') + ref.name;
}

/** An entry that was edited by hand may start another program, for which the recipe's call was not meant. */
export function keyCheckOf({ owned, server, loaded }: Entry): KeyCheck | undefined {
  return owned?.verify && isOurs(owned, (loaded ?? { server }).server) ? owned.verify : undefined;
}

/** `withSecrets` maps each server name to the owned entries, in any file, that record where a secret is. */
export function entriesIn(
  { servers }: FileReader,
  file: EntryList,
  isListedOff: (location: Location, name: string) => boolean,
  withSecrets: ReadonlyMap<string, readonly OwnedEntry[]>,
  seenFrom: string | undefined,
  isWanted: (name: string) => boolean = () => true,
): Entry[] {
  if (!file.read.ok) return [];
  const { location } = file;
  const { entries } = file.read.value;
  const present = new Set(entries.map(({ name }) => name));
  const saved = [...file.ownedEntries.values()].flatMap(({ name, disabledEntry }) =>
    disabledEntry && !present.has(name) ? [{ name, value: disabledEntry.value }] : [],
  );
  const all = [...entries.filter((raw) => isServerEntry(location.facts, raw)), ...saved];
  return all
    .filter(({ name }) => isWanted(name) && !isForOthers(file, name))
    .map((entry): Entry => {
      const { name, value } = entry;
      const owned = file.ownedEntries.get(name);
      const isInLedger = !present.has(name);
      const found = readEntry(dialectOf(location), name, value);
      const secrets = secretsIn(value, withSecrets.get(name) ?? [], owned);
      const server = found && secrets.length > 0 ? { ...found.server, secrets } : found?.server;
      return {
        ref: entryRefOf(file, name),
        file,
        raw: entry,
        server: server && cached(servers, JSON.stringify(server), () => server),
        form: found?.form,
        disabled:
          isInLedger || isOffInEntry(location, value) || isListedOff(location, name) || location.plugin?.isOff === true,
        isInLedger,
        owned,
        seenFrom,
      };
    });
}
