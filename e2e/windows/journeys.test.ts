// From a setup to its removal, on a Windows that has no Node.js. The real agents say whether each step worked.
import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { ownExecutable, vendorExecutable } from '../support/executable.ts';
import { createSandbox, type Sandbox } from '../support/sandbox.ts';
import { KEYS, openTerminal } from '../support/terminal.ts';
import { KEY, KEY_INPUT, publish } from '../support/vendor.ts';
import { bundleOf, manifestOf } from '../support/zips.ts';
import { installAgents, JUDGES, runAgent } from './agents.ts';
import { createHome, type Home, serverSource } from './home.ts';
import { CMD, SYSTEM_FOLDER, startWine, type Wine } from './wine.ts';

const INSTALLED = 'AppData/Local/Patchbay/installed';
const SETTINGS = {
  '.claude.json': '{}',
  '.codex/config.toml': '# Zoë’s\r\nmodel_reasoning_effort = "high"\r\n',
  '.config/opencode/opencode.jsonc': '{\r\n\t// Zoë’s\r\n\t"$schema": "https://opencode.ai/config.json",\r\n}\r\n',
};

let wine: Wine;
let vendor: Sandbox;
let installers: Record<string, string>;

function buildInstaller(version: string, launch: object = { command: 'node' }) {
  vendor.write('v/server.js', serverSource(version));
  const acme = { args: ['./server.js'], env: { ACME_KEY: '${input:key}' }, ...launch };
  const manifest = publish(vendor, { servers: { acme }, inputs: [KEY_INPUT] });
  return vendorExecutable(manifest, { system: 'win32-x64', version });
}

beforeAll(async () => {
  vendor = createSandbox();
  wine = await startWine();
  installers = { '1.0.0': await buildInstaller('1.0.0'), '2.0.0': await buildInstaller('2.0.0') };
});
afterAll(async () => {
  vendor?.dispose();
  await wine?.stop();
});

async function newUser() {
  const home = createHome(wine, [], { ...SETTINGS, Downloads: null, '.npmrc': `registry=${wine.mirror.url}/npm/\n` });
  Object.assign(home.variables, { Path: SYSTEM_FOLDER, PATCHBAY_NODE_MIRROR: `${wine.mirror.url}/node` });
  await installAgents(home);
  return home;
}

function download(home: Home, file: string): string {
  const copy = home.at(`Downloads/${path.basename(file)}`);
  fs.copyFileSync(file, home.local(copy));
  return copy;
}

/** The program is downloaded, run and deleted, so nothing can come to depend on it. */
async function runOnce(home: Home, file: string, args: string[], input = '') {
  const program = download(home, file);
  const { code, stdout, stderr } = await home.run([program, ...args], { input, cwd: 'Downloads' });
  expect(code, stdout + stderr).toBe(0);
  expect(stdout + stderr).not.toContain(KEY);
  fs.rmSync(home.local('Downloads'), { recursive: true });
  home.write('Downloads', null);
  expect(home.list('AppData/Local/Temp').filter((name) => name.startsWith('setup-'))).toEqual([]);
  return stdout;
}

/** The last of `versions` must start, with the key, and find the data of all the others. */
async function expectAgentsToStart(
  home: Home,
  versions: string[],
  program = /\\Patchbay\\installed\\node\\node\.exe$/,
) {
  for (const id of JUDGES) {
    const { starts, output } = await runAgent(home, id);
    expect(starts[0], `${id} said:\n${output}`).toMatchObject({
      client: expect.stringContaining(id),
      version: versions.at(-1),
      key: KEY,
      notes: versions,
      node: expect.stringMatching(program),
    });
  }
}

/** Claude Code adds its own state to its file when it first runs. */
async function settledFiles(home: Home) {
  await runAgent(home, 'claude-code');
  return filesOf(home);
}

const filesOf = (home: Home) => Object.fromEntries(Object.keys(SETTINGS).map((name) => [name, home.read(name)]));
/**
 * Work folders are left out. Bun deletes a folder with a dot in its name by its \Device path, which Wine 10 cannot open,
 * so here they stay.
 */
const installsOf = (home: Home) => home.list(INSTALLED).filter((name) => !name.startsWith('.work-'));
const nodeDownloads = () => wine.mirror.requests.filter((request) => request.endsWith(wine.node.name)).length;

test('a vendor’s .exe gets Node.js and sets its server up; the next version upgrades it, and uninstalls it', async () => {
  const home = await newUser();
  const [before, downloads] = [await settledFiles(home), nodeDownloads()];

  const said = await runOnce(home, installers['1.0.0'], ['--yes', '--inputs-stdin'], JSON.stringify({ key: KEY }));
  expect(said).toContain('acme answered, with 1 tool');
  await expectAgentsToStart(home, ['1.0.0']);

  await runOnce(home, installers['2.0.0'], ['--yes']);
  await expectAgentsToStart(home, ['1.0.0', '2.0.0']);
  expect(nodeDownloads() - downloads).toBe(1);

  expect(await runOnce(home, installers['2.0.0'], ['uninstall', '--yes'])).toContain('Its data is kept');
  expect(filesOf(home)).toEqual(before);
  await runOnce(home, installers['2.0.0'], ['clean', '--delete-data', '--yes']);
  expect(installsOf(home)).toEqual([]);
});

