import { expect, test } from 'vitest';
import { listing, tool } from '../../../e2e/servers/servers.ts';
import { installPlugins, pluginFolder } from '../../../e2e/support/plugins.ts';
import { sandbox } from '../../../e2e/support/test-sandbox.ts';
import { checkMachine } from '../checkup/checkup.ts';
import { planTasks } from '../operations/tasks.ts';

const check = (box, options = {}) => checkMachine(box.host(), { versionProbe: false, ...options });
const withServer = (entry, more = {}) => ({ files: { '.mcp.json': { mcpServers: { shelf: entry } } }, ...more });

function withShelf(entry = { command: 'shelf-mcp', args: ['--all'] }) {
  const box = sandbox();
  installPlugins(box, { notes: withServer(entry) });
  return box;
}

test('a plugin’s server is listed and checked, with no repair', async () => {
  const box = withShelf({ command: process.execPath, args: ['${CLAUDE_PLUGIN_ROOT}/gone.js'] });
  const { servers, findings } = await check(box);
  expect(servers).toMatchObject([{ name: 'shelf', managed: undefined, plugin: { kind: 'plugin', name: 'notes' } }]);
  const [finding] = findings.filter(({ server }) => server === 'shelf');
  expect(finding).toMatchObject({ code: 'script-not-found', severity: 'error', fix: undefined });
  expect(finding.message).toContain(box.at(`${pluginFolder('notes')}/gone.js`));
  expect(finding.hint).toContain('/plugin');
});

test('a record of plugins that is cut off is named', async () => {
  const box = withShelf();
  const path = box.write('.claude/plugins/installed_plugins.json', '{"version": 2, "plugins": {"no');
  expect((await check(box)).findings).toContainEqual(expect.objectContaining({ code: 'config-not-checked', path }));
});

test.each([
  { kind: 'remove' },
  { kind: 'remove', agents: ['claude-code'] },
  { kind: 'switch', isOn: false },
  { kind: 'edit', patch: { env: { A: 'b' } } },
  { kind: 'upgrade', version: '2.0.0' },
  { kind: 'tools', off: ['read'] },
])('$kind refuses a plugin’s server, and names the step', async (task) => {
  const plan = await planTasks(withShelf().host(), [{ name: 'shelf', ...task }], { replace: true });
  expect(plan.steps).toEqual([]);
  expect(plan.unreached).toMatchObject([{ code: 'plugin-server', hint: expect.stringContaining('/plugin') }]);
});

test.each([
  [{ name: 'mine', command: 'shelf-mcp', args: ['--all'] }, /hides that one/],
  [{ name: 'mine', command: 'shelf-mcp', args: ['--some'] }, /each tool twice/],
  [{ name: 'shelf', command: 'other-mcp' }, /another server named shelf/],
  [{ name: 'mine', command: 'other-mcp' }, /^$/],
])('adding %j says what it does to the plugin’s', async (server, says) => {
  const plan = await planTasks(withShelf().host(), [
    { kind: 'add', agents: ['claude-code', 'cursor'], servers: [{ server }] },
  ]);
  const warnings = plan.warnings.filter(({ code }) => code === 'plugin-duplicate');
  expect(warnings.map(({ message }) => message).join()).toMatch(says);
  expect(plan.steps.map(({ state }) => state)).toEqual(['ready', 'ready']);
});

test('a copy says that it would hide a plugin’s server', async () => {
  const box = withShelf({ type: 'http', url: 'https://shelf.example/mcp' });
  box.write('.cursor/mcp.json', JSON.stringify({ mcpServers: { books: { url: 'https://shelf.example/mcp' } } }));
  const { warnings } = await planTasks(box.host(), [{ kind: 'copy', name: 'books', agents: ['claude-code'] }]);
  expect(warnings).toMatchObject([{ code: 'plugin-duplicate', message: expect.stringContaining('hides') }]);
});

