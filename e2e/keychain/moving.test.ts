import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { BUILT_IN_AGENTS } from '../../src-main/core/catalog/built-in.ts';
import { run, serversFile } from '../support/commands.ts';
import { computer, FILES, KEY, NEW_KEY, THREE } from './computer.ts';

const ALL = Object.values(FILES);

test('a move takes the key out of every file, and names the changes that can no longer be undone', async () => {
  const box = await computer();
  await box.addNotes();
  await run(box, ['add', 'other', ...THREE, '--yes', '--', box.show]);
  const [other, notes] = (await box.json('history')).changes.map(({ id }) => id);
  expect((await box.json('keys')).keys).toMatchObject([
    { server: 'notes', name: 'NOTES_KEY', places: Array(3).fill({ in: 'file' }) },
  ]);

  const review = await run(box, 'keys notes --move --dry-run');
  expect(review).toContain(`can then no longer be undone: add notes (${notes}`);
  expect(review).not.toContain(other);
  expect([box.keyring.keys(), box.exists('.local/share/patchbay')]).toEqual([[], false]);

  expect(await run(box, 'keys notes --move --yes --verbose')).not.toContain(KEY);
  expect([box.holding(), box.keyring.keys()]).toEqual([[], [KEY]]);
  expect(ALL.map((file) => box.started(file))).toEqual(Array(3).fill(`${KEY}|`));
  expect(await run(box, 'keys notes --move --yes')).toContain('Nothing was written');
  await run(box, `undo ${other} --yes`);
  await run(box, `undo ${notes} --yes`, 1);
  await run(box, 'remove notes --yes');
  await run(box, 'undo --yes');
  expect([box.started(FILES.codex), box.holding()]).toEqual([`${KEY}|`, []]);
});

test.each(['keys --restore --yes', 'undo --yes'])(
  '`%s` gives the user’s own files back byte for byte',
  async (back) => {
    const files = {
      [FILES.claude]: `{"mcpServers":{"notes":{"command":"show","env":{"NOTES_KEY":"${KEY}"}},"docs":{"type":"http","url":"https://docs.test/mcp","headers":{"Authorization":"Bearer ${NEW_KEY}","X-Team":"a"}}}}`,
      [FILES.codex]: `[mcp_servers.notes] # mine\ncommand = 'show'\nargs = [\n  "-v", # loud\n  '--token=${KEY}',\n]\n\n[mcp_servers.notes.env]\nNOTES_KEY = '${KEY}' # from Sam\n`,
      [FILES.cursor]: `{\r\n\t"mcpServers": {\r\n\t\t"notes": { "command": "show", "args": [], "env": { "NOTES_KEY": "${KEY}" } }\r\n\t}\r\n}\r\n`,
      '.config/goose/config.yaml': `extensions:\n  notes:\n    name: notes\n    type: stdio\n    enabled: true\n    cmd: show\n    args:\n      - -y # quietly\n      - --token\n      - ${KEY}\n    envs:\n      NOTES_KEY: '${KEY}'\n`,
    };
    const box = await computer(files);
    await run(box, 'keys --move --yes');
    expect([box.holding(), box.holding(NEW_KEY), box.keyring.keys()]).toEqual([[], [], [KEY, NEW_KEY]]);
    expect(box.started(FILES.codex)).toBe(`${KEY}|-v --token=${KEY}`);
    await run(box, back);
    expect(Object.keys(files).map(box.read)).toEqual(Object.values(files));
    expect([box.keyring.keys(), box.exists('.local/share/patchbay')]).toEqual([[], false]);

    await run(box, `undo ${(await box.json('history')).changes[0].id} --yes`);
    expect([box.holding(), box.started(FILES.cursor)]).toEqual([[], `${KEY}|`]);
  },
);

test('a header stays in Claude Code’s file while Grok starts that entry too', async () => {
  const box = await computer();
  box.command('grok', 'echo "grok 1.0.46 (2765805b9442) [stable]"');
  box.write('.grok/sessions', null);
  const add = (name, ...more) =>
    run(box, [
      ...`add ${name} --agent claude-code --yes --keychain --url https://${name}.test/mcp`.split(' '),
      `--header=Authorization: Bearer ${KEY}`,
      ...more,
    ]);
  expect(await add('docs')).toContain('Claude Code keeps a plain copy of the key of docs: Grok starts this entry too');
  expect(box.entry(FILES.claude, 'docs').headers).toEqual({ Authorization: `Bearer ${KEY}` });
  expect(await run(box, 'keys')).toContain('stays in plain text for Claude Code: Grok starts this entry too');

  await run(box, 'copy docs --agent grok --yes');
  await run(box, 'keys --move --yes');
  await add('wiki', '--agent', 'grok');
  expect(box.read(FILES.claude)).not.toContain(KEY);
  expect(box.entry('.grok/config.toml', 'wiki').headers).toEqual({ Authorization: `Bearer ${KEY}` });
});