test('a vendor’s own program needs no download', { tags: ['slow'] }, async () => {
  // Any program would do, and Node.js under another name is one that is at hand.
  fs.copyFileSync(path.join(wine.node.folder, 'node.exe'), vendor.at('v/acme.exe'));
  const installer = await buildInstaller('3.0.0', { platforms: { 'win32-x64': { command: './acme.exe' } } });
  const home = await newUser();
  const downloads = nodeDownloads();
  await runOnce(home, installer, ['--yes', '--inputs-stdin'], JSON.stringify({ key: KEY }));
  await expectAgentsToStart(home, ['3.0.0'], /\\Patchbay\\installed\\.+\\acme\.exe$/);
  expect(nodeDownloads()).toBe(downloads);
});

describe('through patchbay.exe', () => {
  async function journey(add: (home: Home) => Promise<string[]>, upgrade: (home: Home) => Promise<string[]>) {
    const [home, patchbay] = [await newUser(), await ownExecutable('win32-x64')];
    const before = await settledFiles(home);
    await runOnce(home, patchbay, await add(home), JSON.stringify({ key: KEY }));
    await expectAgentsToStart(home, ['1.0.0']);

    await runOnce(home, patchbay, await upgrade(home));
    await expectAgentsToStart(home, ['1.0.0', '2.0.0']);

    await runOnce(home, patchbay, ['remove', 'acme', '--yes']);
    expect(filesOf(home)).toEqual(before);
    await runOnce(home, patchbay, ['clean', '--delete-data', '--yes']);
    expect(installsOf(home)).toEqual([]);
  }

  const FLAGS = ['--install', '--test', '--yes'];

  test('an npx package is installed, upgraded and removed', { tags: ['slow'] }, async () => {
    function release(version: string) {
      const files = { 'server.js': `#!/usr/bin/env node\n${serverSource(version)}` };
      wine.mirror.publishNpm({ name: 'acme-mcp', version, bin: 'server.js', files });
    }
    await journey(
      async () => {
        release('1.0.0');
        return ['add', 'acme', '--env', `ACME_KEY=${KEY}`, ...FLAGS, '--', 'npx', '-y', 'acme-mcp'];
      },
      async () => {
        release('2.0.0');
        return ['upgrade', 'acme', '--yes'];
      },
    );
  });

  test('a bundle is installed, upgraded and removed', async () => {
    async function addBundle(home: Home, version: string, ...flags: string[]) {
      const user_config = {
        key: { type: 'string', title: 'Key', description: 'Any', sensitive: true, required: true },
      };
      const manifest = manifestOf({ name: 'acme', version, user_config }, { env: { ACME_KEY: '${user_config.key}' } });
      home.write('Downloads/acme.mcpb', await bundleOf(manifest, { 'server/index.js': serverSource(version) }));
      return ['add', '--from', 'acme.mcpb', ...FLAGS, ...flags];
    }
    await journey(
      (home) => addBundle(home, '1.0.0', '--inputs-stdin'),
      (home) => addBundle(home, '2.0.0'),
    );
  });
});

describe('a vendor’s .exe with no arguments', () => {
  const WAITING = 'Press Enter to close this window';

  /** Wine gives a program that starts on a terminal a console of its own, as Explorer does on a double-click. */
  function openConsole(home: Home, program: string[]) {
    const [file, args, { env }] = home.command(program, 'Downloads');
    return openTerminal({ env, home: vendor.home }, args, undefined, [file]);
  }

  async function answerAll(terminal: ReturnType<typeof openConsole>) {
    await terminal.answer('Key', `${KEY}${KEYS.enter}`);
    await terminal.answer('OpenCode', KEYS.enter);
    await terminal.answer('Go ahead with all of this?', `y${KEYS.enter}`);
  }

  test('double-clicked, it asks, installs, tests and waits for Enter', async () => {
    const home = await newUser();
    const terminal = openConsole(home, [download(home, installers['1.0.0'])]);
    await answerAll(terminal);
    await terminal.answer(WAITING, '');
    await expectAgentsToStart(home, ['1.0.0']);
    expect(await Promise.race([terminal.finished(), 'still open'])).toBe('still open');

    await terminal.answer('', KEYS.enter);
    const { code, screen } = await terminal.finished();
    expect([code, screen]).toEqual([0, expect.stringContaining('acme answered, with 1 tool')]);
    expect(screen).not.toContain(KEY);
    expect(screen.match(/Get Node\.js… Unpacking/g).length).toBeLessThanOrEqual(102);
  });

  async function userWithoutMirror() {
    const home = await newUser();
    home.variables.PATCHBAY_NODE_MIRROR = `${wine.mirror.url}/gone`;
    return { home, installer: download(home, installers['1.0.0']) };
  }

  test('double-clicked, it also waits after a failure', async () => {
    const { home, installer } = await userWithoutMirror();
    const terminal = openConsole(home, [installer]);
    await answerAll(terminal);
    await terminal.answer(WAITING, KEYS.enter);
    expect(await terminal.finished()).toEqual({ code: 1, screen: expect.stringContaining('404') });
    expect(filesOf(home)).toEqual(SETTINGS);
  });

  test('from cmd.exe it asks, and does not wait', async () => {
    const { home, installer } = await userWithoutMirror();
    const terminal = openConsole(home, [CMD, '/c', path.win32.basename(installer)]);
    await answerAll(terminal);
    expect(await terminal.finished()).toEqual({ code: 1, screen: expect.not.stringContaining(WAITING) });
  });

  test('with files as its streams it neither asks nor waits', async () => {
    const { home, installer } = await userWithoutMirror();
    const { code, stdout, stderr } = await home.run([installer]);
    expect([code, stderr]).toEqual([2, expect.stringContaining('ACME_KEY')]);
    expect(stdout).not.toContain(WAITING);
  });
});
