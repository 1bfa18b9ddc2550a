// Instructions as READMEs give them, through the built program.
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { entry, npx } from '../support/recipes.ts';
import { ROOT } from '../support/sandbox.ts';
import { KEYS, openTerminal } from '../support/terminal.ts';
import { sandbox } from '../support/test-sandbox.ts';

const { cases } = JSON.parse(readFileSync(`${ROOT}e2e/cases/pasted.json`, 'utf8'));
const ADD = ['add', '--from', '-', '--agent', 'cursor', '--no-resolve', '--yes', '--output', 'json'];
const entriesIn = (box) => (box.exists('.cursor/mcp.json') ? JSON.parse(box.read('.cursor/mcp.json')).mcpServers : {});
const launchOf = ({ url, headers = {}, command, args = [], env = {} }) =>
  url ? { url, headers } : { command, args, env };

async function add(text: string, ...more: string[]) {
  const box = sandbox();
  const { code, stdout } = await box.cli([...ADD, ...more], text);
  const { problem, warnings = [], files } = JSON.parse(stdout);
  return { code, problem, files, warnings: warnings.map((warning) => warning.code), entries: entriesIn(box) };
}

test.each(cases.map((item) => [item.kind, item]))('%s (%#)', async (_, { text, outcome, server }) => {
  const { code, problem, warnings, entries } = await add(text);
  if (outcome === 'stops' || (outcome === 'read-or-stops' && problem)) {
    expect([code, entries, problem.hint]).toEqual([2, {}, expect.stringMatching(/\.$/)]);
  } else if (outcome === 'warns') expect(warnings).toContain('not-stdio');
  else {
    const [[name, written]] = Object.entries(entries);
    expect([name, launchOf(written)]).toEqual([server.name ?? name, launchOf(server)]);
  }
});

test('--as-given overrules both guesses, and a value that flags give only gets a warning', async () => {
  expect((await add(npx(['{team}']))).problem.hint).toContain('--as-given');
  expect((await add(npx(['{team}']), '--as-given')).entries.notes.args).toContain('{team}');
  expect((await add('npx notes-mcp test')).problem.hint).toContain('--as-given');
  expect((await add('npx notes-mcp test', '--as-given')).entries.notes.args).toContain('test');
  expect(await add(npx([], { A: '<a>' }), '--env', 'A=YOUR_KEY')).toMatchObject({
    warnings: expect.arrayContaining(['may-be-example']),
    entries: { notes: { env: { A: 'YOUR_KEY' } } },
  });
  const flags = ['add', 'a', '--agent', 'cursor', '--yes', '--', 'a', '--sse', '/path/to/notes'];
  expect(await sandbox().cli(flags)).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/a placeholder in argument 2.*listens on a port/s),
  });
});

test.each([[['npx', '-y', 'YOUR_PACKAGE']], [['uvx', '<package>']]])('%j gets a warning', async (command) => {
  const args = ['add', 'notes', '--agent', 'cursor', '--no-resolve', '--dry-run', '--', ...command];
  expect(await sandbox().cli(args)).toMatchObject({ code: 0, stdout: expect.stringMatching(/example|placeholder/) });
});

test('a placeholder is answered unattended, and the diff hides the key but not the log level', async () => {
  const box = sandbox({}, { PATCHBAY_INPUT_TOKEN: 'plumtree' });
  const text = npx(['--team=<team>'], { HEADERS: '{"Authorization":"Bearer <token>"}', LOG_LEVEL: 'debug' });
  const { stdout } = await box.cli([...ADD.slice(0, -2), '--input', 'team=blue'], text);
  expect(entriesIn(box).notes).toMatchObject({
    args: ['-y', 'notes-mcp', '--team=blue'],
    env: { HEADERS: '{"Authorization":"Bearer plumtree"}' },
  });
  expect([stdout.includes('"LOG_LEVEL": "debug"'), stdout.includes('plumtree')]).toEqual([true, false]);
});

test('a folder that a flag names and that is not there gets a warning of its own', async () => {
  const { warnings } = await add(entry({ command: 'uv', args: ['run', '--directory', 'edit_this', 'notes.py'] }));
  expect(warnings).toEqual(['needs-folder', 'kept-as-pasted', 'may-be-example']);
});

test('kept values are named, --input changes one, and an update keeps that change', async () => {
  const version = (level: string) =>
    npx(['--team', 'a', '--slim', '1'], { AC: 'zhangsan', LEVEL: level, KEY: 'k8Jx2mQ7zW' });
  const box = sandbox();
  const { stdout } = await box.cli(
    [...ADD.slice(0, -2), '--input', 'team=blue', '--input', 'slim=', '--input', 'AC=sam'],
    version('info'),
  );
  expect(stdout).toMatch(/Kept as pasted: LEVEL and KEY\..*--input LEVEL=VALUE.*PATCHBAY_INPUT_KEY/s);
  expect(stdout).not.toContain('k8Jx');
  await box.cli([...ADD, '--update'], version('warn'));
  expect(launchOf(entriesIn(box).notes)).toMatchObject({
    args: ['-y', 'notes-mcp', '--team', 'blue'],
    env: { AC: 'sam', LEVEL: 'warn', KEY: 'k8Jx2mQ7zW' },
  });
});

