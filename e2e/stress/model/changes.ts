// The moves that a person makes through Patchbay. Each is given the entry that it falls on, if there is any.
import { expect } from 'vitest';
import { applyPlan } from '../../../src-main/core/operations/apply.ts';
import { planRepair } from '../../../src-main/core/operations/checkup.ts';
import { withFreeNames } from '../../../src-main/core/operations/free-names.ts';
import { readServers } from '../../../src-main/core/operations/servers.ts';
import { planTasks } from '../../../src-main/core/operations/tasks.ts';
import { listUnused, removeUnused } from '../../../src-main/core/operations/unused.ts';
import { planUndo } from '../../../src-main/core/planning/undo.ts';
import { orThrow, UsageError } from '../../../src-main/core/problem.ts';
import { readBundle } from '../../../src-main/core/sources/bundle/read-bundle.ts';
import { fillRecipe } from '../../../src-main/core/sources/fill.ts';
import { readSource } from '../../../src-main/core/sources/read-source.ts';
import { expectNoKey, keyFor } from './keys.ts';
import { notesBundle, specOf, VERSIONS } from './servers.ts';
import type { Turn } from './turn.ts';
import { changedFiles, checkUndo } from './undo-claims.ts';
import { AGENTS, stateOf } from './world.ts';

async function carryOut({ world, state, data, history, log }: Turn, plan) {
  const applied = await applyPlan(world.host(), plan);
  const outcomes = applied.results.map(({ agent, state, problem }) => `${agent} ${problem?.code ?? state}`);
  log.push(`  ${[...outcomes, ...[...plan.unreached, ...plan.warnings].map(({ code }) => code)].join(', ')}`);
  expectNoKey('a plan or its results', [plan, applied]);
  expect(applied.stopped).toBeUndefined();
  const after = await stateOf(world);
  data.expectLateWrites(after.entries);
  if (applied.historyId)
    history.push({ id: applied.historyId, before: state, after, files: changedFiles(state, after) });
  return { applied, after };
}

/** Nobody has agreed to replace anything, so each entry stays the program that it is. */
async function perform(turn: Turn, task, options = {}, variables = {}) {
  const plan = await planTasks(turn.world.host(variables), [task], options).catch((error) => {
    if (!(error instanceof UsageError)) throw error;
    expectNoKey('a refusal', error.problem);
    turn.log.push(`  ${error.problem.code}`);
  });
  if (!plan) return;
  const { after } = await carryOut(turn, plan);
  for (const { place, program } of turn.state.entries)
    expect(after.at(place)?.program ?? program, `the program of ${place}`).toBe(program);
  return after;
}

/** The form offers a free name, and the command line keeps the one that was suggested. */
async function addRecipe(turn: Turn, given, key: string, { agents, force, rare }, task, project?: string) {
  const host = turn.world.host();
  const [recipe] = force ? await withFreeNames(host, [given], {}) : [given];
  const answers = Object.fromEntries(recipe.inputs.map(({ id }) => [id, key]));
  const servers = orThrow(fillRecipe(host, recipe, answers));
  const adding = { kind: 'add', agents, servers, recipe: recipe.id, resolveCommand: true, ...task };
  await perform(turn, adding, { project, repair: force, test: rare && !project }, rare ? { API_KEY: key } : {});
}

async function paste(turn: Turn, move, installPackage: boolean, project?: string) {
  const key = keyFor(move.program, turn.step);
  const notes = { command: 'npx', args: ['-y', specOf(move.program, move.version)], env: { API_KEY: key } };
  const [recipe] = orThrow(await readSource(turn.world.host(), JSON.stringify({ mcpServers: { notes } })));
  await addRecipe(turn, recipe, key, move, { installPackage }, project);
}

/** For the entry's own agent, or for every agent that has the name. */
const onEntry = (taskOf) => async (turn: Turn, move, entry) => {
  if (!entry) return;
  const task = { name: entry.name, agents: move.flag ? [entry.agent] : undefined, ...taskOf(move, entry, turn) };
  await perform(turn, task, { project: entry.project });
};

async function undo(turn: Turn, change, replace: boolean) {
  if (!change) return;
  turn.log.push(`  of change ${turn.history.indexOf(change) + 1} of ${turn.history.length}`);
  const plan = await planUndo(turn.world.host(), { id: change.id, replace });
  if (!plan.ok) return expect(plan.problem.code).toBe('already-undone');
  const { applied, after } = await carryOut(turn, plan.value);
  const undone = checkUndo(turn.world, change, turn.state, after, { plan: plan.value, applied });
  change.files = change.files.filter((file) => !undone.includes(file));
}

