import { expect, test } from 'vitest';
import { listAgents } from '../../src-main/core/catalog/catalog.ts';
import { ACME } from '../support/changes.ts';
import { FILES } from '../support/home.ts';
import { sandbox } from '../support/test-sandbox.ts';

const ADD = ['add', 'acme', '--agent', 'codex', '--yes', '--', ACME.command];

test('history lists a change, and undo shows its diff before it writes', async () => {
  const box = sandbox({ [FILES.codex]: 'model = "big" # mine\r\n' });
  await box.cli(ADD);
  const { changes } = JSON.parse((await box.cli(['history', '--output', 'json'])).stdout);
  expect(changes).toMatchObject([{ name: 'acme', action: 'add', undone: false }]);

  const edited = box.read(FILES.codex).replace('big', 'small');
  box.write(FILES.codex, edited);
  expect((await box.cli(['undo'])).stdout).toContain('- [mcp_servers.acme]');
  expect(box.read(FILES.codex)).toBe(edited);
  expect((await box.cli(['undo', changes[0].id, '--yes'])).code).toBe(0);
  expect(box.read(FILES.codex)).toBe('model = "small" # mine\r\n');
});

test('a refusal gives the place and a snippet, and the other agents go on', async () => {
  const box = sandbox({ [FILES.codex]: 'model = “big”\n' });
  const { code, stdout } = await box.cli(['add', 'acme', '--agent', 'cursor', ...ADD.slice(2)]);
  expect(code).toBe(1);
  expect(stdout).toMatch(/curly quote.*line 1, column 9/);
  expect(stdout).toContain('[mcp_servers.acme]');
  expect([box.read(FILES.codex), box.exists(FILES.cursor)]).toEqual(['model = “big”\n', true]);
});

test('history names a few of a change’s many servers', async () => {
  const servers = Object.fromEntries(Array.from({ length: 40 }, (_, at) => [`s${at}`, { command: 'acme' }]));
  const box = sandbox({ [FILES.cursor]: JSON.stringify({ mcpServers: servers }) });
  await box.cli(['copy', '--all', '--agent', 'codex', '--yes']);
  expect((await box.cli(['history'])).stdout).toMatch(/ {2}s0, s1, s\d+, 37 more {2}add/);
});

test('history names the project, where the file’s path does not', async () => {
  const box = sandbox({ work: null });
  const projects = { [box.at('work')]: { mcpServers: { acme: { command: 'acme' } } } };
  box.write('.claude.json', JSON.stringify({ projects }));
  await box.cli(['remove', 'acme', '--project', 'work', '--force', '--yes']);
  expect((await box.cli(['history'])).stdout).toContain('remove  ~/.claude.json, for ~/work');
});

test('after a removal or an undone addition, no agent is to approve or start the server', async () => {
  const box = sandbox({ work: null });
  const agents = listAgents().flatMap(({ id }) => ['--agent', id]);
  const stepsOf = async (...args) =>
    JSON.parse((await box.cli([args[0], '--yes', '--output', 'json', ...args.slice(1)])).stdout).results.flatMap(
      (result) => result.next_step ?? [],
    );
  const activating = (steps) => steps.filter((step) => /approve|trust|the server|turn on/i.test(step));
  for (const where of [agents, [...agents, '--project', 'work']]) {
    const added = await stepsOf('add', 'acme', ...where, '--', ACME.command);
    const removed = await stepsOf('remove', 'acme', ...where);
    expect(activating(added)).not.toEqual([]);
    expect([removed.length, activating(removed)]).toEqual([added.length, []]);
    expect((await stepsOf('undo')).sort()).toEqual(added.sort());
    expect((await stepsOf('undo')).sort()).toEqual(removed.sort());
  }
});
