// What each kind of change makes of one entry. It works on data alone, and knows nothing of the file's text.

import { type Data, type DataMap, isMap, sameData, valueAt, withEdit } from '../formats/data.ts';
import { isOffInEntry } from '../inventory/entry.ts';
import type { SeenFile } from '../inventory/seen-file.ts';
import { keysOf } from '../masking/keys.ts';
import { secretsOf } from '../masking/secrets.ts';
import { type Failure, fail, type Outcome, type Problem, succeed } from '../problem.ts';
import { sameProgram, sameServer } from '../servers/compare.ts';
import { readLimits, withLimits } from '../servers/limits.ts';
import { patchEntry } from '../servers/patch-entry.ts';
import { dialectOf, type ReadEntry, readEntry } from '../servers/read-entry.ts';
import type { Server } from '../servers/server.ts';
import { asReadBack, mergeEntry, renameEntry, writeEntry } from '../servers/write-entry.ts';
import { fingerprintOf, isOtherRecipes, isOurs, type OwnedEntry, textsIn } from '../store/owned-entry.ts';
import type { EntryRepair, Equivalent, PatchChange, Put, Removal } from './change.ts';
import {
  droppedLimits,
  editWarnings,
  leavesSharedFile,
  nothingToRestore,
  replacedOffer,
  replacedRestored,
  staysOff,
} from './entry-warnings.ts';
import type { Decision, EntryState } from './goal.ts';
import { withRepeatedKeys } from './kept-keys.ts';
import { limitWarnings, toolLimitLost } from './plan-warnings.ts';
import { repairEntry } from './repair-entry.ts';

/** The entry that a change is about. */
export interface Subject {
  file: SeenFile;
  name: string;
  state: EntryState;
}

function readAs({ file, name }: Subject, value: Data | undefined): ReadEntry | undefined {
  return readEntry(dialectOf(file.location), name, value);
}

function fingerprintFor(subject: Subject, value: Data | undefined): string | undefined {
  const server = readAs(subject, value)?.server;
  return server && fingerprintOf(server);
}

function ownedOf({ file, name, state }: Subject): OwnedEntry {
  return state.owned ?? { container: file.ref.container, name, agents: [], project: file.project };
}

function secretsOfAll(servers: readonly (Server | undefined)[]): string[] {
  return servers.flatMap((server) => (server ? secretsOf(server) : []));
}

function holdsText(entry: Data | undefined, part: string): boolean {
  return textsIn(entry).some(({ text }) => text.includes(part));
}

function matching({ file }: Subject, found: ReadEntry | undefined, equivalents: readonly Equivalent[]): Equivalent[] {
  return found ? equivalents.filter(({ server }) => sameServer(asReadBack(file.location, server), found.server)) : [];
}

/**
 * The entry with our fields written into it. If it now starts another program, its other keys are dropped, since they
 * were for the old one.
 */
function rewritten(
  file: SeenFile,
  old: Data | undefined,
  found: ReadEntry | undefined,
  server: Server,
  keepsKeys: boolean,
): Outcome<DataMap> {
  const { agent, facts } = file.location;
  const fresh = writeEntry(agent, facts, server, keepsKeys ? found?.form : undefined);
  if (!fresh.ok) return fresh;
  if (keepsKeys && found && isMap(old)) return succeed(mergeEntry(facts, old, found.form, fresh.value));
  // Blocked tools are kept all the same, since a block can do no harm.
  return succeed(
    withLimits(file.location, undefined, fresh.value, {
      blockedTools: readLimits(file.location, found?.form, old).blockedTools,
    }),
  );
}

/** Our fields can clash with keys that the entry keeps. An entry that the agent takes must not become one that it refuses. */
function clashOf({ file, name, state }: Subject, value: DataMap): Failure | undefined {
  const { whyRefused } = file.location.facts.rules ?? {};
  const why = whyRefused?.(value);
  if (!why || (isMap(state.value) && whyRefused?.(state.value))) return undefined;
  const hint = `Change it in ${file.location.agent.name} itself, or remove it there and add it again.`;
  return fail('wrong-shape', `After this change, ${name} would be an entry that ${why}.`, hint);
}