test('`doctor` tells of a Grok that came after the move, until it has its own entry', async () => {
  const box = await computer();
  const add = 'add docs --agent claude-code --yes --keychain --url https://docs.test/mcp'.split(' ');
  await run(box, [...add, `--header=Authorization: Bearer ${KEY}`]);
  await run(box, [
    'add',
    'local',
    '--agent=claude-code',
    '--yes',
    '--keychain',
    `--env=NOTES_KEY=${KEY}`,
    '--',
    box.show,
  ]);
  const unsent = async () => (await box.json('doctor')).findings.filter(({ code }) => code === 'key-not-sent');
  expect(await unsent()).toEqual([]);

  box.command('grok', 'echo "grok 1.0.46 (2765805b9442) [stable]"');
  box.write('.grok/sessions', null);
  expect(await unsent()).toMatchObject([
    { agent: 'claude-code', server: 'docs', hint: 'Copy the server to Grok, or put its key back into the files.' },
  ]);
  await run(box, 'copy docs --agent grok --yes');
  expect(await unsent()).toEqual([]);
  expect(box.entry('.grok/config.toml', 'docs').headers).toEqual({ Authorization: `Bearer ${KEY}` });
});

test('a remote server uses the agent’s helper, and the others are said to keep a plain copy', async () => {
  const box = await computer();
  const added = await run(box, [
    'add',
    'docs',
    ...THREE,
    '--yes',
    '--keychain',
    '--url',
    'https://docs.test/mcp',
    '--header',
    `Authorization: Bearer ${KEY}`,
  ]);
  expect(added).toContain('Cursor keeps a plain copy of the key of docs: it cannot take a header from a command');
  expect(box.holding()).toEqual([FILES.cursor]);
  const helper = (command: string) =>
    JSON.parse(execFileSync('/bin/sh', ['-c', command], { env: box.env, encoding: 'utf8' }));
  expect(helper(box.entry(FILES.claude, 'docs').headersHelper)).toEqual({ Authorization: `Bearer ${KEY}` });
  expect((await box.json('list')).servers.flatMap(({ marks }) => marks)).toEqual([]);

  await run(box, 'set docs --header-stdin Authorization --yes', 0, `Bearer ${NEW_KEY}`);
  expect(helper(box.entry(FILES.codex, 'docs').http_headers_helper)).toEqual({ Authorization: `Bearer ${NEW_KEY}` });
  expect(box.entry(FILES.cursor, 'docs').headers).toEqual({ Authorization: `Bearer ${NEW_KEY}` });
  await run(box, 'undo --yes');
  expect(await run(box, 'copy docs --agent gemini-cli --yes')).toContain('Gemini CLI keeps a plain copy');
  expect(box.entry('.gemini/settings.json', 'docs').headers).toEqual({ Authorization: `Bearer ${KEY}` });
  await run(box, 'undo --yes');
  await run(box, 'undo --yes');
  expect(ALL.filter(box.exists)).toEqual([]);
});

test('a move takes the key out of Claude Code’s own backups, and names a copy that was made by hand', async () => {
  const box = await computer();
  await box.addNotes();
  const backup = box.write('.claude/backups/.claude.json.backup.1798915200000', box.read(FILES.claude));
  box.write('.cursor/mcp.json.bak', box.read(FILES.cursor));
  expect(await run(box, 'keys --move --yes')).toContain('~/.cursor/mcp.json.bak looks like a copy');
  expect(box.holding()).toEqual(['.cursor/mcp.json.bak']);

  box.write(FILES.claude, box.read(backup));
  await box.cli(['doctor', '--no-version-probe', '--fix', '--yes']);
  expect(box.started(FILES.claude)).toBe(`${KEY}|`);
  expect(await run(box, 'set notes --env notes.dir=here --yes', 1)).toContain(
    'could not pass on the variable notes.dir',
  );
});

