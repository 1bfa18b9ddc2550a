// The .deb as a vendor would build it, fuses and all.
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { extractFile, listPackage } from '@electron/asar';
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses';
import { expect } from '@playwright/test';
import { SAMPLE_FILES } from '../../scripts/sample-home.ts';
import { answerExample, EXAMPLE_MANIFEST, heading, press, stage } from '../support/app.ts';
import { ROOT, runProcess } from '../support/sandbox.ts';
import { debFixture, giveToUser } from './installed-deb.ts';
import { runTool, test } from './installs.ts';

const ID = 'acme-notes-setup';
const KEY = 'made-up-key-4711';

const installed = debFixture(ID, ['--manifest', EXAMPLE_MANIFEST, '--app-version', '1.4.0']);
const { at, inApp, start } = installed;

function copiedServer(box) {
  const folder = box.at('.local/share/patchbay/installed');
  const id = fs.readdirSync(folder).find((name) => name.startsWith('acme-notes-files-'));
  return path.join(folder, id, 'bundle/server.mjs');
}

test('it has a desktop entry, an icon and a sandbox helper', async () => {
  expect(await runTool(ROOT, 'dpkg-deb', '--field', installed.file, 'Package', 'Version')).toBe(
    `Package: ${ID}\nVersion: 1.4.0\n`,
  );
  expect(fs.readFileSync(at(`usr/share/applications/${ID}.desktop`), 'utf8').split('\n')).toEqual(
    expect.arrayContaining(['[Desktop Entry]', 'Name=Acme Notes Setup', `Exec=/opt/${ID}/${ID}`, `Icon=${ID}`]),
  );
  expect(fs.readFileSync(at(`usr/share/icons/hicolor/scalable/apps/${ID}.svg`))).toEqual(
    fs.readFileSync(path.join(EXAMPLE_MANIFEST, '../icon.svg')),
  );
  expect(await runTool(ROOT, 'dpkg-deb', '--contents', installed.file)).toMatch(
    /^-rwsr-xr-x root\/root .*\/chrome-sandbox$/m,
  );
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
  const built = /^\/out\/(cli|main|preload|renderer)\/.*(\.([cm]?js|css|html)|LICENSES(-bun)?\.md)$/;
  expect(files.filter((name) => !built.test(name))).toEqual(['/package.json']);
  expect(files).toContain('/out/main/LICENSES.md');
  expect(JSON.parse(String(extractFile(asar, 'package.json')))).not.toHaveProperty('dependencies');
  expect(fs.readdirSync(inApp('resources')).sort()).toEqual(['LICENSE.patchbay.txt', 'app.asar', 'vendor']);
});

test('with no Node on its PATH, it completes setup in its sandbox', async ({ sampleHome: box }) => {
  expect(spawnSync('node', ['-v'], { env: box.env }).error).toMatchObject({ code: 'ENOENT' });
  // The example's server needs the home's own Node, and root's may be out of an ordinary user's reach.
  const node = box.at(`.nvm/versions/node/${process.version}/bin/node`);
  fs.copyFileSync(process.execPath, node);
  await giveToUser(box);
  await installed.use(box, [], async ({ app, browser, page }) => {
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
    await press(page, 'Set it up');
    await expect(heading(page)).toHaveText('Acme Notes is set up');
    const ended = once(app, 'exit');
    // The window may close before the click is acknowledged.
    await press(page, 'Done').catch((error) => expect(String(error)).toContain('closed'));
    expect(await ended).toEqual([0, null]);
  });

  expect(box.read('.codex/config.toml')).toBe(`${SAMPLE_FILES.codex}
[mcp_servers.acme-notes]
command = "${node}"
args = ["${copiedServer(box)}", "--read-only"]
env = { ACME_KEY = "${KEY}" }
`);
  expect(box.read('.cursor/mcp.json')).toBe(SAMPLE_FILES.cursor);
  const log = box.read('.config/Acme Notes Setup/logs/main.log');
  expect(log.match(/started 1\.4\.0/g)).toHaveLength(1);
  expect(log).toContain('codex');
  expect(log).not.toContain('made-up');
});

test('it has the whole command line, with no display and no Node', async ({ sandbox }) => {
  const box = sandbox({}, { ACME_NOTES_KEY: KEY });
  const run = (file: string, ...args: string[]) => runProcess(file, args, { env: box.env, cwd: box.home });
  const launcher = at(`usr/bin/${ID}`);
  const added = await run(launcher, '--agent', 'codex', '--yes', '--no-install', '--no-test');
  expect([added.code, added.stderr]).toEqual([0, '']);
  expect(added.stdout).toContain(`To take it back: ${ID} undo`);
  expect(box.read('.codex/config.toml')).toContain(copiedServer(box));
  const listed = await run(inApp(ID), '--no-sandbox', 'list', '--output', 'json');
  expect(JSON.parse(listed.stdout).servers).toMatchObject([{ name: 'acme-notes', agent: 'codex' }]);
  expect((await run(launcher, 'doctor')).code).toBe(1);
  expect((await run(launcher, '--version')).stdout).toBe('1.4.0\n');
  expect((await run(launcher, 'uninstall', '--yes')).code).toBe(0);
  expect(fs.readdirSync(box.home).sort()).toEqual(['.local', 'bin']);
});

test('another Electron is not shipped unless asked for', async ({ sandbox }) => {
  const out = sandbox().at('refused');
  const env = { ...process.env, ELECTRON_OVERRIDE_DIST_PATH: stage().runtime.folder };
  const { code, stderr } = await runProcess('npm', ['run', '--ignore-scripts', 'package', '--', '--out', out], {
    cwd: ROOT,
    env,
  });
  expect(stderr).toContain('pass --allow-other-electron');
  expect([code, fs.existsSync(out)]).toEqual([2, false]);
});
