// What moving keys, or restoring them, does to one entry, and to the entry that it replaced.
import { type Data, isEmpty, sameData, valueAt, withEdit } from '../../formats/data.ts';
import { keyMissing } from '../../keychain/store.ts';
import { findKeys, replaceKeys } from '../../masking/find-keys.ts';
import { secretsOf } from '../../masking/secrets.ts';
import { type Outcome, succeed } from '../../problem.ts';
import { keyIdsOf, referenceTo, withKeysFilled } from '../../servers/key-reference.ts';
import { patchBetween, patchEntry } from '../../servers/patch-entry.ts';
import { dialectOf, pathIn, type ReadEntry, readEntry } from '../../servers/read-entry.ts';
import type { Server } from '../../servers/server.ts';
import type { EntryEdit } from '../../store/entry-edit.ts';
import type { KeysChange, KeysConversion } from '../change.ts';
import { edited } from '../decide.ts';
import type { Subject } from '../entry-warnings.ts';

type Convert = (server: Server) => Outcome<Server>;

export interface MoveIn {
  /** By key, its id in the keychain. */
  ids: ReadonlyMap<string, string>;
  /** The secrets that look harmless. */
  secrets?: readonly string[];
  keyLauncher: Server['keyLauncher'];
}

/** The server with a reference in place of each of these keys. */
export function withReferences(server: Server, { ids, secrets = server.secrets, keyLauncher }: MoveIn): Server {
  const known = { ...server, secrets };
  const found = findKeys(known).filter(({ key }) => ids.has(key));
  const next = replaceKeys(known, found, (key) => referenceTo(ids.get(key) as string));
  return { ...next, keyLauncher: keyIdsOf(next).length > 0 ? keyLauncher : undefined };
}

export function withPlainKeys(server: Server, stored: Outcome<ReadonlyMap<string, string>>): Outcome<Server> {
  const ids = keyIdsOf(server);
  if (ids.length > 0 && !stored.ok) return stored;
  const keys = stored.ok ? stored.value : new Map<string, string>();
  const missing = ids.find((id) => !keys.has(id));
  if (missing) return { ok: false, problem: keyMissing(missing) };
  return succeed({ ...withKeysFilled(server, keys), keyLauncher: undefined });
}

function argumentsPath({ form }: ReadEntry): string[] | undefined {
  return form.transport === 'stdio' && form.args ? pathIn(form, form.args) : undefined;
}

function converted(
  { file, name }: Subject,
  value: Data | undefined,
  convert: Convert,
): Outcome<{ value?: Data; found?: ReadEntry; next?: Server }> {
  const found = readEntry(dialectOf(file.location), name, value);
  if (!found || value === undefined) return succeed({ value });
  const next = convert(found.server);
  if (!next.ok) return next;
  const { form } = found;
  if (next.value.keyLauncher && form.transport !== 'stdio' && !form.headersHelper) return succeed({ value });
  const patched = patchEntry(file.location, value, found, patchBetween(found.server, next.value));
  return patched.ok ? succeed({ value: patched.value, found, next: next.value }) : patched;
}

function decide(subject: Subject, action: KeysChange['action'], convert: Convert): Outcome<Partial<EntryEdit>> {
  const { state } = subject;
  const own = converted(subject, state.value, convert);
  if (!own.ok) return own;
  const replaced = converted(subject, state.owned?.replaced, convert);
  const { found, next } = own.value;
  let { value } = own.value;
  if (!found || !next || value === undefined) return succeed({ keyAction: action });
  // The launcher needs a list of arguments. One that the entry did not have goes again with it.
  const path = argumentsPath(found);
  const isListAdded = path && valueAt(state.value, path) === undefined && valueAt(value, path) !== undefined;
  if (path && state.owned?.addedArguments && isEmpty(valueAt(value, path))) value = withEdit(value, { path }) as Data;
  const after = edited(subject, value);
  const owned = {
    ...after.owned,
    addedArguments: (action === 'move' && (isListAdded || state.owned?.addedArguments)) || undefined,
    replaced: replaced.ok ? replaced.value.value : state.owned?.replaced,
  };
  const returning = action === 'restore' ? next.secrets : undefined;
  return succeed({
    after: sameData(value, state.value) ? state : { ...after, owned },
    keyAction: action,
    secrets: returning,
    newKeys: returning,
    masked: [...secretsOf(found.server), ...secretsOf(next)],
  });
}

export function moving(moveIn: MoveIn): KeysConversion {
  const references = new Map([...moveIn.ids].map(([key, id]) => [key, referenceTo(id)]));
  return (subject) => {
    const decided = decide(subject, 'move', (server) => succeed(withReferences(server, moveIn)));
    return decided.ok ? succeed({ ...decided.value, references }) : decided;
  };
}

export function restoring(stored: Outcome<ReadonlyMap<string, string>>): KeysConversion {
  return (subject) => decide(subject, 'restore', (server) => withPlainKeys(server, stored));
}
