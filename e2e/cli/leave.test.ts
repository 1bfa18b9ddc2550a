import { expect, test } from 'vitest';
import { FILES, filesHolding } from '../support/home.ts';
import { DATA, installsIn, withNode } from '../support/installs.ts';
import { sandbox } from '../support/test-sandbox.ts';
import { bundleOf } from '../support/zips.ts';

test('remove --all deletes neither data nor history on --yes alone, and with their flags leaves nothing', async () => {
  const box = sandbox({ 'notes.mcpb': await bundleOf() });
  withNode(box);
  await box.cli('add --from notes.mcpb --agent cursor --yes'.split(' '));
  const data = box.write(`${DATA}/${installsIn(box)[0]}/diary.txt`, 'my diary');
  const remove = (flags: string) => box.cli(`remove --all ${flags}`.split(' '));

  expect([(await remove('--clear-history')).code, box.exists(FILES.cursor)]).toEqual([2, true]);
  const written = box.read(FILES.cursor);
  box.write(FILES.cursor, written.replace('index.js', 'mine.js'));
  const edited = await remove('--yes --clear-history');
  expect([edited.code, edited.stdout + edited.stderr]).toEqual([1, expect.stringMatching(/--force.*History is kept/s)]);
  box.write(FILES.cursor, written);
  const { code, stdout } = await remove('--yes');
  expect([code, box.exists(FILES.cursor), box.exists(data)]).toEqual([0, false, true]);
  expect(stdout).toMatch(/data is kept.*diary\.txt.*History still has 2 changes, with every key.*--clear-history/s);

  const last = JSON.parse((await remove('--yes --delete-data --clear-history --output json')).stdout);
  expect(last).toMatchObject({ installs: [{ data: [data], removed: true }], history_cleared: true });
  expect([
    filesHolding(box, 'my diary'),
    ['.local/state/patchbay', '.local/share/patchbay'].filter(box.exists),
  ]).toEqual([[], []]);
});
