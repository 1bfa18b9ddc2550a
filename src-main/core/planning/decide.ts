// What each kind of change does to one entry. Works on data alone, and knows nothing of the file's text.

import { type Data, type DataMap, isMap, sameData, valueAt, withEdit } from '../formats/data.ts';
import { isOffInEntry } from '../inventory/entry.ts';
import type { EntryList } from '../inventory/entry-list.ts';
import { isOurOverride } from '../inventory/project-switch.ts';
import { switchesOff } from '../inventory/tool-rules.ts';
import { keysOf } from '../masking/keys.ts';
import { secretsOf } from '../masking/secrets.ts';
import { type Failure, fail, type Outcome, type Problem, succeed } from '../problem.ts';
import { sameProgram, sameServer } from '../servers/compare.ts';
import { withoutLauncher } from '../servers/launcher.ts';
import { readLimits, withLimits } from '../servers/limits.ts';
import { patchEntry } from '../servers/patch-entry.ts';
import { dialectOf, type ReadEntry, readEntry } from '../servers/read-entry.ts';
import type { Server } from '../servers/server.ts';
import { withToolLists } from '../servers/tool-lists.ts';
import { asReadBack, mergeEntry, renameEntry, writeEntry } from '../servers/write-entry.ts';
import type { EntryEdit, EntryState } from '../store/entry-edit.ts';
import { containsText, fingerprintOf, isOurs, type OwnedEntry } from '../store/owned-entry.ts';
import { namesAddedBy } from './added-values.ts';
import type { EntryRepair, Equivalent, PatchChange, Put, Removal, Rewrite, Switch } from './change.ts';
import {
  droppedLimits,
  editWarnings,
  leavesSharedFile,
  nothingToRestore,
  replacedOffer,
  replacedRestored,
  type Subject,
} from './entry-warnings.ts';
import { withRepeatedKeys } from './kept-keys.ts';
import { limitWarnings } from './plan-warnings.ts';
import { repairEntry } from './repair-entry.ts';

function readAs({ file, name }: Subject, value: Data | undefined): ReadEntry | undefined {
  return readEntry(dialectOf(file.location), name, value);
}

function fingerprintFor(subject: Subject, value: Data | undefined): string | undefined {
  const server = readAs(subject, value)?.server;
  return server && fingerprintOf(server);
}

export function ownedOf({ file, name, state }: Subject): OwnedEntry {
  return state.owned ?? { container: file.ref.container, name, agents: [], project: file.project };
}

function secretsOfAll(servers: readonly (Server | undefined)[]): string[] {
  return servers.flatMap((server) => (server ? secretsOf(server) : []));
}

/** The secrets of the entry as it is. */
export function maskedIn(subject: Subject): string[] {
  return secretsOfAll([readAs(subject, subject.state.value)?.server]);
}

function matching({ file }: Subject, found: ReadEntry | undefined, equivalents: readonly Equivalent[]): Equivalent[] {
  return found ? equivalents.filter(({ server }) => sameServer(asReadBack(file.location, server), found.server)) : [];
}

/** The entry with our fields in it. If it now starts another program, the old one's other keys are dropped. */
function rewritten(
  file: EntryList,
  old: Data | undefined,
  found: ReadEntry | undefined,
  server: Server,
  keepsKeys: boolean,
): Outcome<DataMap> {
  const { agent, facts } = file.location;
  const fresh = writeEntry(agent, facts, server, keepsKeys ? found?.form : undefined);
  if (!fresh.ok) return fresh;
  if (keepsKeys && found && isMap(old)) return succeed(mergeEntry(facts, old, found.form, fresh.value));
  // Blocked tools are kept even then, since a block can do no harm.
  const { blockedTools } = readLimits(file.location, found?.form, old);
  return succeed(withLimits(file.location, undefined, fresh.value, { blockedTools }));
}

/** Fails if our fields clash with keys that the entry keeps, so that the agent would now refuse it. */
function clashOf({ file, name, state }: Subject, value: DataMap): Failure | undefined {
  const { whyRefused } = file.location.facts.rules ?? {};
  const why = whyRefused?.(value);
  if (!why || (isMap(state.value) && whyRefused?.(state.value))) return undefined;
  const hint = `Change it in ${file.location.agent.name} itself, or remove it there and add it again.`;
  return fail('wrong-shape', `After this change, ${name} would be an entry that ${why}.`, hint);
}

