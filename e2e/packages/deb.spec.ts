// The .deb as a vendor would build it, fuses and all. As root it is installed, and run by an ordinary user.
import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { extractFile, listPackage } from '@electron/asar';
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses';
import { chromium, expect } from '@playwright/test';
import { SAMPLE_FILES } from '../../scripts/sample-home.ts';
import { answerExample, EXAMPLE_MANIFEST, heading, press, stage, test } from '../support/app.ts';
import { ROOT, runProcess } from '../support/sandbox.ts';
import { runTool } from './installs.ts';

const ID = 'acme-notes-setup';
const KEY = 'made-up-key-4711';
const isRoot = process.getuid?.() === 0;
const NOBODY = 65534;

let work: string;
let deb: string;
let isOurs = false;
const at = (name: string) => path.join(isRoot ? '/' : path.join(work, 'unpacked'), name);
const inApp = (name: string) => at(`opt/${ID}/${name}`);

test.describe.configure({ mode: 'serial' });

test.beforeAll(async () => {
  test.setTimeout(600_000);
  work = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), 'patchbay-deb-')));
  const flags = ['--manifest', EXAMPLE_MANIFEST, '--out', work, '--app-version', '1.4.0', '--allow-other-electron'];
  deb = (await runTool(ROOT, 'npm', 'run', 'package', '--', ...flags)).trim().split('\n').at(-1);
  expect(fs.existsSync(inApp('')), `${ID} is installed already, and this test would remove it`).toBe(false);
  isOurs = isRoot;
  if (isRoot) await runTool(work, 'dpkg', '--install', deb);
  else await runTool(work, 'dpkg-deb', '--extract', deb, at(''));
});

test.afterAll(async () => {
  if (isOurs) await runTool(work, 'dpkg', '--purge', ID);
  fs.rmSync(work, { recursive: true, force: true });
  if (isOurs) expect(fs.existsSync(inApp(''))).toBe(false);
});

test('it has a desktop entry, an icon and a sandbox helper', async () => {
  expect(await runTool(work, 'dpkg-deb', '--field', deb, 'Package', 'Version')).toBe(
    `Package: ${ID}\nVersion: 1.4.0\n`,
  );
  expect(fs.readFileSync(at(`usr/share/applications/${ID}.desktop`), 'utf8').split('\n')).toEqual(
    expect.arrayContaining(['[Desktop Entry]', 'Name=Acme Notes Setup', `Exec=/opt/${ID}/${ID}`, `Icon=${ID}`]),
  );
  expect(fs.readFileSync(at(`usr/share/icons/hicolor/scalable/apps/${ID}.svg`))).toEqual(
    fs.readFileSync(path.join(EXAMPLE_MANIFEST, '../icon.svg')),
  );
  expect(await runTool(work, 'dpkg-deb', '--contents', deb)).toMatch(/^-rwsr-xr-x root\/root .*\/chrome-sandbox$/m);
});

test('its fuses are locked', async () => {
  const wire = await getCurrentFuseWire(inApp(ID));
  const expected = {
    RunAsNode: '0',
    EnableNodeOptionsEnvironmentVariable: '0',
    EnableNodeCliInspectArguments: '0',
    GrantFileProtocolExtraPrivileges: '0',
    OnlyLoadAppFromAsar: '1',
    EnableEmbeddedAsarIntegrityValidation: '1',
  };
  const states = Object.keys(expected).map((name) => [name, String.fromCharCode(wire[FuseV1Options[name]])]);
  expect(Object.fromEntries(states)).toEqual(expected);
});

test('its asar has built files only', () => {
  const asar = inApp('resources/app.asar');
  const files = listPackage(asar, { isPack: false }).filter((name) => path.extname(name));
  const built = /^\/out\/(main|preload|renderer)\/.*(\.(c?js|css|html)|LICENSES\.md)$/;
  expect(files.filter((name) => !built.test(name))).toEqual(['/package.json']);
  expect(files).toContain('/out/main/LICENSES.md');
  expect(JSON.parse(String(extractFile(asar, 'package.json')))).not.toHaveProperty('dependencies');
  expect(fs.readdirSync(inApp('resources')).sort()).toEqual(['LICENSE.patchbay.txt', 'app.asar', 'vendor']);
});

