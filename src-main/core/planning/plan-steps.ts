// Turns changes into one step for each file. Nothing here can write.

import { type Document, openDocument } from '../formats/document.ts';
import { groupBy, itemsNamed } from '../group-by.ts';
import { digest } from '../hash.ts';
import type { ReadHost } from '../host/host.ts';
import type { ConfigFile } from '../inventory/config-file.ts';
import { consents, type EntryList, isLive, isShared } from '../inventory/entry-list.ts';
import type { EntryRef } from '../inventory/entry-ref.ts';
import { type Inventory, takeInventory } from '../inventory/inventory.ts';
import { secretKeysOf } from '../masking/secret-keys.ts';
import { type Outcome, type Problem, succeed } from '../problem.ts';
import { isServerEntry } from '../servers/entries.ts';
import { type EntryEdit, isNoop } from '../store/entry-edit.ts';
import { serverActions } from '../store/history.ts';
import { entryKey } from '../store/owned-entry.ts';
import type { Change } from './change.ts';
import { editOf, type LocatedChange, locateChanges, requestedBy } from './entry-edits.ts';
import { planFileStep } from './file-step.ts';
import { withGuards } from './guards.ts';
import { withLayersChecked } from './layers.ts';
import { otherReaderWarnings } from './other-readers.ts';
import { renderFile } from './render.ts';
import { type FileStep, privateDataOf, refused, type StepBase, type StepOptions, withPrivateData } from './step.ts';

/** Large values are folded away except on the path to one list, so editing several needs a new parse. */
async function documentFor(
  changes: readonly LocatedChange[],
  { document, bytes }: ConfigFile,
): Promise<Outcome<Document>> {
  const lists = new Set(changes.map(({ file }) => file.ref.container.join('\0')));
  const facts = changes[0]?.file.location.facts;
  if (lists.size === 1 || document.folds.size === 0 || !bytes || !facts) return succeed(document);
  return openDocument(bytes, { format: facts.format, accepts: facts.accepts });
}

async function canRepair({ bytes, location }: EntryList): Promise<boolean> {
  return (await (await import('../inventory/repair-file.ts')).repairFile(bytes, location.facts)) !== undefined;
}

/** Warns when a project's file is also the file for all projects: through a link, or when the project is the home. */
function alsoForAllProjects({ lists }: Inventory, file: EntryList): Problem[] {
  const own =
    isShared(file) && lists.find((list) => list.project === undefined && isLive(list) && list.target === file.target);
  if (!own) return [];
  const message = `This is also the file that ${own.location.agent.name} reads in every project.`;
  return [{ code: 'not-only-this-project', message, hint: 'The change applies to all of them.' }];
}

