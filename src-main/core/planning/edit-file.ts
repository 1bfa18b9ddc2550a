// Applies one file's entry edits, and gives its new text and what the ledger should store for them.
import { type Data, membersOf, sameData, valueAt } from '../formats/data.ts';
import type { Document } from '../formats/document.ts';
import { mapDeep } from '../formats/map-deep.ts';
import { groupBy } from '../group-by.ts';
import { type Outcome, type Problem, succeed } from '../problem.ts';
import { type DisabledEntry, putBack, takeOut, withEarlierLines } from '../servers/disabled-entry.ts';
import {
  addEntries,
  asShorthand,
  entryNamed,
  hasEntries,
  isShorthand,
  type Layout,
  type RawEntry,
  removeEntries,
  removeEntry,
  updateEntries,
} from '../servers/entries.ts';
import { keyIdsInData, refersToKeys } from '../servers/key-reference.ts';
import { documentAtOrigin, type Origin, originOf } from '../servers/origin.ts';
import type { EntryEdit, EntryState } from '../store/entry-edit.ts';
import { type OwnedEntry, placesOfSecrets, wasAddedByUs } from '../store/owned-entry.ts';

export interface OriginalFile {
  document: Document;
  layout: Layout;
  isNewFile: boolean;
  /** The ledger's owned entries for the whole file. */
  ownedEntries: readonly OwnedEntry[];
}

export interface FileEdit {
  /** The document to write. */
  document: Document;
  /** The diff's two texts. A disabled entry that is edited appears in both, as if it were in the file. */
  shown: { before: Document; after: Document };
  edits: EntryEdit[];
  /** The origins of the containers that were emptied. */
  emptied: (Origin | undefined)[];
  warnings: Problem[];
}

/** The file while the edits are being applied. */
interface EditedFile {
  original: OriginalFile;
  document: Document;
  origins: Map<EntryEdit, Origin | undefined>;
  disabledEntries: Map<EntryEdit, DisabledEntry>;
  replacedLines: Map<EntryEdit, DisabledEntry>;
  emptied: (Origin | undefined)[];
  warnings: Problem[];
}

const ALWAYS_KNOWN = ['agents', 'container', 'name', 'project', 'changedBy'];

function layoutOf({ original }: EditedFile, { container }: EntryEdit): Layout {
  return { ...original.layout, container };
}

function siblingsOf({ ownedEntries }: OriginalFile, { container, name }: EntryEdit): OwnedEntry[] {
  return ownedEntries.filter((owned) => owned.name !== name && sameData(owned.container, container.at));
}

function restoreFromLedger(draft: EditedFile, edit: EntryEdit): Outcome<Document> {
  const saved = edit.before.owned?.disabledEntry as DisabledEntry;
  const back = putBack(draft.document, layoutOf(draft, edit), edit.name, saved);
  if (!back.ok) return back;
  if (back.value.isRetyped && !edit.after.isInLedger && edit.after.value !== undefined) {
    const message = `The file has changed since ${edit.name} was switched off, so it goes back with its settings but not its own spacing and comments.`;
    draft.warnings.push({
      code: 'entry-retyped',
      message,
      hint: 'The backup from that change, in history, still has them.',
    });
  }
  return succeed(back.value.document);
}

function moveToLedger(draft: EditedFile, edit: EntryEdit): Outcome<Document> {
  const others = new Map([
    ...siblingsOf(draft.original, edit).flatMap(({ name, disabledEntry }) =>
      disabledEntry ? [[name, disabledEntry] as const] : [],
    ),
    ...[...draft.disabledEntries].map(([{ name }, disabledEntry]) => [name, disabledEntry] as const),
  ]);
  const layout = layoutOf(draft, edit);
  const removal = takeOut(draft.document, layout, entryNamed(draft.document, layout, edit.name), others);
  if (!removal.ok) return removal;
  draft.disabledEntries.set(edit, removal.value.disabledEntry);
  return succeed(removal.value.document);
}

/** The edits of one container. */
type EntryGroup = readonly [EntryEdit, ...EntryEdit[]];

function byContainer(edits: readonly EntryEdit[]): Iterable<EntryGroup> {
  return groupBy(edits, ({ container }) => container.at.join('\0')).values();
}

function wantedEntries(edits: EntryGroup): Omit<RawEntry, 'path'>[] {
  return edits.map(({ name, after }) => ({ name, value: after.value ?? null }));
}

function update(draft: EditedFile, edits: EntryGroup): Outcome<Document> {
  return updateEntries(draft.document, layoutOf(draft, edits[0]), wantedEntries(edits));
}

function noteReplacedLines(draft: EditedFile, edit: EntryEdit): Outcome<Document> {
  const layout = layoutOf(draft, edit);
  const taken = takeOut(draft.document, layout, entryNamed(draft.document, layout, edit.name), new Map());
  if (taken.ok) draft.replacedLines.set(edit, taken.value.disabledEntry);
  return succeed(draft.document);
}