test('a key in the address stays, and so does one behind the user’s own helper', async () => {
  const servers = {
    search: { type: 'http', url: `https://search.test/mcp?api_key=${KEY}` },
    docs: { type: 'http', url: 'https://docs.test/mcp', headers: { 'X-Api-Key': NEW_KEY }, headersHelper: 'mine' },
  };
  const box = await computer({ [FILES.claude]: serversFile(servers) });
  const said = await run(box, 'keys --move --yes', 1);
  expect(said).toMatch(
    /search: the key is part of the address.*docs: the entry has a command for its headers already/s,
  );
  expect([box.read(FILES.claude), box.keyring.keys()]).toEqual([serversFile(servers), []]);
});

test('a password that is also an ordinary word is moved only where it is the password', async () => {
  const env = { DB_USER: 'postgres', DB_PASSWORD: 'postgres', NOTES_KEY: 'YOUR_API_KEY_HERE' };
  const args = ['mcp/postgres', 'postgres://sam:Hunter2-secret@db.test/main'];
  const box = await computer({ [FILES.cursor]: serversFile({ notes: { command: 'show', args, env } }) });
  await run(box, 'keys --move --yes');
  expect(box.keyring.keys()).toEqual(['Hunter2-secret', 'postgres']);
  expect(box.entry(FILES.cursor).env).toEqual({ ...env, DB_PASSWORD: expect.stringMatching(/^__keychain\./) });
  expect(box.started(FILES.cursor)).toBe(`YOUR_API_KEY_HERE|${args.join(' ')}`);
});

test('a move reaches an entry that is off, a private one and one that ours replaced, and names a shared one', async () => {
  const notes = { command: 'show', args: ['old'], env: { NOTES_KEY: KEY } };
  const box = await computer({
    [FILES.cursor]: serversFile({ notes }),
    'work/.git/HEAD': 'ref: refs/heads/main\n',
    'work/.mcp.json': serversFile({ notes }),
  });
  box.write(FILES.claude, JSON.stringify({ projects: { [box.at('work')]: { mcpServers: { notes } } } }));
  await box.addNotes('--replace', '--agent', 'claude-desktop');
  await run(box, 'disable notes --agent claude-desktop --yes');
  expect(await run(box, 'keys notes --move --yes')).toContain('which is moved by itself');
  expect(box.holding()).toEqual(['work/.mcp.json']);
  expect(await run(box, 'keys notes --move --project work --yes')).toContain('git shares this file');
  await run(box, 'enable notes --agent claude-desktop --yes');
  await run(box, 'remove notes --agent cursor --restore --yes');
  expect([box.started('.config/Claude/claude_desktop_config.json'), box.started(FILES.cursor)]).toEqual([
    `${KEY}|`,
    `${KEY}|old`,
  ]);
  expect(box.holding()).toEqual(['work/.mcp.json']);
});

test('a launcher neither slips past a rule for commands nor misses one', async () => {
  const box = await computer();
  await box.addNotes();
  const rule = (name: string) =>
    box.write(
      '../system/etc/claude-code/managed-settings.json',
      JSON.stringify({ [name]: [{ serverCommand: [box.show] }] }),
    );
  rule('allowedMcpServers');
  expect(await run(box, 'keys --move --yes')).toContain('Claude Code keeps a plain copy of the key of notes: a rule');
  expect(box.holding()).toEqual([FILES.claude]);
  rule('other');
  await run(box, 'keys --move --yes');
  rule('deniedMcpServers');
  expect(await box.findings()).toContainEqual(
    expect.objectContaining({ code: 'blocked-by-policy', agent: 'claude-code' }),
  );
});

test('every agent’s entry takes the launcher, is read as the same server, and gets its bytes back', async () => {
  const box = await computer();
  const agents = BUILT_IN_AGENTS.filter(({ mcp }) => mcp).flatMap(({ id }) => ['--agent', id]);
  const program = box.command('my tools/notes', 'true');
  await box.cli([
    'add',
    'notes',
    ...agents,
    '--yes',
    '--env',
    `NOTES_KEY=${KEY}`,
    '--',
    program,
    '--dir',
    'two words',
    `--token=${KEY}`,
  ]);
  await box.cli(['add', 'lone', ...agents, '--yes', '--env', `NOTES_KEY=${KEY} it's $HOME`, '--', program]);
  const files = box.holding().filter((file) => !file.includes('patchbay'));
  const state = async () => [
    (await box.json('list')).servers.map(({ agent, name, marks }) => [agent, name, marks]),
    await box.findings(),
  ];
  const [texts, before] = [files.map(box.read), await state()];
  expect(files.length).toBeGreaterThan(35);
  await run(box, 'keys --move --yes');
  expect([box.holding(), await state()]).toEqual([[], before]);
  await run(box, 'keys --restore --yes');
  expect(files.map(box.read)).toEqual(texts);
});
