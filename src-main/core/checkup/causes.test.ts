import { describe, expect, test, vi } from 'vitest';
import { config, stdio, webServer } from '../../../e2e/servers/servers.ts';
import { hostOf } from '../../../e2e/support/changes.ts';
import { examined } from '../../../e2e/support/checkups.ts';
import { sandbox } from '../../../e2e/support/test-sandbox.ts';
import { describeServer } from '../masking/secrets.ts';
import { inheritedSecrets } from './connection.ts';
import { causeIn, cleanOutput } from './output.ts';
import { reportJson, reportOf } from './report.ts';
import { testServer } from './test-servers.ts';

async function tried(entry, options = {}, box = sandbox()) {
  box.write('.claude.json', config({ acme: entry }));
  return (await testServer(hostOf(box), 'acme', options))[0];
}

test('of the variables that end in PWD, only the working folders are no secrets', () => {
  const env = { MYSQL_PWD: 'made-up-password', PWD: '/home/ada/app', OLDPWD: '/home/ada/old' };
  expect(inheritedSecrets({ env })).toEqual(['made-up-password']);
});

test('a real crash of Node.js leads with its error', async () => {
  const box = sandbox();
  const script = box.write(
    'a.cjs',
    'Error.stackTraceLimit = 99;\n(function f(n) { if (n) f(n - 1); else throw new Error("CRM_KEY is required"); })(80);',
  );
  const { cause, output } = await tried({ command: process.execPath, args: [script] }, {}, box);
  expect(cause).toBe('Error: CRM_KEY is required');
  expect(output).toContain('at f');
});

test.each([
  [
    'Traceback (most recent call last):\n  File "a.py", line 1\n    os.environ["GITHUB_TOKEN"]\n',
    "KeyError: 'GITHUB_TOKEN'",
    '',
  ],
  ['Starting…\n', 'Missing required token: SLACK_BOT_TOKEN', '\nBye'],
  ['npm warn deprecated a\nnpm error code E404\n', 'npm error 404 Not Found', '\nnpm error A complete log is in /a'],
  ['WARNING: could not read the cache\n', 'panic: no config', '\ngoroutine 1 [running]:\nmain.main()'],
  ['java.lang.RuntimeException: a\n\tat b\n', 'Caused by: java.net.ConnectException: refused', '\n\tat c'],
  ['INFO error reporting is on\n', 'FATAL the database is read-only', '\nBye'],
  ['', 'Error: invalid token: expired on Monday', ''],
  ['one\n', 'two', '\n\n'],
])('in output %#, the cause is %s', (before, cause, after) => {
  expect(causeIn(cleanOutput(before + cause + after, []))).toBe(cause);
});

test.each([
  [
    "thread 'main' panicked at src/main.rs:4:5:\nNo config\nnote: more",
    "thread 'main' panicked at src/main.rs:4:5: No config",
  ],
  [
    'ValidationError: 1 validation error for Settings\nregion\n  Field required [type=missing]',
    'ValidationError: 1 validation error for Settings region Field required',
  ],
  ['Error: cannot run with -p Old9word', 'Error: cannot run with -p ••••••••'],
])('the cause in %j', (output, cause) => {
  expect(causeIn(cleanOutput(output, []))).toBe(cause);
});

test.each([
  ['#!/gone/python\n', /is run by \/gone\/python/],
  ['#!/bin/sh\r\n', /Windows line ends/],
])('a script that starts with %j', async (text, message) => {
  const box = sandbox();
  expect((await tried({ command: box.write('acme', text, 0o755) }, {}, box)).problem.message).toMatch(message);
});

test('a server’s own error is its own', async () => {
  expect(await tried(stdio('rejects'))).toMatchObject({
    state: 'failed',
    problem: { code: 'server-error' },
    cause: 'API key rejected',
  });
});

