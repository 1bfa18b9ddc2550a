import fs from 'node:fs';
import { expect, test, vi } from 'vitest';
import { ACME, add, hostOf, remove, undo } from '../../../e2e/support/changes.ts';
import { FILES, HISTORY, HISTORY_V1, LEDGER } from '../../../e2e/support/home.ts';
import { adding, perform } from '../../../e2e/support/tasks.ts';
import { sandbox } from '../../../e2e/support/test-sandbox.ts';
import { MAX_BACKUP_BYTES } from '../applying/history-writes.ts';
import { applyPlan } from '../operations/apply.ts';
import { ensure } from '../operations/one-task.ts';
import { planUndo } from '../planning/undo.ts';
import { orThrow } from '../problem.ts';
import { createMemoryHost } from '../testing/memory-host.ts';
import { listHistory } from './history.ts';
import { MAX_RECORDS } from './record.ts';
import { stateFolder } from './state-files.ts';

// People's disks hold records like this one. Never change it: add another for a new version.
const V1 = {
  record: `{
  "format": "patchbay.change-record/v1",
  "id": "m5d4ruo0abc-000",
  "batch": "m5d4ruo0abc",
  "time": "2025-01-01T00:00:00.000Z",
  "action": "add",
  "name": "acme",
  "agents": ["cursor"],
  "path": "HOME/.cursor/mcp.json",
  "target": "HOME/.cursor/mcp.json",
  "before": "ff6a615135a62cfd75cc7a5d8ff2c02a4cc90c4eb0af2d269f1f164ee443b0d4",
  "after": "6b6a41bde875d4fd2bb023a935715c301c5fb40dac39074a24d959b4e07a8d6f",
  "createdFolders": [],
  "layout": { "format": "json", "container": { "at": ["mcpServers"] } },
  "lockFolder": false,
  "entryAfter": { "command": "acme-v1" }
}
`,
  backup: '{"mcpServers":{ }}',
  file: '{"mcpServers":{"acme":{"command":"acme-v1"} }}',
};

function withV1() {
  const box = sandbox({ [FILES.cursor]: V1.file, [`${HISTORY_V1}/m5d4ruo0abc-000.backup`]: V1.backup });
  box.write(`${HISTORY_V1}/m5d4ruo0abc-000.json`, V1.record.replaceAll('HOME', box.home));
  return box;
}

test('a version 1 record is listed and undone', async () => {
  const box = withV1();
  const files = [
    { path: box.at(FILES.cursor), action: 'add', agents: [{ id: 'cursor', name: 'Cursor' }], undone: false },
  ];
  expect(await listHistory(hostOf(box))).toEqual({
    items: [
      {
        id: 'm5d4ruo0abc',
        time: '2025-01-01T00:00:00.000Z',
        name: 'acme',
        action: 'add',
        servers: [{ name: 'acme', action: 'add' }],
        undone: false,
        files,
      },
    ],
    problems: [],
  });
  await undo(box);
  expect(box.read(FILES.cursor)).toBe(V1.backup);
});

test('only history makes an older entry ours', async () => {
  expect((await add(withV1(), 'cursor')).action).toBe('update');
  expect((await remove(withV1(), 'cursor', 'acme')).state).toBe('applied');
  const box = sandbox({ [FILES.cursor]: V1.file });
  expect([(await add(box, 'cursor')).state, (await remove(box, 'cursor', 'acme')).state]).toEqual([
    'conflict',
    'conflict',
  ]);
});

test('an older release finds nothing of ours in its folder, and may prune its own records', async () => {
  const box = withV1();
  await add(box, 'codex');
  expect(fs.readdirSync(box.at(HISTORY_V1)).sort()).toEqual(['m5d4ruo0abc-000.backup', 'm5d4ruo0abc-000.json']);
  fs.rmSync(box.at(HISTORY_V1), { recursive: true });
  expect((await remove(box, 'cursor', 'acme')).state).toBe('applied');
  expect(box.read(FILES.cursor)).toBe(V1.backup);
});

test('a version 1 record that comes after ours is migrated too', async () => {
  const box = sandbox({ [FILES.cursor]: V1.backup });
  await add(box, 'cursor');
  box.write(FILES.cursor, V1.file);
  box.write(`${HISTORY_V1}/m5d4ruo0abc-000.json`, V1.record.replaceAll('HOME', box.home));
  expect((await remove(box, 'cursor', 'acme')).state).toBe('applied');
});

test('damaged records are named, and block nothing', async () => {
  const box = withV1();
  const damaged = ['', '\0\0', 'null', '[]', V1.record.slice(0, 99), V1.record.replace('/v1', '/v9'), null];
  for (const key of ['time', 'batch', 'agents', 'path', 'layout', 'createdFolders']) {
    damaged.push(JSON.stringify({ ...JSON.parse(V1.record), [key]: 5 }));
  }
  for (const [index, content] of damaged.entries()) box.write(`${HISTORY_V1}/z${index}.json`, content);
  const { items, problems } = await listHistory(hostOf(box));
  expect(items).toHaveLength(1);
  expect(problems.map(({ code }) => code)).toEqual(damaged.map(() => 'history-damaged'));
  expect([(await add(box, 'cursor')).state, (await undo(box)).state]).toEqual(['applied', 'applied']);
});

