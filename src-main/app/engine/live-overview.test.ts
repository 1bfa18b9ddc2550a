import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { config } from '../../../e2e/servers/servers.ts';
import { LEDGER } from '../../../e2e/support/home.ts';
import { sandbox } from '../../../e2e/support/test-sandbox.ts';
import { createService } from './service.ts';

const REMOTE = { type: 'http', url: 'https://example.com/mcp' };
const TEXT = config({ notes: REMOTE });

/** The engine, with one overview read. */
async function watching(box) {
  const engine = createService({ env: box.env, versionProbe: false, asksInMain: false }, { log: console.error });
  const ask = async (method: string, given?: object) => JSON.parse(await engine.answer(method, given, '')).value;
  const read = () => ask('overview', { versionProbe: false, statusCommands: false, withProject: false });
  const hasChanged = () => ask('hasChanged');
  await read();
  // A report waits for the list of running agents, which may be a change of its own.
  await ask('previewReport', { label: '' });
  await hasChanged();
  return { first: await read(), read, hasChanged };
}

test('a file that no agent reads is no change', async () => {
  const box = sandbox({ '.claude.json': TEXT });
  const { hasChanged } = await watching(box);
  box.write('letter.txt', 'Dear all');
  expect(await hasChanged()).toBe(false);
});

test.each([
  ['a settings file in a new folder', (box) => box.write('.cursor/mcp.json', TEXT)],
  ['a deleted settings file', (box) => fs.rmSync(box.at('dotfiles/one.json'))],
  ['a damaged file in the ledger', (box) => box.write(`${LEDGER}/abc.json`, '{')],
  ['a missing command that is installed', (box) => box.command('acme', '')],
  [
    'a link that leads to another file',
    (box) => {
      fs.rmSync(box.at('.claude.json'));
      fs.symlinkSync(box.write('dotfiles/two.json', TEXT), box.at('.claude.json'));
    },
  ],
])('%s is a change', async (_, change) => {
  const box = sandbox({ 'dotfiles/one.json': config({ acme: { command: 'acme' } }) });
  fs.symlinkSync(box.at('dotfiles/one.json'), box.at('.claude.json'));
  const { first, read, hasChanged } = await watching(box);
  change(box);
  expect(await hasChanged()).toBe(true);
  expect((await read()).time).not.toBe(first.time);
  expect(await hasChanged()).toBe(false);
});

test('a file whose change showed nothing has to wait, and holds up no other file', async () => {
  const box = sandbox({ '.claude.json': TEXT });
  const { first, read, hasChanged } = await watching(box);
  box.write('.claude.json', `${TEXT}\n`);
  expect([await hasChanged(), await read()]).toEqual([true, first]);
  box.write('.claude.json', `${TEXT}\n\n`);
  expect(await hasChanged()).toBe(false);
  box.write('.cursor/mcp.json', TEXT);
  expect(await hasChanged()).toBe(true);
});

test('a file that is caught half written is no finding', async () => {
  const box = sandbox({ '.claude.json': TEXT });
  const { first, read } = await watching(box);
  box.write('.claude.json', TEXT.slice(0, 20));
  setTimeout(() => fs.appendFileSync(box.at('.claude.json'), TEXT.slice(20)), 180);
  expect(await read()).toEqual(first);
});

function opening(box, options = {}) {
  const settings = { env: box.env, versionProbe: false, asksInMain: false, startOnHome: true, ...options };
  const engine = createService(settings, { log: console.error });
  onTestFinished(() => engine.stop());
  return async (method: string, given?: object) => JSON.parse(await engine.answer(method, given, '')).value;
}

test('the first overview has what changed while the page loaded, and is given once', async () => {
  const box = sandbox({ '.claude.json': TEXT });
  const ask = opening(box);
  await ask('previewReport', { label: '' });
  await sleep(100);
  box.write('.claude.json', config({ wiki: REMOTE }));
  expect((await ask('firstOverview')).servers.map(({ name }) => name)).toEqual(['wiki']);
  expect(await ask('firstOverview')).toBeUndefined();
  expect(await opening(box, { startOnHome: false })('firstOverview')).toBeUndefined();
});

test('an agent is being checked in the first overview, and has its version in a later one', async () => {
  const box = sandbox();
  box.command('claude', "echo '2.1.358 (Claude Code)'");
  const ask = opening(box, { versionProbe: true });
  const claudeIn = ({ agents }) => agents.find(({ id }) => id === 'claude-code');
  expect(claudeIn(await ask('firstOverview'))).toMatchObject({ status: 'found', pending: true });
  await ask('previewReport', { label: '' });
  expect(await ask('hasChanged')).toBe(true);
  const choices = { versionProbe: true, statusCommands: false, withProject: false, everywhere: true };
  expect(claudeIn(await ask('overview', choices))).toMatchObject({ status: 'runnable', version: '2.1.358' });
});
