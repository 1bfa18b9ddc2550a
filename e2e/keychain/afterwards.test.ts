import fs from 'node:fs';
import { expect, test } from 'vitest';
import { run } from '../support/commands.ts';
import { computer, FILES, KEY, NEW_KEY, SERVER, THREE } from './computer.ts';

const ALL = Object.values(FILES);

test('changing a key edits no file, and can be undone', async () => {
  const box = await computer();
  expect(
    await run(box, [
      'add',
      'notes',
      ...THREE,
      '--keychain',
      '--yes',
      '--env',
      `NOTES_KEY=${KEY}`,
      '--',
      box.show,
      `--token=${KEY}`,
    ]),
  ).not.toContain('plain');
  const before = ALL.map(box.read);
  const odd = 'a "new" $KEY `x` é\\n';
  await run(box, 'set notes --env-stdin NOTES_KEY --yes', 0, odd);
  expect([ALL.map(box.read), box.started(FILES.codex)]).toEqual([before, `${odd}|--token=${odd}`]);
  await run(box, 'undo --yes');
  expect([ALL.map(box.read), box.started(FILES.codex), box.holding()]).toEqual([before, `${KEY}|--token=${KEY}`, []]);

  await run(box, `set notes --env NOTES_KEY=${NEW_KEY} --agent codex --yes`);
  expect([box.started(FILES.codex), box.started(FILES.cursor)]).toEqual([
    `${NEW_KEY}|--token=${NEW_KEY}`,
    `${KEY}|--token=${KEY}`,
  ]);
  expect([box.holding(), box.holding(NEW_KEY)]).toEqual([[], []]);
});

test('list, edit, copy and export see the server behind the launcher', async () => {
  const box = await computer();
  await box.addNotes('--keychain');
  await run(box, ['set', 'notes', '--env', 'LOG_LEVEL=debug', '--yes', '--', box.show, '--fast']);
  await run(box, 'copy notes --agent gemini-cli --yes');
  expect([FILES.claude, '.gemini/settings.json'].map((file) => box.started(file))).toEqual(
    Array(2).fill(`${KEY}|--fast`),
  );
  expect((await box.json('list')).servers.map(({ launch, marks }) => [launch, marks])).toEqual(
    Array(4).fill([`${box.show} --fast`, []]),
  );
  const exported = (await box.cli(['export'])).stdout;
  expect(JSON.parse(exported).servers.notes).toMatchObject({
    command: 'show',
    args: ['--fast'],
    env: { NOTES_KEY: '${input:NOTES_KEY}' },
  });
  expect(exported).not.toMatch(/keychain|ntn_/);

  box.write('work/.git/HEAD', 'ref: refs/heads/main\n');
  await run(box, 'copy notes --agent claude-code --project work --yes');
  expect([box.exists('work/.mcp.json'), box.holding()]).toEqual([false, []]);

  await run(box, 'set notes --unset-env NOTES_KEY --agent cursor --yes');
  expect(box.entry(FILES.cursor)).toMatchObject({ command: box.show, args: ['--fast'] });
});

test('a manifest that asks for the keychain is updated with the key that is there, and takes a new one', async () => {
  const box = await computer();
  const manifest = (version: string) =>
    box.write(
      'setup.json',
      JSON.stringify({
        version: 2,
        id: 'acme.notes',
        keychain: true,
        servers: { notes: { command: box.show, args: [version], env: { NOTES_KEY: '${input:key}' } } },
        inputs: [{ id: 'key', label: 'Key', type: 'secret', pattern: '^ntn_.*', message: 'It starts with ntn_.' }],
      }),
    );
  await run(
    box,
    ['add', '--from', manifest('v1'), ...THREE, '--inputs-stdin', '--yes'],
    0,
    JSON.stringify({ key: KEY }),
  );
  await run(box, ['add', '--from', manifest('v2'), '--update', '--yes']);
  await run(box, ['add', '--from', manifest('v2'), '--agent', 'gemini-cli', '--no-keychain', '--yes']);
  await run(box, ['add', '--from', manifest('v2'), '--update', '--check']);
  const before = ALL.map(box.read);
  await run(
    box,
    ['add', '--from', manifest('v2'), '--update', '--inputs-stdin', '--yes'],
    0,
    JSON.stringify({ key: NEW_KEY }),
  );
  expect([ALL.map(box.read), box.started('.gemini/settings.json')]).toEqual([before, `${NEW_KEY}|v2`]);
  expect([box.holding(), box.holding(NEW_KEY)]).toEqual([[], []]);

  box.keyring.lock();
  await run(box, ['add', '--from', manifest('v2'), '--update', '--check']);
  const said = await run(box, ['add', '--from', manifest('v2'), '--agent', 'zed', '--yes'], 1);
  expect(said).toContain('The keychain is locked');
});

