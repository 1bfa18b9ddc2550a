import fs from 'node:fs';
import { expect, test } from 'vitest';
import { hostOf } from '../../../e2e/support/changes.ts';
import { everythingIn, FILES, filesHolding, homeOf } from '../../../e2e/support/home.ts';
import { adding, perform, switching } from '../../../e2e/support/tasks.ts';
import { sandbox } from '../../../e2e/support/test-sandbox.ts';
import { planUndo } from '../planning/undo.ts';
import { orThrow } from '../problem.ts';
import { listHistory } from '../store/history.ts';
import { applyPlan } from './apply.ts';
import { clearHistory } from './clear-history.ts';
import { findHistoryPart, forgetHistory } from './forget.ts';
import { planLeave } from './leave.ts';

const KEY = 'q8Zr41xKp0Lm7vTw2Hs9';
const server = (name, key = KEY) => ({ name, command: `/opt/${name}`, env: { API_KEY: key } });
const MINE = '{ "mcpServers": { "mine": {"command":"/opt/own",  "args": [ "a" ]} } }\n';
const skill = (text) => ({
  name: 'tips',
  description: 'Tips.',
  files: [{ name: 'SKILL.md', bytes: Buffer.from(text) }],
});
const modeOf = (box, file) => fs.statSync(box.at(file)).mode & 0o777;

async function leave(box, options = {}) {
  const plan = await planLeave(hostOf(box), options);
  return { plan, ...(await applyPlan(hostOf(box), plan)) };
}

test('switches and rules around the user’s server go from every place, and undo brings them back', async () => {
  const claude = '{"mcpServers":{"mine":{"command":"/opt/own"}},"projects":{}}';
  const codex = '[mcp_servers.mine]\ncommand = "/opt/own"\nenabled = true # mine\n';
  const box = sandbox({
    [FILES.cursor]: MINE,
    [FILES['claude-code']]: claude,
    [FILES.codex]: codex,
    shop: null,
    blog: null,
  });
  const first = homeOf(box);
  await perform(box, { kind: 'tools', name: 'mine', off: ['erase'] });
  await perform(box, switching('mine', false, ['claude-code']), { project: box.at('shop') });
  await perform(box, { ...adding(['claude-code'], server('notes')), isPrivate: true }, { project: box.at('blog') });
  await perform(box, adding(['cursor', 'codex'], server('docs')), { project: box.at('shop') });
  await perform(box, switching('mine', false, ['cursor', 'codex']));
  const changed = homeOf(box);
  await leave(box);
  expect(homeOf(box)).toEqual(first);
  await applyPlan(hostOf(box), orThrow(await planUndo(hostOf(box))));
  expect(homeOf(box)).toEqual(changed);
  await leave(box);
  expect(orThrow(await forgetHistory(hostOf(box))).isAllGone).toBe(true);
  expect([homeOf(box), everythingIn(box).filter((name) => name.includes('patchbay'))]).toEqual([first, []]);
});

test('permissions come back after the entry and history have gone, but not over a key that the user set', async () => {
  const box = sandbox();
  for (const file of [FILES.cursor, FILES['gemini-cli']]) box.write(file, MINE, 0o644);
  await perform(box, adding(['cursor', 'gemini-cli'], server('notes')));
  await perform(box, { kind: 'edit', name: 'mine', agents: ['gemini-cli'], patch: { env: { API_KEY: KEY } } });
  await perform(box, { kind: 'remove', name: 'notes' });
  await clearHistory(hostOf(box));
  await leave(box);
  expect([box.read(FILES.cursor), modeOf(box, FILES.cursor)]).toEqual([MINE, 0o644]);
  expect([filesHolding(box, KEY), modeOf(box, FILES['gemini-cli'])]).toEqual([[FILES['gemini-cli']], 0o600]);
});

test('an entry that was edited by hand stays with its switch, its ledger and the entry that it replaced', async () => {
  const file = '.qwen/settings.json';
  const box = sandbox({ [file]: MINE });
  await perform(box, adding(['qwen-code'], server('mine')), { replace: true });
  await perform(box, switching('mine', false));
  box.write(file, box.read(file).replace('/opt/mine', '/opt/edited'));
  const edited = box.read(file);
  expect([(await leave(box)).results[0].state, box.read(file)]).toEqual(['conflict', edited]);
  expect(orThrow(await forgetHistory(hostOf(box))).isAllGone).toBe(false);
  await leave(box, { replace: true });
  expect(box.read(file)).toBe(MINE);
});

