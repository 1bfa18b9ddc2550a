// Holds what an undo says against the files.
import fs from 'node:fs';
import { expect } from 'vitest';
import { SETTINGS, type State, type World } from './world.ts';

export interface Change {
  id: string;
  before: State;
  after: State;
  /** The files for which it has not been undone. */
  files: string[];
}

const FIELDS = ['launch', 'key', 'isOn'];
const ADMISSIONS = ['comments-not-restored', 'repair-stays'];

const entriesIn = ({ entries }: State, file: string) =>
  Object.fromEntries(
    entries
      .filter((entry) => entry.file === file)
      .map(({ place, launch, key, isOn }) => [place, { launch, key, isOn }]),
  );
const viewOf = (state: State, file: string) => ({ ...state.files[file], entries: entriesIn(state, file) });
const same = (left, right) => JSON.stringify(left) === JSON.stringify(right);

/** Whether an entry is on can be set in another file, so that alone is no change to its own. */
function storedOf(state: State, file: string) {
  return [state.files[file], Object.values(entriesIn(state, file)).map(({ launch, key }) => [launch, key])];
}

export const changedFiles = (before: State, after: State) =>
  SETTINGS.filter((file) => !same(storedOf(before, file), storedOf(after, file)));

/** Each field that the change set is as it was before, and each other one is as the undo found it. */
function expectChangeGone(file: string, change: Change, found: State, left: State) {
  const states = [change.before, change.after, found, left];
  if (states.some(({ broken }) => broken.includes(file))) return;
  const [original, ours, then, now] = states.map((state) => entriesIn(state, file));
  const privatePlaces = Object.keys({ ...original, ...ours }).filter((place) => place.includes(' for '));
  for (const place of Object.keys({ ...original, ...ours, ...then, ...now })) {
    // Private settings stay under the project's former path, where the model no longer sees them.
    if (place.includes(' for ') && change.after.paths['project codex'] !== found.paths['project codex']) continue;
    // Undoing a switch does not bring back an entry that was removed afterwards.
    const isSwitch = original[place] && ours[place] && original[place].isOn !== ours[place].isOn;
    if (isSwitch && !then[place] && !now[place]) continue;
    // An entry that was off in a project's former folder is off in the new one after the undo.
    if (change.before.stranded && !original[place] && now[place]?.isOn === false) continue;
    // Claude Code's switch for a project holds for every entry of the name.
    if (now[place] && then[place] && privatePlaces.some((other) => other.startsWith(`${place} for `)))
      then[place].isOn = now[place].isOn;
    if (same(original[place], ours[place])) expect(now[place], `${place}, which it never changed`).toEqual(then[place]);
    else if (!original[place] || !ours[place] || !then[place]) {
      expect(now[place]?.launch, `${place} after its undo`).toEqual(original[place]?.launch);
    } else
      for (const field of FIELDS.filter((own) => !same(original[place][own], ours[place][own])))
        expect(now[place]?.[field], `the ${field} of ${place} after its undo`).toEqual(original[place][field]);
  }
}

/** Gives the files that were undone. */
export function checkUndo(world: World, change: Change, found: State, left: State, { plan, applied }) {
  const results = applied.results.flatMap(({ files }) => files);
  const undone = [];
  for (const file of change.files) {
    const isOwn = ({ path }) => path === world.pathOf(file) || path === change.after.paths[file];
    const [step, result] = [plan.steps.find(isOwn), results.find(isOwn)];
    expect(result, `what it says of ${file}`).toBeDefined();
    const admitted = [
      ...(result.problem ? [result.problem] : []),
      ...step.heldBack,
      ...[...step.warnings, ...applied.unreached.filter(isOwn)].filter(({ code }) => ADMISSIONS.includes(code)),
    ];
    for (const { hint } of admitted) {
      const backup = /backup of the earlier file is (.*)\.$/.exec(hint)?.[1];
      if (backup) expect(fs.readFileSync(backup, 'utf8'), 'the named backup').toBe(change.before.files[file].text);
    }
    if (result.state === 'applied') undone.push(file);
    else expect(viewOf(left, file), `${file}, which it says it left`).toEqual(viewOf(found, file));
    if (!['applied', 'noop'].includes(result.state)) expect(admitted, `why ${file} stays`).not.toEqual([]);
    if (admitted.length > 0) continue;
    expectChangeGone(file, change, found, left);
    if (same(viewOf(found, file), viewOf(change.after, file)))
      expect(left.files[file], `the bytes and mode of ${file}`).toEqual(change.before.files[file]);
  }
  for (const { place, canStart } of found.entries)
    if (canStart) expect(left.at(place)?.canStart, `whether ${place} still starts`).not.toBe(false);
  return undone;
}
