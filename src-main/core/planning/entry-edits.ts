// Finds the file for each change, and merges all the changes to an entry into one edit.

import { sameData } from '../formats/data.ts';
import type { Entry } from '../inventory/entry.ts';
import { consents, type EntryList, entryRefOf, isShared } from '../inventory/entry-list.ts';
import { entriesNamed, entryAt, sameEntryRef, sameFileRef } from '../inventory/entry-ref.ts';
import { type Inventory, listAt } from '../inventory/inventory.ts';
import { listedName } from '../inventory/switch-list.ts';
import { type Outcome, succeed } from '../problem.ts';
import { type EntryAction, type EntryEdit, findEntryState, isNoop } from '../store/entry-edit.ts';
import { secretsIn } from '../store/owned-entry.ts';
import type { Change, EntryChange, ListSwitch, Removal } from './change.ts';
import {
  decideListed,
  decidePatch,
  decidePut,
  decideRelease,
  decideRemoval,
  decideRepair,
  decideRewrite,
  decideSwitch,
} from './decide.ts';
import { decideRule, decideToolLists } from './decide-tools.ts';
import { offEverywhere, type Subject, staysOff, supersededDisabled } from './entry-warnings.ts';
import { newDoubts } from './start-doubts.ts';
import type { Consents } from './step.ts';

/** A change with the list that it edits. `needs` is the path of a file that must be written first. */
export type LocatedChange<C extends Change = Change> = C & { file: EntryList; needs?: string };

/** Whether a removal also clears our switch. Left behind, it would silently turn off the next server of that name. */
function takesSwitchAlong(
  { servers, elsewhere = [] }: Inventory,
  { ref: own, needs }: Removal,
  list: EntryList,
): boolean {
  const namesakesIn = (entries: readonly Entry[]): Entry[] =>
    entriesNamed(entries, own.name).filter(({ ref }) => ref.agent === own.agent);
  const isOurSwitch = list.ownedEntries.has(switchName(list, own.name));
  const isForSharedEntry = (entry: Entry): boolean => isShared(entry.file) && entry.file.project === list.project;
  const isStillNeeded =
    namesakesIn(servers).some(({ ref }) => ref.scope !== own.scope) ||
    (list.project !== undefined && namesakesIn(elsewhere).some(isForSharedEntry));
  return needs === undefined && isOurSwitch && !isStillNeeded;
}

function switchName({ location, project }: EntryList, name: string): string {
  return project === undefined ? listedName(location.agent, name) : name;
}

/** A switch or a removal may change several lists: the one with its entry, and the agent's lists of switches. */
function locate(inventory: Inventory, change: Change): LocatedChange[] {
  const switchLists = inventory.switchLists.filter(({ ref }) => ref.agent === change.ref.agent);
  const among = (lists: readonly EntryList[]): EntryList | undefined =>
    lists.find(({ ref }) => sameFileRef(ref, change.ref));
  const file =
    change.kind === 'release'
      ? among([...inventory.lists, ...switchLists, ...inventory.ruleLists])
      : 'of' in change
        ? among(change.kind === 'list-switch' ? switchLists : inventory.ruleLists)
        : (listAt(inventory, change.ref) ?? (change.kind === 'repair' ? among(inventory.ruleLists) : undefined));
  if (!file) return [];
  const own = { ...change, file };
  if (change.kind !== 'remove' && change.kind !== 'switch') return [own];
  const { agent, facts } = file.location;
  const isOn = change.kind === 'remove' || change.isOn;
  const listedIn = (list: EntryList): LocatedChange<ListSwitch> => {
    return {
      kind: 'list-switch',
      file: list,
      ref: entryRefOf(list, switchName(list, change.ref.name)),
      of: change.ref,
      isOn,
      action: actionOf(change),
    };
  };
  if (change.kind === 'switch' && change.inProject !== undefined)
    return switchLists.filter(({ project }) => project === change.inProject).map(listedIn);
  const lists = switchLists.filter(({ project }) => project === undefined || project === file.project);
  if (change.kind === 'remove') {
    const reached = switchLists.filter((list) => lists.includes(list) || (list.location.isLocal && !file.project));
    return [own, ...reached.filter((list) => takesSwitchAlong(inventory, change, list)).map(listedIn)];
  }
  const mayBeListed = ({ file: { read }, ref }: LocatedChange<ListSwitch>): boolean =>
    !read.ok || read.value.entries.some(({ name }) => name === ref.name);
  if (isOn) return [own, ...lists.map(listedIn).filter(mayBeListed)];
  const [list] = lists;
  if (!list || list.isUnopened || facts.disabled) return [own];
  const isTooWide = list.project !== file.project;
  return [{ ...listedIn(list), warnings: isTooWide ? [offEverywhere(agent, change.ref.name)] : [] }];
}

