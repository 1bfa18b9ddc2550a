import { describe, expect, test } from 'vitest';
import { keysOf } from './keys.ts';
import { maskComment } from './mask-comment.ts';
import { MASK, maskArgument, maskText } from './mask-text.ts';
import { describeServer, hiddenValuesOf, secretsOf } from './secrets.ts';

const local = (args, env = {}) => ({ name: 'acme', transport: 'stdio' as const, command: 'npx', args, env });

describe.each(['made-up-123', 'CANARY-k', 'q7Zp2LmX9vB4nR8tK1wY6cH3', 'plainletters'])('%s', (secret) => {
  test.each([
    'token=%',
    'Error: failed: api_key: %',
    'ACME_ID=%',
    'password="% and more"',
    'password="cut short %',
    'password="a\\"%"',
    '{"apiKey":"%","mode":"a"}',
    '{\\"apiKey\\":\\"%\\"}',
    'Authorization: Basic %',
    'sent Bearer %',
    'run --key %',
    'sh -c "acme --key %"',
    "['--token', '%']",
    'https://example.com/mcp?mode=a&k=%',
    'https://example.com/#access=%',
    'postgres://sam:%@db/main',
    'postgres://sam:a/b#%@db/main',
    'https://%@example.com',
    'root:%@tcp(db:3306)/main',
    'root:a@b%@unix(/run/db.sock)/main',
    '"root:%@/main"',
    '--source=sam:%@db:5432/main',
    'sam:%@localhost',
    'sam:%@db.example.com',
    'sam:%@10.0.0.5/main',
    'sam/%@db:1521/main',
    'jdbc:oracle:thin:sam/%@//db/main',
    "error: unknown option '--tokn=%'",
    "error: unknown option '-k%'",
  ])('is masked in the text %s', (template) => {
    expect(maskText(template.replace('%', secret))).not.toContain(secret);
  });

  test.each([
    ['--key', '%'],
    ['-k', '%'],
    ['--api-key=%'],
    ['-e', 'id=%'],
    ['--env=id=%'],
    ['-H', 'X-Id: %'],
    ['--headers', 'X-Api-Key', '%'],
    ['-u', 'sam:%'],
    ['--config', '{"apiKey":"%"}'],
    ['--key', '%', 'again-%'],
  ])('is masked in the arguments %j', (...templates) => {
    const server = local(templates.map((template) => template.replace('%', secret)));
    expect(describeServer(server)).not.toContain(secret);
    expect(secretsOf(server).join()).toContain(secret);
  });

  test.each(['// old key: %', '# the password was %', '// "ACME_ID": "%",', '// "args": ["--key", "%"]'])(
    'is masked in the comment %s',
    (template) => expect(maskComment(template.replace('%', secret), [])).not.toContain(secret),
  );

  test('is masked in an argument when a variable shows it to be one', () => {
    expect(describeServer(local([secret], { ACME_TOKEN: secret }))).toBe(`npx ${MASK}`);
  });
});

test.each([
  [{ DATABASE: 'postgres://sam:open%2Fsesame@db' }, 'login with open/sesame failed', 'sesame'],
  [{ KEY: 'first line\nsecond line' }, 'bad input near second line', 'second'],
  [{ KEY: 'open"sesame' }, '["open\\"sesame"]', 'sesame'],
  [{ KEY: 'open sesame/1' }, 'GET /open%20sesame%2F1', 'sesame'],
])('the secret in %j is masked in %s', (env, text, part) => {
  expect(maskText(text, secretsOf(local([], env)))).not.toContain(part);
});

test.each([
  '-y @modelcontextprotocol/server-filesystem@2026.8.31 /Users/sam/Documents C:\\Users\\sam\\Projects',
  '-y @auth0/auth0-mcp-server@latest npm-package-docs-mcp hf-mcp-server-tools',
  'run -i --rm -p 8080:80 -u 1000:1000 -e GITHUB_TOKEN -t acme:1.2 ghcr.io/github/github-mcp-server:v0.20.1',
  'npm:acme@1.2.3 npm:@acme/mcp@latest jsr:@acme/mcp@1 github:acme/mcp@feature/x git@github.com:acme/mcp.git',
  'acme/mcp:1.2@sha256:0123 github.com/acme/mcp@v1.2.0 /opt/node@22/bin/node lib/node@22/bin',
  'C:\\Users\\sam@acme.com\\a.js file:../@acme/mcp -v data:/srv/@acme/mcp lib/node_modules/@acme/mcp',
  '--from git+https://github.com/acme/acme-mcp@v1.2.0 acme --port=8080 --no-auth serve',
  'mcp-remote http://localhost:3000/@acme/mcp --transport http-only',
  '--key-file /etc/acme/a.pem --token-path=/run/a --token ${ACME_TOKEN}',
])('npx %s stays readable', (line) => {
  const server = local(line.split(' '));
  expect(describeServer(server)).toBe(`npx ${line}`);
  expect(keysOf(server)).toEqual([]);
});

