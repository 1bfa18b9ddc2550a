// Known projects, a switch for one of them, and plugins, through the built command line.
import fs from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { sandbox } from '../support/test-sandbox.ts';

const json = (value: unknown) => JSON.stringify(value, null, 2);

test('projects lists each known folder once, with its servers, and list --everywhere names their projects', async () => {
  const box = sandbox({
    'api/.mcp.json': json({ mcpServers: { db: { command: 'db-mcp' } } }),
    'my site': null,
    web: null,
  });
  fs.symlinkSync(box.at('api'), box.at('link'));
  const projects = {
    [box.home]: {},
    [box.at('deleted')]: {},
    [box.at('api')]: { disabledMcpServers: ['notes'] },
    [box.at('web')]: { mcpServers: { mine: { command: 'mine-mcp' } } },
    '/media/nobody/stick/app': {},
  };
  box.write('.claude.json', json({ mcpServers: { notes: { command: 'notes-mcp' } }, projects }));
  box.write('.codex/config.toml', `[projects."${box.at('link')}/"]\ntrust_level = "trusted"\n`);
  const workspaces = {
    [pathToFileURL(box.at('my site')).href]: 'default',
    'vscode-remote://ssh-remote+a/b': 'default',
  };
  box.write('.config/Code/User/globalStorage/storage.json', json({ profileAssociations: { workspaces } }));

  const listed = JSON.parse((await box.cli(['projects', '--output', 'json'])).stdout).projects;
  expect(listed).toEqual([
    { path: '/media/nobody/stick/app', state: 'unreachable', agents: ['claude-code'], servers: [], off: [] },
    { path: box.at('api'), state: 'present', agents: ['claude-code', 'codex'], servers: ['db'], off: ['notes'] },
    { path: box.at('my site'), state: 'present', agents: ['vscode'], servers: [], off: [] },
    { path: box.at('web'), state: 'present', agents: ['claude-code'], servers: ['mine'], off: [] },
  ]);
  const { stdout } = await box.cli(['list', '--everywhere']);
  expect(stdout).toMatch(/^db .*project ~\/api/m);
  expect(stdout).toMatch(/^mine .*project ~\/web/m);
  expect(stdout).toMatch(/^notes .*off in ~\/api/m);
});