test('a start limit is written where an agent has one, and named where it has none', async () => {
  const box = sandbox();
  const { stdout } = await box.cli(
    [...ADD, '--agent', 'codex'],
    '[mcp_servers.a]\ncommand = "a"\nstartup_timeout_ms = 90_000',
  );
  expect(box.read('.codex/config.toml')).toContain('startup_timeout_sec = 90');
  expect(JSON.parse(stdout).warnings).toMatchObject([
    { message: 'The start limit of 90 seconds is not written for Cursor.' },
  ]);
});

test('of several ways to one server the recommended one is taken, and --pick counts in the text’s order', async () => {
  const text = `${entry({ command: 'bunx', args: ['notes-mcp'] })}\n\nOr:\n\n${npx([])}`;
  expect(await add(text)).toMatchObject({ warnings: ['several-ways'], entries: { notes: { command: 'npx' } } });
  expect((await add(text, '--pick', '1')).entries.notes.command).toBe('bunx');
  expect((await add(text, '--pick', '3')).problem.message).toContain('2. notes: npx -y notes-mcp');
  expect(await add(text, 'notes')).toMatchObject({
    warnings: ['several-ways'],
    entries: { notes: { command: 'bunx' } },
  });
});

test('doctor finds the same examples, and calls one that may be real only a warning', async () => {
  const env = { A: 'Bearer YOUR_NOTES_PAT', DB_PASSWORD: 'password', PATTERN: '(?<year>[0-9]+)', EMPTY_KEY: '' };
  const box = sandbox({
    '.cursor/mcp.json': JSON.stringify({ mcpServers: { a: { command: process.execPath, env } } }),
  });
  const { findings } = JSON.parse((await box.cli(['doctor', '--output', 'json'])).stdout);
  expect(findings.filter(({ code }) => code === 'placeholder-unfilled')).toMatchObject([
    { severity: 'error', message: expect.stringContaining('variable A') },
    { severity: 'warning', message: expect.stringContaining('variable DB_PASSWORD') },
  ]);
});

describe('on a terminal', () => {
  const text = npx(['/Users/username/Notes', '{team}'], { AUTH: 'Bearer <YOUR_TOKEN>' });

  test.each([
    ['a file', 'readme.md', undefined],
    ['a pipe', '-', 'readme.md'],
  ])('it asks for each example in %s, hides the secret, and lets agents be unticked', async (_, from, piped) => {
    const box = sandbox({ 'readme.md': `${npx(['--slim'])}\n${text}`, notes: null, '.local/zed.app': null });
    box.command('claude', 'echo "2.1.358 (Claude Code)"');
    const terminal = openTerminal(box, ['add', '--from', from, '--no-resolve'], piped);
    await terminal.answer('Which way?', KEYS.enter);
    await terminal.answer('had /Users/username/Notes', `~/nowhere${KEYS.enter}`);
    await terminal.answer('There is no such folder', KEYS.enter);
    await terminal.answer('had /Users/username/Notes', ` ~/notes ${KEYS.enter}`);
    await terminal.answer('had {team}', KEYS.enter);
    await terminal.answer('keep it as it is', KEYS.down + KEYS.enter);
    await terminal.answer('Bearer ___', `plumtree${KEYS.enter}`);
    await terminal.answer('Which agents?', KEYS.down + KEYS.space + KEYS.enter);
    await terminal.answer('Change 1 file?', `y${KEYS.enter}`);
    const { code, screen } = await terminal.finished();
    expect([code, screen.includes('plum'), box.exists('.config/zed')]).toEqual([0, false, false]);
    expect(JSON.parse(box.read('.claude.json')).mcpServers.notes).toMatchObject({
      args: ['-y', 'notes-mcp', box.at('notes'), '{team}'],
      env: { AUTH: 'Bearer plumtree' },
    });
  });

  test('it asks for a key whose variable is not set, and offers to change what was pasted', async () => {
    const box = sandbox({ 'a.json': npx([], { NOTES_KEY: '${MY_KEY}', AC: 'zhangsan' }) });
    const terminal = openTerminal(box, ['add', '--from', 'a.json', '--agent', 'cursor', '--no-resolve']);
    await terminal.answer('no variable MY_KEY', `plumtree${KEYS.enter}`);
    await terminal.answer('AC: zhangsan', KEYS.space + KEYS.enter);
    await terminal.answer('empty leaves it out', `2${KEYS.enter}`);
    await terminal.answer('Change 1 file?', `y${KEYS.enter}`);
    const { screen } = await terminal.finished();
    expect(screen).not.toMatch(/plumtree|as pasted|not set here/);
    expect(entriesIn(box).notes.env).toEqual({ NOTES_KEY: 'plumtree', AC: 'zhangsan2' });
  });

  test('Ctrl-C at a question writes nothing, and --yes asks none', async () => {
    const box = sandbox({ 'readme.md': text });
    const args = ['add', '--from', 'readme.md', '--agent', 'cursor'];
    const terminal = openTerminal(box, args);
    await terminal.answer('Folder', KEYS.interrupt);
    expect((await terminal.finished()).code).toBe(130);
    expect((await openTerminal(box, [...args, '--yes']).finished()).code).toBe(2);
    expect(box.exists('.cursor')).toBe(false);
  });
});

test('Ctrl-D at a question ends the command as Ctrl-C does', async () => {
  const box = sandbox({ 'a.json': '{"mcpServers":{"a":{"command":"a","env":{"API_KEY":"<your key>"}}}}' });
  const terminal = openTerminal(box, ['add', '--from', 'a.json', '--agent', 'cursor']);
  await terminal.answer('The instructions had', '\x04');
  expect((await terminal.finished()).code).toBe(130);
});
