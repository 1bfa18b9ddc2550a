// What the ledger knows about one entry. It holds no secret, except in `replaced`, `replacedLines` and
// `disabledEntry`.
import * as z from 'zod/mini';
import { type Data, type DataPath, isMap, scalarText, valueAt } from '../formats/data.ts';
import { hashOf } from '../hash.ts';
import { exactIdentity } from '../servers/compare.ts';
import type { DisabledEntry } from '../servers/disabled-entry.ts';
import type { Origin } from '../servers/origin.ts';
import type { Server } from '../servers/server.ts';
import type { ToolLists } from '../servers/tool-lists.ts';
import type { KeyCheck, OwnValues, SavedAnswers } from '../servers/wanted.ts';
import { anyMap, optionalText, text, texts, wholeNumber } from './fields.ts';

/**
 * The position of a secret that looks harmless: in the value at `at`, after `head` characters and before the last
 * `tail`.
 */
interface SecretPlace {
  at: DataPath;
  head: number;
  tail: number;
  /** Finds the secret again when its value has moved, or was copied by hand. */
  hash: string;
}

export interface OwnedEntry {
  /** The keys that lead to the entry's list. One file can hold several lists, with the same name in each. */
  container: readonly string[];
  name: string;
  /** The agents that the entry was written for. */
  agents: readonly string[];
  project?: string;
  /** Hash of the server as we wrote it. A different hash means that the user edited the entry. */
  fingerprint?: string;
  /** The id of the setup.json that the entry came from. */
  recipe?: string;
  saved?: SavedAnswers;
  ownValues?: OwnValues;
  /** The variables or headers that the user added with an edit, which an update of the recipe keeps. */
  addedNames?: readonly string[];
  verify?: KeyCheck;
  secrets?: readonly SecretPlace[];
  origin?: Origin;
  /** The entry that ours replaced. */
  replaced?: Data;
  /** How the replaced entry was written, so that it returns with its spacing and comments. */
  replacedLines?: DisabledEntry;
  /** The user had this server before we rewrote its entry. `replaced` is then its earlier form, where that is known. */
  isAdopted?: boolean;
  /** We wrote a key into the user's own entry, so its file stays owner-only. */
  hasGainedKey?: boolean;
  /** We added the switch that turns the entry off, so switching on removes it again. */
  addedSwitch?: boolean;
  /** The value that the entry's own switch had before we moved it. */
  earlierSwitch?: Data;
  /** We added the list of arguments for the keychain's launcher, so it goes again with that. */
  addedArguments?: boolean;
  /** The keys in the keychain that the entry refers to. They are kept while its file cannot be found. */
  keyIds?: readonly string[];
  /** We wrote the entry only to switch off the user's server of that name in this project. */
  isOverride?: boolean;
  /** The entry's lists of tools before we first switched one. */
  toolLists?: ToolLists;
  /** Set when the entry is a rule that we wrote to switch a tool off. `earlier` is the value that it replaced. */
  toolRule?: { server: string; tool: string; earlier?: Data };
  /** The entry itself, while it is switched off in an agent that has no switch. */
  disabledEntry?: DisabledEntry;
  /** The id of the history record that last changed the entry. */
  changedBy?: string;
}

const template = z.array(z.object({ kind: text }));
const templates = z.record(text, template);
const form = z.union([
  z.object({ transport: z.literal('stdio'), args: z.array(z.object({ args: z.array(template) })), env: templates }),
  z.object({ transport: z.enum(['http', 'sse']), url: template, query: z.array(template), headers: templates }),
]);

const takenOut = z.object({
  value: z.unknown(),
  source: optionalText,
  previous: z.optional(texts),
  next: z.optional(texts),
  fromPrevious: z.optional(wholeNumber),
  fromNext: z.optional(wholeNumber),
  cut: z.object({ fromStart: wholeNumber, fromEnd: wholeNumber, text, left: text }),
});