function start(box, flags: string[]) {
  return spawn(inApp(ID), ['--disable-gpu', ...flags], {
    // With their fuses on, these would turn the app into a plain Node, and keep its worker from starting.
    env: { ...stage().env, ...box.env, ELECTRON_RUN_AS_NODE: '1', NODE_OPTIONS: '--require=./missing.cjs' },
    cwd: box.home,
    stdio: ['ignore', 'ignore', 'pipe'],
    ...(isRoot && { uid: NOBODY, gid: NOBODY }),
  });
}

function debuggingAddress(app: ChildProcess) {
  return new Promise<string>((found, failed) => {
    let said = '';
    app.once('exit', () => failed(new Error(`The app ended:\n${said}`)));
    app.stderr.on('data', (data) => {
      said += data;
      const address = /DevTools listening on (\S+)\n/.exec(said)?.[1];
      if (address) found(address);
    });
  });
}

test('with no Node on its PATH, it completes setup in its sandbox', async ({ sampleHome: box }) => {
  expect(spawnSync('node', ['-v'], { env: box.env }).error).toMatchObject({ code: 'ENOENT' });
  // The example's server needs the home's own Node, and root's may be out of an ordinary user's reach.
  const node = box.at(`.nvm/versions/node/${process.version}/bin/node`);
  fs.copyFileSync(process.execPath, node);
  if (isRoot) await runTool(work, 'chown', '-R', `${NOBODY}:${NOBODY}`, box.root);
  // Once installed, it must do without user namespaces, through its helper.
  const app = start(box, ['--remote-debugging-port=0', ...(isRoot ? ['--disable-namespace-sandbox'] : [])]);
  try {
    const browser = await chromium.connectOverCDP(await debuggingAddress(app));
    const [context] = browser.contexts();
    const page = context.pages()[0] ?? (await context.waitForEvent('page'));
    await expect(heading(page)).toHaveText('Set up Acme Notes');
    await expect(page).toHaveTitle('Acme Notes Setup');
    await page.screenshot({ path: test.info().outputPath('first-screen.png') });

    const { processInfo } = await (await browser.newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
    const status = fs.readFileSync(`/proc/${processInfo.find(({ type }) => type === 'renderer').id}/status`, 'utf8');
    const depth = (text: string) => /^NSpid:(.*)$/m.exec(text)[1].trim().split(/\s+/).length;
    expect(status).toMatch(/^Seccomp:\s+2$/m);
    expect(depth(status)).toBeGreaterThan(depth(fs.readFileSync(`/proc/${app.pid}/status`, 'utf8')));

    const second = start(box, []);
    try {
      await expect.poll(() => second.exitCode).toBe(0);
    } finally {
      second.kill('SIGKILL');
    }

    await answerExample(page, KEY);
    await press(page, 'Review changes');
    await press(page, 'Change 4 files');
    await press(page, 'Test the server');
    await expect(heading(page)).toHaveText('Acme Notes is working');
    const ended = once(app, 'exit');
    // The window may close before the click is acknowledged.
    await press(page, 'Done').catch((error) => expect(String(error)).toContain('closed'));
    expect(await ended).toEqual([0, null]);
  } finally {
    app.kill('SIGKILL');
  }

  expect(box.read('.codex/config.toml')).toBe(`${SAMPLE_FILES.codex}
[mcp_servers.acme-notes]
command = "${node}"
args = ["${inApp('resources/vendor/server.mjs')}", "--read-only"]
env = { ACME_KEY = "${KEY}" }
`);
  expect(box.read('.cursor/mcp.json')).toBe(SAMPLE_FILES.cursor);
  const log = box.read('.config/Acme Notes Setup/logs/main.log');
  expect(log.match(/started 1\.4\.0/g)).toHaveLength(1);
  expect(log).toContain('codex');
  expect(log).not.toContain('made-up');
});

test('another Electron is not shipped unless asked for', async () => {
  const out = path.join(work, 'refused');
  const env = { ...process.env, ELECTRON_OVERRIDE_DIST_PATH: stage().runtime.folder };
  const { code, stderr } = await runProcess('npm', ['run', 'package', '--', '--out', out], { cwd: ROOT, env });
  expect(stderr).toContain('pass --allow-other-electron');
  expect([code, fs.existsSync(out)]).toEqual([2, false]);
});
