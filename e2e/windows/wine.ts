// A throwaway Windows under Wine. It sees only its own files, and has no network but a loopback with the mirror on it.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { cached } from '../clients/cache.ts';
import { sealedCommand } from '../clients/sealed.ts';
import { startMirror } from '../mirror/mirror.ts';
import { windowsNode } from '../mirror/windows-node.ts';
import { WINESERVER, wineRoot } from './wine-root.ts';

export type Wine = Awaited<ReturnType<typeof startWine>>;

export interface RunOptions {
  /** The program's whole environment, but for Wine's own variables and those of a new Windows. */
  env?: Record<string, string>;
  cwd?: string;
  input?: string;
}

export const SYSTEM_FOLDER = 'C:\\windows\\system32';
export const CMD = `${SYSTEM_FOLDER}\\cmd.exe`;

const KEEP_SEALED = fileURLToPath(new URL('keep-sealed.mjs', import.meta.url));
const RUN_LIMIT_MS = 150_000;
const MOUNT = 'mount --rbind /proc "$0/proc" && mount --rbind /dev "$0/dev" && mount --bind "$1" "$0/tmp" && shift';
const WINE_VARIABLES = {
  HOME: '/tmp',
  PATH: '/usr/bin:/bin:/usr/sbin:/sbin',
  LANG: 'C.UTF-8',
  WINEPREFIX: '/tmp/prefix',
  WINEDEBUG: '-all',
  // Without this, Wine offers to download .NET and a browser engine, and holds a crashed program for a debugger.
  WINEDLLOVERRIDES: 'mscoree,mshtml,winemenubuilder.exe,winedbg.exe=',
};
/** Wine lets these override the variables that a program is started with. */
const USERS_VARIABLES = ['HKCU\\Volatile Environment', 'HKCU\\Environment'];
const MACHINES_VARIABLES = 'HKLM\\System\\CurrentControlSet\\Control\\Session Manager\\Environment';

/** A Windows that Wine has set up, which takes it seconds and 750 MB. It lies in the root, and so goes with that Wine. */
const savedPrefix = async () =>
  cached(path.join(await wineRoot(), 'saved-prefix'), async (folder) => {
    const wine = await bootWine();
    await wine.saveAs(folder).finally(wine.stop);
  });

/** Only Windows' own files are shared. Wine would write through a link to the registry's. */
function copyPrefix(saved: string, prefix: string): void {
  execFileSync('cp', ['--archive', '--link', saved, prefix]);
  for (const name of fs.readdirSync(saved).filter((each) => each.endsWith('.reg'))) {
    fs.rmSync(path.join(prefix, name));
    fs.copyFileSync(path.join(saved, name), path.join(prefix, name));
  }
}

export async function startWine() {
  const wine = await bootWine(await savedPrefix());
  try {
    for (const key of USERS_VARIABLES) await wine.reg('delete', key, '/f');
    for (const name of ['PATH', 'PATHEXT', 'TEMP', 'TMP'])
      await wine.reg('delete', MACHINES_VARIABLES, '/v', name, '/f');
  } catch (error) {
    await wine.stop();
    throw error;
  }
  return wine;
}

