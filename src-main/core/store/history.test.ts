import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { ACME, add, FILES, HISTORY, hostOf, remove, undo } from '../../../e2e/support/changes.ts';
import { sandbox } from '../../../e2e/support/test-sandbox.ts';
import { createMemoryHost } from '../testing/memory-host.ts';
import { listHistory } from './history.ts';
import { MAX_BACKUP_BYTES, MAX_RECORDS, stateFolder } from './history-store.ts';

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
  const box = sandbox({ [FILES.cursor]: V1.file, [`${HISTORY}/m5d4ruo0abc-000.backup`]: V1.backup });
  box.write(`${HISTORY}/m5d4ruo0abc-000.json`, V1.record.replaceAll('HOME', box.home));
  return box;
}

test('a version 1 record is listed and undone', async () => {
  const box = withV1();
  const files = [
    { path: box.at(FILES.cursor), action: 'add', agents: [{ id: 'cursor', name: 'Cursor' }], undone: false },
  ];
  expect(await listHistory(hostOf(box))).toEqual({
    items: [{ id: 'm5d4ruo0abc', time: '2025-01-01T00:00:00.000Z', name: 'acme', action: 'add', undone: false, files }],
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

test('what we write is version 1 too', async () => {
  const box = sandbox({ [FILES.cursor]: V1.backup });
  const { historyId } = await add(box, 'cursor', { name: 'acme', command: 'acme-v1' });
  const after = createHash('sha256').update(box.read(FILES.cursor)).digest('hex');
  const own = { id: `${historyId}-000`, batch: historyId, time: expect.any(String), after };
  const record = JSON.parse(box.read(`${HISTORY}/${own.id}.json`));
  expect(record).toMatchObject({ ...JSON.parse(V1.record.replaceAll('HOME', box.home)), ...own });
});

test('damaged records are named, and block nothing', async () => {
  const box = withV1();
  const damaged = ['', '\0\0', 'null', '[]', V1.record.slice(0, 99), V1.record.replace('/v1', '/v9'), null];
  for (const key of ['time', 'batch', 'agents', 'path', 'layout', 'createdFolders']) {
    damaged.push(JSON.stringify({ ...JSON.parse(V1.record), [key]: 5 }));
  }
  for (const [index, content] of damaged.entries()) box.write(`${HISTORY}/z${index}.json`, content);
  const { items, problems } = await listHistory(hostOf(box));
  expect(items).toHaveLength(1);
  expect(problems.map(({ code }) => code)).toEqual(damaged.map(() => 'history-damaged'));
  expect([(await add(box, 'cursor')).state, (await undo(box)).state]).toEqual(['applied', 'applied']);
});

test('history is owner-only, whatever the file’s own mode', async () => {
  const box = sandbox();
  box.write(FILES.cursor, '{}', 0o666);
  await add(box, 'cursor');
  const paths = [`${HISTORY}/..`, HISTORY, ...fs.readdirSync(box.at(HISTORY)).map((name) => `${HISTORY}/${name}`)];
  expect(paths.map((path) => fs.statSync(box.at(path)).mode & 0o777)).toEqual([0o700, 0o700, 0o600, 0o600]);
});

test('the oldest records go past the count, with their backups', async () => {
  const box = sandbox({ [FILES.cursor]: '{}' });
  const ids = Array.from({ length: MAX_RECORDS + 1 }, (_, index) => `a${1000 + index}`);
  for (const id of ids) for (const end of ['json', 'backup']) box.write(`${HISTORY}/${id}.${end}`, V1.record);
  const { historyId } = await add(box, 'cursor');
  const kept = [...ids.slice(2), `${historyId}-000`].flatMap((id) => [`${id}.backup`, `${id}.json`]);
  expect(fs.readdirSync(box.at(HISTORY)).sort()).toEqual(kept);
});

test('the oldest backups go past the size, and their changes can still be undone', async () => {
  const box = withV1();
  for (const id of ['m5e', 'm5f']) fs.truncateSync(box.write(`${HISTORY}/${id}.backup`, ''), MAX_BACKUP_BYTES / 2);
  box.write(FILES.codex, 'a = 1\n');
  const { historyId } = await add(box, 'codex', ACME);
  const backups = fs.readdirSync(box.at(HISTORY)).filter((name) => name.endsWith('.backup'));
  expect(backups.sort()).toEqual(['m5f.backup', `${historyId}-000.backup`]);
  await undo(box, { id: 'm5d4ruo0abc' });
  expect(box.read(FILES.cursor)).toBe('{}');
});

test.each([
  ['linux', {}, '/home/sam/.local/state/patchbay'],
  ['linux', { XDG_STATE_HOME: '/state' }, '/state/patchbay'],
  ['darwin', {}, '/Users/sam/Library/Application Support/Patchbay'],
  ['win32', {}, 'C:\\Users\\sam\\AppData\\Local\\Patchbay'],
])('the state folder on %s with %j', (platform, env, folder) => {
  expect(stateFolder(createMemoryHost({ platform, env }))).toBe(folder);
});