async function stepFor(
  host: ReadHost,
  inventory: Inventory,
  all: readonly Change[],
  changes: readonly [LocatedChange, ...LocatedChange[]],
  given: StepOptions,
): Promise<FileStep> {
  const { file } = changes.find((change) => change.file.repaired) ?? changes[0];
  const { path, why, facts, isOwnFile } = file.location;
  const agents = [...new Set(changes.map((change) => change.file.ref.agent))];
  const entryChanges = changes.filter((change) => change.kind !== 'repair');
  const asked = entryChanges.map(requestedBy);
  const bare: StepBase = {
    path,
    why,
    agents,
    servers: serverActions(asked),
    needs: [...new Set(changes.flatMap(({ needs }) => needs ?? []))],
  };
  const unread = changes.find((change) => !change.file.read.ok)?.file;
  if (unread && !unread.read.ok) {
    const step = refused({ ...bare, canRepair: (await canRepair(unread)) || undefined }, unread.read);
    return step.canRepair ? withPrivateData(step, { overwritten: await digest(unread.bytes) }) : step;
  }
  if (!file.read.ok) return refused(bare, file.read);
  const document = await documentFor(changes, file.read.value);
  if (!document.ok) return refused(bare, document);

  const byEntry = groupBy(entryChanges, ({ ref }) => entryKey(ref.container, ref.name));
  const { entries, document: _, ...snapshot } = file.read.value;
  const isSwitchList = inventory.switchLists.includes(file) || inventory.ruleLists.includes(file);
  const others = entries.filter((raw) => isServerEntry(facts, raw) && itemsNamed(asked, raw.name).length === 0);
  const isRepairing = changes.some(({ kind }) => kind === 'put' || kind === 'rewrite' || kind === 'repair');
  const decided = [...byEntry.values()].flatMap((same) => {
    const edit = editOf(inventory, same);
    return edit ? [{ same, edit: withLayersChecked(inventory, all, same[0].file, edit) }] : [];
  });
  const unguarded = decided.map(({ edit }) => edit);
  const guarded = await withGuards(host, file, unguarded, given);
  // The rules for a server's tools are not written to its file without it.
  const stopped = new Set(guarded.flatMap(({ problem, name }) => (problem ? [name] : [])));
  const planned = decided
    .map(({ same }, index) => ({ same, edit: guarded[index] as EntryEdit }))
    .filter(({ same, edit }) => same[0].kind !== 'rule-switch' || !stopped.has(edit.server));
  const edits = planned.map(({ edit }) => edit);
  const replace = consents(given.replace, path);
  const readersOf = (same: readonly LocatedChange[]): EntryList[] => [...new Set(same.map((change) => change.file))];
  const changed = edits.filter((edit) => !edit.problem && !isNoop(edit)).map(({ name }) => name);
  const forOthers = await otherReaderWarnings(host, [file, ...readersOf(changes)], changed, inventory.query);
  const step = planFileStep({
    appName: inventory.appName,
    base: { ...bare, otherServers: isSwitchList ? 0 : others.length },
    snapshot,
    document: document.value,
    layout: facts,
    secretKeys: secretKeysOf(facts),
    ledgerFile: file.ledgerFile,
    project: file.project,
    isOwnFile,
    edits,
    protectsKeys: host.platform !== 'win32' && !given.writesAsGiven,
    restoresMode: given.restoresModes,
    repaired: file.repaired,
    dropsBom: facts.rejectsBom ? (isRepairing ? 'must' : 'may') : undefined,
    replace,
    followLink: consents(given.followLinks, path) || (file.isLinkChosen === true && !given.writesAsGiven),
    leavesProject: file.leavesProject,
    adopted: readersOf(changes).flatMap(({ adopted }) => adopted),
    warnings: [...alsoForAllProjects(inventory, file), ...forOthers],
  });
  const accepted = planned.filter(({ edit }) => !edit.problem && (replace || !edit.conflict));
  return withPrivateData(step, {
    contested: replace
      ? []
      : edits.flatMap(({ conflict, action, server }) => (conflict && action === 'update' ? [server] : [])),
    entries: accepted.flatMap(({ same, edit }) =>
      readersOf(same).map((reader) => ({
        file: reader,
        edit,
        toolRules: inventory.toolRules.get(reader.ref.agent),
        renamedTo: same[0].kind === 'remove' ? same[0].successor?.name : undefined,
      })),
    ),
  });
}

/** Adds a snippet to paste by hand to a step that was refused. */
async function withSnippet(step: FileStep, changes: readonly [LocatedChange, ...LocatedChange[]]): Promise<FileStep> {
  const [{ file }] = changes;
  const puts = changes.flatMap((change) =>
    (change.kind === 'put' || change.kind === 'rewrite') && change.file === file ? [change] : [],
  );
  const needsConsent = ['key-in-git', 'tool-limit-lost'].includes(step.problem?.code ?? '');
  if (step.state !== 'refused' || puts.length === 0 || needsConsent) return step;
  const snippet = await renderFile(file.location, puts);
  return snippet.ok
    ? withPrivateData(
        { ...step, snippet: snippet.value.masked },
        { ...privateDataOf(step), snippet: snippet.value.text },
      )
    : step;
}

async function replan(
  host: ReadHost,
  old: Inventory,
  changes: readonly [LocatedChange, ...LocatedChange[]],
  given: StepOptions,
): Promise<FileStep | undefined> {
  const agents = changes.map((change) => change.ref.agent);
  const steps = await planSteps(host, await takeInventory(host, { ...old.query, agents }), changes, given);
  return steps.find(({ path }) => path === changes[0].file.ref.path);
}

/** Whether a change writes this entry, or follows from it: a rule, a switch, or the removal of its old place. */
function isFor(change: Change, { agent, name }: EntryRef): boolean {
  if (change.kind === 'repair') return false;
  const subject = 'of' in change ? change.of : (change.kind === 'remove' && change.successor) || change.ref;
  return subject.agent === agent && subject.name === name;
}

export function planSteps(
  host: ReadHost,
  inventory: Inventory,
  changes: readonly Change[],
  given: StepOptions,
): Promise<FileStep[]> {
  const byFile = groupBy(locateChanges(inventory, changes, given), ({ file }) => file.target);
  async function planFile(own: readonly [LocatedChange, ...LocatedChange[]]): Promise<FileStep> {
    const step = await withSnippet(await stepFor(host, inventory, changes, own, given), own);
    return withPrivateData(step, {
      replan: (host) => replan(host, inventory, own, given),
      async without(entries) {
        const dropped = entries.filter((entry) => own.some((change) => isFor(change, entry)));
        const [first, ...others] = own.filter((change) => !dropped.some((entry) => isFor(change, entry)));
        return { dropped, step: first && dropped.length > 0 ? await planFile([first, ...others]) : undefined };
      },
    });
  }
  return Promise.all([...byFile.values()].map(planFile));
}
