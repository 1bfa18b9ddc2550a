import { describe, expect, test } from 'vitest';
import { maskComment } from './mask-comment.ts';
import { MASK, maskArgument, maskText } from './mask-text.ts';
import { describeServer, holdsSecret, secretsOf } from './secrets.ts';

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
    expect(holdsSecret(server)).toBe(true);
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
  expect(holdsSecret(server)).toBe(false);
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