export const ownedEntrySchema = z.object({
  container: texts,
  name: text,
  agents: texts,
  project: optionalText,
  fingerprint: optionalText,
  recipe: optionalText,
  saved: z.optional(
    z.object({
      form,
      inputs: z.array(z.object({ id: text, type: text })),
      others: anyMap,
      misread: texts,
    }),
  ),
  ownValues: z.optional(anyMap),
  addedNames: z.optional(texts),
  verify: z.optional(z.object({ tool: text, arguments: z.optional(anyMap) })),
  secrets: z.optional(
    z.array(z.object({ at: z.array(z.unknown()), head: wholeNumber, tail: wholeNumber, hash: text })),
  ),
  toolLists: z.optional(z.object({ blockedTools: z.optional(texts), allowedTools: z.optional(texts) })),
  addedArguments: z.optional(z.boolean()),
  keyIds: z.optional(texts),
  isOverride: z.optional(z.boolean()),
  toolRule: z.optional(z.object({ server: text, tool: text })),
  origin: z.optional(
    z.object({
      depth: wholeNumber,
      folders: z.optional(texts),
      before: z.optional(z.object({ head: wholeNumber, tail: wholeNumber, text, hash: text })),
    }),
  ),
  aside: z.optional(takenOut),
  replacedLines: z.optional(takenOut),
});

/** The stored form calls `disabledEntry` `aside`. */
export function storedOwnedEntry({ disabledEntry, ...rest }: OwnedEntry): object {
  return { ...rest, aside: disabledEntry };
}

export function ownedEntryFrom({ aside, ...rest }: z.infer<typeof ownedEntrySchema>): OwnedEntry {
  return { ...rest, disabledEntry: aside } as OwnedEntry;
}

export function entryKey(container: readonly string[], name: string): string {
  return JSON.stringify([...container, name]);
}

export function fingerprintOf(server: Server): string {
  return hashOf(exactIdentity(server));
}

export function isOurs(owned: OwnedEntry | undefined, found: Server | undefined): boolean {
  return owned?.fingerprint !== undefined && found !== undefined && owned.fingerprint === fingerprintOf(found);
}

/** Whether the server came from Patchbay, and not from the user. Its entry may have been edited since. */
export function wasAddedByUs(owned: OwnedEntry | undefined): boolean {
  return owned?.isOverride === true || (owned?.fingerprint !== undefined && !owned.isAdopted);
}

export function textsIn(data: Data | undefined, at: DataPath = []): { at: DataPath; text: string }[] {
  if (typeof data === 'string') return [{ at, text: data }];
  if (Array.isArray(data)) return data.flatMap((item, index) => textsIn(item, [...at, index]));
  return isMap(data) ? Object.entries(data).flatMap(([key, item]) => textsIn(item, [...at, key])) : [];
}

export function containsText(entry: Data | undefined, part: string): boolean {
  return textsIn(entry).some(({ text }) => text.includes(part));
}

export function placesOfSecrets(entry: Data | undefined, secrets: readonly string[]): SecretPlace[] | undefined {
  const places = [...new Set(secrets)].flatMap((secret) =>
    textsIn(entry)
      .filter(({ text }) => secret !== '' && text.includes(secret))
      .map(({ at, text }) => {
        const head = text.indexOf(secret);
        return { at, head, tail: text.length - head - secret.length, hash: hashOf(secret) };
      }),
  );
  return places.length > 0 ? places : undefined;
}

/** The secrets in an entry. In the entry of `own`, a value typed in a known secret's place counts as secret too. */
export function secretsIn(
  entry: Data | undefined,
  ownedEntries: readonly OwnedEntry[],
  own: OwnedEntry | undefined,
): string[] {
  const found = ownedEntries.flatMap((owned) =>
    (owned.secrets ?? []).flatMap(({ at, head, tail, hash }) => {
      const cut = (text: string): string => text.slice(head, Math.max(head, text.length - tail));
      const known = textsIn(entry)
        .map(({ text }) => cut(text))
        .filter((candidate) => hashOf(candidate) === hash);
      return known.length > 0 || owned !== own ? known : [cut(scalarText(valueAt(entry, at)))];
    }),
  );
  return [...new Set(found)].filter((secret) => secret !== '');
}

/** Whether the entry belongs to another recipe. Two publishers may give their servers the same name. */
export function belongsToOtherRecipe(owned: OwnedEntry | undefined, recipe: string | undefined): boolean {
  return recipe !== undefined && owned?.recipe !== undefined && owned.recipe !== recipe;
}

/** The start of an export's recipe id. */
export const EXPORT_ID_PREFIX = 'set-up-';