/** The lines may have a switch of ours, which the update takes out. */
function restoreReplacedLines(draft: EditedFile, edit: EntryEdit): Outcome<Document> {
  const lines = edit.before.owned?.replacedLines as DisabledEntry;
  const document = withEarlierLines(draft.document, layoutOf(draft, edit), edit.name, lines) ?? draft.document;
  return update({ ...draft, document }, [edit]);
}

/** Whether we made the section that holds a list, and the agent has put nothing of its own into it. */
function isOnlyOurs(
  { ownedEntries }: OriginalFile,
  { parsed }: Document,
  at: readonly string[],
  depth: number,
): boolean {
  const section = at.slice(0, -1);
  const isOurList = ([key]: [string, unknown]): boolean =>
    key === at.at(-1) || ownedEntries.some(({ container }) => sameData(container, [...section, key]));
  return depth < section.length && membersOf(valueAt(parsed.data, section)).every(isOurList);
}

/** `willBeInLedger` keeps an emptied container, so that a disabled entry can return to it. */
function remove(draft: EditedFile, edits: EntryGroup, willBeInLedger: boolean): Outcome<Document> {
  const last = edits.at(-1) ?? edits[0];
  const layout = layoutOf(draft, last);
  const others = edits.slice(0, -1).map(({ name }) => name);
  // Only the last removal can empty the container.
  const withLast = removeEntries(draft.document, layout, others);
  if (!withLast.ok) return withLast;
  const origin = last.before.owned?.origin ?? last.after.owned?.origin;
  const keep = willBeInLedger ? layout.container.at.length : origin?.depth;
  const isOurSection = keep !== undefined && isOnlyOurs(draft.original, withLast.value, layout.container.at, keep);
  const loose = isOurSection ? { ...layout, container: { ...layout.container, required: false } } : layout;
  const removed = removeEntry(withLast.value, loose, entryNamed(withLast.value, layout, last.name), keep);
  if (removed.ok && origin?.wasShorthand) return asShorthand(removed.value, layout.container);
  if (!removed.ok || willBeInLedger || hasEntries(removed.value, layout)) return removed;
  draft.emptied.push(origin);
  return succeed((origin && documentAtOrigin(withLast.value, removed.value, layout, origin)) ?? removed.value);
}

/** The file, or the outer keys of a new list, may have been made for another list of ours, which can go first. */
function withOtherLists(origin: Origin, at: readonly string[], ownedEntries: readonly OwnedEntry[]): Origin {
  const others = ownedEntries.flatMap(({ container, origin: own }) =>
    own && !sameData(container, at) ? [{ ...own, container }] : [],
  );
  const outer = others.filter(({ container, depth }) =>
    sameData(container.slice(0, depth + 1), at.slice(0, depth + 1)),
  );
  const { isNewFile, folders } = others.find((other) => other.isNewFile) ?? {};
  return { ...origin, depth: Math.min(origin.depth, ...outer.map(({ depth }) => depth)), isNewFile, folders };
}

/** Every entry of ours records what the file was like before, since any of them may be the last to be removed. */
function add(draft: EditedFile, edits: EntryGroup): Outcome<Document> {
  const { original } = draft;
  const [first] = edits;
  const layout = layoutOf(draft, first);
  const added = addEntries(draft.document, layout, wantedEntries(edits));
  if (!added.ok) return added;
  const own = original.ownedEntries.filter(({ container }) => sameData(container, layout.container.at));
  const inherited = own.find(({ origin }) => origin)?.origin;
  const isFirst = !hasEntries(draft.document, layout) && !own.some(({ disabledEntry }) => disabledEntry);
  const fresh = original.isNewFile
    ? { depth: 0, isNewFile: true }
    : isFirst
      ? withOtherLists(originOf(draft.document, added.value, layout), layout.container.at, original.ownedEntries)
      : undefined;
  // If our entry was deleted by hand, the ledger still records that we created the file.
  const origin = original.isNewFile || (isFirst && !inherited?.isNewFile) ? fresh : inherited;
  const short = isShorthand(draft.document, layout.container) && {
    depth: layout.container.at.length,
    wasShorthand: true,
  };
  for (const edit of edits) draft.origins.set(edit, short || origin);
  return added;
}

/** Lines that spell a moved key with escapes are given up, and their entry then returns without its comments. */
function withoutMovedKeys({ references }: EntryEdit, lines: DisabledEntry | undefined): DisabledEntry | undefined {
  const pairs = [...(references ?? [])];
  const isSpelledOut = pairs.every(([key]) => /^[\w.:/+=@-]{8,}$/.test(key) && !lines?.source?.includes('\\'));
  const text = (given: string): string => pairs.reduce((result, [key, to]) => result.replaceAll(key, to), given);
  return isSpelledOut ? mapDeep(lines, { text }) : undefined;
}

