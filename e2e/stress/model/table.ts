// Every kind of change to an entry, and hand edits, in every format, held against a model that is only a table.
import fs from 'node:fs';
import fc from 'fast-check';
import { expect } from 'vitest';
import { documentBytes } from '../../../src-main/core/formats/document.ts';
import { applyPlan, clearHistory, planUndo } from '../../../src-main/core/index.ts';
import { takeInventory } from '../../../src-main/core/inventory/inventory.ts';
import { isToolOff } from '../../../src-main/core/inventory/tool-switches.ts';
import { orThrow } from '../../../src-main/core/problem.ts';
import { setEntry } from '../../../src-main/core/servers/entries.ts';
import { writeEntry } from '../../../src-main/core/servers/write-entry.ts';
import { isOurs } from '../../../src-main/core/store/owned-entry.ts';
import { hostOf } from '../../support/changes.ts';
import { filesHolding, homeOf } from '../../support/home.ts';
import type { Sandbox } from '../../support/sandbox.ts';
import { perform } from '../../support/tasks.ts';
import { removeEverything } from './leaving.ts';
import { OWN, WITH_OWN_ENTRY } from './own-entries.ts';

const KEPT = 'kept-by-the-user';

/** Every format, every shape of container, and every way to switch a server off. Each may also have no file. */
export const STARTS: Record<string, [path: string, ...texts: string[]]> = {
  cursor: ['.cursor/mcp.json', '{\n  "mcpServers": {}\n}\n', `{"${KEPT}":1,"mcpServers":{ }}`],
  'claude-code': ['.claude.json', `{\r\n\t"${KEPT}": [1]\r\n}`],
  vscode: ['.config/Code/User/mcp.json', `// ${KEPT}\n{\n  "servers": {\n  },\n}\n`],
  'gemini-cli': ['.gemini/settings.json', `{\n  "theme": "${KEPT}" // mine\n}\n`],
  'qwen-code': ['.qwen/settings.json', `{\n  "mcp": { "excluded": ["${KEPT}"] }\n}\n`, '{}'],
  'github-copilot': ['.copilot/mcp-config.json', '{ "mcpServers": {} }'],
  opencode: ['.config/opencode/opencode.json', `{\n  "model": "${KEPT}"\n}\n`, '{ "permission": "ask" }'],
  codex: ['.codex/config.toml', `# ${KEPT}\nmodel = "m"\n\n[tui]\nx = 1\n`, '[mcp_servers]\n'],
  continue: ['.continue/config.yaml', `name: Mine # ${KEPT}\nmcpServers:\nrules: []\n`, 'name: M\nmcpServers: []\n'],
  goose: ['.config/goose/config.yaml', `# ${KEPT}\nGOOSE_MODE: auto\n`],
};
const AGENTS = Object.keys(STARTS);
/** These block a tool by a rule outside the entry. */
const HAS_RULES = ['claude-code', 'opencode'];
const TAKES_BLOCKS = [...HAS_RULES, 'gemini-cli', 'qwen-code', 'github-copilot', 'codex'];
const NAMES = ['a', 'Beta', 'c-3'];

interface Copy {
  key: string;
  word: string;
  isOn: boolean;
  /** What Patchbay last wrote, if it owns the entry. */
  written?: string;
  blocks: boolean;
  /** The user had an entry here at the start. */
  wasUsers?: boolean;
}
type Model = Record<string, Copy>;

const placeOf = (agent: string, name: string) => `${agent} ${name}`;
const launchOf = ({ key, word }) => `${key} ${word}`;
const owns = (copy: Copy) => copy.written === launchOf(copy);
const serverOf = (name: string, { key, word }) => ({
  name,
  transport: 'stdio',
  command: '/opt/notes',
  args: [word],
  env: { API_KEY: key },
});

async function seen(box: Sandbox, agents: string[]) {
  const { servers, files } = await takeInventory(hostOf(box), { agents });
  expect(files.flatMap(({ read }) => (read.ok ? [] : [read.problem]))).toEqual([]);
  const rows = servers.map((entry) => {
    const { ref, server, disabled, owned } = entry;
    const blocks = isToolOff(entry, 'erase');
    return [
      placeOf(ref.agent, ref.name),
      [server.env.API_KEY, server.args[0], !disabled, isOurs(owned, server), blocks],
    ];
  });
  return Object.fromEntries(rows);
}

function expected(model: Model) {
  return Object.fromEntries(
    Object.entries(model).map(([place, copy]) => [place, [copy.key, copy.word, copy.isOn, owns(copy), copy.blocks]]),
  );
}