test('a plugin’s tools have names of their own, and a copy keeps those that are denied off', async () => {
  const box = sandbox();
  const shelf = listing(box, [tool('read'), tool('erase')]);
  installPlugins(box, { notes: withServer(shelf) });
  const settings = JSON.parse(box.read('.claude/settings.json'));
  box.write(
    '.claude/settings.json',
    JSON.stringify({ ...settings, permissions: { deny: ['mcp__plugin_notes_shelf__erase'] } }),
  );
  const { steps } = await planTasks(box.host(), [{ kind: 'copy', name: 'shelf', agents: ['codex'] }]);
  expect(JSON.stringify(steps[0].diff)).toMatch(/disabled_tools.*erase/);

  box.write('.claude.json', JSON.stringify({ mcpServers: { shelf: listing(box, [tool('read')], 'mine.json') } }));
  const { tests } = await check(box, { agents: ['claude-code'], startServers: true });
  expect(tests.map(({ toolList, warnings }) => [toolList[0].sentAs, warnings])).toEqual([
    ['mcp__shelf__read', []],
    ['mcp__plugin_notes_shelf__read', []],
  ]);
});

test('a copy takes the user’s own server before a plugin’s of that name', async () => {
  const box = withShelf();
  box.write('.claude.json', JSON.stringify({ mcpServers: { shelf: { command: 'my-shelf' } } }));
  const { steps } = await planTasks(box.host(), [{ kind: 'copy', name: 'shelf', agents: ['cursor'] }]);
  expect(JSON.stringify(steps[0].diff)).toContain('my-shelf');
});

test('a plugin that a project enables is not started until the project is trusted', async () => {
  const box = sandbox({
    'api/.claude/settings.json': '{"enabledPlugins":{"notes@acme":true}}',
    '.claude/projects': null,
  });
  box.command('shelf-mcp', 'echo > "$HOME/started"');
  installPlugins(box, { notes: withServer({ command: 'shelf-mcp' }, { isEnabled: false }) });
  box.write('.claude.json', JSON.stringify({ projects: { [box.at('api')]: {} } }));
  expect((await check(box)).servers).toEqual([]);
  const { servers, tests } = await check(box, { everywhere: true, startServers: true });
  expect(servers).toMatchObject([{ name: 'shelf', project: box.at('api') }]);
  expect([tests[0].state, box.exists('started')]).toEqual(['untested', false]);
});

test('Claude Desktop’s extensions are listed with their settings, and a fault only may be one', async () => {
  const box = sandbox();
  function extension(name, launch, settings) {
    const manifest = { name, display_name: name.toUpperCase(), server: { mcp_config: launch } };
    box.write(`.config/Claude/Claude Extensions/local.${name}/manifest.json`, JSON.stringify(manifest));
    box.write(`.config/Claude/Claude Extensions Settings/local.${name}.json`, JSON.stringify(settings));
  }
  const userConfig = { folders: ['/a', '/b'], key: '__encrypted__:c2VjcmV0' };
  extension(
    'files',
    { command: '${__dirname}/gone', args: ['${user_config.folders}'] },
    { isEnabled: true, userConfig },
  );
  extension('keyed', { command: 'node', env: { KEY: '${user_config.key}' } }, { isEnabled: true, userConfig });
  extension('off', { command: 'gone' }, { isEnabled: false });
  const { servers, findings } = await check(box);
  expect(servers.map(({ name, marks, plugin }) => [name, plugin.name, ...marks])).toEqual([
    ['files', 'FILES'],
    ['keyed', 'KEYED'],
    ['off', 'OFF', 'disabled'],
  ]);
  expect(servers[0].launch).toMatch(/local\.files\/gone.? \/a \/b$/);
  expect(servers[1].launch).not.toContain('•');
  expect(findings.filter(({ server }) => server)).toMatchObject([
    { server: 'files', severity: 'warning', message: expect.stringContaining('FILES may not work') },
  ]);
  const server = { name: 'files', command: 'files-mcp' };
  const plan = await planTasks(box.host(), [{ kind: 'add', agents: ['claude-desktop'], servers: [{ server }] }]);
  expect(plan.warnings).toMatchObject([{ message: expect.stringContaining('may start both') }]);
});
