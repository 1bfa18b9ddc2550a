import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { sandbox } from '../../../e2e/support/test-sandbox.ts';
import { detectAgents, listStatusCommands } from './detect.ts';

const SECRET = 'made-up-secret';
const CLAUDE_LOGIN = { '.claude/.credentials.json': `{"claudeAiOauth":{"accessToken":"${SECRET}","expiresAt":1}}` };
const CODEX_LOGIN = { '.codex/auth.json': `{"OPENAI_API_KEY":"${SECRET}"}` };

/** Every test here also holds the whole result to having no secret. */
async function loginOf(box, id, options = {}) {
  const [found] = await detectAgents(box.host(), { agents: [id], ...options });
  expect(JSON.stringify(found)).not.toContain(SECRET);
  return { ...found.auth, problems: found.problems.map(({ code }) => code) };
}

describe('from files and variables', () => {
  test('a stored login counts even when it has expired', async () => {
    const box = sandbox(CLAUDE_LOGIN);
    expect(await loginOf(box, 'claude-code')).toEqual({
      state: 'logged-in',
      source: 'credential-file',
      method: 'account',
      path: box.at('.claude/.credentials.json'),
      problems: [],
    });
  });

  test('a file without a login is unknown, never logged out', async () => {
    const box = sandbox({ '.claude/.credentials.json': `{"mcpOAuth":{"token":"${SECRET}"}}` });
    expect(await loginOf(box, 'claude-code')).toEqual({ state: 'unknown', problems: [] });
  });

  test('a file that starts with a byte order mark is read', async () => {
    const box = sandbox({ '.codex/auth.json': `\ufeff${CODEX_LOGIN['.codex/auth.json']}` });
    expect(await loginOf(box, 'codex')).toMatchObject({ method: 'api-key' });
  });

  test.each([
    ['broken', (box) => box.write('.codex/auth.json', `{"OPENAI_API_KEY": ${SECRET}}`)],
    ['huge', (box) => box.write('.codex/auth.json', CODEX_LOGIN['.codex/auth.json'].padEnd(9 << 20))],
    ['a folder', (box) => box.write('.codex/auth.json', null)],
    ['a pipe', (box) => execFileSync('/usr/bin/mkfifo', [box.at('.codex/auth.json')])],
  ])('a file that is %s is a problem', async (_, make) => {
    const box = sandbox({ '.codex': null });
    make(box);
    expect(await loginOf(box, 'codex')).toEqual({ state: 'unknown', problems: ['credential-file-unreadable'] });
  });

  test('the agent’s own preference decides between a file and a variable', async () => {
    const box = sandbox(
      { ...CLAUDE_LOGIN, '.dsh/.credentials.yaml': SECRET },
      { ANTHROPIC_API_KEY: SECRET, DEEPSEEK_API_KEY: SECRET },
    );
    expect(await loginOf(box, 'claude-code')).toMatchObject({ source: 'env', variable: 'ANTHROPIC_API_KEY' });
    expect(await loginOf(box, 'deepseek-harness')).toMatchObject({ source: 'credential-file' });
  });

  test.each([
    [{ CLAUDE_CODE_USE_BEDROCK: '1' }, 'logged-in'],
    [{ CLAUDE_CODE_USE_BEDROCK: '0' }, 'unknown'],
    [{ CLAUDE_CODE_USE_BEDROCK: 'False' }, 'unknown'],
    [{ ANTHROPIC_API_KEY: ' ' }, 'unknown'],
  ])('%o gives %s', async (variables, state) => {
    expect(await loginOf(sandbox({ '.claude/projects': null }, variables), 'claude-code')).toMatchObject({ state });
  });

  test('a key says nothing of an agent that is not there, also beside another program of its name', async () => {
    const box = sandbox({}, { XAI_API_KEY: SECRET });
    box.command('grok', 'echo 0.0.34');
    expect(await loginOf(box, 'grok')).toEqual({ state: 'unknown', problems: [] });
  });
});

describe('from status commands', () => {
  const asking = { authProbe: 'commands' };

  function withCodex(status, files = {}, version = 'echo codex-cli 0.177.3') {
    const box = sandbox(files);
    box.command('codex', `if [ "$1" = --version ]; then ${version}; else echo "$@" >asked; ${status}; fi`);
    return box;
  }

  test('the answer beats a stored login, and the command is the one that was announced', async () => {
    const box = withCodex('echo Not logged in >&2; exit 1', CODEX_LOGIN);
    expect(await loginOf(box, 'codex', asking)).toEqual({ state: 'logged-out', source: 'command', problems: [] });
    const announced = listStatusCommands().find(({ id }) => id === 'codex');
    expect(announced.command).toBe(`codex ${box.read('asked').trim()}`);
    expect(announced.sideEffects).not.toEqual([]);
  });

  test('only the method is kept of an answer that holds a key', async () => {
    const box = withCodex(`echo "API key configured - ${SECRET}" >&2`);
    expect(await loginOf(box, 'codex', asking)).toEqual({
      state: 'logged-in',
      source: 'command',
      method: 'api-key',
      problems: [],
    });
  });

  test.each([
    [`echo "Error: ${SECRET}" >&2; exit 1`, 'login-probe-exited'],
    [`echo ${SECRET}`, 'login-probe-unrecognized'],
  ])('after `%s` the stored login stands', async (status, code) => {
    const login = await loginOf(withCodex(status, CODEX_LOGIN), 'codex', asking);
    expect(login).toMatchObject({ state: 'logged-in', source: 'credential-file', problems: [code] });
  });

  test.each([
    ['by default', undefined, {}],
    ['when the version probe failed', 'exit 1', asking],
  ])('none is run %s', async (_, version, options) => {
    const box = withCodex('echo Logged in', {}, version);
    expect([(await loginOf(box, 'codex', options)).state, box.exists('asked')]).toEqual(['unknown', false]);
  });
});

test.each(['files', 'commands'])('a custom reader cannot let a secret out (%s)', async (authProbe) => {
  const box = sandbox({ 'login.json': `{"token":"${SECRET}"}` });
  box.command('acme', `[ "$1" = -v ] && echo 1.0 || echo ${SECRET}`);
  const login = {
    files: [{ path: '~/login.json', reader: { read: (data) => data.token } }],
    status: { command: 'acme', args: ['whoami'], read: ({ stdout }) => stdout },
  };
  const definitions = [{ id: 'acme', name: 'Acme', commands: [{ name: 'acme', version: { args: ['-v'] } }], login }];
  expect(await loginOf(box, 'acme', { definitions, authProbe })).toMatchObject({ state: 'logged-in', method: 'other' });
});
