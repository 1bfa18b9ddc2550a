import fs from 'node:fs';
import { expect, test, vi } from 'vitest';
import { runSetup } from '../../src-main/cli/run-setup.ts';
import { run, serversFile } from '../support/commands.ts';
import { KEY_INPUT, publish } from '../support/vendor.ts';
import { computer, FILES, KEY, NEW_KEY, THREE } from './computer.ts';

const NOTES = { command: 'show', env: { NOTES_KEY: KEY } };

test.each([KEY, 'a "quoted" key with $igns'])('a move of an entry that is off can be undone: %s', async (key) => {
  const text = serversFile({ notes: { ...NOTES, env: { NOTES_KEY: key } } });
  const box = await computer({ [FILES.cursor]: text });
  await run(box, 'disable notes --yes');
  expect(await run(box, 'keys --move --yes')).toContain('no longer be undone: switch off notes');
  expect(box.holding(key.slice(-10))).toEqual([]);
  await run(box, 'undo --yes');
  await run(box, 'enable notes --yes');
  expect([box.read(FILES.cursor), box.keyring.keys()]).toEqual([text, []]);
});

test('`add --keychain` over an entry that is off, or that replaced another, can be undone', async () => {
  const box = await computer({ [FILES.cursor]: serversFile({ notes: { ...NOTES, args: ['old'] } }) });
  await box.addNotes('--replace');
  await run(box, 'disable notes --agent claude-code --yes');
  await run(box, ['add', 'notes', ...THREE, '--yes', '--keychain', '--env', `NOTES_KEY=${KEY}`, '--', box.show, 'new']);
  await run(box, 'undo --yes');
  await run(box, 'enable notes --yes');
  expect(Object.values(FILES).map((file) => box.started(file))).toEqual(Array(3).fill(`${KEY}|`));
  expect(box.holding()).toEqual([]);
});

test('the only copy of a key outlives its project’s move', async () => {
  const box = await computer({ 'code/web/.cursor/mcp.json': serversFile({ notes: NOTES }), 'other/.keep': '' });
  await run(box, 'keys --move --project code/web --yes');
  fs.renameSync(box.at('code/web'), box.at('other/site'));
  expect(await run(box, 'history --clear --yes')).toContain('The keychain loses the keys that no server uses');
  expect(await run(box, 'remove --all --yes --clear-history')).toContain('your own server notes stays in the keychain');
  expect(box.started('other/site/.cursor/mcp.json')).toBe(`${KEY}|`);
  await run(box, 'remove --all --yes');
  expect(box.keyring.keys()).toEqual([]);
});

test('a key stays while its file is renamed or broken, and no review says otherwise', async () => {
  const box = await computer({ [FILES.cursor]: serversFile({ notes: NOTES }) });
  await run(box, 'keys --move --yes');
  const moved = box.read(FILES.cursor);
  fs.rmSync(box.at(FILES.cursor));
  await run(box, 'history --clear --yes');
  box.write(FILES.cursor, `${moved}}`);
  expect(await run(box, 'remove --all --yes', 1)).not.toContain('keychain');
  box.write(FILES.cursor, moved);
  expect(box.started(FILES.cursor)).toBe(`${KEY}|`);
});

test('`doctor --fix` also gives the launcher back to an entry that is off', async () => {
  const box = await computer({ [FILES.cursor]: serversFile({ notes: NOTES }) });
  await run(box, 'keys --move --yes');
  box.write(FILES.cursor, box.read(FILES.cursor).replace(box.home, '/home/former'));
  await run(box, 'disable notes --yes');
  await run(box, 'doctor --no-version-probe --fix --yes');
  expect(box.read(FILES.cursor)).not.toContain('notes');
  await run(box, 'enable notes --yes');
  expect(box.started(FILES.cursor)).toBe(`${KEY}|`);
});

test('an agent that is left alone is not said to keep a plain copy, and a cause is given once', async () => {
  const box = await computer({
    'work/.git/HEAD': 'ref: refs/heads/main\n',
    [FILES.cursor]: serversFile({ notes: NOTES, wiki: NOTES }),
  });
  const add = `add db --agent cursor --project work --keychain --env DB_KEY=${NEW_KEY} --yes`;
  expect(await run(box, `${add} -- show`, 1)).not.toContain('plain copy');
  expect(await run(box, `${add} --allow-shared-key -- show`)).toContain('plain copy');
  await run(box, 'keys --move --yes');
  box.keyring.lock();
  expect((await run(box, 'keys --restore --yes', 1)).match(/is locked/g)).toHaveLength(1);
});

test('leaving takes the launcher off an entry whose key was typed back', async () => {
  const text = serversFile({ notes: NOTES });
  const box = await computer({ [FILES.cursor]: text });
  await run(box, 'keys --move --yes');
  box.write(FILES.cursor, box.read(FILES.cursor).replace(/__keychain[^"]+/, KEY));
  await run(box, 'remove --all --yes');
  expect([box.read(FILES.cursor), box.exists('.local/share/patchbay')]).toEqual([text, false]);
});

test('`undo` says so when it passes over a damaged record', async () => {
  const box = await computer();
  await box.addNotes('--keychain');
  await run(box, `set notes --env NOTES_KEY=${NEW_KEY} --yes`);
  box.write(box.holding('patchbay.key-record')[0], '');
  expect(await run(box, 'undo --dry-run')).toContain('is damaged');
});

const product = (name: string) => ({
  keychain: true,
  servers: { [name]: { command: 'show', env: { NOTES_KEY: '${input:key}' } } },
  inputs: [KEY_INPUT],
});

/** Runs a vendor's installer, and gives what it printed. */
async function installer(box, source: string, line: string, { key = '', code = 0 } = {}) {
  const write = vi.spyOn(process.stdout, 'write').mockImplementation((...args) => {
    args.find((arg) => typeof arg === 'function')?.();
    return true;
  });
  const env = { ...box.env, ...(key && { PATCHBAY_INPUT_KEY: key }) };
  const exit = await runSetup({ source, command: 'setup', env, args: line.split(' ') });
  const printed = write.mock.calls.map(([text]) => text).join('');
  write.mockRestore();
  expect(exit, printed).toBe(code);
  return printed;
}

const SETUP = '--agent cursor --yes --no-test';

test('a vendor’s uninstall deletes the keys of a server that it has renamed', async () => {
  const box = await computer();
  for (const key of [KEY, NEW_KEY]) await installer(box, publish(box, product('notes')), SETUP, { key });
  const renamed = publish(box, product('acme'));
  await installer(box, renamed, SETUP);
  expect(box.started(FILES.cursor, 'acme')).toBe(`${NEW_KEY}|`);
  await installer(box, renamed, 'uninstall --yes');
  expect([box.keyring.keys(), box.exists('.local/share/patchbay')]).toEqual([[], false]);
});

test('where no keychain runs, a setup that asks for it names the flag that does without', async () => {
  const box = await computer();
  box.keyring.stop();
  const source = publish(box, product('notes'));
  expect(await installer(box, source, SETUP, { key: KEY, code: 1 })).toContain('add --no-keychain');
  const added = await run(
    box,
    ['add', '--from', source, '--agent', 'cursor', '--inputs-stdin', '--yes'],
    1,
    JSON.stringify({ key: KEY }),
  );
  expect(added).toContain('add --no-keychain');
  await installer(box, source, `${SETUP} --no-keychain`, { key: KEY });
  expect(box.started(FILES.cursor)).toBe(`${KEY}|`);
});
