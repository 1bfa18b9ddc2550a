// A switched-off server is only in Patchbay's keeping, so it must be found again whatever has moved or broken.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { backdate } from '../support/changes.ts';
import { run, serversFile, serversIn } from '../support/commands.ts';
import { FILES, HISTORY, LEDGER } from '../support/home.ts';
import { sandbox } from '../support/test-sandbox.ts';

const SERVERS = { notes: { command: 'notes-mcp', env: { DIR: 'mine' } }, other: { command: 'other-mcp' } };

async function switchedOff() {
  const box = sandbox({ [FILES.cursor]: serversFile(SERVERS) });
  await run(box, 'disable notes --yes');
  expect(box.read(FILES.cursor)).not.toContain('notes');
  return box;
}

test('in a project that was renamed, it is switched on in the new place, and no undo makes the old one', async () => {
  const box = sandbox({ 'old/.cursor/mcp.json': serversFile(SERVERS) });
  await run(box, 'disable notes --project old --yes');
  fs.renameSync(box.at('old'), box.at('new'));
  expect(await run(box, 'undo --yes', 1)).toContain('is no longer there');
  await run(box, 'enable notes --project new --yes');
  expect([serversIn(box, 'new/.cursor/mcp.json'), box.exists('old')]).toEqual([SERVERS, false]);
});

test.each(['enable notes --yes', 'undo --yes'])('in a home that was renamed, `%s` brings it back', async (line) => {
  const box = await switchedOff();
  const home = path.join(box.root, 'renamed');
  fs.renameSync(box.home, home);
  const moved = sandbox();
  Object.assign(moved.env, { HOME: home, USERPROFILE: home });
  await run(moved, line);
  expect([serversIn(box, path.join(home, FILES.cursor)), box.exists('.')]).toEqual([SERVERS, false]);
});

test.each([
  ['cut short', (file: string) => fs.truncateSync(file, 20)],
  ['deleted', (file: string) => fs.rmSync(file)],
])('history has it when its ledger page was %s', async (_, damage) => {
  const box = await switchedOff();
  for (const name of fs.readdirSync(box.at(LEDGER))) damage(box.at(`${LEDGER}/${name}`));
  await run(box, 'enable notes --yes');
  expect(serversIn(box, FILES.cursor)).toEqual(SERVERS);
});

test('it stays listed when its page alone was deleted', async () => {
  const box = await switchedOff();
  const [page] = fs.readdirSync(box.at(LEDGER));
  await run(box, 'add docs --agent codex --yes --url https://example.com/mcp');
  // The two must not fall in one tick of the disk’s clock.
  backdate(box.at(HISTORY), 1);
  fs.rmSync(box.at(`${LEDGER}/${page}`));
  expect(await run(box, 'list')).toContain('notes');
});