/** The key that switches an entry off, or an item of the agent's list of switches, and the value that does. */
function switchOf({ file: { location } }: Subject): readonly [string, Data] | undefined {
  const { agent, facts } = location;
  const listed = agent.mcp?.disabledList?.edit;
  const isItem = listed?.value !== undefined && sameData(listed.at, facts.container.at);
  return isItem ? Object.entries(listed.value ?? {})[0] : facts.disabled;
}

/** The entry with its switch and its lists of tools as they were before we changed them. */
function withoutOurSwitches(subject: Subject): Data | undefined {
  const { value, owned } = subject.state;
  if (!owned || !isMap(value)) return value;
  const [key] = switchOf(subject) ?? [];
  const isSwitched = key !== undefined && (owned.addedSwitch || owned.earlierSwitch !== undefined);
  const switched = isSwitched ? withEdit(value, { path: [key], value: owned.earlierSwitch }) : value;
  return owned.toolLists ? withToolLists(subject.file.location, switched, owned.toolLists) : switched;
}

export function decidePut(subject: Subject, put: Put): Outcome<Partial<EntryEdit>> {
  const { server, limits, equivalents, recipe } = put;
  const { file, name, state } = subject;
  const { agent } = file.location;
  const found = readAs(subject, state.value);
  const known = matching(subject, found, [{ server, isUpToDate: true }, ...equivalents]);
  const isOwn = isOurs(state.owned, found?.server) && file.ownedEntries.get(name)?.fingerprint === put.overwrites;
  const isOverride = isOurOverride(file.location, state.value, state.owned);
  const wasOurs = state.value === undefined || known.length > 0 || isOwn || isOverride;
  const keepsKeys = wasOurs || (found !== undefined && sameProgram(found.server, server));
  const isUpToDate =
    known.some((equivalent) => equivalent.isUpToDate) && sameData(found?.server.keyLauncher, server.keyLauncher);
  const base = sameData(readAs(subject, put.base)?.server.keyLauncher, server.keyLauncher) ? put.base : undefined;
  const kept = isUpToDate ? state.value : state.value === undefined ? base : undefined;
  const inherited = isMap(put.predecessor) ? renameEntry(file.location.facts, put.predecessor, name) : undefined;
  const earlier = state.value === undefined || isOverride ? (inherited ?? put.base) : state.value;
  const written = isMap(kept) ? succeed(kept) : rewritten(file, earlier, readAs(subject, earlier), server, keepsKeys);
  if (!written.ok) return written;
  const form = readAs(subject, written.value)?.form;
  const value = withLimits(file.location, form, written.value, limits);
  const clash = clashOf(subject, value);
  if (clash) return clash;

  const old = isOverride
    ? state.owned && { ...state.owned, isOverride: undefined }
    : state.value === undefined
      ? undefined
      : state.owned;
  const isFirstRewrite = state.value !== undefined && !isOverride && state.owned?.fingerprint === undefined;
  const owned: OwnedEntry = {
    ...ownedOf({ ...subject, state: { ...state, owned: old } }),
    agents: [...new Set([...(old?.agents ?? []), agent.id])],
    fingerprint: fingerprintFor(subject, value),
    recipe: recipe ?? (wasOurs ? old?.recipe : undefined),
    saved: put.saved,
    ownValues: put.ownValues,
    addedNames: put.addedNames,
    verify: put.verify,
    replaced: wasOurs && !isFirstRewrite ? old?.replaced : withoutOurSwitches(subject),
    isAdopted: (wasOurs && (isFirstRewrite || old?.isAdopted || put.isAdopted)) || undefined,
  };
  const conflict: Problem = {
    code: 'conflict',
    message: `There is already a different server named ${name}.`,
    hint: 'Keep it, or replace it.',
  };
  const after = { value, isInLedger: state.isInLedger, owned };
  return succeed({
    after,
    action: state.value === undefined ? 'add' : 'update',
    conflict: wasOurs ? undefined : conflict,
    isReplacing: owned.replaced !== undefined && owned.replaced !== old?.replaced,
    warnings: [
      ...droppedLimits(subject, found?.form, form, value),
      ...(sameData(value, state.value) ? [] : (put.warnings ?? [])),
    ],
    secrets: server.secrets,
    masked: secretsOfAll([server, found?.server, ...equivalents.map((other) => other.server)]),
    newKeys: keysOf(server).filter((key) => !found || !containsText(state.value, key)),
    lostLimit: put.lostLimit,
  });
}

