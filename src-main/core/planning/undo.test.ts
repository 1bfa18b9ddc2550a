import fs from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ACME, add, hostOf, remove, undo } from '../../../e2e/support/changes.ts';
import {
  choices,
  foreignData,
  saved,
  tapes,
  writeJson,
  writeToml,
  writeYaml,
} from '../../../e2e/support/config-texts.ts';
import { everythingIn, FILES, HISTORY } from '../../../e2e/support/home.ts';
import { sandbox } from '../../../e2e/support/test-sandbox.ts';
import { ensure } from '../operations/one-task.ts';
import { listHistory } from '../store/history.ts';
import { planUndo } from './undo.ts';

const NEWER = { ...ACME, args: ['serve', '--v2'] };

const SAMPLES = {
  zed: {
    empty: '{\n  "theme": "dark",\n  "size": 20.0,\n  "context_servers": {},\n  "z": 1,\n}\n',
    foreign: `{\n  "theme": "dark",\n  "size": 20.0,\n  "context_servers": {\n    "acme": {\n      // mine\n      "command": "old", "id": 12345678901234567890\n    },\n    "z": {}\n  }\n}\n`,
  },
  codex: {
    empty: 'theme = "dark"\nsize = 20.0\n\n[mcp_servers]\n\n[z]\n',
    foreign: `theme = "dark"\nsize = 20.0\n\n[mcp_servers.acme]\n# mine\ncommand = 'old'\nid = 9223372036854775807\nsince = 2020-01-01\nwait = 1.0\n\n[mcp_servers.z]\n`,
  },
  continue: {
    empty: 'theme: "dark"\nsize: 20.0\nmcpServers: []\nz: 1\n',
    foreign: `theme: "dark"\nsize: 20.0\nmcpServers:\n- name: acme\n  # mine\n  command: 'old'\n  id: 0x10\n- name: z\n`,
  },
};

describe.each(Object.entries(SAMPLES))('%s', (agent, { empty, foreign }) => {
  const file = FILES[agent];
  const relight = (text) => text.replace('"dark"', '"light"');
  const edit = (box, change) => box.write(file, change(box.read(file)));
  const CHANGES = [
    ['an addition', empty, (box) => add(box, agent)],
    ['a replacement', foreign, (box) => add(box, agent, ACME, { replace: true })],
    ['a removal', foreign, (box) => remove(box, agent, 'acme', { replace: true })],
  ];

  test.each(CHANGES)('undoing %s restores the bytes, and keeps a later edit', async (_, text, change) => {
    const box = sandbox({ [file]: text });
    await change(box);
    expect((await undo(box)).state).toBe('applied');
    expect(box.read(file)).toBe(text);
    await change(box);
    edit(box, relight);
    expect((await undo(box)).state).toBe('applied');
    expect(box.read(file)).toBe(relight(text));
  });

  test('a server that was added after ours stays', async () => {
    const [box, without] = [sandbox({ [file]: foreign }), sandbox({ [file]: foreign })];
    const { historyId } = await add(box, agent, { ...ACME, name: 'first' });
    for (const each of [box, without]) await add(each, agent, { ...ACME, name: 'second' });
    await undo(box, { id: historyId });
    expect(box.read(file)).toBe(without.read(file));
  });

  test('an entry that was edited since is a conflict, until the user insists', async () => {
    const box = sandbox({ [file]: foreign });
    await add(box, agent, { ...ACME, name: 'ours' });
    edit(box, (text) => text.replace('write', 'read'));
    const edited = box.read(file);
    expect([(await undo(box)).state, box.read(file)]).toEqual(['conflict', edited]);
    expect([(await undo(box, { replace: true })).state, box.read(file)]).toEqual(['applied', foreign]);
  });

  test('an upgrade needs no consent, and undoing it keeps a field that the user changed', async () => {
    const box = sandbox({ [file]: empty });
    await add(box, agent);
    const first = box.read(file);
    expect(await add(box, agent, NEWER)).toMatchObject({ state: 'applied', action: 'update' });
    edit(box, (text) => text.replace('write', 'read'));
    expect((await add(box, agent)).state).toBe('conflict');
    await undo(box);
    expect(box.read(file)).toBe(first.replace('write', 'read'));
  });
});

test.each([
  ['zed', { context_servers: {} }, (data, choose) => writeJson(data, choose, true)],
  ['codex', { mcp_servers: {} }, writeToml],
  ['continue', { mcpServers: [] }, writeYaml],
])('%s: history gives back any file’s bytes, even with an empty container', (agent, container, write) => {
  const property = fc.asyncProperty(tapes, async (tape) => {
    const choose = choices(tape);
    const data = { before: foreignData(choose), ...(!choose.oneIn(3) && container), after: foreignData(choose) };
    const text = saved(write(data, choose), choose);
    const box = sandbox({ [FILES[agent]]: text });
    for (const takeBack of [() => remove(box, agent), () => undo(box)]) {
      expect((await add(box, agent)).state).toBe('applied');
      await takeBack();
      expect(box.read(FILES[agent])).toBe(text);
    }
  });
  return fc.assert(property, { numRuns: Number(process.env.PROPERTY_RUNS ?? 40) / 4, seed: 1 });
});

