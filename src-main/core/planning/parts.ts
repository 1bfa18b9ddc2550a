// Which list each change falls on, and what all the changes to one entry come to.

import { sameData } from '../formats/data.ts';
import { type EntryRef, sameEntryRef } from '../inventory/entry-ref.ts';
import { type Inventory, listAt } from '../inventory/inventory.ts';
import type { SeenFile } from '../inventory/seen-file.ts';
import { consents } from '../inventory/seen-file.ts';
import { isPerProject, listedName } from '../inventory/switch-list.ts';
import { type Outcome, type Problem, succeed } from '../problem.ts';
import { secretsIn } from '../store/owned-entry.ts';
import type { EntryAction } from '../store/record.ts';
import { type Change, fileRefOf, type Removal } from './change.ts';
import {
  decideListed,
  decidePatch,
  decidePut,
  decideRemoval,
  decideRepair,
  decideSwitch,
  type Subject,
} from './decide.ts';
import { offEverywhere, supersededDisabled } from './entry-warnings.ts';
import { type Decision, type Goal, isReached, stateOf } from './goal.ts';
import type { Consents } from './step.ts';

type Decide = (subject: Subject) => Outcome<Decision>;

/** A change as it falls on one list. A switch may fall on two: its entry's, and the agent's list of switches. */
export interface Part {
  change: Change;
  file: SeenFile;
  /** Absent for a change to the file as a whole. */
  entry?: { name: string; server: string; action: EntryAction; decide: Decide };
  /** The path of a file that must be written first. */
  needs?: string;
}

/** Whether a removal also clears our switch. Left behind, it would silently turn off the next server of that name. */
function takesSwitchAlong(inventory: Inventory, { ref: entry }: Removal, list: SeenFile | undefined): boolean {
  const isOurSwitch = list?.ownedEntries.has(listedName(list.location.agent, entry.name)) === true;
  const entries = inventory.servers.filter(({ ref }) => ref.agent === entry.agent && ref.name === entry.name);
  return isOurSwitch && entries.every(({ ref }) => ref.scope === entry.scope);
}

function partsOfChange(inventory: Inventory, change: Change): Part[] {
  const file = listAt(inventory, fileRefOf(change));
  if (!file) return [];
  if (change.kind === 'repair') return [{ change, file }];
  const { name } = change.ref;
  const { agent, facts } = file.location;
  const list = inventory.switchLists.find(({ ref }) => ref.agent === agent.id);
  const listed = listedName(agent, name);
  const inEntry = (action: EntryAction, decide: Decide): Part => ({
    change,
    file,
    entry: { name, server: name, action, decide },
  });
  const inList = (action: EntryAction, isOn: boolean, warnings: Problem[] = []): Part[] => {
    const decide: Decide = (subject) => succeed({ ...decideListed(subject, isOn), action, warnings });
    return list ? [{ change, file: list, entry: { name: listed, server: name, action, decide } }] : [];
  };

  switch (change.kind) {
    case 'put':
      return [inEntry('add', (subject) => decidePut(subject, change))];
    case 'patch':
      return [inEntry('update', (subject) => decidePatch(subject, change))];
    case 'repair-entry':
      return [inEntry('update', (subject) => decideRepair(subject, change))];
    case 'remove': {
      const own = inEntry('remove', (subject) => succeed(decideRemoval(subject, change)));
      if (change.movedTo) return [{ ...own, needs: change.movedTo }];
      return takesSwitchAlong(inventory, change, list) ? [own, ...inList('remove', true)] : [own];
    }
    case 'switch': {
      const action = change.isOn ? 'switch-on' : 'switch-off';
      const own = inEntry(action, (subject) => succeed(decideSwitch(subject, change.isOn)));
      if (change.isForProject) return inList(action, change.isOn);
      const isTooWide = change.ref.scope === 'project' && !isPerProject(agent);
      if (!change.isOn)
        return list && !facts.disabled ? inList(action, false, isTooWide ? [offEverywhere(agent, name)] : []) : [own];
      const mayBeListed = list && (!list.read.ok || list.read.value.entries.some((raw) => raw.name === listed));
      return mayBeListed ? [own, ...inList(action, true)] : [own];
    }
  }
}

/** Several changes to one entry, as from agents that share its file, are made one after the other. */
export function goalOf({ withSecrets }: Inventory, parts: readonly [Part, ...Part[]]): Goal | undefined {
  const [{ file, entry }] = parts;
  if (!entry || !file.read.ok) return undefined;
  const { name, server, action } = entry;
  const owned = file.ownedEntries.get(name);
  const from = stateOf(file.read.value, name, owned);
  const start = from.ok ? from.value : { isInLedger: false };
  const marked = secretsIn(start.value, withSecrets.get(name) ?? [], owned);
  let goal: Goal = { container: file.location.facts.container, name, server, action, from: start, to: start, marked };
  if (!from.ok) return { ...goal, problem: from.problem };
  for (const part of parts) {
    // A second removal would take out the entry that the first has put back.
    if (part.change.kind === 'remove' && goal.action === 'remove' && !isReached(goal)) continue;
    const decided = part.entry?.decide({ file: part.file, name, state: goal.to });
    if (!decided?.ok) return { ...goal, problem: decided?.problem };
    const { to, conflict, warnings = [], marked = [], masked = [], newKeys = [], lostLimit } = decided.value;
    goal = {
      ...goal,
      to,
      action: isReached(goal) ? decided.value.action : goal.action,
      conflict: goal.conflict ?? conflict,
      warnings: [
        ...(goal.warnings ?? []),
        ...warnings.filter((warning) => !goal.warnings?.some((other) => sameData(other, warning))),
      ],
      marked: [...(goal.marked ?? []), ...marked],
      masked: [...(goal.masked ?? []), ...masked],
      newKeys: [...(goal.newKeys ?? []), ...newKeys],
      lostLimit: goal.lostLimit ?? lostLimit,
    };
  }
  const dropsDisabled = owned?.aside !== undefined && !start.isInLedger && !isReached(goal);
  return dropsDisabled ? { ...goal, warnings: [...(goal.warnings ?? []), supersededDisabled(name)] } : goal;
}

/**
 * The parts of all changes. A switch depends on its server's addition or removal, and the removal of an old name on the
 * new name's addition.
 */
export function partsOf(inventory: Inventory, changes: readonly Change[], given: Consents): Part[] {
  const parts = changes.flatMap((change) => partsOfChange(inventory, change));
  const isInList = ({ file }: Part): boolean => inventory.switchLists.includes(file);
  const putAt = (entry: EntryRef): Part | undefined =>
    parts.find(({ change }) => change.kind === 'put' && sameEntryRef(change.ref, entry));
  /** Makes `part` depend on `leader`. It is dropped when the leader is held back. */
  function dependingOn(leader: Part | undefined, part: Part): Part[] {
    const goal = leader && goalOf(inventory, [leader]);
    if (!leader || !goal) return [];
    const { path } = leader.file.ref;
    const isStopped = goal.problem || (goal.conflict && !consents(given.replace, path));
    return isStopped ? [] : [{ ...part, needs: leader.file.target === part.file.target ? undefined : path }];
  }
  return parts.flatMap((part) => {
    const { change } = part;
    if (change.kind === 'remove' && change.successor) return dependingOn(putAt(change.successor), part);
    if (!isInList(part) || change.kind === 'repair') return [part];
    const leader = parts.find(
      (other) =>
        !isInList(other) &&
        (other.change.kind === 'put' || other.change.kind === 'remove') &&
        sameEntryRef(other.change.ref, change.ref),
    );
    return leader ? dependingOn(leader, part) : [part];
  });
}