/** The entry's state with a new value. Editing the user's entry does not make it ours. */
export function edited(subject: Subject, value: Data): EntryState & { owned: OwnedEntry } {
  const { state } = subject;
  const owned = ownedOf(subject);
  const fingerprint = isOurs(owned, readAs(subject, state.value)?.server)
    ? fingerprintFor(subject, value)
    : owned.fingerprint;
  // An edit of an adopted entry is the user's choice, so its earlier form must not come back.
  const replaced = owned.isAdopted && !sameData(value, state.value) ? undefined : owned.replaced;
  return { ...state, value, owned: { ...owned, fingerprint, replaced } };
}

export function decideRewrite(
  subject: Subject,
  { server, limits, warnings = [] }: Rewrite,
): Outcome<Partial<EntryEdit>> {
  const { file, state } = subject;
  if (state.value === undefined) return succeed({});
  const found = readAs(subject, state.value);
  const written = rewritten(file, state.value, found, server, true);
  if (!written.ok) return written;
  const form = readAs(subject, written.value)?.form;
  const value = withLimits(file.location, form, written.value, limits);
  return (
    clashOf(subject, value) ??
    succeed({
      after: edited(subject, value),
      warnings: [...droppedLimits(subject, found?.form, form, value), ...warnings],
      secrets: server.secrets,
      masked: secretsOfAll([server, found?.server]),
      newKeys: keysOf(server).filter((key) => !found || !containsText(state.value, key)),
    })
  );
}

export function decidePatch(subject: Subject, { patch: given, limits = {} }: PatchChange): Outcome<Partial<EntryEdit>> {
  const { file, name, state } = subject;
  if (state.value === undefined) return succeed({});
  const found = readAs(subject, state.value);
  if (!found) {
    const message = `${name} is not in a form that ${file.location.agent.name} takes, so it cannot be edited.`;
    return fail('wrong-shape', message, 'Look at the findings first, which may offer a repair.');
  }
  const patch = withRepeatedKeys(found.server, given);
  const patched = patchEntry(file.location, state.value, found, patch);
  if (!patched.ok) return patched;
  const value = withLimits(file.location, found.form, patched.value as DataMap, limits);
  const clash = clashOf(subject, value);
  if (clash) return clash;
  const after = readAs(subject, value)?.server;
  const next = edited(subject, value);
  const addedNames = next.owned.fingerprint && after ? namesAddedBy(found.server, after, state.owned) : undefined;
  return succeed({
    after: { ...next, owned: { ...next.owned, addedNames } },
    warnings: [
      ...(after ? editWarnings(subject, found.server, after) : []),
      ...limitWarnings(file.location, name, limits),
    ],
    secrets: patch.secrets,
    masked: secretsOfAll([found.server, after]),
    newKeys: after && keysOf({ ...after, secrets: patch.secrets }).filter((key) => !containsText(state.value, key)),
  });
}

export function decideRepair(subject: Subject, { fault }: EntryRepair): Outcome<Partial<EntryEdit>> {
  const { file, name, state } = subject;
  if (state.value === undefined) return succeed({});
  const value = repairEntry(file, name, state.value, fault);
  if (value === undefined) return fail('stale', `${name} has been changed since it was checked.`, 'Check again.');
  const masked = secretsOfAll([readAs(subject, state.value)?.server, readAs(subject, value)?.server]);
  return succeed({ after: edited(subject, value), masked });
}

export function decideRemoval(
  subject: Subject,
  { equivalents, restores, restoresAdopted }: Removal,
  appName: string,
): Partial<EntryEdit> {
  const { name, state } = subject;
  const found = readAs(subject, state.value);
  const started = found && { ...found, server: withoutLauncher(found.server) };
  const isOwn = isOurs(state.owned, found?.server) || isOurOverride(subject.file.location, state.value, state.owned);
  const isForeign = matching(subject, started, equivalents).length === 0 && !isOwn;
  const conflict: Problem = {
    code: 'conflict',
    message: `The server named ${name} was not set up by ${appName}, or has been changed since.`,
    hint: 'Keep it, or remove it anyway.',
  };
  const hasEarlier = state.value !== undefined && (restoresAdopted || !state.owned?.isAdopted);
  const replaced = hasEarlier ? state.owned?.replaced : undefined;
  const earlier = restores ? replaced : undefined;
  return {
    after: { value: earlier, isInLedger: false },
    conflict: state.value !== undefined && isForeign ? conflict : undefined,
    warnings: [
      ...(replaced === undefined ? [] : [restores ? replacedRestored(name) : replacedOffer(name)]),
      ...(replaced === undefined && restores === true && state.value !== undefined ? [nothingToRestore(name)] : []),
    ],
    secrets: equivalents[0]?.server.secrets,
    masked: secretsOfAll([found?.server, readAs(subject, earlier)?.server, ...equivalents.map(({ server }) => server)]),
  };
}

