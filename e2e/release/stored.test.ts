// What the build of commit 74855b7 stored opens whole in today's. Its report is opened in report.test.ts.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { DATA } from '../support/installs.ts';
import type { Sandbox } from '../support/sandbox.ts';
import { sandbox } from '../support/test-sandbox.ts';
import { releasedPath } from './releases.ts';
import { layStoredHome, STORED, type StoredStep } from './stored-home.ts';

async function succeed(box: Sandbox, command: string) {
  const { code, stdout, stderr } = await box.cli(['--output', 'json', ...command.split(' ')]);
  expect(code, stdout + stderr).toBe(0);
  return JSON.parse(stdout);
}

async function serversOf(box: Sandbox, id: string) {
  return (await succeed(box, 'list')).servers.filter(({ agent }) => agent === id);
}

function storedHome() {
  const box = sandbox();
  const { steps, files } = layStoredHome(box);
  const stepOf = (start: string) => steps.find(({ command }) => command.startsWith(start)) as StoredStep;
  return { box, steps, files, stepOf };
}

function expectAsBefore(box: Sandbox, { command, before }: StoredStep): void {
  const now = Object.keys(before).map((name) => [name, box.exists(name) ? box.read(name) : null]);
  expect(Object.fromEntries(now), command).toEqual(before);
}

test('history lists every change, with no problem', async () => {
  const { box, steps } = storedHome();
  const { changes, problems } = await succeed(box, 'history');
  expect(problems).toEqual([]);
  expect(changes.map(({ id }) => id)).toEqual(steps.map(({ id }) => id).toReversed());
  expect(changes.map(({ name, files }) => `${name} ${files.length}`)).toEqual([
    'paused 1',
    'diary 1',
    'notes 2',
    'tips 2',
    'search 1',
  ]);
});

test('each change is undone, to the exact bytes', async () => {
  const { box, steps } = storedHome();
  for (const step of steps.toReversed()) {
    await succeed(box, `undo ${step.id} --yes`);
    expectAsBefore(box, step);
  }
});

test('a switched-off server is listed, and comes back byte for byte', async () => {
  const { box, stepOf } = storedHome();
  expect(box.read('.cursor/mcp.json')).not.toContain('paused');
  expect(await serversOf(box, 'cursor')).toMatchObject([
    { name: 'theirs', marks: [] },
    { name: 'paused', marks: ['disabled'] },
  ]);
  await succeed(box, 'enable paused --yes');
  expectAsBefore(box, stepOf('disable paused'));
});

test('our entries are removed without force, and the one that was replaced is restored', async () => {
  const { box, stepOf } = storedHome();
  await succeed(box, 'remove notes --yes');
  await succeed(box, 'remove search --restore --yes');
  expectAsBefore(box, stepOf('add search'));
});

test('a skill is removed with its server', async () => {
  const { box } = storedHome();
  expect(box.exists('.claude/skills/tips/SKILL.md')).toBe(true);
  await succeed(box, 'remove tips --yes');
  expect(Object.keys(JSON.parse(box.read('.claude.json')).mcpServers)).toEqual(['notes', 'diary']);
  expect(box.exists('.claude/skills/tips')).toBe(false);
});

test('the installs are listed with their versions, and start', async () => {
  const { box } = storedHome();
  const servers = await serversOf(box, 'claude-code');
  expect(servers.flatMap(({ installed }) => installed ?? [])).toMatchObject([
    { kind: 'package', name: 'notes-mcp', version: '1.0.0', original: 'npx -y notes-mcp' },
    { kind: 'bundle', name: 'diary', version: '2.1.0' },
  ]);
  const { stdout } = await box.cli(['--output', 'json', 'doctor', '--agent', 'claude-code', '--start-servers']);
  const working = JSON.parse(stdout).tests.filter(({ state }) => state === 'working');
  expect(working.map(({ name }) => name)).toEqual(['notes', 'diary']);
});

test('of an install’s files, only the server’s data is later than the receipt', () => {
  const { box, files } = storedHome();
  const later = fs.readdirSync(box.at(DATA)).flatMap((id) => {
    const time = Date.parse(JSON.parse(box.read(`${DATA}/${id}/patchbay-install.json`)).time);
    return Object.keys(files)
      .filter((name) => name.startsWith(`${DATA}/${id}/`) && files[name].text !== undefined)
      .filter((name) => fs.statSync(box.at(name)).mtimeMs > time)
      .map((name) => name.slice(`${DATA}/${id}/`.length));
  });
  expect(later).toEqual(['bundle/server/notes.db', 'node_modules/notes-mcp/notes.db']);
});

test('the export is brought up on another computer', async () => {
  const box = sandbox({}, { TIPS_KEY: 'made-up-key-3', PAUSED_KEY: 'made-up-key-4' });
  for (const agent of ['claude', 'codex', 'cursor']) box.command(agent, '');
  fs.copyFileSync(releasedPath(STORED, 'setup.json'), box.at('setup.json'));
  await succeed(box, 'add --from setup.json --no-resolve --yes');
  const { servers } = await succeed(box, 'list');
  expect(servers.map(({ agent, name, launch, marks }) => [agent, name, launch, ...marks].join(' ')).sort()).toEqual([
    'claude-code notes npx -y notes-mcp',
    'claude-code tips tips-mcp',
    'codex notes npx -y notes-mcp',
    'codex search our-search',
    'cursor paused paused-mcp disabled',
    'cursor theirs their-mcp',
  ]);
  expect(JSON.parse(box.read('.claude.json')).mcpServers.tips.env).toEqual({ TIPS_KEY: 'made-up-key-3' });
});