test.each([
  '// Basic settings for the team. Don’t edit by hand!',
  '// For information on how to configure Zed, see https://zed.dev/docs/configuring-zed',
  '# TODO: ask about the GitHub server (needs v1.2.3, read-only).',
  '# Größe der Schrift, 字体大小',
])('the comment %s stays readable', (comment) => {
  expect(maskComment(comment, [])).toBe(comment);
});

test.each([
  "error: unknown option '--verbos'",
  "error: unknown option '-x'",
  'Error: listen EADDRINUSE 127.0.0.1:3000',
])('%s stays readable', (text) => expect(maskText(text)).toBe(text));

// Work that grew with the square of the length would take hours on these.
test.each([
  'a',
  'a=',
  '--a=',
  'a!',
  '!',
  ' ',
  '?',
  'a://a:',
  'a:@',
  '"',
  'key="\\',
  '--key ',
  '<aa>',
  '${input:',
  '\n',
])('a megabyte of %j is masked to its end', (piece) => {
  const text = `a${piece.repeat((1 << 20) / piece.length)}a</\n\ntoken=sesame`;
  const results = [
    maskText(text),
    maskComment(text, []),
    maskArgument(text.slice(1), ''),
    describeServer(local([text], { A: text })),
  ];
  expect(results.filter((result) => result.includes('sesame'))).toHaveLength(0);
});

test('an address with a hundred thousand secrets is masked', () => {
  const query = Array.from({ length: 100_000 }, (_, index) => `k=sesame${index}`).join('&');
  expect(describeServer(local([`https://example.com/?${query}`])).includes('sesame')).toBe(false);
});

test.each([
  [['--api-key', 'made-up'], {}],
  [['--token=made-up'], {}],
  [['-k', 'made-up'], {}],
  [['-u', 'sam:made-up'], {}],
  [['--header', 'Authorization: Bearer made-up'], {}],
  [['-e', 'DB_PASSWORD=made-up'], {}],
  [['--config', '{"apiKey":"made-up"}'], {}],
  [['-c', 'API_KEY=made-up notes --serve'], {}],
  [['postgres://sam:made-up@db/main'], {}],
  [['https://example.com/mcp?transport=sse&api_key=made-up'], {}],
  [[], { NOTES_KEY: 'made-up' }],
  [[], { PGPASS: 'made-up' }],
  [[], { DATABASE_URL: 'postgres://sam:made-up@db/main' }],
])('the key in %j %j is found by its name', (args, env) => {
  expect(keysOf(local(args, env))).toEqual(['made-up']);
});

test('a key is found by its shape, or because it answers a secret input', () => {
  const token = 'q7Zp2LmX9vB4nR8tK1wY6cH3';
  expect(keysOf(local([token]))).toEqual([token]);
  expect(keysOf(local([], { OPENAI: token }))).toEqual([token]);
  expect(keysOf(local([`https://example.com/s/${token}/mcp`]))).toEqual([token]);
  expect(keysOf({ ...local(['open sesame'], { WORD: 'plain' }), secrets: ['plain', 'sesame'] })).toEqual([
    'plain',
    'sesame',
  ]);
});

test.each([
  [[], { LOG_LEVEL: 'debug', MAX_TOKENS: '4096', AUTH_MODE: 'oauth', GIT_AUTHOR_NAME: 'Sam Doe' }],
  [[], { KEY_FILE: '/etc/acme/a.pem', GOOGLE_APPLICATION_CREDENTIALS: '/srv/account.json', TOKEN: '' }],
  [[], { TENANT_ID: '0b7f3c52-1d4e-4a8b-9c6d-2e5f7a9b1c3d', TOKEN: '${input:token}' }],
  [['--tenant-id', '0b7f3c52-1d4e-4a8b-9c6d-2e5f7a9b1c3d', 'https://example.com/mcp?read_only=true&v=2'], {}],
  [[`acme/mcp@sha256:${'3f'.repeat(32)}`, `git+https://example.com/acme@${'a1'.repeat(20)}`], {}],
  [['/nix/store/0c7c96gikmzv87i7lv3vq5s1cmfjd6zf-acme/index.js'], {}],
])('there is no key in %j %j', (args, env) => {
  expect(keysOf(local(args, env))).toEqual([]);
});

test('where a server could not connect stays readable in its own words, but not in a report', () => {
  const server = local(['db-mcp', 'db.test:5432'], { PGHOST: 'localhost', PGPORT: '5432', PGPASSWORD: 'made-up' });
  const said = 'cannot connect to localhost:5432 with made-up';
  expect(maskText(said, hiddenValuesOf(server))).toBe(`cannot connect to localhost:5432 with ${MASK}`);
  expect(describeServer(server)).toBe('npx db-mcp db.test:5432');
  expect(describeServer(server, 'report')).not.toContain('db.test');
});