test('history and the ledger are owner-only, whatever the file’s own mode', async () => {
  const box = sandbox();
  box.write(FILES.cursor, '{}', 0o666);
  await add(box, 'cursor');
  const inside = (folder) => fs.readdirSync(box.at(folder)).map((name) => `${folder}/${name}`);
  const modes = [`${HISTORY}/..`, HISTORY, LEDGER, ...inside(HISTORY), ...inside(LEDGER)].map(
    (path) => fs.statSync(box.at(path)).mode & 0o777,
  );
  expect(modes).toEqual([0o700, 0o700, 0o700, 0o600, 0o600, 0o600]);
});

test('the oldest changes go past the count, each as a whole and with its backups', async () => {
  const box = sandbox({ [FILES.cursor]: '{}' });
  const ids = Array.from({ length: MAX_RECORDS }, (_, index) => `a${1000 + Math.floor(index / 5)}-00${index % 5}`);
  for (const id of ids) for (const end of ['json', 'backup']) box.write(`${HISTORY_V1}/${id}.${end}`, V1.record);
  await add(box, 'cursor');
  expect(fs.readdirSync(box.at(HISTORY_V1)).sort()).toEqual(
    ids.slice(5).flatMap((id) => [`${id}.backup`, `${id}.json`]),
  );
});

test('the oldest backups go past the size, and their changes can still be undone', async () => {
  const box = withV1();
  for (const id of ['m5e', 'm5f']) fs.truncateSync(box.write(`${HISTORY_V1}/${id}.backup`, ''), MAX_BACKUP_BYTES / 2);
  box.write(FILES.codex, 'a = 1\n');
  await add(box, 'codex', ACME);
  expect(fs.readdirSync(box.at(HISTORY_V1)).filter((name) => name.endsWith('.backup'))).toEqual(['m5f.backup']);
  await undo(box, { id: 'm5d4ruo0abc' });
  expect(box.read(FILES.cursor)).toBe(V1.backup);
});

test('undoing a change that has lost some of its records says so', async () => {
  const box = sandbox();
  const { historyId } = await ensure(hostOf(box), ACME, { agents: ['cursor', 'codex', 'zed'] });
  fs.rmSync(box.at(`${HISTORY}/${historyId}-000.json`));
  const { results, unreached } = await applyPlan(hostOf(box), orThrow(await planUndo(hostOf(box))));
  expect(results.map(({ agent, state }) => [agent, state])).toEqual([
    ['codex', 'applied'],
    ['zed', 'applied'],
  ]);
  expect(unreached).toMatchObject([{ code: 'history-incomplete' }]);
});

test('undoing a change that an older release has half pruned says so', async () => {
  const box = sandbox({ [FILES.cursor]: V1.file });
  const record = (batch) =>
    V1.record.replaceAll('HOME', box.home).replace('"batch": "m5d4ruo0abc"', `"batch": "${batch}"`);
  box.write(`${HISTORY_V1}/m5d4ruo0abc-025.json`, record('m5d4ruo0abc'));
  for (let index = 1; index < MAX_RECORDS; index++)
    box.write(`${HISTORY_V1}/m6${index}-000.json`, record(`m6${index}`));
  expect(orThrow(await planUndo(hostOf(box), { id: 'm5d4ruo0abc' })).unreached).toMatchObject([
    { code: 'history-incomplete' },
  ]);
  expect(orThrow(await planUndo(hostOf(box), { id: 'm61' })).unreached).toEqual([]);
});

test('the latest change is undone after the clock has been set back', async () => {
  const box = sandbox();
  const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 7_200_000);
  await add(box, 'cursor', { ...ACME, name: 'first' }).finally(() => clock.mockRestore());
  await add(box, 'cursor', { ...ACME, name: 'second' });
  await undo(box);
  expect(Object.keys(JSON.parse(box.read(FILES.cursor)).mcpServers)).toEqual(['first']);
});

test.each([
  ['linux', {}, '/home/sam/.local/state/patchbay'],
  ['linux', { XDG_STATE_HOME: '/state' }, '/state/patchbay'],
  ['darwin', {}, '/Users/sam/Library/Application Support/Patchbay'],
  ['win32', {}, 'C:\\Users\\sam\\AppData\\Local\\Patchbay'],
])('the state folder on %s with %j', (platform, env, folder) => {
  expect(stateFolder(createMemoryHost({ platform, env }))).toBe(folder);
});

test('a change that also reaches the user’s files is not listed as one project’s', async () => {
  const box = sandbox({ api: null });
  const [task, project] = [adding(['cursor'], ACME), box.at('api')];
  await perform(box, [{ ...task, scope: 'user' }, task], { project });
  await perform(box, { kind: 'remove', name: ACME.name }, { project });
  expect((await listHistory(hostOf(box))).items.map((item) => item.project)).toEqual([project, undefined]);
});
