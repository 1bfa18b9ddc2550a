import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { hostOf } from '../../../../e2e/support/changes.ts';
import { watchedWriter } from '../../../../e2e/support/faulty-writer.ts';
import { everythingIn, FILES } from '../../../../e2e/support/home.ts';
import { addingBundle, DATA, entryIn, installsIn } from '../../../../e2e/support/installs.ts';
import { perform } from '../../../../e2e/support/tasks.ts';
import { sandbox } from '../../../../e2e/support/test-sandbox.ts';
import { bundleOf, manifestOf, renamed, withWrongCrc } from '../../../../e2e/support/zips.ts';
import { systemError } from '../../host/node-files.ts';
import { applyPlan } from '../../operations/apply.ts';
import { planTasks } from '../../operations/tasks.ts';

const binary = (version: string, files = {}) =>
  bundleOf(manifestOf({ version, server: { type: 'binary', entry_point: 'notes' } }), { notes: version, ...files });
const install = async (box, bytes: Buffer) => perform(box, await addingBundle(box, bytes));

test('folders are made, backslashes are separators, and a mode is 0644 or 0755', async () => {
  const box = sandbox();
  const bytes = await binary('1.0.0', {
    empty: null,
    lib: null,
    'lib/open': { content: 'a', mode: 0o100666 },
    'lib/setuid': { content: 'a', mode: 0o104777 },
    libQwindows: { content: 'a', mode: 0 },
  });
  await install(box, renamed(bytes, 'libQwindows', 'lib\\windows'));
  const at = (name: string) => path.join(path.dirname(entryIn(box).command), name);
  const modes = ['notes', 'lib/open', 'lib/setuid', 'lib/windows'].map((name) => fs.statSync(at(name)).mode & 0o7777);
  expect(modes).toEqual([0o755, 0o644, 0o755, 0o644]);
  expect(fs.readdirSync(at('empty'))).toEqual([]);
});

test('a wrong CRC in the last file leaves none of the others', async () => {
  const box = sandbox();
  const { stopped } = await install(box, withWrongCrc(await binary('1.0.0', { 'last.txt': 'a' }), 'last.txt'));
  expect(stopped?.problem.code).toBe('archive-damaged');
  expect(everythingIn(box)).toEqual([]);
});

test('a disk that fills at any step of an update leaves the earlier version in use', async () => {
  const box = sandbox();
  await install(box, await binary('1.0.0'));
  const [before, installs] = [box.read(FILES.cursor), installsIn(box)];
  const plan = await planTasks(hostOf(box), [await addingBundle(box, await binary('2.0.0'))]);
  for (let allowed = 0; ; allowed++) {
    let [left, isPublished] = [allowed, false];
    const writer = watchedWriter(hostOf(box).writer, (step) => {
      if (!isPublished && step !== 'close' && left-- === 0) throw systemError('ENOSPC');
      isPublished ||= step === 'rename';
    });
    const { stopped } = await applyPlan({ ...hostOf(box), writer }, plan);
    if (isPublished) {
      expect(allowed).toBeGreaterThan(10);
      break;
    }
    expect(stopped?.problem.code).toBe('disk-full');
    expect([box.read(FILES.cursor), installsIn(box)]).toEqual([before, installs]);
  }
  expect(box.read(entryIn(box).command)).toBe('2.0.0');
});

test('of two runs that unpack the same bundle, both succeed with one copy', async () => {
  const box = sandbox();
  const task = await addingBundle(box, await binary('1.0.0'));
  const plans = await Promise.all(['cursor', 'zed'].map((id) => planTasks(hostOf(box), [{ ...task, agents: [id] }])));
  let other: ReturnType<typeof applyPlan> | undefined;
  // The second does all its work just before the first puts its copy in place.
  const writer = watchedWriter(hostOf(box).writer, async (step) => {
    if (step === 'rename') other ??= applyPlan(hostOf(box), plans[1]);
    await other;
  });
  const both = [await applyPlan({ ...hostOf(box), writer }, plans[0]), await other];
  expect(both).toMatchObject([{ results: [{ state: 'applied' }] }, { results: [{ state: 'applied' }] }]);
  expect(installsIn(box)).toHaveLength(1);
});

test.each(['bundle', 'bundle/notes', 'patchbay-install.json'])(
  'opening a bundle again brings back its deleted %s',
  async (name) => {
    const box = sandbox();
    const bytes = await binary('1.0.0');
    await install(box, bytes);
    const deleted = `${DATA}/${installsIn(box)[0]}/${name}`;
    fs.rmSync(box.at(deleted), { recursive: true });
    expect((await install(box, bytes)).stopped).toBeUndefined();
    expect(box.exists(deleted)).toBe(true);
  },
);
