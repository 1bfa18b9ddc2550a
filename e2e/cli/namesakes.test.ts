// Two programs of one name are two servers, and one program under its name is one.
import { expect, test } from 'vitest';
import { run, serversFile, serversIn } from '../support/commands.ts';
import { FILES } from '../support/home.ts';
import { sandbox } from '../support/test-sandbox.ts';

const NORTH = { command: 'npx', args: ['-y', '@north/search-mcp'], env: { API_KEY: 'made-up-north-key' } };
const SOUTH = { command: 'npx', args: ['-y', '@south/search-mcp'] };
const PASTE = 'add --from paste.txt --agent cursor --no-resolve --yes';

async function withNorth() {
  const box = sandbox({ 'paste.txt': serversFile({ search: NORTH }) });
  await run(box, PASTE);
  return box;
}

test('a pasted namesake replaces nothing, and can have a name of its own', async () => {
  const box = await withNorth();
  box.write('paste.txt', serversFile({ search: SOUTH }));
  expect(await run(box, PASTE, 1)).toContain('There is already a different server named search.');
  await run(box, PASTE.replace('add', 'add south'));
  expect(serversIn(box, FILES.cursor)).toMatchObject({ search: NORTH, south: SOUTH });
});

test('the same server, pasted again without its key, is updated and keeps the key', async () => {
  const box = await withNorth();
  const args = ['-y', '@north/search-mcp@2'];
  box.write('paste.txt', serversFile({ search: { command: 'npx', args } }));
  await run(box, PASTE);
  expect(serversIn(box, FILES.cursor).search).toMatchObject({ args, env: NORTH.env });
});

test('a namesake that replaces a server does not get its key', async () => {
  const box = await withNorth();
  box.write('paste.txt', serversFile({ search: SOUTH }));
  await run(box, `${PASTE} --replace`);
  expect(box.read(FILES.cursor)).not.toContain('made-up-north-key');
});

test('`set` gives a key to the program that has that variable, in private entries too', async () => {
  const box = sandbox({
    [FILES.cursor]: serversFile({ search: NORTH }),
    [FILES.cline]: serversFile({ search: SOUTH }),
  });
  const project = box.write('p', null);
  box.write('.claude.json', JSON.stringify({ projects: { [project]: { mcpServers: { search: NORTH } } } }));
  expect(await run(box, 'set search --env-stdin API_KEY --yes', 0, 'made-up-new-key')).toContain('is another program');
  expect(serversIn(box, FILES.cursor).search.env.API_KEY).toBe('made-up-new-key');
  expect(serversIn(box, '.claude.json', 'projects')[project].mcpServers.search.env.API_KEY).toBe('made-up-new-key');
  expect(serversIn(box, FILES.cline)).toEqual({ search: SOUTH });
});

test('`set` changes nothing while it is not clear which program is meant', async () => {
  const south = { ...SOUTH, env: { API_KEY: 'made-up-south-key' } };
  const box = sandbox({
    [FILES.cursor]: serversFile({ search: NORTH }),
    [FILES.cline]: serversFile({ search: south }),
  });
  const set = 'set search --env API_KEY=made-up-new-key --yes';
  expect(await run(box, set, 1)).toContain('Several programs are named search');
  expect(serversIn(box, FILES.cursor)).toEqual({ search: NORTH });
  await run(box, `${set} --agent cursor`);
  expect([serversIn(box, FILES.cursor).search.env, serversIn(box, FILES.cline).search.env]).toEqual([
    { API_KEY: 'made-up-new-key' },
    south.env,
  ]);
});

test('`copy --align` leaves a namesake alone', async () => {
  const box = sandbox({
    [FILES.cursor]: serversFile({ search: NORTH }),
    [FILES.cline]: serversFile({ search: SOUTH }),
  });
  await box.cli(['copy', 'search', '--source', 'cursor', '--align', '--yes']);
  expect(serversIn(box, FILES.cline)).toEqual({ search: SOUTH });
});

test('`export` names a private entry that it leaves out', async () => {
  const box = sandbox({ [FILES.cursor]: serversFile({ search: SOUTH }) });
  const project = box.write('p', null);
  box.write('.claude.json', JSON.stringify({ projects: { [project]: { mcpServers: { diary: NORTH } } } }));
  const { stdout, stderr } = await box.cli(['export']);
  expect([stdout.includes('diary'), stderr]).toEqual([false, expect.stringMatching(/diary.*private/s)]);
});

test('taking out a vendor’s server puts back the entry that it replaced', async () => {
  const before = serversFile({ search: NORTH });
  const box = sandbox({ [FILES.cursor]: before });
  box.write('setup.json', JSON.stringify({ version: 2, id: 'com.example.south', servers: { search: SOUTH } }));
  const add = 'add --from setup.json --agent cursor --no-resolve --replace --yes';
  await run(box, add);
  await run(box, 'remove --from setup.json --yes');
  expect(serversIn(box, FILES.cursor)).toEqual({ search: NORTH });
  await run(box, add);
  await run(box, 'remove --from setup.json --no-restore --yes');
  expect(box.read(FILES.cursor)).not.toContain('search');
});

test('a key does not go to the same relative script in another folder', async () => {
  const script = { command: 'node', args: ['dist/index.js'] };
  const other = serversFile({ search: { ...script, cwd: '/opt/south' } });
  const box = sandbox({
    [FILES.codex]:
      '[mcp_servers.search]\ncommand = "node"\nargs = ["dist/index.js"]\ncwd = "/opt/north"\nenv = { API_KEY = "old" }\n',
    [FILES.cursor]: other,
  });
  await run(box, 'set search --env API_KEY=made-up-new --yes');
  expect([box.read(FILES.codex).includes('made-up-new'), box.read(FILES.cursor)]).toEqual([true, other]);
});

test('a vendor’s rename gives the old name back, and its uninstall reaches a copy', async () => {
  const mine = { notes: { command: '/opt/mine' } };
  const setup = (name: string) =>
    JSON.stringify({ version: 2, id: 'acme', servers: { [name]: { command: '/opt/acme' } } });
  const box = sandbox({ [FILES.cursor]: serversFile(mine), 'v1.json': setup('notes'), 'v2.json': setup('acme') });
  await run(box, 'add --from v1.json --agent cursor --replace --yes');
  await run(box, 'copy notes --agent cline --yes');
  await run(box, 'add --from v2.json --update --yes');
  expect(Object.keys(serversIn(box, FILES.cline))).toEqual(['acme']);
  await run(box, 'remove --from v2.json --yes');
  expect([serversIn(box, FILES.cursor), box.exists(FILES.cline)]).toEqual([mine, false]);
});
