import fs from 'node:fs';
import { expect, test } from 'vitest';
import { config } from '../../../e2e/servers/servers.ts';
import { hostOf } from '../../../e2e/support/changes.ts';
import { FILES } from '../../../e2e/support/home.ts';
import { sandbox } from '../../../e2e/support/test-sandbox.ts';
import { listServers } from '../operations/servers.ts';

const A = { command: 'npx', args: ['a'] };
const B = { command: 'npx', args: ['b'] };

async function listed(box, options = {}) {
  box.write('project', null);
  const servers = await listServers(hostOf(box), options);
  return servers.map(({ agent, scope, name, marks }) => [agent, scope, name, ...marks].join(' '));
}

test.each([
  ['disabled in its entry', { [FILES.cline]: config({ a: { ...A, disabled: true } }) }, ['cline user a disabled']],
  [
    'disabled in a list',
    {
      [FILES['gemini-cli']]: config({ a: A, b: B }),
      '.gemini/mcp-server-enablement.json': '{"a": {"enabled": false}}',
    },
    ['gemini-cli user a disabled', 'gemini-cli user b'],
  ],
  ['unread', { '.claude/settings.json': config({ a: A }) }, ['claude-code user a unread']],
  ['invalid', { [FILES.cursor]: config({ a: { cmd: 'npx' } }) }, ['cursor user a invalid']],
  [
    'differs, for the odd one out and not for a full path',
    {
      '.claude.json': config({ a: A }),
      [FILES.cursor]: config({ a: { ...A, command: '/opt/node/bin/npx', env: { PATH: '/opt/node/bin' } } }),
      [FILES['gemini-cli']]: config({ a: B }),
    },
    ['claude-code user a', 'cursor user a', 'gemini-cli user a differs'],
  ],
  [
    'shadowed',
    { [FILES.cursor]: config({ a: A, b: B }), 'project/.cursor/mcp.json': config({ a: A }) },
    ['cursor user a shadowed', 'cursor user b', 'cursor project a'],
  ],
])('%s', async (_, files, expected) => {
  const agents = ['claude-code', 'cline', 'cursor', 'gemini-cli'];
  expect(await listed(sandbox(files), { project: 'project', agents })).toEqual(expected);
});

test('a file does not shadow itself, as the home’s or through a link', async () => {
  const box = sandbox({ [FILES.cursor]: config({ a: A }), 'project/.cursor': null });
  fs.symlinkSync(box.at(FILES.cursor), box.at('project/.cursor/mcp.json'));
  for (const project of ['.', 'project']) expect(await listed(box, { project })).toEqual(['cursor user a']);
});

test.each([0, 100_000])('Claude Code’s servers for one project win, beside %i bytes of history', async (size) => {
  const box = sandbox({ 'project/.mcp.json': config({ a: A }) });
  fs.symlinkSync(box.at('project'), box.at('link'));
  const projects = {
    [box.at('project')]: { mcpServers: { a: A }, disabledMcpServers: ['b'], history: 'x'.repeat(size) },
    [box.at('other')]: { mcpServers: { c: A } },
  };
  box.write('.claude.json', JSON.stringify({ mcpServers: { a: A, b: B }, projects }));
  const agents = ['claude-code'];
  expect(await listed(box, { agents })).toEqual(['claude-code user a', 'claude-code user b']);
  for (const project of ['project', 'link']) {
    expect(await listed(box, { agents, project })).toEqual([
      'claude-code user a shadowed',
      'claude-code user b disabled',
      'claude-code project a shadowed',
      'claude-code project a',
    ]);
  }
});
