// A throwaway Windows machine under Wine, with a fresh home for each test.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { CLI, COMPANION, ROOT } from '../support/sandbox.ts';
import { installWine, windowsNodeFolder } from './install.ts';

export const NODE_FOLDER = 'C:\\Program Files\\nodejs';
export const NODE = `${NODE_FOLDER}\\node.exe`;
export const NPM = 'AppData/Roaming/npm';

export const onDriveZ = (file: string) => `Z:${file.replaceAll('/', '\\')}`;

export async function startWindows() {
  const { wine, wineserver } = installWine();
  const nodeFolder = windowsNodeFolder();
  const root = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), 'patchbay-wine-')));
  const prefix = path.join(root, 'prefix');
  const env = {
    HOME: root,
    PATH: '/usr/bin:/bin',
    LANG: 'C.UTF-8',
    WINEPREFIX: prefix,
    WINEDEBUG: 'fixme-all',
    // Without this, Wine offers to download .NET and a browser engine.
    WINEDLLOVERRIDES: 'mscoree,mshtml,winemenubuilder.exe=',
  };
  const onDriveC = (file: string) => path.join(prefix, 'drive_c', file.slice(3).replaceAll('\\', '/'));

  async function call(file: string, ...args: string[]) {
    const log = fs.openSync(path.join(root, 'log'), 'w+');
    // Debian's Wine has no preloader. About one start in a thousand, a heap at a random address covers the
    // page that Windows programs share, and Wine gives up. Every child inherits the fixed addresses.
    const child = spawn('setarch', ['--addr-no-randomize', file, ...args], { env, cwd: root, stdio: [log, log, log] });
    const [code, signal] = await once(child, 'exit');
    fs.closeSync(log);
    return code ?? signal;
  }

  async function must(file: string, ...args: string[]) {
    const end = await call(file, ...args);
    if (end !== 0) throw new Error(`Wine ended with ${end}: ${fs.readFileSync(path.join(root, 'log'))}`);
  }

  async function stop() {
    await call(wineserver, '--kill');
    await call(wineserver, '--wait');
    fs.rmSync(root, { recursive: true, force: true });
  }

  try {
    fs.mkdirSync(prefix);
    // It would otherwise stop and start again between two commands.
    await must(wineserver, '--persistent=60');
    await must(wine, 'winecfg', '-v', 'win10');
    fs.symlinkSync(nodeFolder, onDriveC(NODE_FOLDER));
  } catch (error) {
    await stop();
    throw error;
  }

  const npmShim = createRequire(path.join(nodeFolder, 'node_modules/npm/'))('cmd-shim');
  let homes = 0;

  /** `files` are under the home; null makes a folder. A shell would stumble over the usual user's name. */
  function createHome(files: Record<string, string | null> = {}, user = 'Zoë Müller & Söhne') {
    const home = `C:\\users\\${user} (${++homes})`;
    const at = (name: string) => path.win32.join(home, name);
    const local = (name: string) => onDriveC(at(name));
    const variables: Record<string, string> = {
      SystemRoot: 'C:\\windows',
      ComSpec: 'C:\\windows\\system32\\cmd.exe',
      ProgramFiles: 'C:\\Program Files',
      UserProfile: home,
      AppData: at('AppData/Roaming'),
      LocalAppData: at('AppData/Local'),
      Path: `C:\\windows\\system32;"${NODE_FOLDER}";${at(NPM)}`,
      PathExt: '.COM;.EXE;.BAT;.CMD;.VBS;.JS',
    };

    function write(name: string, content: string | null) {
      fs.mkdirSync(content === null ? local(name) : path.dirname(local(name)), { recursive: true });
      if (content !== null) fs.writeFileSync(local(name), content);
    }

    async function node(args: string[], input = '') {
      const job = path.join(root, 'job.json');
      fs.writeFileSync(job, JSON.stringify({ args, input, env: variables, cwd: home }));
      await must(wine, NODE, onDriveZ(path.join(ROOT, 'e2e/windows/launch.cjs')), onDriveZ(job));
      return JSON.parse(fs.readFileSync(job, 'utf8'));
    }

    for (const [name, content] of Object.entries({ '.': null, ...files })) write(name, content);
    return {
      at,
      variables,
      write,
      node,
      read: (name: string) => fs.readFileSync(local(name), 'utf8'),
      exists: (name: string) => fs.existsSync(local(name)),
      list: (name: string) => fs.readdirSync(local(name)).sort(),
      /** A real program, which answers `--version` with Node's. */
      program(name: string) {
        write(path.dirname(name), null);
        fs.symlinkSync(path.join(nodeFolder, 'node.exe'), local(name));
      },
      /** A global package, with the shims that npm's own code writes for it. */
      async npmInstall(name: string, script: string, firstLine = '#!/usr/bin/env node') {
        const file = `${NPM}/node_modules/${name}/cli.js`;
        write(file, `${firstLine}\n${script}\n`);
        await npmShim(local(file), local(`${NPM}/${name}`));
        return at(file);
      },
      async cli(command: string, ...args: string[]) {
        const { code, stdout, stderr } = await node([onDriveZ(CLI), command, '--output', 'json', ...args]);
        if (stderr.replace(/^Starting .*\n/gm, '')) throw new Error(stderr);
        return { code, ...JSON.parse(stdout) };
      },
      companion: async (request: unknown) =>
        JSON.parse((await node([onDriveZ(COMPANION)], JSON.stringify(request))).stdout),
    };
  }

  return { createHome, stop, reg: (...args: string[]) => must(wine, 'reg', ...args) };
}