function actionOf(change: EntryChange): EntryAction {
  if ('of' in change) return change.action;
  if (change.kind === 'switch') return change.isOn ? 'switch-on' : 'switch-off';
  return change.kind === 'put' ? 'add' : change.kind === 'remove' ? 'remove' : 'update';
}

function switchesTools(change: EntryChange): boolean {
  return (change.kind === 'tool-lists' || change.kind === 'rule-switch') && actionOf(change) === 'update';
}

/** What a change asks for, before its file has been looked at. */
export function requestedBy(change: EntryChange): Pick<EntryEdit, 'name' | 'server' | 'action'> {
  const { name } = change.ref;
  return { name, server: 'of' in change ? change.of.name : name, action: actionOf(change) };
}

function decide(subject: Subject, change: EntryChange, appName: string): Outcome<Partial<EntryEdit>> {
  switch (change.kind) {
    case 'put':
      return decidePut(subject, change);
    case 'rewrite':
      return decideRewrite(subject, change);
    case 'patch':
      return decidePatch(subject, change);
    case 'repair-entry':
      return decideRepair(subject, change);
    case 'keys':
      return change.convert?.(subject) ?? succeed({});
    case 'remove':
      return succeed(decideRemoval(subject, change, appName));
    case 'release':
      return succeed(decideRelease(subject));
    case 'switch':
      return succeed(decideSwitch(subject, change));
    case 'list-switch':
      return succeed({ ...decideListed(subject, change.isOn), warnings: change.warnings });
    case 'tool-lists':
      return decideToolLists(subject, change);
    case 'rule-switch':
      return succeed(decideRule(subject, change));
  }
}

function merged(edit: EntryEdit, more: Partial<EntryEdit>): EntryEdit {
  const both = <T>(earlier: readonly T[] = [], later: readonly T[] = []): T[] => [...earlier, ...later];
  const warnings = more.warnings?.filter((warning) => !edit.warnings?.some((other) => sameData(other, warning)));
  return {
    ...edit,
    after: more.after ?? edit.after,
    action: isNoop(edit) || edit.keyAction ? (more.action ?? edit.action) : edit.action,
    conflict: edit.conflict ?? more.conflict,
    isReplacing: edit.isReplacing || more.isReplacing,
    references: edit.references ?? more.references,
    lostLimit: edit.lostLimit ?? more.lostLimit,
    warnings: both(edit.warnings, warnings),
    secrets: both(edit.secrets, more.secrets),
    masked: both(edit.masked, more.masked),
    newKeys: both(edit.newKeys, more.newKeys),
  };
}

/** Notes whether the edit still does nothing but move or restore keys. `next` is `edit` after one more change. */
function withKeyAction(edit: EntryEdit, next: EntryEdit, { keyAction }: Partial<EntryEdit>): EntryEdit {
  if (keyAction && (isNoop(edit) || edit.keyAction))
    return { ...next, keyAction, withKeysMoved: keyAction === 'move' ? next.after : undefined };
  if (isNoop({ ...next, before: edit.after })) return edit.keyAction ? { ...next, action: edit.action } : next;
  return { ...next, keyAction: undefined };
}

