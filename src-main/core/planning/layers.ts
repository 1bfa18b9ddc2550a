// In an agent that merges its files, two valid entries can merge into an invalid one that stops the agent.
import type { Data } from '../formats/data.ts';
import { type EntryList, isLive } from '../inventory/entry-list.ts';
import { entriesNamed } from '../inventory/entry-ref.ts';
import type { Inventory } from '../inventory/inventory.ts';
import { rankOf } from '../inventory/layers.ts';
import type { Problem } from '../problem.ts';
import { mergeLayers, whyRejected } from '../servers/rejection.ts';
import { type EntryEdit, type EntryState, valueInFile } from '../store/entry-edit.ts';
import type { Change } from './change.ts';

/** Checks the changed entry as merged with its other layers. Layers that the same plan changes are left out. */
export function withLayersChecked(
  { servers }: Inventory,
  changes: readonly Change[],
  file: EntryList,
  edit: EntryEdit,
): EntryEdit {
  const { agent, facts } = file.location;
  if (!agent.mcp?.mergesLayers || facts.rules?.takesBareSwitch || edit.problem) return edit;
  const isChanged = (path: string): boolean =>
    entriesNamed(changes, edit.name).some(({ ref, kind }) => ref.path === path && kind !== 'repair');
  const isSeenWith = ({ project }: EntryList): boolean =>
    project === undefined || project === (file.project ?? project);
  const others = entriesNamed(servers, edit.name).filter(
    ({ ref, file: own }) => ref.agent === agent.id && isLive(own) && !isChanged(ref.path) && isSeenWith(own),
  );
  const [other] = others;
  if (!other) return edit;

  function faultWhenMerged(state: EntryState): string | undefined {
    const own = valueInFile(state);
    const layers = [...others.map((entry) => ({ file: entry.file, value: entry.raw.value })), { file, value: own }];
    const values = layers.sort((a, b) => rankOf(a.file) - rankOf(b.file)).map(({ value }) => value);
    return whyRejected(
      file.location,
      edit.name,
      values.filter((value): value is Data => value !== undefined).reduce(mergeLayers),
    );
  }
  const fault = faultWhenMerged(edit.after);
  if (!fault || faultWhenMerged(edit.before)) return edit;
  const problem: Problem = {
    code: 'layers-clash',
    message: `${agent.name} merges this with the ${edit.name} in ${other.ref.path}, and would then not load at all: the result ${fault}.`,
    hint: 'Use another name, or change or remove that entry first.',
  };
  return { ...edit, problem };
}