export function decidePut(subject: Subject, put: Put): Outcome<Decision> {
  const { server, limits, equivalents, recipe, isEdit } = put;
  const { file, name, state } = subject;
  const { agent } = file.location;
  const found = readAs(subject, state.value);
  const known = matching(subject, found, [{ server, isUpToDate: true }, ...equivalents]);
  const isOwn = isOurs(state.owned, found?.server) && !isOtherRecipes(state.owned, recipe) && !put.isNamesake;
  const wasOurs = state.value === undefined || known.length > 0 || isOwn;
  const keepsKeys = wasOurs || isEdit === true || (found !== undefined && sameProgram(found.server, server));
  const isUpToDate = known.some((equivalent) => equivalent.isUpToDate);
  const kept = isUpToDate ? state.value : state.value === undefined ? put.base : undefined;
  const inherited = isMap(put.predecessor) ? renameEntry(file.location.facts, put.predecessor, name) : undefined;
  const earlier = state.value === undefined ? inherited : state.value;
  const launch = isMap(kept) ? succeed(kept) : rewritten(file, earlier, readAs(subject, earlier), server, keepsKeys);
  if (!launch.ok) return launch;
  const form = readAs(subject, launch.value)?.form;
  const value = withLimits(file.location, form, launch.value, limits);
  const clash = clashOf(subject, value);
  if (clash) return clash;

  const old = state.value === undefined ? undefined : state.owned;
  const takesOver = !wasOurs && !isEdit;
  const owned: OwnedEntry = {
    ...ownedOf({ ...subject, state: { ...state, owned: old } }),
    agents: [...new Set([...(old?.agents ?? []), agent.id])],
    fingerprint: wasOurs || takesOver ? fingerprintFor(subject, value) : old?.fingerprint,
    recipe: recipe ?? (takesOver ? undefined : old?.recipe),
    saved: put.saved ?? (isEdit ? old?.saved : undefined),
    replaced: takesOver ? state.value : old?.replaced,
  };
  const conflict: Problem = {
    code: 'conflict',
    message: `There is already a different server named ${name}.`,
    hint: 'Keep it, replace it, or give your server another name.',
  };
  const to = { value, isInLedger: state.isInLedger, owned };
  return succeed({
    to,
    action: state.value === undefined ? 'add' : 'update',
    conflict: takesOver ? conflict : undefined,
    warnings: [
      ...droppedLimits(subject, found?.form, form, value),
      ...(put.isSwitched ? [] : staysOff(subject, to)),
      ...(sameData(value, state.value) ? [] : (put.warnings ?? [])),
    ],
    marked: server.secrets,
    masked: secretsOfAll([server, found?.server, ...equivalents.map((other) => other.server)]),
    newKeys: keysOf(server).filter((key) => !found || !holdsText(state.value, key)),
    lostLimit: put.keepsToolLimits ? toolLimitLost(file.location, name, limits) : undefined,
  });
}

export function decidePatch(subject: Subject, { patch: given, limits = {} }: PatchChange): Outcome<Decision> {
  const { file, name, state } = subject;
  if (state.value === undefined) return succeed({ to: state, action: 'update' });
  const found = readAs(subject, state.value);
  if (!found) {
    const message = `${name} is not in a form that ${file.location.agent.name} takes, so it cannot be edited.`;
    return fail('wrong-shape', message, 'Check this machine first, which may offer a fix.');
  }
  const patch = withRepeatedKeys(found.server, given);
  const patched = patchEntry(file.location, state.value, found, patch);
  if (!patched.ok) return patched;
  const value = withLimits(file.location, found.form, patched.value as DataMap, limits);
  const clash = clashOf(subject, value);
  if (clash) return clash;
  const after = readAs(subject, value)?.server;
  const owned = ownedOf(subject);
  // Editing somebody's entry does not make it ours.
  const fingerprint = isOurs(owned, found.server) ? fingerprintFor(subject, value) : owned.fingerprint;
  return succeed({
    to: { ...state, value, owned: { ...owned, fingerprint } },
    action: 'update',
    warnings: [
      ...(after ? editWarnings(subject, found.server, after) : []),
      ...limitWarnings(file.location, name, limits),
    ],
    marked: patch.secrets,
    masked: secretsOfAll([found.server, after]),
    newKeys: after && keysOf({ ...after, secrets: patch.secrets }).filter((key) => !holdsText(state.value, key)),
  });
}

