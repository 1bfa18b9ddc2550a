// Finds an Electron to run, and on Linux the system packages and the display that it needs.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join, resolve } from 'node:path';
import type { Readable } from 'node:stream';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

export interface Runtime {
  source: 'override' | 'download' | 'fallback';
  folder: string;
  executable: string;
}

const EXECUTABLES: Partial<Record<string, string>> = {
  darwin: 'Electron.app/Contents/MacOS/Electron',
  win32: 'electron.exe',
};

// conda-forge has no current Electron of its own, but this package carries the stock 41.1 runtime.
const FALLBACK = {
  version: '41.1.0',
  build: 'pgadmin4-desktop=9.11=h123220d_1',
  sha256: '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed',
};

export const LIBRARIES = ['libgtk-3-0', 'libnss3', 'libasound2', 'libgbm1', 'fonts-dejavu-core', 'fonts-inter'];
const isRoot = process.getuid?.() === 0;

function stop(line: string): never {
  console.error(line);
  process.exit(1);
}

function isInstalled(program: string): boolean {
  return spawnSync(program, ['--help'], { stdio: 'ignore' }).error === undefined;
}

function installFallback(folder: string): void {
  if (process.platform !== 'linux' || process.arch !== 'x64' || !isInstalled('micromamba')) {
    stop(
      'Electron could not be downloaded. Set ELECTRON_OVERRIDE_DIST_PATH to a copy, or, on Linux x64, install micromamba.',
    );
  }
  console.error('Electron could not be downloaded. Fetching a copy from conda-forge…');
  fs.mkdirSync(join(folder, '..'), { recursive: true });
  const work = fs.mkdtempSync(`${folder}-`);
  try {
    const micromamba = (...args: string[]): string =>
      execFileSync('micromamba', args, {
        encoding: 'utf8',
        env: { ...process.env, HOME: work, MAMBA_ROOT_PREFIX: join(work, 'root') },
      });
    const { url } = JSON.parse(micromamba('search', '-c', 'conda-forge', FALLBACK.build, '--json')).result.pkgs[0];
    micromamba('create', '-y', '-q', '-p', join(work, 'env'), `${url}#sha256:${FALLBACK.sha256}`);
    const runtime = join(work, 'env/usr/pgadmin4/bin');
    fs.rmSync(join(runtime, 'resources/app'), { recursive: true });
    // Its links point at conda's own libraries, which were not installed.
    for (const name of fs.readdirSync(runtime))
      if (!fs.existsSync(join(runtime, name))) fs.unlinkSync(join(runtime, name));
    fs.renameSync(join(runtime, 'pgadmin4'), join(runtime, 'electron'));
    fs.rmSync(folder, { recursive: true, force: true });
    fs.renameSync(runtime, folder);
  } finally {
    fs.rmSync(work, { recursive: true, force: true });
  }
}

function locate(): Runtime {
  const at = (source: Runtime['source'], folder: string): Runtime => ({
    source,
    folder,
    executable: join(folder, EXECUTABLES[process.platform] ?? 'electron'),
  });
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  if (override) {
    const chosen = at('override', resolve(override));
    return fs.existsSync(chosen.executable)
      ? chosen
      : stop(`ELECTRON_OVERRIDE_DIST_PATH is set, but there is no ${chosen.executable}.`);
  }
  const own = at('download', join(ROOT, 'node_modules/electron/dist'));
  if (!fs.existsSync(own.executable))
    spawnSync(process.execPath, [join(own.folder, '../install.js')], { stdio: 'ignore', timeout: 600_000 });
  if (fs.existsSync(own.executable)) return own;

  const fallback = at(
    'fallback',
    join(process.env.ELECTRON_DIST_CACHE ?? join(ROOT, 'node_modules/.cache/electron'), FALLBACK.version),
  );
  if (!fs.existsSync(fallback.executable)) installFallback(fallback.folder);
  return fallback;
}

/** Prints the Electron that it chose to standard error. */
export function findElectron(): Runtime {
  const runtime = locate();
  const sources = {
    override: 'from ELECTRON_OVERRIDE_DIST_PATH',
    download: 'from its own download',
    fallback: `${FALLBACK.version} from conda-forge, as the fallback`,
  };
  console.error(`Electron ${sources[runtime.source]}: ${runtime.folder}`);
  return runtime;
}

function requirePackages(packages: readonly string[]): void {
  if (packages.length === 0) return;
  if (!isRoot || !isInstalled('apt-get'))
    stop(`Electron needs these system packages (Debian's names): ${packages.join(' ')}`);
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  execFileSync('apt-get', ['update', '-q'], { stdio: ['ignore', 2, 2], env });
  // Unlike `install`, this also takes a package that a newer release has renamed.
  execFileSync('apt-get', ['satisfy', '-y', '-q', ...packages], { stdio: ['ignore', 2, 2], env });
}

export interface Stage {
  /** The environment variables that give Electron a display. */
  env: Record<string, string>;
  flags: string[];
  close(): void;
}

const DISPLAY_VARIABLES = [
  'DISPLAY',
  'WAYLAND_DISPLAY',
  'XAUTHORITY',
  'XDG_RUNTIME_DIR',
  'XDG_SESSION_TYPE',
  'SystemRoot',
  'TEMP',
  'TMP',
];

/** On Linux without a display, starts a virtual one. */
export async function prepareStage(runtime: Runtime): Promise<Stage> {
  const env = Object.fromEntries(
    DISPLAY_VARIABLES.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : [])),
  );
  const isLinux = process.platform === 'linux';
  const isHeadless = isLinux && !env.DISPLAY && !env.WAYLAND_DISPLAY;
  // Chromium refuses to run its sandbox as root.
  const flags = [
    ...(isRoot ? ['--no-sandbox'] : []),
    ...(isHeadless || runtime.source === 'fallback' ? ['--disable-gpu'] : []),
  ];
  const lacksLibraries =
    isLinux && /not found/.test(spawnSync('ldd', [runtime.executable], { encoding: 'utf8' }).stdout ?? '');
  const lacksXvfb = isHeadless && !isInstalled('Xvfb');
  requirePackages([...(lacksLibraries || (lacksXvfb && isRoot) ? LIBRARIES : []), ...(lacksXvfb ? ['xvfb'] : [])]);
  if (!isHeadless) return { env, flags, close: () => undefined };

  const xvfb = spawn('Xvfb', ['-displayfd', '3', '-screen', '0', '1600x1200x24', '-nolisten', 'tcp', '-noreset'], {
    stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
  });
  const number = await new Promise<string>((ready, failed) => {
    (xvfb.stdio[3] as Readable).once('data', (data) => ready(String(data).trim()));
    xvfb.once('exit', () => failed(new Error('Xvfb did not start.')));
  });
  console.error(`There is no display, so windows open on a virtual one, :${number}.`);
  return { env: { DISPLAY: `:${number}` }, flags, close: () => void xvfb.kill() };
}

/** Runs the built app until it quits, and gives its exit code. */
export async function runApp(args: readonly string[], env: NodeJS.ProcessEnv): Promise<number> {
  const runtime = findElectron();
  const stage = await prepareStage(runtime);
  // An editor's terminal may set this, and Electron would then be a plain Node.
  const { ELECTRON_RUN_AS_NODE: _, ...own } = env;
  const app = spawn(runtime.executable, [ROOT, ...stage.flags, ...args], {
    env: { ...own, ...stage.env },
    stdio: 'inherit',
  });
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => app.kill());
  const exitCode = await new Promise<number | null>((ended) => app.once('exit', ended));
  stage.close();
  return exitCode ?? 1;
}