async function bootWine(saved?: string) {
  const [root, node] = [await wineRoot(), await windowsNode()];
  // Beside the cache, so that large programs can be hard links.
  const work = fs.mkdtempSync(`${root}-machine-`);
  const onDriveC = (file: string) => path.join('prefix/drive_c', file.slice(3).replaceAll('\\', '/'));
  /** Where this machine has a file of drive C. */
  const local = (file: string) => path.join(work, onDriveC(file));

  const sealed = sealedCommand(['sh', '-c', `${MOUNT} && exec "$@"`, root, work, process.execPath, KEEP_SEALED]);
  const keeper = spawn(...sealed, { env: { PATH: WINE_VARIABLES.PATH }, stdio: ['ignore', 2, 2, 'ipc'] });
  const ended = once(keeper, 'exit');
  const [, listener] = await Promise.race([once(keeper, 'message'), ended]);
  if (!listener) throw new Error('The sealed namespaces could not be made.');
  const mirror = await startMirror({ listener, runtimes: { node } });

  /** The command line that runs a program of the root in the sealed namespaces. */
  function inside(command: string[], cwd = 'C:\\'): [string, string[]] {
    const user = process.getuid?.() === 0 ? [] : ['--user', '--preserve-credentials'];
    const enter = [
      `--target=${keeper.pid}`,
      ...user,
      '--net',
      '--mount',
      `--pid=/proc/${keeper.pid}/ns/pid_for_children`,
    ];
    // Debian's Wine has no preloader. About one start in a thousand, a heap at a random address covers the
    // page that Windows programs share, and Wine gives up. Every child inherits the fixed addresses.
    const fixed = ['setarch', '--addr-no-randomize'];
    return ['nsenter', [...enter, ...fixed, 'unshare', `--root=${root}`, `--wd=/tmp/${onDriveC(cwd)}`, ...command]];
  }

  /** What `spawn` needs to start a Windows program. */
  function command(program: string[], { env, cwd }: RunOptions = {}) {
    return [...inside(['/usr/lib/wine/wine64', ...program], cwd), { env: { ...env, ...WINE_VARIABLES } }] as const;
  }

  /** The standard streams are files, since Node.js and Bun cannot open a Linux pipe under Wine. */
  async function runWithFiles([file, args, options]: ReturnType<typeof command>, input = '') {
    const folder = fs.mkdtempSync(path.join(work, 'streams-'));
    const [stdin, stdout, stderr] = ['in', 'out', 'err'].map((name) => path.join(folder, name));
    fs.writeFileSync(stdin, input);
    const stdio = [fs.openSync(stdin, 'r'), fs.openSync(stdout, 'a'), fs.openSync(stderr, 'a')];
    const [code] = await once(
      spawn(file, args, { ...options, stdio, timeout: RUN_LIMIT_MS, killSignal: 'SIGKILL' }),
      'exit',
    );
    for (const descriptor of stdio) fs.closeSync(descriptor);
    // Now and then Wine itself complains of a thread that was still running when its program ended.
    const printed = fs.readFileSync(stderr, 'utf8').replace(/wine client error:\w+: .*\n?/g, '');
    return { code, stdout: fs.readFileSync(stdout, 'utf8'), stderr: printed };
  }

  async function must(started: ReturnType<typeof command>) {
    const { code, stdout, stderr } = await runWithFiles(started);
    if (code !== 0) throw new Error(`Wine ended with ${code}: ${(stdout + stderr).slice(0, 2000)}`);
  }

  const reg = (...args: string[]) => must(command([`${SYSTEM_FOLDER}\\reg.exe`, ...args]));

  /** Every process of this Windows ends with the namespaces. */
  async function stop() {
    await mirror.close();
    keeper.disconnect();
    await ended;
    fs.rmSync(work, { recursive: true, force: true });
  }

  /** Wine's server writes the registry as it ends. */
  async function saveAs(folder: string) {
    for (const flag of ['--kill', '--wait']) await must([...inside([WINESERVER, flag]), { env: WINE_VARIABLES }]);
    fs.renameSync(path.join(work, 'prefix'), folder);
  }

  try {
    if (saved) copyPrefix(saved, path.join(work, 'prefix'));
    else {
      fs.mkdirSync(local(SYSTEM_FOLDER), { recursive: true });
      // Debian's Wine gets this library when its package is installed, and it is only unpacked here.
      fs.copyFileSync(`${root}/usr/x86_64-w64-mingw32/lib/zlib1.dll`, local(`${SYSTEM_FOLDER}\\zlib1.dll`));
    }
    await must([...inside([WINESERVER, '--persistent']), { env: WINE_VARIABLES }]);
    await must(command(['wineboot', '--init']));
  } catch (error) {
    await stop();
    throw error;
  }

  return {
    mirror,
    node,
    local,
    command,
    reg,
    saveAs,
    stop,
    run: (program: string[], options: RunOptions = {}) => runWithFiles(command(program, options), options.input),
  };
}
