// One server's life on Bun, whose own calls ask OSV, read npm's answers and copy data. e2e/installs has the cases.
import { expect, test } from 'vitest';
import { ADD, machine, NPX, npmServer } from '../installs/machine.ts';
import { MARK, publishInfected, RECORD } from '../mirror/malware.ts';
import { NEEDS_SCRIPT, withNpm12 } from '../mirror/npm-12.ts';
import { FILES } from '../support/home.ts';
import { answerOf, diaryOf, entryIn, installsIn } from '../support/installs.ts';
import { diaryServer } from '../support/zips.ts';

const UPGRADE = ['upgrade', 'notes', '--yes'];

test('data follows from npx to an install and through an upgrade, and malware or a skipped script stops the next', async () => {
  const { box, mirror, run } = await machine();
  await withNpm12(box);
  const publish = (version) => mirror.publishNpm(npmServer(version, { files: { 'index.js': diaryServer(version) } }));
  publish('1.1.0');
  await run([...ADD, ...NPX]);
  await diaryOf(box, 'a', { ...entryIn(box), env: box.env });
  await run([...ADD, '--install', ...NPX]);
  const stillRunning = entryIn(box);
  publish('2.0.0');
  await run(UPGRADE);
  await diaryOf(box, 'late', stillRunning);
  expect(await diaryOf(box)).toBe('2.0.0 a;late;');
  await run(['clean', '--yes']);
  expect(installsIn(box)).toHaveLength(1);
  expect(await run(['export'])).toContain('"notes-mcp');

  const before = box.read(FILES.cursor);
  publishInfected(mirror, box, '3.0.0');
  expect(await run([...UPGRADE, '--allow-scripts'], 1)).toContain(RECORD);
  mirror.publishNpm(NEEDS_SCRIPT.library);
  mirror.publishNpm(NEEDS_SCRIPT.server('4.0.0'));
  expect(await run(UPGRADE, 1)).toContain('npm skipped the install scripts of engine@1.0.0');
  expect([box.exists(MARK), box.read(FILES.cursor)]).toEqual([false, before]);
  expect(await answerOf(box)).toMatchObject({ version: '2.0.0' });
});
