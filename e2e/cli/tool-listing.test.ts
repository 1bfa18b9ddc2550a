import { expect, test } from 'vitest';
import { config, listing, logged, tool } from '../servers/servers.ts';
import { FILES } from '../support/home.ts';
import { sandbox } from '../support/test-sandbox.ts';

const KEY = 'q8Zr41xKp0Lm7vTw2Hs9';

function home() {
  const box = sandbox();
  const tools = [
    tool('read_note', { description: `Gives one note, with ${KEY}.\u001b[2J`, annotations: { readOnlyHint: true } }),
    tool('delete_all', { description: 'x'.repeat(3928) }),
  ];
  const notes = { ...listing(box, tools), env: { NOTES_KEY: KEY } };
  for (const agent of ['claude-code', 'gemini-cli'] as const) box.write(FILES[agent], config({ notes }));
  return box;
}

test('each tool is listed once with its cost, and the cost falls when it is switched off', async () => {
  const box = home();
  const { code, stdout } = await box.cli(['tools', 'notes']);
  expect(code).toBe(0);
  expect(stdout).toContain('notes has 2 tools. It starts. Your key has not been tried.');
  expect(stdout).toContain('About 1,000 tokens with every message in Gemini CLI.');
  expect(stdout).toMatch(/read_note +about \d+ tokens, says that it only reads\n +Gives one note/);
  expect([stdout.includes(KEY), stdout.includes('\u001b')]).toEqual([false, false]);

  await box.cli(['tools', 'notes', '--off', 'delete_all', '--agent', 'gemini-cli', '--yes']);
  expect((await box.cli(['tools', 'notes'])).stdout).toMatch(/About \d\d tokens .*delete_all .*off in Gemini CLI/s);
  const { tests } = JSON.parse((await box.cli(['tools', 'notes', '--output', 'json'])).stdout);
  expect(tests.map(({ tool_list }) => tool_list.map(({ fate }) => fate).join())).toEqual(['sent,sent', 'sent,off']);
  expect(logged(box, 'calls.log')).toEqual([]);
});

test('a mistyped tool is refused, and one that is not listed is doubted', async () => {
  const box = home();
  const before = box.read(FILES['gemini-cli']);
  for (const typo of ['Delete-All', 'mcp__notes__delete_all']) {
    const refused = await box.cli(['tools', 'notes', '--off', typo, '--yes']);
    expect([refused.code, refused.stderr]).toEqual([1, expect.stringContaining('Its name is delete_all.')]);
  }
  expect((await box.cli(['tools', 'notes', '--on', 'Delete-All', '--yes'])).stderr).toContain(
    'Its name is delete_all.',
  );
  for (const several of ['delete_*', 'read_note,delete_all'])
    expect((await box.cli(['tools', 'notes', '--off', several, '--yes'])).code).not.toBe(0);
  expect(box.read(FILES['gemini-cli'])).toBe(before);
  const doubted = await box.cli(['tools', 'notes', '--off', 'purge', '--yes']);
  expect([doubted.code, doubted.stdout]).toEqual([0, expect.stringContaining('lists no tool named purge')]);
});

test('a server that is not there, or does not start, gives the reason', async () => {
  const box = home();
  expect((await box.cli(['tools', 'nope'])).stderr).toContain('No agent has a server named nope.');
  box.write('web/.keep', '');
  box.write(
    FILES['claude-code'],
    JSON.stringify({
      ...JSON.parse(box.read(FILES['claude-code'])),
      projects: { [box.at('web')]: { mcpServers: { mine: { command: 'x' } } } },
    }),
  );
  expect((await box.cli(['tools', 'mine'])).stderr).toMatch(/only in Claude Code for the project .*web/);
  box.write('tools.json', 'broken');
  const { code, stdout } = await box.cli(['tools', 'notes']);
  expect([code, stdout]).toEqual([
    1,
    expect.stringMatching(/Claude Code and Gemini CLI: The server stopped.*SyntaxError/s),
  ]);
});

test('a copy with --test leaves out only what the agent would lose, and names it', async () => {
  const box = sandbox();
  const anyValue = tool('any_value', { inputSchema: { type: 'object', properties: { a: true } } });
  box.write(
    FILES['claude-code'],
    config({ odd: listing(box, [anyValue], 'odd.json'), good: listing(box, [tool('a')]) }),
  );
  const { code, stdout } = await box.cli(['copy', '--all', '--agent', 'gemini-cli', '--test', '--yes']);
  expect([code, stdout]).toEqual([1, expect.stringMatching(/Gemini CLI {2}failed in part {2}odd: The tool any_value/)]);
  const before = box.read(FILES['gemini-cli']);
  expect(Object.keys(JSON.parse(before).mcpServers)).toEqual(['good']);
  const { command, args } = listing(box, [anyValue], 'odd.json');
  expect((await box.cli(['set', 'good', '--project', '.', '--test', '--env', 'A=b', '--yes'])).code).toBe(2);
  await box.cli(['set', 'good', '--test', '--yes', '--', command, ...args]);
  expect([box.read(FILES['gemini-cli']), box.read(FILES['claude-code'])]).toEqual([
    before,
    expect.not.stringContaining('tools.json'),
  ]);
});

test('a file of rules that Claude Code cannot read is found and repaired', async () => {
  const box = home();
  box.write('.claude/settings.json', '{ "permissions": { "deny": ["mcp__notes__delete_all",] } }');
  const doctor = ['doctor', '--agent', 'claude-code'];
  expect((await box.cli(doctor)).stdout).toMatch(/settings\.json\n.*tools that are switched off there may be on/);
  await box.cli([...doctor, '--fix', '--yes']);
  expect(JSON.parse(box.read('.claude/settings.json')).permissions.deny).toEqual(['mcp__notes__delete_all']);
});
