import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import type { Sandbox } from '../support/sandbox.ts';
import { sandbox } from '../support/test-sandbox.ts';
import { homeFiles } from './home-files.ts';
import { releasedPath, HISTORY_FOLDER, HOME_MARK, RELEASES, readReleased } from './releases.ts';

async function succeed(box: Sandbox, ...args: string[]) {
  const { code, stdout, stderr } = await box.cli([...args, '--output', 'json']);
  expect(code, stdout + stderr).toBe(0);
  return JSON.parse(stdout.replaceAll(box.home, HOME_MARK));
}

describe.each(RELEASES)('the history of %s', (release) => {
  const { steps, files, listing } = readReleased(release, 'history.json');

  /** The home as that release left it. */
  function restoredHome(): Sandbox {
    const box = sandbox(files);
    for (const name of fs.readdirSync(releasedPath(release, 'history'))) {
      const bytes = fs.readFileSync(releasedPath(release, 'history', name));
      const content = name.endsWith('.json') ? bytes.toString().replaceAll(HOME_MARK, box.home) : bytes;
      box.write(`${HISTORY_FOLDER}/${name}`, content, 0o600);
    }
    return box;
  }

  test('is listed whole', async () => {
    expect(await succeed(restoredHome(), 'history')).toMatchObject(listing);
  });

  test('is undone step by step, to the exact bytes', async () => {
    const box = restoredHome();
    // The last two steps are a change and its undo.
    for (const { command, id, filesBefore } of steps.slice(0, -2).toReversed()) {
      await succeed(box, 'undo', id, '--yes');
      expect(homeFiles(box), command).toEqual(filesBefore);
    }
    expect(box.exists('.gemini'), 'a folder that was made for a file').toBe(false);
  });

  test('takes back an undo', async () => {
    const box = restoredHome();
    const { id, filesBefore } = steps.at(-1);
    await succeed(box, 'undo', id, '--yes');
    expect(homeFiles(box)).toEqual(filesBefore);
  });

  test('undoes a change in a file that was edited since', async () => {
    const box = restoredHome();
    const { id, filesBefore } = steps.find(({ command }) => command.startsWith('remove'));
    const comment = '# Added later.\n';
    box.write('.continue/config.yaml', comment + box.read('.continue/config.yaml'));
    await succeed(box, 'undo', id, '--yes');
    expect(box.read('.continue/config.yaml')).toBe(comment + filesBefore['.continue/config.yaml']);
  });

  test('still shows which entries are ours, so that removing them needs no force', async () => {
    const { results } = await succeed(
      restoredHome(),
      'remove',
      'notes',
      '--agent',
      'codex',
      '--agent',
      'cursor',
      '--yes',
    );
    expect(results).toMatchObject([{ state: 'applied' }, { state: 'applied' }]);
  });
});
