import { expect, onTestFinished, test } from 'vitest';
import { FILES } from '../support/home.ts';
import { diaryOf, entryIn, installsIn } from '../support/installs.ts';
import { filesWith, startKeyring } from '../support/keyring.ts';
import { diaryServer } from '../support/zips.ts';
import { ADD, machine, NPX, npmServer } from './machine.ts';

const KEY = 'ntn_4f9Qx71LmadeUpKey0001';

test('a server behind the launcher keeps its data and its key through an upgrade, an undo and a clean-up', async () => {
  const { box, mirror, run } = await machine('node');
  const keyring = await startKeyring(box);
  onTestFinished(keyring.stop);
  const publish = (version: string) =>
    mirror.publishNpm(npmServer(version, { files: { 'index.js': diaryServer(version) } }));
  const diary = (note?: string) => {
    const entry = entryIn(box);
    return diaryOf(box, note, {
      ...entry,
      env: { ...entry.env, DBUS_SESSION_BUS_ADDRESS: box.env.DBUS_SESSION_BUS_ADDRESS },
    });
  };
  publish('1.1.0');
  await run([...ADD, '--install', '--keychain', '--env', `NOTES_KEY=${KEY}`, ...NPX]);
  const before = box.read(FILES.cursor);
  expect(await diary('first')).toBe('1.1.0 first;');
  await run([...ADD, '--check', '--install', '--env', `NOTES_KEY=${KEY}`, ...NPX]);

  publish('2.0.0');
  await run(['upgrade', 'notes', '--yes']);
  expect(await diary('second')).toBe('2.0.0 first;second;');
  expect(await run(['list'])).toMatch(/npx -y notes-mcp .*installed, 2\.0\.0/);
  await run(['undo', '--yes']);
  await run(['clean', '--yes']);
  expect([box.read(FILES.cursor), await diary(), installsIn(box).length]).toEqual([before, '1.1.0 first;second;', 1]);
  expect([filesWith(box.home, KEY), keyring.keys()]).toEqual([[], [KEY]]);
});
