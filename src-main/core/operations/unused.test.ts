import path from 'node:path';
import { expect, test } from 'vitest';
import { hostOf } from '../../../e2e/support/changes.ts';
import { FILES } from '../../../e2e/support/home.ts';
import { addingBundle, DATA, entryIn, installsIn, withNode } from '../../../e2e/support/installs.ts';
import { perform, switching } from '../../../e2e/support/tasks.ts';
import { sandbox } from '../../../e2e/support/test-sandbox.ts';
import { bundleOf, manifestOf } from '../../../e2e/support/zips.ts';
import { createService } from '../../app/engine/service.ts';
import { withWorkFolder } from '../applying/install/stage.ts';
import { applyPlan } from './apply.ts';
import { planTasks } from './tasks.ts';
import { keptForUnreadProjects, listUnused, removeUnused } from './unused.ts';

const FILE = FILES['claude-desktop'];
const opening = async (box, version: string) => ({
  ...(await addingBundle(box, await bundleOf(manifestOf({ version })))),
  agents: ['claude-desktop'],
});
const unusedIn = async (box) => (await listUnused(hostOf(box))).map(({ version }) => version);

/** Version 2 is in use, and version 1 is not. */
async function updated() {
  const box = sandbox();
  withNode(box);
  for (const version of ['1', '2']) await perform(box, await opening(box, version));
  return box;
}

test('only what is unused goes, whatever is asked for', async () => {
  const box = await updated();
  box.write(`${DATA}/mine/notes.txt`, 'a');
  const [mine, old, current] = installsIn(box);
  expect(await removeUnused(hostOf(box), installsIn(box))).toEqual({ ok: true, value: [old] });
  expect(installsIn(box)).toEqual([mine, current]);
});

test('a known project keeps what its files start, and one that is unplugged keeps everything', async () => {
  const box = await updated();
  const [old] = installsIn(box);
  const knowing = (folder) => box.write('.gemini/trustedFolders.json', JSON.stringify({ [folder]: 'TRUST_FOLDER' }));
  box.write(
    'api/.cursor/mcp.json',
    JSON.stringify({ mcpServers: { notes: { command: box.at(`${DATA}/${old}/run`) } } }),
  );
  knowing(box.at('api'));
  expect(await unusedIn(box)).toEqual([]);
  knowing(box.at('deleted'));
  expect(await unusedIn(box)).toEqual(['1']);
  knowing('/Volumes/Stick/api');
  expect(await unusedIn(box)).toEqual([]);
  expect(await keptForUnreadProjects(hostOf(box))).toMatchObject([{ path: '/Volumes/Stick/api' }]);
  expect(await listUnused(hostOf(box), { ignoresUnreadProjects: true })).toHaveLength(1);
});

test('a vendor’s window is not offered another product’s data', async () => {
  const box = await updated();
  box.write(path.join(entryIn(box, 'claude-desktop').args[0], '../notes.db'), 'my notes');
  await perform(box, { kind: 'remove', name: 'notes' });
  async function offeredWith(options) {
    const engine = createService(
      { env: box.env, versionProbe: false, asksInMain: false, ...options },
      { log: console.error },
    );
    return JSON.parse(await engine.answer('unused', undefined, '')).value.flatMap(({ data }) => data);
  }
  expect(await offeredWith({})).toEqual([expect.stringContaining('notes.db')]);
  expect(await offeredWith({ server: { name: 'other', command: 'other-mcp' } })).toEqual([]);
});

test.each([
  ['is switched off, and so out of its file', (box) => perform(box, switching('notes', false))],
  ['is in a file that cannot be parsed', (box) => box.write(FILE, box.read(FILE).slice(0, -5))],
  ['is in a file saved as UTF-16', (box) => box.write(FILE, Buffer.from(`\ufeff${box.read(FILE)}`, 'utf16le'))],
  ['has escaped slashes', (box) => box.write(FILE, box.read(FILE).replaceAll('/', '\\/'))],
  [
    'was moved by hand to another agent',
    (box) => {
      box.write(FILES.cursor, box.read(FILE));
      box.write(FILE, '{}');
    },
  ],
])('an entry that %s counts as use', async (_, change) => {
  const box = await updated();
  await change(box);
  expect(await unusedIn(box)).toEqual(['1']);
});

test('nothing goes while another run is at work', async () => {
  const box = await updated();
  const ids = installsIn(box);
  const removed = await withWorkFolder(hostOf(box), () => removeUnused(hostOf(box), ids));
  expect(removed).toMatchObject({ problem: { code: 'locked' } });
  expect(installsIn(box)).toEqual(ids);
});

test('a plan that counted on what has been removed writes nothing', async () => {
  const box = await updated();
  const before = box.read(FILE);
  const plan = await planTasks(hostOf(box), [await opening(box, '1')]);
  await removeUnused(hostOf(box), installsIn(box));
  expect((await applyPlan(hostOf(box), plan)).stopped?.problem.code).toBe('stale');
  expect(box.read(FILE)).toBe(before);
});