test('a server that the user had before it was rewritten is not deleted', async () => {
  const own = '{"mcpServers":{"mine":{"command":"/opt/own"}}}';
  const box = sandbox({ [FILES['gemini-cli']]: own });
  const servers = [{ server: { name: 'mine', command: '/opt/own' }, limits: { blockedTools: ['erase'] } }];
  await perform(box, { kind: 'add', agents: ['gemini-cli'], servers });
  expect(box.read(FILES['gemini-cli'])).toContain('erase');
  await leave(box);
  expect(box.read(FILES['gemini-cli'])).toBe(own);
});

test('a YAML key with nothing after it is bare again, after its servers were off for a while', async () => {
  const text = 'name: Mine\nmcpServers:\nrules: []\n';
  const box = sandbox({ [FILES.continue]: text });
  await perform(box, adding(['continue'], server('notes')));
  await perform(box, switching('notes', false));
  await perform(box, adding(['continue'], server('docs')));
  await leave(box);
  expect(box.read(FILES.continue)).toBe(text);
});

test('a renamed project is found, and gets back its switched-off server and its own skill', async () => {
  const box = sandbox({
    'code/shop/.cursor/mcp.json': MINE,
    'code/shop/.claude/skills/tips/SKILL.md': 'Mine.',
    'code/other': null,
  });
  const options = { project: box.at('code/shop'), replace: true };
  await perform(
    box,
    { ...adding(['cursor', 'claude-code'], server('notes')), recipe: 'acme', skills: [skill('Ours.')] },
    options,
  );
  await perform(box, switching('mine', false), options);
  fs.renameSync(box.at('code/shop'), box.at('code/store'));
  expect((await leave(box)).unreached).toEqual([]);
  const left = Object.entries(homeOf(box)).filter(([, text]) => text !== null);
  expect(Object.fromEntries(left)).toEqual({
    'code/store/.cursor/mcp.json': MINE,
    'code/store/.claude/skills/tips/SKILL.md': 'Mine.',
  });
  expect(orThrow(await forgetHistory(hostOf(box))).isAllGone).toBe(true);
});

test('the user’s server that is off in a project which cannot be found keeps the ledger', async () => {
  const box = sandbox({ 'shop/.cursor/mcp.json': MINE });
  await perform(box, switching('mine', false), { project: box.at('shop') });
  fs.rmSync(box.at('shop'), { recursive: true });
  expect((await leave(box)).unreached.map(({ code }) => code)).toEqual(['folder-moved']);
  expect([orThrow(await forgetHistory(hostOf(box))).isAllGone, box.exists('shop')]).toEqual([false, false]);
  expect(filesHolding(box, '/opt/own')).toHaveLength(1);
});

test('a file that was written under another CODEX_HOME is reached, and only for the agent that is named', async () => {
  const box = sandbox({ 'work/config.toml': '# mine\n' }, { CODEX_HOME: '$HOME/work' });
  await perform(box, adding(['codex', 'cursor'], server('notes')));
  delete box.env.CODEX_HOME;
  await leave(box, { agents: ['codex'] });
  expect([box.read('work/config.toml'), box.exists(FILES.cursor)]).toEqual(['# mine\n', true]);
});

test('a product’s keys leave history, also from other changes’ backups, and those can still be undone', async () => {
  const box = sandbox();
  const recipe = { id: 'acme', servers: [{ name: 'notes' }], inputs: [] };
  await perform(box, { ...adding(['cursor'], server('notes', `old${KEY}`)), recipe: 'acme' });
  await perform(box, adding(['cursor'], server('docs', 'another-key-123')));
  await perform(box, { kind: 'edit', name: 'notes', patch: { env: { API_KEY: KEY } } });
  await leave(box, { recipe });
  expect(await findHistoryPart(hostOf(box), { recipe })).toEqual({ changes: 3, backups: 1 });
  orThrow(await forgetHistory(hostOf(box), { recipe }));
  expect([filesHolding(box, KEY), (await listHistory(hostOf(box))).items.map(({ name }) => name)]).toEqual([
    [],
    ['docs'],
  ]);
  await applyPlan(hostOf(box), orThrow(await planUndo(hostOf(box))));
  expect(box.exists(FILES.cursor)).toBe(false);
});
