// The life of a few servers on one computer. No table says what each move must do: three rules are checked after each.
import fs from 'node:fs';
import fc from 'fast-check';
import { expect } from 'vitest';
import { listInstalls } from '../../../src-main/core/store/installs.ts';
import type { Sandbox } from '../../support/sandbox.ts';
import { CHANGES } from './changes.ts';
import { EVENTS } from './events.ts';
import { checkKeys, expectNoKey } from './keys.ts';
import { removeEverything } from './leaving.ts';
import { DATA_FILES, VERSIONS } from './servers.ts';
import { trackData } from './stored-data.ts';
import type { Turn } from './turn.ts';
import { AGENTS, createWorld, GIT_STATES, SETTINGS, type State, stateOf } from './world.ts';

const MOVES = { ...CHANGES, ...EVENTS };

/** Some faults need several moves on one entry in a row, which single moves would hardly ever come to. */
const EPISODES = [
  'store upgrade store start',
  'store upgrade start store undoLast',
  'store upgrade upgrade store start',
  'store upgrade upgrade clean store clean',
  'store upgrade clean undoLast',
  'store remove clean install',
  'store pasteNpx start store install',
  'store renameHome upgrade undoLast',
  'store switch upgrade switchOn',
  'switch harmLedger clean switchOn',
  'switch renameHome switchOn',
  'pasteInProject switch renameProject switchOn undoEarlier',
  'breakFile repair undoLast repair',
  'breakFile repair editByHand setKey undoEarlier',
  'setKey editByHand undoLast',
  'setKey remove pasteNpx undoAny',
  'pasteNpx install openBundle setKey',
].map((episode) => episode.split(' '));

const choices = fc.record({
  agents: fc.oneof(fc.constant(AGENTS), fc.shuffledSubarray(AGENTS, { minLength: 1 })),
  program: fc.constantFrom('one', 'one', 'two'),
  version: fc.constantFrom(...VERSIONS),
  dataFile: fc.constantFrom(...DATA_FILES),
  flag: fc.boolean(),
  force: fc.boolean(),
  rare: fc.constantFrom(false, false, false, true),
});

/** `pick` chooses the entry, and is the same for all of them. */
const movesOf = (kinds: string[]) =>
  fc
    .tuple(fc.nat(59), ...kinds.map(() => choices))
    .map(([pick, ...chosen]) => chosen.map((own, index) => ({ kind: kinds[index], pick, ...own })));
const oneOf = (kinds: string[]) => fc.oneof(...kinds.map((kind) => movesOf([kind])));

export const lifeScenarios = fc.record({
  git: fc.constantFrom(...GIT_STATES),
  hasFiles: fc.boolean(),
  isProjectInHome: fc.boolean(),
  first: oneOf(['install', 'install', 'openBundle', 'pasteNpx', 'pasteInProject']),
  moves: fc
    .array(fc.oneof(fc.oneof(...EPISODES.map(movesOf)), oneOf(Object.keys(MOVES))), { minLength: 5, maxLength: 8 })
    .map((episodes) => episodes.flat()),
});

/** The user never had a server here, so each file is as it was, unless they have written in it. */
async function leave(turn: Turn, first: State, kinds: string[]) {
  const { world, data } = turn;
  turn.log.push('remove everything');
  // A file that cannot be read stays, and so does all that it may use.
  if (turn.state.broken.length > 0) await CHANGES.repair(turn);
  const before = await stateOf(world);
  if (before.broken.length > 0) return;
  const { plan, isAllGone } = await removeEverything(world.host(), { replace: true });
  expectNoKey('the plan to leave', plan);
  const last = await stateOf(world);
  data.check(before, last);
  expect(world.formerFolders.filter(fs.existsSync), 'renamed folders that are back').toEqual([]);
  expect(last.entries.map(({ place }) => place)).toEqual([]);
  if (kinds.includes('harmLedger')) return;
  expect(isAllGone).toBe(true);
  const withData = plan.installs.filter((install) => install.data.length > 0).map(({ id }) => id);
  expect((await listInstalls(world.host())).map(({ id }) => id)).toEqual(withData);
  if (kinds.includes('editByHand') || kinds.includes('breakFile')) return;
  for (const file of SETTINGS) expect(last.files[file], file).toEqual(first.files[file]);
}

export async function playLife(box: Sandbox, scenario) {
  const world = createWorld(box, scenario);
  const [data, history, log] = [trackData(world), [], []];
  let state = await stateOf(world);
  const first = state;
  try {
    for (const [step, move] of [...scenario.first, ...scenario.moves].entries()) {
      const entry = state.entries[move.pick % state.entries.length];
      log.push(`${step} ${Object.values(move).join(' ')} (${entry?.place})`);
      await MOVES[move.kind]({ world, state, data, history, step, log }, move, entry);
      const now = await stateOf(world);
      data.check(state, now);
      // The slowest check. A server that only ran has changed nothing that it reads.
      if (move.kind !== 'store' && move.kind !== 'start') await checkKeys(world, now);
      expect(world.formerFolders.filter(fs.existsSync), 'renamed folders that are back').toEqual([]);
      state = now;
    }
    const kinds = scenario.moves.map(({ kind }) => kind);
    await leave({ world, state, data, history, step: kinds.length + 1, log }, first, kinds);
  } catch (cause) {
    const entries = (await stateOf(world)).entries.map(({ place, launch }) => `${place}: ${launch}`);
    throw new Error([...log, ...entries].join('\n'), { cause });
  }
}
