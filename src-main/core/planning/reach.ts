// Turns the goals of one file into its new text, and into what the ledger is to hold for them.
import { sameData } from '../formats/data.ts';
import type { Document } from '../formats/document.ts';
import { groupBy } from '../group-by.ts';
import { type Outcome, type Problem, succeed } from '../problem.ts';
import { type DisabledEntry, putBack, takeOut } from '../servers/disabled-entry.ts';
import {
  addEntries,
  entryNamed,
  hasEntries,
  type Layout,
  type RawEntry,
  removeEntries,
  removeEntry,
  updateEntries,
} from '../servers/entries.ts';
import { documentAtOrigin, type Origin, originOf } from '../servers/origin.ts';
import { type OwnedEntry, placesOfSecrets } from '../store/owned-entry.ts';
import type { EntryEdit } from '../store/record.ts';
import { type Goal, valueInFile } from './goal.ts';

export interface Start {
  document: Document;
  layout: Layout;
  isNewFile: boolean;
  /** The ledger's holdings for the whole file. */
  ownedEntries: readonly OwnedEntry[];
}

export interface Reached {
  /** What is to be written. */
  document: Document;
  /**
   * The two texts for the diff. An entry that is edited while it is aside appears in both, as if it were in the file.
   */
  shown: { before: Document; after: Document };
  edits: EntryEdit[];
  /** The origins of the containers that were emptied. */
  emptied: (Origin | undefined)[];
  warnings: Problem[];
}

/** The file, as the goals are applied to it. */
interface EditedFile {
  document: Document;
  origins: Map<Goal, Origin | undefined>;
  asides: Map<Goal, DisabledEntry>;
  emptied: (Origin | undefined)[];
  warnings: Problem[];
}

function layoutOf({ layout }: Start, { container }: Goal): Layout {
  return { ...layout, container };
}

function siblingsOf({ ownedEntries }: Start, { container, name }: Goal): OwnedEntry[] {
  return ownedEntries.filter((owned) => owned.name !== name && sameData(owned.container, container.at));
}

type Move = (draft: EditedFile, start: Start, goal: Goal) => Outcome<Document>;

const moveIn: Move = (draft, start, goal) => {
  const back = putBack(draft.document, layoutOf(start, goal), goal.name, goal.from.owned?.aside as DisabledEntry);
  if (!back.ok) return back;
  if (back.value.isRetyped && !goal.to.isInLedger && goal.to.value !== undefined) {
    const message = `The file has changed since ${goal.name} was switched off, so it goes back with its settings but not its own spacing and comments.`;
    draft.warnings.push({
      code: 'entry-retyped',
      message,
      hint: 'The backup from that change, in history, still has them.',
    });
  }
  return succeed(back.value.document);
};

const moveOut: Move = (draft, start, goal) => {
  const others = new Map([
    ...siblingsOf(start, goal).flatMap(({ name, aside }) => (aside ? [[name, aside] as const] : [])),
    ...[...draft.asides].map(([{ name }, aside]) => [name, aside] as const),
  ]);
  const layout = layoutOf(start, goal);
  const away = takeOut(draft.document, layout, entryNamed(draft.document, layout, goal.name), others);
  if (!away.ok) return away;
  draft.asides.set(goal, away.value.aside);
  return succeed(away.value.document);
};

/** The goals of one container. */
type EntryGroup = readonly [Goal, ...Goal[]];

function byContainer(goals: readonly Goal[]): Iterable<EntryGroup> {
  return groupBy(goals, ({ container }) => container.at.join('\0')).values();
}

function wantedEntries(goals: EntryGroup): Omit<RawEntry, 'path'>[] {
  return goals.map(({ name, to }) => ({ name, value: to.value ?? null }));
}

function update(draft: EditedFile, start: Start, goals: EntryGroup): Outcome<Document> {
  return updateEntries(draft.document, layoutOf(start, goals[0]), wantedEntries(goals));
}

/** `willBeAside` keeps an emptied container, since an entry that is put aside must be able to return to it. */
function remove(draft: EditedFile, start: Start, goals: EntryGroup, willBeInLedger: boolean): Outcome<Document> {
  const last = goals.at(-1) ?? goals[0];
  const layout = layoutOf(start, last);
  const others = goals.slice(0, -1).map(({ name }) => name);
  // Only the last removal can empty the container.
  const withLast = removeEntries(draft.document, layout, others);
  if (!withLast.ok) return withLast;
  const origin = last.from.owned?.origin ?? last.to.owned?.origin;
  const keep = willBeInLedger ? layout.container.at.length : origin?.depth;
  const removed = removeEntry(withLast.value, layout, entryNamed(withLast.value, layout, last.name), keep);
  if (!removed.ok || willBeInLedger || hasEntries(removed.value, layout)) return removed;
  draft.emptied.push(origin);
  return succeed((origin && documentAtOrigin(withLast.value, removed.value, layout, origin)) ?? removed.value);
}

