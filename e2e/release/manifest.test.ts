// Between them, the three manifests use every field and placeholder of version 1.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import type { Sandbox } from '../support/sandbox.ts';
import { sandbox } from '../support/test-sandbox.ts';
import { releasedPath } from './releases.ts';

function vendorHome(variables: Record<string, string> = {}): Sandbox {
  const box = sandbox({ notes: null, 'ca.pem': '', shop: null }, variables);
  fs.cpSync(releasedPath('0.1.0', 'manifests'), box.at('vendor'), { recursive: true });
  return box;
}

/** Cursor's file spells a server almost as a manifest does. */
async function render(box: Sandbox, manifest: string, flags: string[] = [], input = '') {
  const args = ['render', '--from', `vendor/${manifest}`, '--agent', 'cursor', '--show-secrets', ...flags];
  const { code, stdout, stderr } = await box.cli(args, input);
  expect(code, stderr).toBe(0);
  return JSON.parse(stdout).mcpServers;
}

test('a local server takes answers from flags, standard input and variables', async () => {
  const box = vendorHome({ ACME_KEY: 'made-up-key', PATCHBAY_INPUT_TEAM: 'blue' });
  const flags = ['--input', 'region=us', '--input', 'readOnly=true', '--inputs-stdin'];
  expect(await render(box, 'local.json', flags, '{"certificate": "ca.pem"}')).toEqual({
    'acme-notes': {
      command: box.at('vendor/bin/acme-mcp'),
      args: [
        'serve',
        '--region=us',
        '--dir',
        box.at('notes'),
        '--read-only',
        '--ca',
        box.at('ca.pem'),
        'blue',
        '${env:ACME_PROFILE}',
      ],
      env: {
        ACME_KEY: 'made-up-key',
        ACME_TEAM: 'blue',
        ACME_READ_ONLY: 'true',
        ACME_PLUGINS: box.at('vendor/plugins'),
        ACME_MODELS: box.at('vendor/models'),
        ACME_CACHE: box.at('.cache/acme'),
        ACME_PROXY: '${env:HTTPS_PROXY}',
        ACME_GREETING: 'Hello ${1}',
      },
    },
  });
});

test('defaults are filled in, and what is blank or off is left out', async () => {
  const box = vendorHome({ ACME_KEY: 'made-up-key' });
  const { args, env } = (await render(box, 'local.json'))['acme-notes'];
  expect(args).toEqual(['serve', '--region=eu', '--dir', box.at('notes'), '${env:ACME_PROFILE}']);
  expect(env.ACME_READ_ONLY).toBe('false');
  expect(env).not.toHaveProperty('ACME_TEAM');
});

test('a required answer is still required', async () => {
  const { code, stderr } = await vendorHome().cli(['render', '--from', 'vendor/local.json']);
  expect(code).toBe(2);
  expect(stderr).toContain('Acme key');
});

test('a platform’s fields replace the general ones whole', async () => {
  const { platform } = process;
  expect(await render(vendorHome(), 'platforms.json')).toEqual({
    'acme-notes': {
      command: `acme-${platform}`,
      args: [`--${platform}`],
      env: { ACME_SYSTEM: platform },
    },
  });
});

test('a remote server has its answers encoded in the address, and not in the headers', async () => {
  const box = vendorHome({ PATCHBAY_INPUT_TOKEN: 'made/up+token' });
  const args = ['render', '--from', 'vendor/remote.json', '--agent', 'claude-code', '--show-secrets'];
  const { stdout } = await box.cli([...args, '--input', 'team=blue & green']);
  expect(JSON.parse(stdout).mcpServers).toEqual({
    'acme-cloud': {
      type: 'sse',
      url: 'https://example.com/blue%20%26%20green/sse?region=eu',
      headers: { Authorization: 'Bearer made/up+token', 'X-Profile': '${ACME_PROFILE}' },
    },
  });
});

test('only the manifest’s agents and scopes are offered', async () => {
  const box = vendorHome({ ACME_KEY: 'made-up-key' });
  box.command('codex', 'echo codex-cli 0.177.3');
  box.command('claude', 'echo "2.1.358 (Claude Code)"');
  const add = ['add', '--from', 'vendor/local.json', '--yes', '--output', 'json'];
  expect(JSON.parse((await box.cli(add)).stdout).results).toMatchObject([{ agent: 'claude-code', state: 'applied' }]);
  expect((await box.cli([...add, '--project', 'shop'])).code).toBe(2);
});