function put(model: Model, agent: string, name: string, wanted, blocks: boolean, replace: boolean) {
  const old = model[placeOf(agent, name)];
  const isSame = old && launchOf(old) === launchOf(wanted);
  if (old && !isSame && !owns(old) && !replace) return;
  const gainsBlock = blocks && TAKES_BLOCKS.includes(agent) && !old?.blocks;
  if (isSame && !gainsBlock) return;
  // Another program's entry is replaced whole, and a switch in the entry goes with it.
  const losesSwitch = old && !owns(old) && old.word !== wanted.word && ['codex', 'opencode', 'goose'].includes(agent);
  const { key, word } = wanted;
  model[placeOf(agent, name)] = {
    key,
    word,
    isOn: losesSwitch || (old?.isOn ?? true),
    written: isSame && HAS_RULES.includes(agent) ? old.written : launchOf(wanted),
    blocks: gainsBlock || (old?.blocks ?? false),
    wasUsers: old?.wasUsers,
  };
}

function edited(copy: Copy, change: Partial<Copy>): Copy {
  const after = { ...copy, ...change };
  return owns(copy) ? { ...after, written: launchOf(after) } : after;
}

/** Each gives the tasks to run, and does the same to the model. */
const MOVES = {
  add(model: Model, { agents, names, key, word, flag, force }) {
    for (const agent of agents) for (const name of names) put(model, agent, name, { key, word }, flag, force);
    const limits = flag ? { blockedTools: ['erase'] } : {};
    return { kind: 'add', agents, servers: names.map((name) => ({ server: serverOf(name, { key, word }), limits })) };
  },
  edit(model: Model, { agents, names, key, word, flag }) {
    for (const place of agents.flatMap((agent) => names.map((name) => placeOf(agent, name))))
      if (model[place]) model[place] = edited(model[place], flag ? { key } : { word });
    return names.map((name) => ({
      kind: 'edit',
      name,
      agents,
      patch: flag ? { env: { API_KEY: key } } : { args: [word] },
    }));
  },
  switch(model: Model, { agents, names, flag }) {
    for (const place of agents.flatMap((agent) => names.map((name) => placeOf(agent, name))))
      if (model[place]) model[place] = { ...model[place], isOn: flag };
    return names.map((name) => ({ kind: 'switch', name, agents, isOn: flag }));
  },
  tools(model: Model, { agents, names, flag }) {
    const able = agents.filter((agent) => TAKES_BLOCKS.includes(agent));
    for (const place of able.flatMap((agent) => names.map((name) => placeOf(agent, name))))
      if (model[place]) model[place] = { ...model[place], blocks: flag };
    return names.map((name) => ({ kind: 'tools', name, agents, [flag ? 'off' : 'on']: ['erase'] }));
  },
  copy(model: Model, { agents, names: [name], force }, all: string[]) {
    const source = all.find((agent) => !agents.includes(agent) && model[placeOf(agent, name)]);
    if (!source) return [];
    const copy = model[placeOf(source, name)];
    for (const agent of agents) put(model, agent, name, copy, copy.blocks, force);
    return { kind: 'copy', name, agents, source: { agent: source } };
  },
  align(model: Model, { agents: [source], names: [name] }, all: string[]) {
    const copy = model[placeOf(source, name)];
    if (!copy) return [];
    for (const place of all.map((agent) => placeOf(agent, name)))
      if (model[place])
        model[place] = edited(model[place], {
          key: copy.key,
          word: copy.word,
          blocks: model[place].blocks || (copy.blocks && TAKES_BLOCKS.includes(place.split(' ')[0])),
        });
    return { kind: 'align', name, source: { agent: source } };
  },
  remove(model: Model, { agents, names, force }) {
    for (const place of agents.flatMap((agent) => names.map((name) => placeOf(agent, name))))
      if (model[place] && (force || owns(model[place]))) delete model[place];
    return names.map((name) => ({ kind: 'remove', name, agents }));
  },
};

/** Writes, changes or deletes an entry as a person or the agent would. One that is switched off is left alone. */
async function editByHand(box: Sandbox, model: Model, { agents: [agent], names: [name], key, word, flag }) {
  const place = placeOf(agent, name);
  const old = model[place];
  if (old && (!old.isOn || old.blocks)) return;
  const { lists } = await takeInventory(hostOf(box), { agents: [agent] });
  const { location, read, ownedEntries } = lists.find((list) => list.location.role === 'chosen');
  const server = serverOf(name, { key, word });
  const value = flag && old ? undefined : orThrow(writeEntry(location.agent, location.facts, server));
  box.write(location.path, documentBytes(orThrow(setEntry(read.value.document, location.facts, name, value))));
  // The ledger goes on knowing what it wrote, even while the entry is gone.
  const written = old ? old.written : isOurs(ownedEntries.get(name), server) ? launchOf({ key, word }) : undefined;
  if (value) model[place] = { key, word, isOn: true, written, blocks: false };
  else delete model[place];
}