/** Every entry of ours records what the file was like before, since any of them may be the last to be removed. */
function add(draft: EditedFile, start: Start, goals: EntryGroup): Outcome<Document> {
  const [first] = goals;
  const layout = layoutOf(start, first);
  const added = addEntries(draft.document, layout, wantedEntries(goals));
  if (!added.ok) return added;
  const own = start.ownedEntries.filter(({ container }) => sameData(container, layout.container.at));
  const inherited = own.find(({ origin }) => origin)?.origin;
  const isFirst = !hasEntries(draft.document, layout) && !own.some(({ aside }) => aside);
  const fresh = start.isNewFile
    ? { depth: 0, isNewFile: true }
    : isFirst
      ? originOf(draft.document, added.value, layout)
      : undefined;
  // If our entry was deleted by hand, its holding still records that Patchbay created the file.
  const origin = start.isNewFile || (isFirst && !inherited?.isNewFile) ? fresh : inherited;
  for (const goal of goals) draft.origins.set(goal, origin);
  return added;
}

function editOf(draft: EditedFile, goal: Goal): EntryEdit {
  const { container, name, server, action, from, to, marked = [] } = goal;
  const origin = draft.origins.has(goal) ? draft.origins.get(goal) : to.owned?.origin;
  const held = to.owned && {
    ...to.owned,
    origin,
    aside: draft.asides.get(goal),
    secrets: placesOfSecrets(to.value, marked),
  };
  const {
    agents: _agents,
    container: _container,
    name: _name,
    project: _project,
    changedBy: _changedBy,
    ...known
  } = held ?? {};
  const isWorthKeeping = to.value !== undefined && Object.values(known).some((value) => value !== undefined);
  return {
    container,
    name,
    server,
    action,
    before: valueInFile(from),
    after: valueInFile(to),
    heldBefore: from.owned,
    heldAfter: isWorthKeeping ? held : undefined,
    secrets: marked.length > 0 ? [...new Set(marked)] : undefined,
  };
}

/** An entry that is aside is brought back, edited like any other, and put aside again. */
export function reach(start: Start, goals: readonly Goal[]): Outcome<Reached> {
  const draft: EditedFile = {
    document: start.document,
    origins: new Map(),
    asides: new Map(),
    emptied: [],
    warnings: [],
  };
  let failure: Outcome<never> | undefined;
  function run<T>(items: Iterable<T>, move: (draft: EditedFile, start: Start, item: T) => Outcome<Document>): Document {
    for (const item of items) {
      const moved = failure ?? move(draft, start, item);
      if (moved.ok) draft.document = moved.value;
      else failure = moved;
    }
    return draft.document;
  }
  const those = (isWanted: (goal: Goal) => boolean): Goal[] => goals.filter(isWanted);
  const comesBack = ({ from, to }: Goal): boolean => from.isInLedger && !to.isInLedger && to.value !== undefined;
  const goesAway = ({ from, to }: Goal): boolean => from.value !== undefined && !from.isInLedger && to.isInLedger;
  const isInLedgerAfter = (goal: Goal): boolean =>
    goals.some((other) => other.to.isInLedger && sameData(other.container.at, goal.container.at)) ||
    siblingsOf(start, goal).some(({ aside, name }) => aside && !goals.some((other) => other.name === name));

  const before = run(
    those((goal) => goal.from.isInLedger && !comesBack(goal)),
    moveIn,
  );
  run(those(comesBack), moveIn);
  run(byContainer(those(({ from, to }) => from.value !== undefined && to.value !== undefined)), update);
  run(byContainer(those(({ from }) => from.value === undefined)), add);
  run(byContainer(those(({ to }) => to.value === undefined)), (_, __, group) =>
    remove(draft, start, group, isInLedgerAfter(group[0])),
  );
  const after = run(those(goesAway), moveOut);
  run(
    those((goal) => goal.to.isInLedger && !goesAway(goal)),
    moveOut,
  );
  if (failure) return failure;

  const onlyInLedger = goals.every(({ from, to }) => from.isInLedger && to.isInLedger);
  const { emptied, warnings } = draft;
  const edits = goals.map((goal) => editOf(draft, goal));
  return succeed({
    document: onlyInLedger ? start.document : draft.document,
    shown: { before, after },
    edits,
    emptied,
    warnings,
  });
}