/** Several changes to one entry, as from agents that share its file, are made one after the other. */
export function editOf(
  { withSecrets, appName }: Inventory,
  changes: readonly [LocatedChange<EntryChange>, ...LocatedChange<EntryChange>[]],
): EntryEdit | undefined {
  const [first] = changes;
  const { name } = first.ref;
  // Only the agent that has moved an entry here knows that it is ours.
  const { file } = changes.find((change) => change.file.adopted.some(({ owned }) => owned.name === name)) ?? first;
  if (!file.read.ok) return undefined;
  const owned = file.ownedEntries.get(name);
  const state = findEntryState(file.read.value, name, owned);
  const before = state.ok ? state.value : { isInLedger: false };
  const secrets = secretsIn(before.value, withSecrets.get(name) ?? [], owned);
  let edit: EntryEdit = {
    ...requestedBy(first),
    ...(changes.every(switchesTools) && { isAboutTools: true }),
    container: file.location.facts.container,
    before,
    after: before,
    secrets,
  };
  if (!state.ok) return { ...edit, problem: state.problem };
  const isSwitched = changes.some(({ kind }) => kind === 'switch');
  for (const change of changes) {
    // A second removal would take out the entry that the first has put back.
    if (change.kind === 'remove' && edit.action === 'remove' && !isNoop(edit)) continue;
    const subject = { file: change.file, name, state: edit.after };
    const decided = decide(subject, change, appName);
    if (!decided.ok) return { ...edit, problem: decided.problem };
    edit = withKeyAction(edit, merged(edit, { action: actionOf(change), ...decided.value }), decided.value);
    if (change.kind === 'put' || change.kind === 'rewrite' || change.kind === 'patch')
      edit = merged(edit, { warnings: newDoubts(change.file, name, subject.state.value, edit.after.value) });
    if ((change.kind === 'put' || change.kind === 'rewrite') && !isSwitched)
      edit = merged(edit, { warnings: staysOff(subject, edit.after) });
  }
  const dropsDisabled = owned?.disabledEntry !== undefined && !before.isInLedger && !isNoop(edit);
  return dropsDisabled ? merged(edit, { warnings: [supersededDisabled(name)] }) : edit;
}

/**
 * The changes with their files. A switch in a list, or a rule for a tool, depends on its server's addition or removal. The removal of an old
 * name depends on the addition of the new name.
 */
export function locateChanges(inventory: Inventory, changes: readonly Change[], given: Consents): LocatedChange[] {
  const located = changes.flatMap((change) => locate(inventory, change));
  const leaders = located.filter((change) => change.kind === 'put' || change.kind === 'remove');

  /** Drops `change` when `leader` is held back. */
  function after(leader: LocatedChange<EntryChange> | undefined, change: LocatedChange): LocatedChange[] {
    const edit = leader && editOf(inventory, [leader]);
    if (!leader || !edit) return [];
    const { path } = leader.file.ref;
    const isHeldBack = edit.problem || (edit.conflict && !consents(given.replace, path));
    return isHeldBack ? [] : [{ ...change, needs: leader.file.target === change.file.target ? undefined : path }];
  }

  function unlessHeldBack(change: LocatedChange): LocatedChange[] {
    const successor = change.kind === 'remove' && change.successor;
    if (successor)
      return after(
        entriesNamed(leaders, successor.name).find(({ kind, ref }) => kind === 'put' && sameEntryRef(ref, successor)),
        change,
      );
    const leader = 'of' in change && entryAt(leaders, change.of);
    if (!leader) return [change];
    const own = change.kind === 'rule-switch' ? { ...change, action: actionOf(leader) } : change;
    return unlessHeldBack(leader).length > 0 ? after(leader, own) : [];
  }
  return located.flatMap(unlessHeldBack);
}
