import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { sandbox } from '../../../e2e/support/test-sandbox.ts';
import { detectAgents } from './detect.ts';

const detect = async (box, id, options = {}) => (await detectAgents(box.host(), { agents: [id], ...options }))[0];
const commandsOf = ({ evidence }) => evidence.filter(({ heuristic }) => heuristic === 'binary');
const GROK = 'echo "grok 1.0.46 (2765805b9442) [stable]"';

describe('several installs', () => {
  test('all are evidence, and only the first is run', async () => {
    const box = sandbox();
    const first = box.command('codex', 'echo codex-cli 0.100.0');
    const second = box.command('.local/bin/codex', ': >ran; echo codex-cli 0.200.0');
    expect(await detect(box, 'codex')).toMatchObject({
      version: '0.100.0',
      evidence: [
        { path: first, onPath: true, version: '0.100.0' },
        { path: second, onPath: false, version: undefined },
      ],
    });
    expect(box.exists('ran')).toBe(false);
  });

  test('a broken first one is reported, and the next one answers', async () => {
    const box = sandbox();
    const path = box.command('codex', 'exit 1');
    box.command('.local/bin/codex', 'echo codex-cli 0.200.0');
    expect(await detect(box, 'codex')).toMatchObject({ status: 'runnable', version: '0.200.0', problems: [{ path }] });
  });

  test('a hung one ends the search, so that the agent has one deadline', async () => {
    const box = sandbox();
    box.command('codex', '/bin/sleep 300');
    box.command('.local/bin/codex', ': >ran');
    const found = await detect(box, 'codex', { timeoutMs: 200 });
    expect(found).toMatchObject({ status: 'found', problems: [{ code: 'version-probe-timed-out' }] });
    expect(box.exists('ran')).toBe(false);
  });

  test('two names for one program are one piece of evidence, with the version that either gave', async () => {
    const box = sandbox();
    fs.symlinkSync(box.command('acme-cli', 'echo 1.2.3'), box.at('bin/acme'));
    const commands = [{ name: 'acme' }, { name: 'acme-cli', version: { args: ['-v'] } }];
    const found = await detect(box, 'acme', { definitions: [{ id: 'acme', name: 'Acme', sources: [], commands }] });
    expect(found).toMatchObject({ status: 'runnable', version: '1.2.3', evidence: [{ version: '1.2.3' }] });
  });
});

describe('a command that needs node', () => {
  const NVM = '.nvm/versions/node';
  const script = (box, path) => box.write(path, '#!/usr/bin/env node\n', 0o755);

  test('off PATH, gets the node that it was installed with', async () => {
    const box = sandbox();
    script(box, `${NVM}/v20.0.0/bin/codex`);
    box.command(`${NVM}/v20.0.0/bin/node`, 'echo 20.0');
    box.command(`${NVM}/v22.0.0/bin/node`, 'echo 22.0');
    box.command('node', 'echo 14.0');
    expect((await detect(box, 'codex')).version).toBe('20.0');
  });

  test('on PATH, gets the node that a terminal would give it', async () => {
    const box = sandbox({}, { PATH: '$HOME/first:$HOME/bin' });
    script(box, 'bin/codex');
    box.command('node', 'echo 14.0');
    box.command('first/node', 'echo 22.0');
    expect((await detect(box, 'codex')).version).toBe('22.0');
  });

  test('with none beside it or on PATH, gets a version manager’s, and else a hint', async () => {
    const box = sandbox();
    script(box, '.npm-global/bin/codex');
    expect((await detect(box, 'codex')).problems).toMatchObject([{ hint: expect.stringContaining('Node.js') }]);
    box.command(`${NVM}/v22.0.0/bin/node`, 'echo 22.0');
    expect((await detect(box, 'codex')).version).toBe('22.0');
  });
});

describe('a name that other programs share', () => {
  test('counts by its output, wherever it stands on PATH', async () => {
    const box = sandbox();
    const other = box.command('grok', 'echo 0.0.34');
    const missing = await detect(box, 'grok');
    expect(missing).toMatchObject({ status: 'missing', problems: [] });
    expect(missing.searched).toContain(`${other}, which may be another program of that name`);
    const path = box.command('.local/bin/grok', GROK);
    expect(await detect(box, 'grok')).toMatchObject({ status: 'runnable', version: '1.0.46', evidence: [{ path }] });
  });

  test('a stranger that fails is no problem of the agent', async () => {
    const box = sandbox();
    box.command('grok', 'exit 1');
    expect(await detect(box, 'grok')).toMatchObject({ status: 'missing', problems: [] });
  });

  test('the agent’s state does not make a stranger’s answer its own', async () => {
    const box = sandbox({ '.grok/sessions': null });
    box.command('grok', 'echo 0.0.34');
    expect(await detect(box, 'grok')).toMatchObject({ status: 'found', detectedBy: 'config-dir' });
  });

  test('once one has answered, a later program of the same name is not evidence', async () => {
    const box = sandbox({ '.grok/sessions': null });
    const path = box.command('grok', GROK);
    box.command('go/bin/grok', 'echo 0.0.34');
    const own = box.command('.grok/bin/grok', GROK);
    expect(commandsOf(await detect(box, 'grok'))).toMatchObject([{ path }, { path: own }]);
  });

  test('with a bare version, is not even run until state speaks for it', async () => {
    const box = sandbox();
    box.command('pi', ': >ran; echo 3.14159');
    expect([(await detect(box, 'pi')).status, box.exists('ran')]).toEqual(['missing', false]);
    box.write('.pi/agent/sessions', null);
    expect((await detect(box, 'pi')).status).toBe('runnable');
  });

  test('counts by its real path, also with probes off', async () => {
    const box = sandbox();
    fs.symlinkSync(box.command('lib/node_modules/pi-coding-agent/cli.js', 'echo 0.58.3'), box.at('bin/pi'));
    expect(await detect(box, 'pi')).toMatchObject({ status: 'runnable', version: '0.58.3' });
    expect(await detect(box, 'pi', { versionProbe: false })).toMatchObject({ status: 'found', detectedBy: 'binary' });
  });

  test('output that shows another product rules it out', async () => {
    const box = sandbox({ '.aws/amazonq/.cli_bash_history': '' });
    box.command('q', 'echo kiro-cli 2.22.0');
    expect(await detect(box, 'amazon-q')).toMatchObject({ status: 'found', detectedBy: 'config-dir' });
  });
});