/** The lines that the ledger keeps for an entry spell its keys too. */
function withLinesMoved(edit: EntryEdit, state: EntryState): EntryState {
  const { value, owned } = state;
  if (!owned) return state;
  const { disabledEntry, replacedLines } = owned;
  const lines = withoutMovedKeys(edit, disabledEntry) ?? { cut: { fromStart: 0, fromEnd: 0, text: '', left: '' } };
  return {
    ...state,
    owned: {
      ...owned,
      disabledEntry: disabledEntry && { ...lines, value: value as Data },
      replacedLines: withoutMovedKeys(edit, replacedLines),
    },
  };
}

/** A key that only moves to the keychain, or back, is none that the entry gains. */
function gainsKey({ before, after, newKeys = [], keyAction }: EntryEdit): boolean {
  return !keyAction && (newKeys.length > 0 || (refersToKeys(after.value) && !refersToKeys(before.value)));
}

/** The edit with its final owned entry. An owned entry that has only the fields in `ALWAYS_KNOWN` is not stored. */
function withOwnedEntry(draft: EditedFile, edit: EntryEdit): EntryEdit {
  const { after, secrets = [] } = edit;
  const owned = after.owned && {
    ...after.owned,
    origin: draft.origins.has(edit) ? draft.origins.get(edit) : after.owned.origin,
    disabledEntry: draft.disabledEntries.get(edit),
    replacedLines:
      after.owned.replaced === undefined
        ? undefined
        : withoutMovedKeys(edit, draft.replacedLines.get(edit) ?? after.owned.replacedLines),
    hasGainedKey: (!wasAddedByUs(after.owned) && (after.owned.hasGainedKey || gainsKey(edit))) || undefined,
    keyIds: refersToKeys(after.value) ? keyIdsInData(after.value) : undefined,
    secrets: placesOfSecrets(after.value, secrets),
  };
  const isWorthKeeping =
    after.value !== undefined &&
    Object.entries(owned ?? {}).some(([key, value]) => value !== undefined && !ALWAYS_KNOWN.includes(key));
  const withKeysMoved = edit.withKeysMoved && withLinesMoved(edit, edit.withKeysMoved);
  return { ...edit, withKeysMoved, after: { ...after, owned: isWorthKeeping ? owned : undefined } };
}

/** A disabled entry in the ledger is put back into the text, edited like any other, and taken out again. */
export function editFile(original: OriginalFile, edits: readonly EntryEdit[]): Outcome<FileEdit> {
  const draft: EditedFile = {
    original,
    document: original.document,
    origins: new Map(),
    disabledEntries: new Map(),
    replacedLines: new Map(),
    emptied: [],
    warnings: [],
  };
  let failure: Outcome<never> | undefined;
  function run<T>(items: Iterable<T>, move: (draft: EditedFile, item: T) => Outcome<Document>): Document {
    for (const item of items) {
      const moved = failure ?? move(draft, item);
      if (moved.ok) draft.document = moved.value;
      else failure = moved;
    }
    return draft.document;
  }
  const leavesLedger = ({ before, after }: EntryEdit): boolean =>
    before.isInLedger && !after.isInLedger && after.value !== undefined;
  const entersLedger = ({ before, after }: EntryEdit): boolean =>
    before.value !== undefined && !before.isInLedger && after.isInLedger;
  const isInLedgerAfter = (edit: EntryEdit): boolean =>
    edits.some((other) => other.after.isInLedger && sameData(other.container.at, edit.container.at)) ||
    siblingsOf(original, edit).some(
      ({ disabledEntry, name }) => disabledEntry && !edits.some((other) => other.name === name),
    );

  const editedInLedger = edits.filter((edit) => edit.before.isInLedger && !leavesLedger(edit));
  const updated = edits.filter(({ before, after }) => before.value !== undefined && after.value !== undefined);
  const replacing = updated.filter(({ isReplacing }) => isReplacing);
  const restoring = updated.filter(({ action, before }) => action === 'remove' && before.owned?.replacedLines);
  const added = edits.filter(({ before }) => before.value === undefined);
  const removed = edits.filter(({ after }) => after.value === undefined);
  const keptInLedger = edits.filter((edit) => edit.after.isInLedger && !entersLedger(edit));

  const before = run(editedInLedger, restoreFromLedger);
  run(edits.filter(leavesLedger), restoreFromLedger);
  run(replacing, noteReplacedLines);
  run(byContainer(updated.filter((edit) => !restoring.includes(edit))), update);
  run(byContainer(added), add);
  run(byContainer(removed), (_, group) => remove(draft, group, isInLedgerAfter(group[0])));
  run(restoring, restoreReplacedLines);
  const after = run(edits.filter(entersLedger), moveToLedger);
  run(keptInLedger, moveToLedger);
  if (failure) return failure;

  const onlyInLedger = edits.every(({ before, after }) => before.isInLedger && after.isInLedger);
  const { emptied, warnings } = draft;

  return succeed({
    document: onlyInLedger ? original.document : draft.document,
    shown: { before, after },
    edits: edits.map((edit) => withOwnedEntry(draft, edit)),
    emptied,
    warnings,
  });
}
