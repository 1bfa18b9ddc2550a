// Carries an edit that was made on one entry over to another entry that has differences of its own.
import { diffArrays } from 'diff';
import { sameData } from '../formats/data.ts';
import { groupBy } from '../group-by.ts';
import { type FoundKey, keysInArguments } from '../masking/find-keys.ts';
import { differencesBetween } from '../servers/compare.ts';
import { keyIdsIn } from '../servers/key-reference.ts';
import type { Patch } from '../servers/patch-entry.ts';
import { namedValuesOf, type Server, type Value } from '../servers/server.ts';

/** The arguments that were removed at `at`, and those that were added there. */
interface ArgumentSplice {
  at: number;
  removed: Value[];
  added: Value[];
}

function splicesBetween(before: readonly Value[], after: readonly Value[]): ArgumentSplice[] {
  const splices: ArgumentSplice[] = [];
  let at = 0;
  for (const { value, added, removed } of diffArrays([...before], [...after], { comparator: sameData })) {
    const last = splices.at(-1);
    if (added && last && last.at + last.removed.length === at) last.added = value;
    else if (added || removed) splices.push({ at, removed: removed ? value : [], added: added ? value : [] });
    if (!added) at += value.length;
  }
  return splices;
}

/** A three-way merge. Undefined when both sides changed the same arguments in different ways. */
function mergeArguments(basis: readonly Value[], edited: readonly Value[], own: readonly Value[]): Value[] | undefined {
  const theirs = splicesBetween(basis, own);
  const ours = splicesBetween(basis, edited).filter((splice) => !theirs.some((other) => sameData(other, splice)));
  const endOf = ({ at, removed }: ArgumentSplice): number => at + removed.length;
  if (ours.some((splice) => theirs.some((other) => splice.at < endOf(other) && other.at < endOf(splice))))
    return undefined;
  const lastFirst = [...ours, ...theirs].sort((a, b) => b.at - a.at || endOf(b) - endOf(a));
  return lastFirst.reduce((words, { at, removed, added }) => words.toSpliced(at, removed.length, ...added), [...basis]);
}

/** Words of `basis`, with each key as `own` has it, where one of the two has a reference to the keychain in its place. */
function withOwnKeys(words: readonly Value[], basis: Server, own: Server): Value[] {
  const byFlag = (server: Server): Map<string, FoundKey[]> => groupBy(keysInArguments(server), ({ label }) => label);
  const theirs = byFlag(own);
  const swaps = [...byFlag(basis)].flatMap(([label, keys]) =>
    keys.flatMap(({ key, text }, index) => {
      const other = theirs.get(label)?.[index]?.key;
      return other && keyIdsIn(key + other).length > 0 ? [{ key, text, other }] : [];
    }),
  );
  return words.map((word) => {
    if (typeof word !== 'string') return word;
    // A new key may have the old one in it, so a plain key is swapped only in the word that it stood in.
    const inWord = swaps.filter(({ key, text }) => text === word || keyIdsIn(key).length > 0);
    return inWord.reduce((text, { key, other }) => text.replaceAll(key, () => other), word);
  });
}

/** A variable or header that was only renamed keeps this entry's value. */
function withOwnValues(named: NonNullable<Patch['env']>, basis: Server, own: Server): Patch['env'] {
  const [before, values] = [namedValuesOf(basis), namedValuesOf(own)];
  const gone = Object.keys(named).filter((name) => named[name] === null);
  const entries = Object.entries(named).map(([name, value]) => {
    const oldName = name in before ? undefined : gone.find((other) => sameData(before[other], value));
    return [name, (oldName === undefined ? undefined : values[oldName]) ?? value];
  });
  return Object.fromEntries(entries);
}

/** Undefined when `own` differs from `basis` in the very place that the patch changes. */
export function rebasePatch(patch: Patch, basis: Server, own: Server): Patch | undefined {
  const differences = differencesBetween(basis, own).filter(({ isResolution }) => !isResolution);
  const differs = (field: string): boolean => differences.some((difference) => difference.field === field);
  if (differs('transport')) return undefined;
  if (basis.transport !== 'stdio' || own.transport !== 'stdio') {
    const isContested = patch.url !== undefined && differs('url') && !('url' in own && own.url === patch.url);
    return isContested ? undefined : { ...patch, headers: withOwnValues(patch.headers ?? {}, basis, own) };
  }
  if (patch.command !== undefined && differs('command') && own.command !== patch.command) return undefined;
  const args =
    patch.args && mergeArguments(withOwnKeys(basis.args, basis, own), withOwnKeys(patch.args, basis, own), own.args);
  return patch.args && !args ? undefined : { ...patch, args, env: withOwnValues(patch.env ?? {}, basis, own) };
}