test('a file that we created goes, with the folders that we created', async () => {
  const box = sandbox({ '.config': null });
  await add(box, 'vscode');
  expect((await undo(box)).plan.files[0].wholeFile).toBe('deleted');
  expect(everythingIn(box).filter((name) => !name.startsWith('.local'))).toEqual(['.config']);
});

test('a created folder or file that has gained something stays', async () => {
  const box = sandbox();
  await add(box, 'vscode');
  box.write('.config/Code/other', 'mine');
  await undo(box);
  expect([box.exists('.config/Code/User'), box.read('.config/Code/other')]).toEqual([false, 'mine']);
  await add(box, 'codex');
  box.write(FILES.codex, `model = "big"\n\n${box.read(FILES.codex)}`);
  await undo(box);
  expect(box.read(FILES.codex)).toBe('model = "big"\n\n');
});

test('a byte order mark that we took out comes back', async () => {
  const box = sandbox({ [FILES['gemini-cli']]: '\ufeff{}' });
  await add(box, 'gemini-cli');
  expect(box.read(FILES['gemini-cli'])[0]).toBe('{');
  await undo(box);
  expect(box.read(FILES['gemini-cli'])).toBe('\ufeff{}');
});

test('keys that the client added stay through an upgrade, and go with an undone addition', async () => {
  const box = sandbox({ [FILES.cursor]: '{"a":1}' });
  const { historyId } = await add(box, 'cursor');
  box.write(FILES.cursor, box.read(FILES.cursor).replace('"command"', '"autoApprove":[ "x" ],"command"'));
  await add(box, 'cursor', NEWER);
  expect(box.read(FILES.cursor)).toContain('"autoApprove":[ "x" ]');
  expect((await undo(box, { id: historyId })).state).toBe('conflict');
  await undo(box);
  await undo(box);
  expect(box.read(FILES.cursor)).toBe('{"a":1}');
});

test('a large value that changed since is not put back', async () => {
  const state = (letter) => `{\n  "projects": "${letter.repeat(50_000)}"\n}\n`;
  const box = sandbox({ '.claude.json': state('q') });
  await add(box, 'claude-code');
  box.write('.claude.json', box.read('.claude.json').replaceAll('q', 'z'));
  await undo(box);
  expect(box.read('.claude.json')).toBe(state('z'));
});

test('an undo can be undone', async () => {
  const box = sandbox();
  const added = await add(box, 'cursor');
  const text = box.read(FILES.cursor);
  const undone = await undo(box);
  expect((await planUndo(hostOf(box))).problem.code).toBe('no-such-change');
  expect((await planUndo(hostOf(box), { id: added.historyId })).problem.code).toBe('already-undone');
  await undo(box, { id: undone.historyId });
  expect(box.read(FILES.cursor)).toBe(text);
  expect((await listHistory(hostOf(box))).items.map((item) => item.undone)).toEqual([false, true, false]);
  await undo(box);
  expect(box.exists(FILES.cursor)).toBe(false);
});

test('one broken file does not stop the rest of a change from being undone', async () => {
  const box = sandbox();
  await ensure(hostOf(box), ACME, { agents: ['cursor', 'codex'] });
  const text = box.read(FILES.cursor);
  box.write(FILES.cursor, '{ broken');
  await undo(box);
  expect([box.read(FILES.cursor), box.exists(FILES.codex)]).toEqual(['{ broken', false]);
  box.write(FILES.cursor, text);
  await undo(box);
  expect(box.exists(FILES.cursor)).toBe(false);
});

test('a damaged backup is never restored', async () => {
  const box = sandbox({ [FILES.cursor]: '{"a":1}' });
  const { historyId } = await add(box, 'cursor');
  box.write(`${HISTORY}/${historyId}-000.backup`, '{"a":2}');
  await undo(box);
  expect(box.read(FILES.cursor)).toBe('{"a":1}');
});

test('a file that has become a link is undone only on request', async () => {
  const box = sandbox({ [FILES.cursor]: '{"a":1}' });
  await add(box, 'cursor');
  fs.renameSync(box.at(FILES.cursor), box.at('moved.json'));
  fs.symlinkSync(box.at('moved.json'), box.at(FILES.cursor));
  expect((await undo(box)).problem.code).toBe('symbolic-link');
  await undo(box, { followLinks: true });
  expect(box.read('moved.json')).toBe('{"a":1}');
});