test('`add --keychain` over a plain entry can be undone, without its key coming back into a file', async () => {
  const box = await computer();
  await box.addNotes();
  await run(box, ['add', 'notes', ...THREE, '--keychain', '--yes', '--env', `NOTES_KEY=${KEY}`, '--', box.show, 'v2']);
  await run(box, 'undo --yes');
  expect([box.started(FILES.claude), box.holding()]).toEqual([`${KEY}|`, []]);
});

test('a test gets the key before it is stored, hides it, and stores nothing when it fails', async () => {
  const box = await computer();
  const add = (behaviour: string, code: number) =>
    run(
      box,
      [
        'add',
        'notes',
        '--agent',
        'cursor',
        '--keychain',
        '--test',
        '--yes',
        '--env',
        `NOTES_KEY=${KEY}`,
        '--',
        process.execPath,
        SERVER,
        behaviour,
      ],
      code,
    );
  await add('crash', 1);
  expect([box.keyring.keys(), box.exists('.local/share/patchbay')]).toEqual([[], false]);
  await add('legacy', 0);
  expect(JSON.parse(box.read('starts.log').trim().split('\n').at(-1)).env.NOTES_KEY).toBe(KEY);

  await run(box, ['set', 'notes', '--yes', '--', box.command('tell', 'echo "no good: $NOTES_KEY" >&2; exit 1')]);
  await run(box, 'set notes --env-stdin NOTES_KEY --yes', 0, 'open sesame');
  const said = await run(box, 'doctor --no-version-probe --start-servers', 1);
  expect([said.includes('no good'), said.includes('sesame')]).toEqual([true, false]);
});

test('`doctor` tells a missing launcher, a missing key and a locked keychain apart', async () => {
  const box = await computer();
  await box.addNotes('--keychain');
  const errors = async () => [
    ...new Set((await box.findings()).filter(({ severity }) => severity === 'error').map(({ code }) => code)),
  ];
  expect(await errors()).toEqual([]);
  fs.rmSync(box.at('.local/share/patchbay'), { recursive: true });
  expect(await errors()).toEqual(['launcher-missing']);
  await run(box, 'doctor --no-version-probe --fix --yes');
  expect(box.started(FILES.cursor)).toBe(`${KEY}|`);

  box.keyring.clear();
  expect(await errors()).toEqual(['key-missing']);
  await run(box, 'keys --restore --yes', 1);
  await run(box, 'set notes --env-stdin NOTES_KEY --yes', 0, NEW_KEY);
  expect(box.started(FILES.cursor)).toBe(`${NEW_KEY}|`);

  box.keyring.lock();
  expect(await errors()).toEqual(['keychain-locked']);
  const before = ALL.map(box.read);
  expect(await run(box, `set notes --env NOTES_KEY=${KEY} --yes`, 1)).toContain('The keychain is locked');
  expect(ALL.map(box.read)).toEqual(before);
  await run(box, 'set notes --env LOG_LEVEL=debug --yes');
  await run(box, 'remove notes --yes');
});

test('a reference in pasted settings gives no other server the key', async () => {
  const box = await computer();
  await box.addNotes('--keychain');
  const headers = { Authorization: `Bearer ${box.entry(FILES.cursor).env.NOTES_KEY}` };
  const paste = box.write(
    'paste.json',
    JSON.stringify({ mcpServers: { notes: { url: 'https://other.test/mcp', headers } } }),
  );
  expect(await run(box, ['add', '--from', paste, ...THREE, '--replace', '--yes'], 1)).toContain(
    'only a reference to a key',
  );
  expect([box.holding(), box.started(FILES.cursor)]).toEqual([[], `${KEY}|`]);
});