export function decideRepair(subject: Subject, { fault }: EntryRepair): Outcome<Decision> {
  const { file, name, state } = subject;
  if (state.value === undefined) return succeed({ to: state, action: 'update' });
  const value = repairEntry(file, name, state.value, fault);
  if (value === undefined) return fail('stale', `${name} has been changed since it was checked.`, 'Check again.');
  const [before, after] = [readAs(subject, state.value)?.server, readAs(subject, value)?.server];
  const owned = ownedOf(subject);
  const fingerprint = isOurs(owned, before) ? fingerprintFor(subject, value) : owned.fingerprint;
  const to = { ...state, value, owned: { ...owned, fingerprint } };
  return succeed({ to, action: 'update', masked: secretsOfAll([before, after]) });
}

export function decideRemoval(subject: Subject, { equivalents, restores }: Removal): Decision {
  const { name, state } = subject;
  const found = readAs(subject, state.value);
  const isForeign = matching(subject, found, equivalents).length === 0 && !isOurs(state.owned, found?.server);
  const conflict: Problem = {
    code: 'conflict',
    message: `The server named ${name} was not set up by Patchbay, or has been changed since.`,
    hint: 'Keep it, or remove it anyway.',
  };
  const replaced = state.value === undefined ? undefined : state.owned?.replaced;
  const earlier = restores ? replaced : undefined;
  return {
    to: { value: earlier, isInLedger: false },
    action: 'remove',
    conflict: state.value !== undefined && isForeign ? conflict : undefined,
    warnings: [
      ...(replaced === undefined ? [] : [restores ? replacedRestored(name) : replacedOffer(name)]),
      ...(replaced === undefined && restores === true && state.value !== undefined ? [nothingToRestore(name)] : []),
    ],
    marked: equivalents[0]?.server.secrets,
    masked: secretsOfAll([found?.server, readAs(subject, earlier)?.server, ...equivalents.map(({ server }) => server)]),
  };
}

/** Sets the agent's switch key. Switching on removes the key if it was Patchbay that added it. */
function withSwitch(subject: Subject, [key, off]: readonly [string, Data], isOn: boolean): EntryState {
  const { state } = subject;
  const owned = ownedOf(subject);
  const now = valueAt(state.value, [key]);
  if (sameData(now, off) !== isOn) return state;
  const value = withEdit(state.value, { path: [key], value: isOn ? (owned.addedSwitch ? undefined : !off) : off });
  return { ...state, value, owned: { ...owned, addedSwitch: (!isOn && now === undefined) || undefined } };
}

/** In the entry itself, by the agent's own key. Where it has none, the entry is put aside. */
export function decideSwitch(subject: Subject, isOn: boolean): Decision {
  const { file, state } = subject;
  const key = file.location.facts.disabled;
  const common = {
    action: isOn ? 'switch-on' : 'switch-off',
    masked: secretsOfAll([readAs(subject, state.value)?.server]),
  } as const;
  if (state.value === undefined || (!isOn && (state.isInLedger || isOffInEntry(file.location, state.value))))
    return { ...common, to: state };
  if (key && isMap(state.value)) return { ...common, to: { ...withSwitch(subject, key, isOn), isInLedger: false } };
  const to = { ...state, isInLedger: !isOn, owned: ownedOf(subject) };
  return { ...common, to, warnings: isOn ? [] : leavesSharedFile(subject) };
}

/** In the agent's list of switched-off servers, whose entries are names, or maps with a switch in them. */
export function decideListed(subject: Subject, isOn: boolean): Decision {
  const { file, name, state } = subject;
  const action = isOn ? 'switch-on' : 'switch-off';
  const offValue = file.location.agent.mcp?.disabledList?.edit?.value;
  // A list that the agent made stays when it is emptied.
  const owned = { origin: { depth: file.ref.container.length }, ...ownedOf(subject) };
  const [key] = Object.entries(offValue ?? {});
  if (state.value === undefined)
    return {
      action,
      to: isOn
        ? state
        : { value: offValue ?? name, isInLedger: false, owned: { ...ownedOf(subject), addedSwitch: true } },
    };
  if (key && isMap(state.value) && !state.owned?.addedSwitch) return { action, to: withSwitch(subject, key, isOn) };
  return { action, to: isOn ? { isInLedger: false, owned } : state };
}
