import fs from 'node:fs';
import path from 'node:path';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { expect, test } from 'vitest';
import { config, stdio } from '../../../e2e/servers/servers.ts';
import { hostOf } from '../../../e2e/support/changes.ts';
import { FILES } from '../../../e2e/support/home.ts';
import { ROOT } from '../../../e2e/support/sandbox.ts';
import { sandbox } from '../../../e2e/support/test-sandbox.ts';
import { orThrow } from '../problem.ts';
import { FINDING_CODES } from '../problem-codes.ts';
import { createMemoryHost } from '../testing/memory-host.ts';
import { checkMachine } from './checkup.ts';
import { anonymize, reportJson } from './report.ts';
import { reportMarkdown } from './report-markdown.ts';
import { parseReport } from './report-schema.ts';

const read = (file) => fs.readFileSync(path.join(ROOT, file), 'utf8');
const V1 = read('e2e/cases/report-v1.json');
const open = (text) => parseReport(Buffer.from(text));
const withMessage = (message) => {
  const report = JSON.parse(V1);
  report.findings[0].message = message;
  return JSON.stringify(report);
};

test('a version 1 report opens, and loses nothing', () => {
  const checkup = orThrow(open(V1));
  expect(checkup).toMatchObject({
    agents: [{ detectedBy: 'binary', evidence: [{ onPath: true }] }],
    tests: [{ startMs: 812 }],
  });
  expect(JSON.parse(reportJson(checkup))).toEqual(JSON.parse(V1));
});

test('a saved report fits the published schema, and reads back the same', async () => {
  const box = sandbox({
    [FILES.cursor]: config({ good: stdio('noisy'), bad: stdio('crash', 'No database'), odd: 1 }),
    [FILES.codex]: '[broken',
    '.codex/auth.json': '{"tokens": {"access_token": "made-up"}}',
  });
  box.command('codex', 'echo codex-cli 0.177.3');
  const checkup = anonymize(hostOf(box), await checkMachine(hostOf(box), { startServers: true, project: '.' }));
  const validate = new Ajv2020({ validateFormats: false }).compile(JSON.parse(read('resources/schemas/report.json')));
  validate(JSON.parse(reportJson(checkup)));
  expect(validate.errors).toBeNull();
  expect(checkup.tests.map(({ state }) => state)).toEqual(['working', 'failed']);
  expect(orThrow(open(reportJson(checkup)))).toEqual(checkup);
});

test.each([
  ['linux', '/home/sam/notes /home/samantha', '~/notes /home/samantha'],
  ['linux', '/mnt/c/Users/Sam/a, -home-sam-work, sam@db', '/mnt/c/Users/‹user›/a, -home-‹user›-work, ‹user›@db'],
  [
    'linux',
    'a.b+c@example.co.uk, 12@163.com, jörg@bücher.de, /u/kim%40example.com',
    '‹email›, ‹email›, ‹email›, /u/‹email›',
  ],
  ['linux', '@acme/mcp@latest acme@1.0.0-beta.rc', '@acme/mcp@latest acme@1.0.0-beta.rc'],
  ['win32', 'C:\\Users\\sam\\a C:/Users/sam/b', '~\\a ~/b'],
])('on %s, %s is reported as %s', (platform, message, shown) => {
  const { findings } = anonymize(createMemoryHost({ platform }), orThrow(open(withMessage(message))));
  expect(findings[0].message).toBe(shown);
});

test.each(['codex', 'error', 'user'])('the report of a user named %s still opens', (name) => {
  const report = reportJson(anonymize(createMemoryHost({ home: `/home/${name}` }), orThrow(open(V1))));
  expect(orThrow(open(report)).agents).toMatchObject([{ id: 'codex', name: 'Codex CLI' }]);
});

test.each([
  ['a byte order mark and CRLF', Buffer.from(`\ufeff${V1.replaceAll('\n', '\r\n')}`)],
  ['a code fence', Buffer.from(`\`\`\`json\n${V1}\`\`\`\n`)],
  ['UTF-16', Buffer.from(`\ufeff${V1}`, 'utf16le')],
  ['big-endian UTF-16', Buffer.from(`\ufeff${V1}`, 'utf16le').swap16()],
  ['keys that it does not know', Buffer.from(V1.replace('{', '{"__proto__": {"id": 1}, "later": [1],'))],
])('a report opens with %s', (_, bytes) => {
  expect(orThrow(parseReport(bytes))).toEqual(orThrow(open(V1)));
});

test.each([
  ['empty', '', /not a report/],
  ['cut short', V1.slice(0, 400), /cut short/],
  ['a config', config({}), /not a report/],
  ['Markdown', reportMarkdown(orThrow(open(V1)), 'Patchbay'), /Markdown form/],
  ['null', 'null', /not a report/],
  ['deep', `${'['.repeat(100_000)}${']'.repeat(100_000)}`, /not a report/],
  ['endless', V1.replace('"servers": [', `"servers": [${'{},'.repeat(1_000_000)}`), /far more/],
  ['later', V1.replace('/v1', '/v2'), /later version/],
  ['damaged', V1.replace('"error"', '"<b>"'), /damaged at findings\.0\.severity\.$/],
])('a file that is %s gets a clear error', (_, text, words) => {
  expect(open(text).problem.message).toMatch(words);
});

test('hostile text stays text, on screen and in Markdown', () => {
  const checkup = orThrow(
    open(withMessage('\u001b[2J\u202e <img src=x> ![a](https://example.com) www.example.com @all |\n# b')),
  );
  expect(checkup.findings[0].message).toMatch(/^⟨U\+001B⟩\[2J⟨U\+202E⟩ <img/);
  expect(reportMarkdown(checkup, 'Patchbay')).toContain(
    '\\<img src=x\\> \\!\\[a\\](https\\://example.com) www\\.example.com \\@all \\| \\# b |',
  );
  expect(orThrow(open(withMessage('a'.repeat(1 << 20)))).findings[0].message).toHaveLength(8000);
});

test('the manual lists every code, with its severity', () => {
  const rows = read('docs/findings.md').matchAll(/^\| `([\w-]+)` +\| (error|warning|info) +\| \S.+ \|$/gm);
  expect(Object.fromEntries([...rows].map(([, code, severity]) => [code, severity]))).toEqual(FINDING_CODES);
});