export const tableScenarios = fc
  .uniqueArray(fc.constantFrom(...AGENTS), { minLength: 3, maxLength: 3 })
  // The model gives each agent a file of its own, and VS Code also reads Copilot's.
  .filter((agents) => !agents.includes('vscode') || !agents.includes('github-copilot'))
  .chain((agents) => {
    const move = fc.record({
      kind: fc.constantFrom(
        'add',
        'add',
        'add',
        'edit',
        'switch',
        'switch',
        'tools',
        'tools',
        'copy',
        'align',
        'remove',
        'undo',
        'undo',
        'hand',
        'clear',
      ),
      agents: fc.shuffledSubarray(agents, { minLength: 1 }),
      names: fc.shuffledSubarray(NAMES, { minLength: 1 }),
      word: fc.constantFrom('serve', 'run fast'),
      flag: fc.boolean(),
      force: fc.boolean(),
    });
    const starts = fc.tuple(...agents.map((agent) => fc.oneof(fc.nat(STARTS[agent].length - 1), fc.constant('own'))));
    return fc.record({
      agents: fc.constant(agents),
      starts,
      moves: fc.array(move, { minLength: 8, maxLength: 16, size: 'max' }),
    });
  });

export async function playTable(box: Sandbox, { agents, starts, moves }) {
  let model: Model = {};
  for (const [index, agent] of agents.entries()) {
    const start = starts[index];
    if (start !== 0) box.write(STARTS[agent][0], start === 'own' ? WITH_OWN_ENTRY[agent] : STARTS[agent][start], 0o644);
    if (start === 'own') model[placeOf(agent, OWN.name)] = { ...OWN, isOn: true, blocks: false, wasUsers: true };
  }
  const first = homeOf(box);
  let past: { model: Model; home: object; changed: string[] }[] = [];
  /** The agents whose files the user has changed for good: by hand, or by editing or removing their own entry. */
  let changed: string[] = [];
  const agentsWhere = (isMeant: (place: string) => unknown) =>
    agents.filter((agent) => isMeant(placeOf(agent, OWN.name)));

  for (const [number, given] of moves.entries()) {
    const move = { ...given, key: `made-up-key-${number}-of` };
    if (move.kind === 'hand') {
      await editByHand(box, model, move);
      [past, changed] = [[], [...changed, move.agents[0]]];
    } else if (move.kind === 'clear') {
      orThrow(await clearHistory(hostOf(box)));
      past = [];
      changed = [...changed, ...agentsWhere((place) => model[place]?.wasUsers && model[place].written)];
      const inUse = Object.values(model).map(({ key }) => key);
      const old = Array.from({ length: number }, (_, index) => `made-up-key-${index}-of`).filter(
        (key) => !inUse.includes(key),
      );
      expect(old.flatMap((key) => filesHolding(box, key))).toEqual([]);
    } else if (move.kind === 'undo') {
      const before = past.pop();
      if (!before) continue;
      const plan = orThrow(await planUndo(hostOf(box)));
      expect(JSON.stringify(plan)).not.toContain('made-up');
      await applyPlan(hostOf(box), plan);
      expect(homeOf(box)).toEqual(before.home);
      ({ model, changed } = before);
    } else {
      const before = { model: { ...model }, home: homeOf(box), changed };
      const { plan, historyId } = await perform(box, MOVES[move.kind](model, move, agents), {
        replace: move.force,
        allowAllTools: true,
      });
      expect(JSON.stringify(plan)).not.toContain('made-up');
      expect(new Set(plan.steps.map(({ path }) => path)).size).toBe(plan.steps.length);
      if (historyId) past.push(before);
      const isEdit = ['edit', 'align', 'remove'].includes(move.kind);
      const isChanged = (place) => isEdit && before.model[place]?.wasUsers && before.model[place] !== model[place];
      changed = [...changed, ...agentsWhere(isChanged)];
    }
    expect(await seen(box, agents), `after move ${number}`).toEqual(expected(model));
  }

  const { plan, isAllGone } = await removeEverything(hostOf(box), { replace: true });
  expect(JSON.stringify(plan)).not.toContain('made-up');
  expect([isAllGone, box.exists('.local/state/patchbay')]).toEqual([true, false]);
  const left = await seen(box, agents);
  for (const [place, copy] of Object.entries(model)) {
    if (copy.written === undefined) expect(left[place]?.slice(0, 3), place).toEqual([copy.key, copy.word, true]);
    else if (!changed.includes(place.split(' ')[0])) expect(place in left, place).toBe(copy.wasUsers === true);
  }
  const last = homeOf(box);
  const keeping = (home) => Object.keys(home).filter((name) => home[name]?.includes(KEPT));
  expect(keeping(last)).toEqual(keeping(first));
  for (const [file] of agents.filter((agent) => !changed.includes(agent)).map((agent) => STARTS[agent])) {
    expect(last[file], file).toBe(first[file]);
    if (first[file]) expect(fs.statSync(box.at(file)).mode & 0o777, `the mode of ${file}`).toBe(0o644);
  }
  if (changed.length === 0) expect(last).toEqual(first);
}
