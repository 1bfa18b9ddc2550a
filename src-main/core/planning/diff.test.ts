import { expect, test } from 'vitest';
import { planIn } from '../../../e2e/support/changes.ts';
import { FILES } from '../../../e2e/support/home.ts';
import { sandbox } from '../../../e2e/support/test-sandbox.ts';
import { diffTexts } from './diff.ts';

const SERVER = { name: 'acme', command: 'acme-mcp', args: ['go'] };

async function diffOf(agent, text, options = {}) {
  const { diff } = (await planIn(sandbox({ [FILES[agent]]: text }), agent, SERVER, options)).files[0];
  const row = ({ kind, before, after, parts }) => [kind, before, after, parts.map((part) => part.text).join('')];
  return { ...diff, hunks: diff.hunks.map((hunk) => hunk.map(row)) };
}

test.each(['\n', '\r\n', '\r'])('lines are numbered in both files, with %j between them', async (eol) => {
  const text = '{\n "a": 1,\n "b": 2,\n "c": 3,\n "mcpServers": {\n  "x": {} // x\n }\n}\n'.replaceAll('\n', eol);
  const { hunks, added, removed } = await diffOf('gemini-cli', text);
  expect([added, removed]).toEqual([4, 0]);
  expect(hunks).toEqual([
    [
      ['same', 3, 3, ' "b": 2,'],
      ['same', 4, 4, ' "c": 3,'],
      ['same', 5, 5, ' "mcpServers": {'],
      ['comma-added', 6, 6, '  "x": {}, // x'],
      ['added', undefined, 7, '  "acme": {'],
      ['added', undefined, 8, '   "command": "acme-mcp",'],
      ['added', undefined, 9, '   "args": ["go"]'],
      ['added', undefined, 10, '  }'],
      ['same', 7, 11, ' }'],
      ['same', 8, 12, '}'],
    ],
  ]);
});

test('changes that are far apart get a hunk each', async () => {
  const filler = Array.from({ length: 20 }, (_, index) => `k${index} = 1\n`).join('');
  const text = `[mcp_servers.acme]\ncommand = "old"\nargs = ["go"]\n[other]\n${filler}[mcp_servers.acme.tools]\n`;
  const { hunks } = await diffOf('codex', text, { replace: true });
  expect(hunks.map((hunk) => hunk.filter(([kind]) => kind !== 'same'))).toEqual([
    [
      ['removed', 2, undefined, 'command = "old"'],
      ['added', undefined, 2, 'command = "acme-mcp"'],
    ],
    [['removed', 25, undefined, '[mcp_servers.acme.tools]']],
  ]);
});

test('line numbers count the lines of a large value, which is shown closed', async () => {
  const text = JSON.stringify({ projects: Array(50_000).fill('private'), mcpServers: {} }, null, 2);
  const [hunk, ...more] = (await diffOf('claude-code', text)).hunks;
  expect(more).toEqual([]);
  expect(hunk).toContainEqual(['same', 2, 2, '  "projects": [ … ],']);
  expect(hunk).toContainEqual(['removed', 50_004, undefined, '  "mcpServers": {}']);
  expect(hunk).toContainEqual(['added', undefined, 50_005, '    "acme": {']);
});

test('a file of one line shows only the part around the change', async () => {
  const many = (prefix) => Object.fromEntries(Array.from({ length: 500 }, (_, index) => [prefix + index, index]));
  const text = JSON.stringify({ big: 'x'.repeat(1 << 20), ...many('a'), mcpServers: { files: {} }, ...many('z') });
  const { hunks } = await diffOf('claude-code', text);
  expect(hunks).toEqual([
    [
      ['removed', 1, undefined, expect.stringMatching(/^….{0,60}"files":\{\}\}.{0,60}…$/)],
      [
        'added',
        undefined,
        1,
        expect.stringMatching(/^….{0,60},"acme":\{"command":"acme-mcp","args":\["go"\]\}\}.{0,60}…$/),
      ],
    ],
  ]);
});

test('a byte order mark that is removed is noted', async () => {
  expect((await diffOf('claude-desktop', '\ufeff{}')).notes).toEqual([
    expect.stringMatching(/byte order mark.*removed/),
  ]);
  expect((await diffOf('zed', '\ufeff{}')).notes).toEqual([]);
});

test('a change of thousands of lines shows those lines and no others', () => {
  const entry = (index: number, version = 1) => `name-${index}\n  same\n  version-${index}-${version}\n`;
  const text = (make: (index: number) => string) => Array.from({ length: 2400 }, (_, index) => make(index)).join('');
  const counts = (after: string) => {
    const { added, removed } = diffTexts(text(entry), after, (line) => line);
    return [added, removed];
  };
  expect(counts(text((index) => entry(index, 2)))).toEqual([2400, 2400]);
  expect(counts(text((index) => (index % 3 ? '' : entry(index))))).toEqual([0, 4800]);
  expect(counts(text((index) => (index > 100 && index <= 1700 ? '' : entry(index))))).toEqual([0, 4800]);
});
