// The real agents judge a switch for one project, and Claude Code judges which servers its plugins bring.
import { describe, expect, test } from 'vitest';
import { installPlugins, pluginFolder } from '../support/plugins.ts';
import { sandbox } from '../support/test-sandbox.ts';
import { createBench } from './bench.ts';
import { DRIVERS } from './drivers.ts';

/** As the user would, in Claude Code's own dialog. */
function trustInClaudeCode(box, ...folders: string[]) {
  const state = JSON.parse(box.read('.claude.json'));
  for (const folder of folders) state.projects[folder] = { ...state.projects[folder], hasTrustDialogAccepted: true };
  box.write('.claude.json', JSON.stringify(state));
}

/** Qwen Code's `mcp list` starts even what it excludes, so a session is asked. */
async function startedIn(bench, id, folder: string) {
  const command = DRIVERS[id].session ?? DRIVERS[id].commands.at(-1);
  const { connections } = await bench.startServers([['env', '-C', folder, ...command]]);
  return connections;
}

const labelsOf = (connections) => [...new Set(connections.map(({ args }) => args[0]))].sort();

for (const id of ['claude-code', 'codex', 'opencode', 'gemini-cli', 'qwen-code', 'kilo-code'] as const) {
  describe(id, { tags: ['claude-code', 'codex'].includes(id) ? [] : ['slow'] }, () => {
    test('starts a user’s server in one project, and not in the one where it is off', async () => {
      const box = sandbox();
      const bench = await createBench(id, box);
      // Claude Code has not opened the first, and Codex reads a project's file only where it is trusted.
      const [off, on] =
        id === 'codex' ? [bench.project, box.write('web', null)] : [box.write('api', null), bench.project];
      for (const name of ['notes', 'other'])
        await bench.patchbay('add', name, '--agent', id, '--yes', '--', ...bench.localServer(name));
      await bench.patchbay('disable', 'notes', '--agent', id, '--project', off, '--yes');
      if (id === 'claude-code') {
        expect(JSON.parse(box.read('.claude.json')).projects[off]).toEqual({ disabledMcpServers: ['notes'] });
        trustInClaudeCode(box, off);
      }
      expect(labelsOf(await startedIn(bench, id, off))).toEqual(['other']);
      expect(labelsOf(await startedIn(bench, id, on))).toEqual(['notes', 'other']);
      if (id !== 'codex') return;
      // The switch that stays in the project must not stop Codex.
      await bench.patchbay('remove', 'notes', '--yes');
      expect(labelsOf(await startedIn(bench, id, off))).toEqual(['other']);
    });
  });
}

test('Claude Code starts just those servers of its plugins that Patchbay starts, with the same values', async () => {
  const box = sandbox();
  const bench = await createBench('claude-code', box);
  const [api, web] = [bench.project, box.write('web', null)];
  function entry(label: string, ...more: string[]) {
    const [command, ...args] = bench.localServer(label, ...more);
    return { command, args };
  }
  const servers = (...labels: string[]) => Object.fromEntries(labels.map((label) => [label, entry(label)]));
  const manifest = (name: string, more: object) => ({ '.claude-plugin/plugin.json': { name, ...more } });
  const simple = (label: string, more = {}) => ({ files: { '.mcp.json': { mcpServers: servers(label) } }, ...more });
  const field = { type: 'string', title: 'A field', description: 'Its help' };
  const variables = ['CLAUDE_PLUGIN_ROOT', 'CLAUDE_PLUGIN_DATA', 'CLAUDE_PROJECT_DIR', 'UNSET:-usual'];
  const filled = [...variables, 'user_config.given', 'user_config.usual'].map((name) => `\${${name}}`);
  installPlugins(
    box,
    {
      wrapped: simple('wrapped'),
      bare: { files: { '.mcp.json': servers('bare') } },
      inline: {
        files: {
          ...manifest('inline', { mcpServers: servers('inline') }),
          '.mcp.json': { inline: entry('overridden'), ...servers('beside') },
        },
      },
      listed: {
        files: {
          ...manifest('listed', { mcpServers: ['./more.json', servers('in-list')] }),
          'more.json': servers('by-path'),
        },
      },
      values: {
        files: {
          ...manifest('values', { userConfig: { given: field, usual: { ...field, default: 'by default' } } }),
          '.mcp.json': { values: entry('values', ...filled) },
        },
      },
      renamed: { files: { ...manifest('other-name', {}), '.mcp.json': servers('off-by-name') } },
      disabled: simple('disabled', { isEnabled: false }),
      unmentioned: simple('unmentioned', { isEnabled: null }),
      'of-api': simple('of-api', { isEnabled: null, project: api }),
      'of-web': simple('of-web', { project: web }),
      'off-in-api': simple('off-in-api'),
      'on-in-api': simple('on-in-api', { isEnabled: false }),
      hidden: { files: { '.mcp.json': { hidden: { ...entry('twice'), env: { FROM: 'plugin' } } } } },
      namesake: { files: { '.mcp.json': { mine: entry('namesake') } } },
      broken: { files: { '.claude-plugin/plugin.json': '{ "name":', '.mcp.json': servers('broken') } },
      marked: { files: { '.mcp.json': `\uFEFF${JSON.stringify(servers('marked'))}` } },
    },
    { pluginConfigs: { 'values@acme': { options: { given: 'by the user' } } } },
  );
  const enabledPlugins = { 'of-api@acme': true, 'off-in-api@acme': false, 'on-in-api@acme': true };
  box.write(`${api}/.claude/settings.json`, JSON.stringify({ enabledPlugins }));
  const projects = { [api]: { disabledMcpServers: ['plugin:other-name:off-by-name'] } };
  box.write('.claude.json', JSON.stringify({ mcpServers: { mine: entry('twice') }, projects }));
  trustInClaudeCode(box, api, web);

  const everywhere = ['bare', 'beside', 'by-path', 'in-list', 'inline', 'namesake', 'twice', 'values', 'wrapped'];
  const summary = (connections) =>
    [
      ...new Set(
        connections.map(({ args, env }) =>
          JSON.stringify([args, env.FROM, env.CLAUDE_PLUGIN_ROOT, env.CLAUDE_PLUGIN_DATA]),
        ),
      ),
    ].sort();
  for (const [folder, own] of [
    [api, ['of-api', 'on-in-api']],
    [web, ['of-web', 'off-by-name', 'off-in-api']],
  ] as const) {
    const real = await startedIn(bench, 'claude-code', folder);
    expect(labelsOf(real)).toEqual([...everywhere, ...own].sort());
    expect(real.find(({ args }) => args[0] === 'values').args[1]).toBe(box.at(pluginFolder('values')));
    box.write('connections.jsonl', '');
    await bench.patchbay('doctor', '--agent', 'claude-code', '--project', folder, '--start-servers');
    const ours = box
      .read('connections.jsonl')
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
    expect(summary(ours)).toEqual(summary(real));
  }
});
