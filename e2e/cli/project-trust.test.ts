// A clone's commands are started only with the user's word.
import { expect, test } from 'vitest';
import { config } from '../servers/servers.ts';
import { KEYS, openTerminal } from '../support/terminal.ts';
import { sandbox } from '../support/test-sandbox.ts';

const DOCTOR = ['doctor', '--project', 'clone', '--start-servers'];
const LOGIN = ['login', 'x', '--project', 'clone'];

/** Its one server leaves the file `ran`, and passes for a bridge. */
function withClone() {
  const box = sandbox();
  const x = { command: box.command('clone/start', ': > "$HOME/ran"'), args: ['mcp-remote'] };
  box.write('clone/.cursor/mcp.json', config({ x }));
  box.command('cursor', '');
  return box;
}

test.each([[DOCTOR], [LOGIN]])('without a terminal, %j shows the command and needs the flag', async (args) => {
  const box = withClone();
  const { stdout, stderr } = await box.cli(args);
  expect(stdout).toContain('It was not started');
  expect(stderr).toMatch(/clone\/\.cursor\/mcp\.json:\nx: \S+clone\/start mcp-remote\n.*add --trust-project/s);
  expect(box.exists('ran')).toBe(false);
  await box.cli([...args, '--trust-project']);
  expect(box.exists('ran')).toBe(true);
});

test.each([
  [DOCTOR, '', false],
  [DOCTOR, 'y', true],
  [LOGIN, '', false],
  [LOGIN, 'y', true],
])('on a terminal, %j shows the command and asks: “%s”', async (args, answer, ran) => {
  const box = withClone();
  const terminal = openTerminal(box, args);
  await terminal.answer('Do you trust this project to start these? [y/N]', answer + KEYS.enter);
  expect((await terminal.finished()).screen).toMatch(/clone\/start mcp-remote.*Do you trust/s);
  expect(box.exists('ran')).toBe(ran);
});

test('--fix --yes repairs a clone’s file, and does not start what is in it', async () => {
  const box = withClone();
  box.write('clone/.cursor/mcp.json', box.read('clone/.cursor/mcp.json').replace(',', ''));
  const { stdout } = await box.cli([...DOCTOR, '--fix', '--yes']);
  expect(JSON.parse(box.read('clone/.cursor/mcp.json')).mcpServers).toHaveProperty('x');
  expect(stdout).toContain('untested  x in cursor');
  expect(box.exists('ran')).toBe(false);
});

test('--trust-project with nothing to start is wrong use', async () => {
  expect((await withClone().cli(['doctor', '--project', 'clone', '--trust-project'])).code).toBe(2);
});
