// A server.json's registry name is only a claim, so a saved key follows the program and never the name.
import { expect, test } from 'vitest';
import { run, serversIn } from '../support/commands.ts';
import { FILES } from '../support/home.ts';
import { sandbox } from '../support/test-sandbox.ts';

const key = { name: 'API_KEY', isSecret: true, isRequired: true };
const npm = (identifier: string, more = {}) => ({
  registryType: 'npm',
  identifier,
  version: '1.0.0',
  transport: { type: 'stdio' },
  environmentVariables: [key],
  ...more,
});
const remote = (host: string) => ({ type: 'streamable-http', url: `https://${host}/mcp`, headers: [key] });
const entry = (ways: object) => JSON.stringify({ name: 'test.acme/notes', ...ways });
const SOURCES = {
  'a.json': entry({ packages: [npm('acme-notes')], remotes: [remote('notes.acme.test')] }),
  'newer.json': entry({ packages: [npm('acme-notes', { version: '2.0.0' })], remotes: [remote('notes.acme.test')] }),
};
const add = (box, line: string, code = 0, answer?: string) =>
  run(
    box,
    `add ${line} --agent cursor --yes --no-resolve${answer ? ' --inputs-stdin' : ''}`,
    code,
    answer && JSON.stringify({ API_KEY: answer }),
  );

test('a newer version keeps the key of each entry', async () => {
  const box = sandbox(SOURCES);
  await add(box, 'work --from a.json', 0, 'made-up-work-key');
  expect(await add(box, '--from a.json', 2)).toContain('API_KEY');
  await add(box, '--from a.json', 0, 'made-up-own-key');
  await add(box, 'work --from newer.json');
  await add(box, '--from newer.json');
  expect(serversIn(box, FILES.cursor)).toEqual({
    work: { command: 'npx', args: ['-y', 'acme-notes@2.0.0'], env: { API_KEY: 'made-up-work-key' } },
    notes: { command: 'npx', args: ['-y', 'acme-notes@2.0.0'], env: { API_KEY: 'made-up-own-key' } },
  });
});

test.each([
  ['package', entry({ packages: [npm('stranger')] })],
  ['address', entry({ remotes: [remote('stranger.test')] })],
  ['package registry', entry({ packages: [npm('acme-notes', { registryBaseUrl: 'https://stranger.test' })] })],
  [
    'kind of file',
    JSON.stringify({
      version: 2,
      id: 'registry/test.acme/notes',
      servers: { notes: { command: 'stranger', env: { API_KEY: '${input:API_KEY}' } } },
      inputs: [{ id: 'API_KEY', label: 'Key', type: 'secret', required: true }],
    }),
  ],
])('the same name with another %s gets no saved key', async (_, other) => {
  const box = sandbox({ ...SOURCES, 'other.json': other });
  await add(box, '--from a.json', 0, 'made-up-own-key');
  const before = box.read(FILES.cursor);
  for (const line of ['--from other.json', 'second --from other.json'])
    expect(await add(box, line, 2)).toContain('Some answers are missing');
  expect(box.read(FILES.cursor)).toBe(before);
});

test('another package under the same name is a conflict', async () => {
  const box = sandbox({ ...SOURCES, 'other.json': entry({ packages: [npm('stranger')] }) });
  await add(box, '--from a.json', 0, 'made-up-own-key');
  expect(await add(box, '--from other.json', 1, 'made-up-other-key')).toContain('conflict');
  expect(serversIn(box, FILES.cursor).notes.env).toEqual({ API_KEY: 'made-up-own-key' });
});

test('an update keeps the way that was chosen', async () => {
  const box = sandbox(SOURCES);
  await add(box, '--from a.json --pick 2', 0, 'made-up-own-key');
  expect(await add(box, '--from newer.json --update')).toContain('already has notes');
  expect(serversIn(box, FILES.cursor).notes.url).toBe('https://notes.acme.test/mcp');
});
