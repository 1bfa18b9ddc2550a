import { expect, test } from 'vitest';
import { hostOf } from '../../../e2e/support/changes.ts';
import { FILES } from '../../../e2e/support/home.ts';
import { sandbox } from '../../../e2e/support/test-sandbox.ts';
import { orThrow } from '../problem.ts';
import { exportSetup } from './export.ts';

async function exported(entry: object, project?: string) {
  const file = project ? `${project}/.cursor/mcp.json` : FILES.cursor;
  const box = sandbox({ [file]: JSON.stringify({ mcpServers: { notes: entry } }) });
  const { text, warnings } = orThrow(await exportSetup(hostOf(box), { project }));
  const { servers, inputs } = JSON.parse(text);
  return { ...servers.notes, inputs, warnings };
}

test.each([
  ['NOTES_KEY', 'abc'],
  ['PGPASS', 'plain'],
  ['CREDS', 'plain'],
  ['OPENAI', 'made9'],
  ['WP_APP', 'made upup four word'],
  ['X', 'correct-horse-battery'],
  ['PIN', '1234'],
  ['DATABASE_URL', 'postgres://sam:made-up@db/main'],
])('%s=%s is left out', async (name, value) => {
  expect((await exported({ command: 'notes', env: { [name]: value } })).env).toEqual({ [name]: `\${input:${name}}` });
});

test('settings are kept, and named', async () => {
  const env = { LEVEL: 'warn', AWS_REGION: 'eu-west-1', MAX_TOKENS: '4000', SHELF: '/srv/notes', ACCESS: 'read-only' };
  const warnings = [{ code: 'values-kept', message: expect.stringContaining(Object.keys(env).join(', ')) }];
  expect(await exported({ command: 'notes', env })).toMatchObject({ env, inputs: undefined, warnings });
});

test.each([
  [
    ['--api-key', 'made-up'],
    ['--api-key', '${input:NOTES_API_KEY}'],
  ],
  [
    ['db-mcp', '-p', 'madeup'],
    ['db-mcp', '-p', '${input:NOTES_P}'],
  ],
  [['postgres://sam:made-up@db/main'], ['postgres://sam:${input:NOTES_PASSWORD}@db/main']],
  [['{"apiKey":"made-up"}'], ['{"apiKey":"${input:NOTES_APIKEY}"}']],
  [
    ['-c', 'API_KEY=made-up notes --serve'],
    ['-c', 'API_KEY=${input:NOTES_API_KEY} notes --serve'],
  ],
  [
    ['--header', 'Authorization: Bearer made-up'],
    ['--header', 'Authorization: Bearer ${input:NOTES_AUTHORIZATION}'],
  ],
  [['-p', 'notes-mcp', 'serve', '-p', '8080', '--max-tokens', '4000'], undefined],
])('the arguments %j become %j', async (args, expected) => {
  expect((await exported({ command: 'notes', args })).args).toEqual(expected ?? args);
});

test('a key in an address is asked for by its parameter’s name', async () => {
  expect(await exported({ url: 'https://example.com/mcp?v=2&apiKey=made-up' })).toMatchObject({
    url: 'https://example.com/mcp?v=2&apiKey=${input:NOTES_APIKEY}',
    inputs: [{ label: 'notes: apiKey' }],
  });
});

test('a project’s relative path is relative to the project', async () => {
  expect((await exported({ command: 'node', args: ['./tools/s.js'] }, 'shop')).args).toEqual([
    '${home}/shop/tools/s.js',
  ]);
});
