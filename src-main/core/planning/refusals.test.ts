import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { FILES } from '../../../e2e/support/home.ts';
import { refusal } from '../../../e2e/support/refusal.ts';
import { sandbox } from '../../../e2e/support/test-sandbox.ts';

const bomb = (core, repeat = (aliases) => `[${aliases}]`) =>
  `a0: &a0 ${core}\n${Array.from({ length: 30 }, (_, at) => `a${at + 1}: &a${at + 1} ${repeat(Array(9).fill(`*a${at}`).join(', '))}\n`).join('')}`;

test.each([
  ['cursor', '{\n  “mcpServers”: {}\n}', 'syntax', /curly quote/, 2, 3],
  ['cursor', '{\n  "a": "hunter2”\n}', 'syntax', /curly quote/, 2, 16],
  ['cursor', '{\r\n  "a": "hunter2"\r\n  "b": 2\r\n}', 'syntax', /comma is missing/, 3, 3],
  ['cursor', '{"a": "C:\\Users\\hunter2"}', 'syntax', /Windows path/, 1, 10],
  ['cursor', '{"mcpServers":{"a":{}}\n', 'syntax', /closing bracket is missing/, 1, 23],
  ['cursor', '{"a": "hunter2', 'syntax', /cut short/, 1, 15],
  ['cursor', '```json\n{}\n```', 'syntax', /``` line/, 1, 1],
  ['cursor', '{\n<<<<<<< HEAD\n}', 'syntax', /unfinished merge/, 2, 1],
  ['codex', 'a = 1\r\nb =\u00a02\r\n', 'syntax', /no-break space/, 2, 4],
  ['codex', 'a = 1\rb = 2\r', 'syntax', /carriage return/, 1, 6],
  ['continue', '```yaml\na: 1\n```\n', 'syntax', /``` line/, 1, 1],
  ['continue', 'a:\u00a01\nb: 2\n', 'syntax', /no-break space/, 1, 3],
  ['continue', 'a: 1\rb: 2\r', 'syntax', /carriage return/, 1, 5],
  ['cursor', '{}\n{}', 'syntax', /More text follows/, 2, 1],
  ['cursor', "{'a': 1}", 'syntax', /single quote/, 1, 2],
  ['cursor', '{"a":\u00a01}', 'syntax', /invisible character/, 1, 6],
  ['cursor', '{"a": 1,\n "\\u0061": 2}', 'duplicate-key', /appears twice/, 2, 2],
  ['cursor', '\n[]', 'wrong-root', /must hold an object, but holds a list/, 2, 1],
  ['cursor', '{\n  "mcpServers": null}', 'wrong-container', /“mcpServers” must hold an object, but holds null/, 2, 3],
  ['claude-desktop', '{\n  // hunter2\n}', 'agent-rejects-syntax', /cannot read the comment/, 2, 3],
  ['gemini-cli', '// fine\n{"a": 1,}', 'agent-rejects-syntax', /cannot read the trailing comma/, 2, 8],
  ['cursor', Buffer.from('\ufeff{}', 'utf16le'), 'encoding', /UTF-16/, 1, 1],
  ['codex', Buffer.from('a = 1', 'utf16le').swap16(), 'syntax', /zero byte, as UTF-16/, 1, 1],
  ['cursor', Buffer.from('{\n"a": "Ren\xe9e"}', 'latin1'), 'encoding', /not valid UTF-8/, 2, 10],
  ['continue', Buffer.from([...Buffer.from('a: \ufffd\nb: é'), 0xef, 0xbf]), 'encoding', /not valid UTF-8/, 2, 5],
  [
    'cursor',
    Buffer.from([0xef, 0xbb, 0xbf, ...Buffer.from('{"a": "Ren\xe9e"}', 'latin1')]),
    'encoding',
    /not valid UTF-8/,
    1,
    11,
  ],
  ['cursor', Buffer.from('{}', 'utf16le'), 'syntax', /zero byte, as UTF-16/, 1, 2],
  ['codex', 'a = 1\nb = “hunter2”', 'syntax', /curly quote/, 2, 5],
  ['codex', 'a = "C:\\Users\\hunter2"', 'syntax', /Windows path/, 1, 8],
  ['codex', 'a = ["x" "y"]', 'syntax', /comma/, 1, 10],
  ['codex', 'a = 1\n{ "mcpServers": {} }', 'syntax', /JSON in this TOML/, 2, 1],
  ['codex', 'a = 1\nb = 2023-02-30\n', 'syntax', /not valid|value/, 2, expect.any(Number)],
  ['codex', '[mcp_servers.a]\n[mcp_servers."a"]\n', 'duplicate-key', /appears twice/, 2, 2],
  ['codex', 'a = 1\n[[mcp_servers]]\n', 'wrong-container', /holds a list/, 2, 3],
  ['continue', 'a:\n\t- hunter2\n', 'syntax', /tab/, 2, 1],
  ['continue', 'a: "C:\\Users\\hunter2"\n', 'syntax', /Windows path/, 1, 7],
  ['continue', 'a: 1\nb: \0\0\n', 'syntax', /invisible character/, 2, 4],
  ['continue', 'a: 1\n"a": 2\n', 'duplicate-key', /appears twice/, 2, 1],
  ['continue', 'mcpServers:\n- name: acme\n- name: acme\n', 'duplicate-key', /server appears twice/, 3, 3],
  ['continue', 'a: 1\n---\nb: 2\n', 'several-documents', /second YAML document/, 2, 1],
  ['continue', '- a\n', 'wrong-root', /holds a list/, 1, 1],
  ['continue', 'a: 1\nmcpServers:\n  a: {}\n', 'wrong-container', /must hold a list/, 2, 1],
  ['continue', 'a: &a [{name: x}]\nmcpServers: *a\n', 'unsafe-edit', /other settings/, 2, 1],
  ['continue', 'mcpServers: &a\n- name: x\nb: *a\n', 'unsafe-edit', /other settings/, 1, 1],
  ['continue', '# not *this\na: *b\n', 'yaml-aliases', /points nowhere/, 2, 4],
  ['continue', 'a: &a [*a, *a]\n', 'yaml-aliases', /itself/, 1, 8],
  ['continue', bomb('x'), 'yaml-aliases', /too much/, 8, 10],
  ['continue', bomb('[]'), 'yaml-aliases', /too much/, 8, 10],
  ['continue', bomb('{}', (aliases) => `{<<: [${aliases}]}`), 'yaml-aliases', /too much/, 8, 15],
  ['continue', `a: &a 1\nb:\n${'- *a\n'.repeat(1001)}`, 'yaml-aliases', /too much/, 1003, 3],
])('%s refuses case %# as it is', async (agent, content, code, words, line, column) => {
  const box = sandbox({ [FILES[agent]]: content });
  const problem = await refusal(box, agent);
  expect(problem).toMatchObject({ code, line, column, message: expect.stringMatching(words) });
  if (!words.test('UTF-16')) expect(problem.message).toContain(`line ${problem.line}, column ${problem.column}`);
  expect(problem.message).not.toContain('hunter2');
  expect(fs.readFileSync(box.at(FILES[agent]))).toEqual(Buffer.from(content));
});

describe('what stands in the file’s place', () => {
  const file = FILES.cursor;
  test.each([
    ['a folder', (box) => box.write(file, null), 'not-a-file'],
    ['a pipe', (box) => execFileSync('mkfifo', [box.at(file)]), 'not-a-file'],
    ['a device', (box) => fs.symlinkSync('/dev/null', box.at(file)), 'not-a-file'],
    ['a read-only file', (box) => box.write(file, '{}', 0o444), 'read-only'],
    ['a link', (box) => fs.symlinkSync(box.write('dotfiles/mcp.json', '{}'), box.at(file)), 'symbolic-link'],
    ['a link to nothing', (box) => fs.symlinkSync('gone.json', box.at(file)), 'symbolic-link'],
    ['a link to itself', (box) => fs.symlinkSync('mcp.json', box.at(file)), 'link-loop'],
  ])('%s', async (_, prepare, code) => {
    const box = sandbox({ '.cursor': null });
    prepare(box);
    expect((await refusal(box, 'cursor')).code).toBe(code);
  });
});
