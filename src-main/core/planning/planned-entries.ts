import { type Entry, isOffInEntry } from '../inventory/entry.ts';
import { entryRefOf } from '../inventory/entry-list.ts';
import { dialectOf, readEntry } from '../servers/read-entry.ts';
import { privateDataOf, type Step } from './step.ts';

/** A step's entries as they will be once it is written, or as they are before. Those that are held back are left out. */
export function plannedEntries(step: Step, when: 'before' | 'after' = 'after'): Entry[] {
  const entries = step.state === 'ready' || step.state === 'noop' ? (privateDataOf(step).entries ?? []) : [];
  return entries.flatMap(({ file, edit, toolRules, renamedTo }): Entry[] => {
    const { secrets } = edit;
    // A renamed server has one name before and after, so that its two versions can be compared.
    const name = (when === 'before' && renamedTo) || edit.name;
    const { isInLedger, value, owned } = edit[when];
    const found = readEntry(dialectOf(file.location), name, value);
    if (!found || value === undefined) return [];
    const server = { ...found.server, secrets };
    const disabled = isInLedger || isOffInEntry(file.location, value);
    const ref = entryRefOf(file, name);
    return [{ ref, file, raw: { name, value }, server, form: found.form, disabled, isInLedger, owned, toolRules }];
  });
}