/** Sets the agent's switch key. Switching on removes the key if it was Patchbay that added it. */
function withSwitch(subject: Subject, [key, off]: readonly [string, Data], isOn: boolean): EntryState {
  const { state } = subject;
  const owned = ownedOf(subject);
  const now = valueAt(state.value, [key]);
  if (sameData(now, off) !== isOn) return state;
  const next = isOn ? (owned.addedSwitch ? undefined : !off) : off;
  const earlier = owned.addedSwitch ? undefined : (owned.earlierSwitch ?? now);
  const addedSwitch = (!isOn && now === undefined) || undefined;
  const earlierSwitch = addedSwitch || sameData(earlier, next) ? undefined : earlier;
  const value = withEdit(state.value, { path: [key], value: next });
  return { ...state, value, owned: { ...owned, addedSwitch, earlierSwitch } };
}

/** A rule or an item of a list that we added goes. An entry of the user's stays, without our switches. */
export function decideRelease(subject: Subject): Partial<EntryEdit> {
  const { file, name, state } = subject;
  const { owned } = state;
  if (!owned || state.value === undefined) return {};
  if (owned.toolRule)
    return switchesOff(file, name, state.value) ? { after: { value: owned.toolRule.earlier, isInLedger: false } } : {};
  const isItem =
    file.location.facts.container.nameAt?.length === 0 || !sameData(switchOf(subject), file.location.facts.disabled);
  if (isItem && owned.addedSwitch) return { after: { isInLedger: false } };
  const released = { ...owned, addedSwitch: undefined, earlierSwitch: undefined, toolLists: undefined };
  return {
    after: { value: withoutOurSwitches(subject), isInLedger: false, owned: released },
    masked: maskedIn(subject),
  };
}

/** Switches by the agent's own key in the entry. If the agent has no such key, the entry moves to the ledger. */
export function decideSwitch(subject: Subject, { isOn, override }: Switch): Partial<EntryEdit> {
  const { file, state } = subject;
  if (override && state.value === undefined) {
    const owned = { ...ownedOf(subject), agents: [file.ref.agent], isOverride: true };
    return { after: { value: override, isInLedger: false, owned } };
  }
  if (isOn && isOurOverride(file.location, state.value, state.owned)) return { after: { isInLedger: false } };
  const key = file.location.facts.disabled;
  const masked = maskedIn(subject);
  if (state.value === undefined || (!isOn && (state.isInLedger || isOffInEntry(file.location, state.value))))
    return { masked, after: state };
  if (key && isMap(state.value)) return { masked, after: { ...withSwitch(subject, key, isOn), isInLedger: false } };
  const after = { ...state, isInLedger: !isOn, owned: ownedOf(subject) };
  return { masked, after, warnings: isOn ? [] : leavesSharedFile(subject) };
}

/** Switches in the agent's list of switched-off servers, whose items are names, or maps with a switch in them. */
export function decideListed(subject: Subject, isOn: boolean): Partial<EntryEdit> {
  const { file, name, state } = subject;
  const { agent, facts } = file.location;
  const offValue = facts.container.nameAt ? undefined : agent.mcp?.disabledList?.edit?.value;
  // A list that the agent made stays when it is emptied.
  const owned = { origin: { depth: file.ref.container.length }, ...ownedOf(subject) };
  const [key] = Object.entries(offValue ?? {});
  if (state.value === undefined)
    return {
      after: isOn
        ? state
        : { value: offValue ?? name, isInLedger: false, owned: { ...ownedOf(subject), addedSwitch: true } },
    };
  if (key && isMap(state.value) && !state.owned?.addedSwitch) return { after: withSwitch(subject, key, isOn) };
  return { after: isOn ? { isInLedger: false, owned } : state };
}