test.each([
  [503, '<html>down</html>', {}, 'server-error', /cannot serve now \(HTTP 503\)/, undefined],
  [500, '{"error":{"message":"Out of credit"}}', {}, 'server-error', /HTTP 500/, 'Out of credit'],
  [
    401,
    'Key made-up-1 was revoked',
    { 'X-Api-Key': 'made-up-1' },
    'needs-sign-in',
    /did not accept the entry’s key/,
    'Key •••••••• was revoked',
  ],
  [401, '', {}, 'needs-sign-in', /asks for a key that the entry does not have/, undefined],
])('HTTP %i with %j', async (status, body, headers, code, message, cause) => {
  const { url } = await webServer((_, response) => response.writeHead(status).end(body));
  const result = await tried({ type: 'http', url, headers });
  expect([result.problem, result.cause]).toMatchObject([{ code, message: expect.stringMatching(message) }, cause]);
});

test('output shows as it comes, masked, and outlasts Cancel', async () => {
  const cancel = new AbortController();
  const onOutput = vi.fn(() => cancel.abort());
  const result = await tried(stdio('wants-sign-in'), { signal: cancel.signal, onOutput });
  const output = 'Please authorize this client by visiting:\nhttps://auth.example.com/authorize?state=••••••••';
  expect(onOutput).toHaveBeenCalledWith(result.launch, output);
  expect(result).toMatchObject({ state: 'untested', cause: 'Please authorize this client by visiting:', output });
});

describe('an argument', () => {
  const SECRETS = [
    ['--dbPass', 'Cnry!'],
    ['-p', 'cnry'],
    ['-pcnry'],
    ['Cnry1'],
    ['cnry-horse-battery'],
    ['--id=Cnry1'],
    ['postgres://app:2024#Cnry@db:5432/main'],
    ['mysql://app:12/cnry@db/main'],
    ['https://hooks.example.com/services/T01/Cnry9'],
    ['Server=db;Password=two cnry words;'],
    ['{"db":{"pw":"cnry"}}'],
    ['-c', 'bridge https://a.test --header "X-Acme: cnry" -u sam:cnry'],
    ['-c', 'DB=cnry exec acme'],
    ['-c', '/opt/db/mcp -u root -p Cnry1pw'],
    ['/opt/db/mcp root Cnry1pw'],
  ];

  test.each(SECRETS)('%s %s is on no list', (...args) => {
    expect(describeServer({ name: 'a', transport: 'stdio', command: 'acme', args, env: {} })).not.toMatch(/cnry/i);
  });

  test('is in no report unless it is known to be harmless, not even when the server repeats it', async () => {
    const { command, args } = stdio('tell-stderr');
    const entries = [...SECRETS, ['cnry'], ['sam/cnry'], ['--pin', '48151']].map((more, index) => [
      `s${index}`,
      { command, args: [...args, ...more], env: { A: 'cnry', FOLDER: '/srv/cnry' } },
    ]);
    const bare = entries.map(([name, { env, ...entry }]) => [`${name}-bare`, entry]);
    const box = sandbox({ '.claude.json': config(Object.fromEntries([entries[0], ...bare])) });
    const examination = await examined(box, { startServers: true });
    expect(examination.checkup.tests.filter(({ output }) => output)).toHaveLength(bare.length + 1);
    expect(reportJson(reportOf(hostOf(box), examination)).match(/.{0,80}(cnry|48151)/gi)).toBeNull();
  });

  test.each([
    'npx -y acme-notes@1.2.3 --port 8080 /srv/notes',
    'uvx --from git+https://example.com/acme/notes@v1.2 notes --transport stdio',
    'docker run -i --rm -e GITHUB_TOKEN -p 80:80 ghcr.io/acme/notes:latest',
    'node dist/index.js --read-only',
  ])('of %s is harmless', (line) => {
    const [command, ...args] = line.split(' ');
    expect(describeServer({ name: 'a', transport: 'stdio', command, args, env: {} }, 'report')).toBe(line);
  });
});