export const CHANGES = {
  pasteNpx: (turn: Turn, move) => paste(turn, move, false),
  install: (turn: Turn, move) => paste(turn, move, true),
  pasteInProject: (turn: Turn, move) => paste(turn, move, move.flag, turn.world.project),
  async openBundle(turn: Turn, move) {
    const recipe = orThrow(await readBundle(turn.world.host(), await notesBundle(move.version), { origin: 'a.mcpb' }));
    await addRecipe(turn, recipe, keyFor('bundle', turn.step), move, {});
  },
  /** To another version, in the way that suits the entry. */
  async upgrade(turn: Turn, given, entry) {
    if (!entry) return;
    const others = VERSIONS.filter((version) => !entry.launch.includes(version));
    const move = { ...given, version: others[VERSIONS.indexOf(given.version) % others.length] };
    const agents = move.flag ? [entry.agent] : AGENTS;
    if (entry.kind === 'bundle') return CHANGES.openBundle(turn, { ...move, agents, force: true });
    if (entry.kind === 'npx' || !entry.canStart)
      return paste(turn, { ...move, agents, program: entry.program, force: true }, !move.rare, entry.project);
    const task = { kind: 'upgrade', name: entry.name, version: move.version, agents };
    await perform(turn, task, { project: entry.project, test: move.rare && !entry.project });
  },
  setKey: onEntry((_, { program }, { step }) => ({ kind: 'edit', patch: { env: { API_KEY: keyFor(program, step) } } })),
  switch: onEntry((_, { isOn }) => ({ kind: 'switch', isOn: !isOn })),
  /** Whichever is listed as off, also in a project that has been renamed. */
  async switchOn(turn: Turn) {
    const { world, state } = turn;
    const { servers } = await readServers(world.host(), { agents: AGENTS, project: world.project });
    const all = servers.filter(({ marks }) => marks.includes('disabled'));
    // Claude Code's switch for a project also holds for the user's entry of that name, so the project's comes first.
    const off = all.find(({ scope, agent }) => scope !== 'user' && agent === 'claude-code') ?? all[0];
    if (!off) return;
    const { name, agent, scope } = off;
    const project = scope === 'user' ? undefined : world.project;
    const after = await perform(turn, { kind: 'switch', name, agents: [agent], isOn: true }, { project });
    const isBack = (entry) => entry.name === name && entry.agent === agent && entry.project === project && entry.isOn;
    if (state.broken.length === 0) expect(after.entries.some(isBack), 'whether it is on again').toBe(true);
  },
  remove: onEntry(() => ({ kind: 'remove' })),
  async copy(turn: Turn, { agents, flag }, entry) {
    if (!entry) return;
    const source = { agent: entry.agent, scope: entry.project ? 'project' : 'user' };
    await perform(
      turn,
      { kind: 'copy', name: entry.name, agents, source },
      flag ? { project: turn.world.project } : {},
    );
  },
  async repair(turn: Turn) {
    const { world } = turn;
    await carryOut(
      turn,
      orThrow(await planRepair(world.host(), { agents: AGENTS, project: world.project, versionProbe: false })),
    );
  },
  undoLast: (turn: Turn, { rare }) => undo(turn, turn.history.at(-1), rare),
  undoEarlier: (turn: Turn, { force }) => undo(turn, turn.history.at(-2), force),
  undoAny: (turn: Turn, { pick, force }) => undo(turn, turn.history[pick % turn.history.length], force),
  async clean({ world, state, data, log }: Turn, { rare, flag }) {
    if (flag) world.running.clear();
    // A server that is running keeps its folder. No real process stands for it here, so it is left out by hand.
    const isRunning = ({ folder }) => [...world.running.values()].some((own) => own.folder.startsWith(`${folder}/`));
    const unused = (await listUnused(world.host())).filter((install) => !isRunning(install));
    const deleteData = rare ? unused.flatMap((install) => install.data) : [];
    data.agreeToLose(deleteData);
    const ids = unused.map(({ id }) => id);
    log.push(`  removed ${orThrow(await removeUnused(world.host(), ids, { deleteData }))}`);
    data.expectLateWrites(state.entries);
  },
};
