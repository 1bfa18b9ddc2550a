// Real Node, uv and Python from conda-forge, repacked in the layouts that their makers publish. Linux x64 only.

import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { create, extract } from 'tar';
import { cached, succeeds } from '../clients/cache.ts';
import { installFromCondaForge } from '../support/conda.ts';
import { runProcess } from '../support/sandbox.ts';

export const NODE_VERSION = '24.16.0';
const UV_VERSION = '0.12.21';
const PYTHON_VERSION = '3.12.15';

export interface Archive {
  version: string;
  /** The file's name in a download address. */
  name: string;
  file: string;
  sha256: string;
}

export type Runtimes = Record<'node' | 'uv' | 'python', Archive>;

const PYTHON = `python${PYTHON_VERSION.replace(/\.\d+$/, '')}`;
/** Large, or in need of large libraries, and of no use to a small server. */
const UNUSED_IN_PYTHON =
  /\/(__pycache__|site-packages\/.+|config-3.+|idlelib|ensurepip|lib2to3|pydoc_data|tkinter|turtledemo|test)$|\/lib-dynload\/(_sqlite3|_tkinter|_curses|readline|_test)/;

/** Copies the libraries that `programs` load from the prefix. They are found beside `bin`, wherever that is. */
async function copyLibraries(prefix: string, top: string, programs: string[]): Promise<void> {
  const { stdout } = await runProcess('ldd', programs, { cwd: prefix, env: { PATH: '/usr/bin:/bin' } });
  const loaded = [...stdout.matchAll(/=> (.+) \(0x/g)].map(([, file = '']) => path.normalize(file));
  for (const file of new Set(loaded)) {
    if (file.startsWith(prefix)) fs.copyFileSync(file, path.join(top, 'lib', path.basename(file)));
  }
}

function copy(prefix: string, top: string, names: string[], leaveOut?: RegExp): void {
  const filter = (file: string) => !leaveOut?.test(file.slice(prefix.length));
  for (const name of names) {
    fs.cpSync(path.join(prefix, name), path.join(top, name), { recursive: true, verbatimSymlinks: true, filter });
  }
}

async function layOutNode(prefix: string, top: string): Promise<void> {
  copy(prefix, top, ['bin/node', 'bin/npm', 'bin/npx', 'lib/node_modules/npm'], /node_modules\/npm\/(docs|man)$/);
  await copyLibraries(prefix, top, ['bin/node']);
}

/** Away from the prefix, uv loads the system's libzstd and libgcc. */
async function layOutUv(prefix: string, top: string): Promise<void> {
  copy(path.join(prefix, 'bin'), top, ['uv', 'uvx']);
  const trial = runProcess(path.join(top, 'uv'), ['--version'], { env: { HOME: top } });
  await succeeds('This uv needs the packages libzstd1 and libgcc-s1, and starting it', trial);
}

async function layOutPython(prefix: string, top: string): Promise<void> {
  copy(prefix, top, [`bin/${PYTHON}`, 'bin/python3', 'bin/python', `lib/${PYTHON}`], UNUSED_IN_PYTHON);
  const modules = `lib/${PYTHON}/lib-dynload`;
  const kept = fs.readdirSync(path.join(top, modules)).map((name) => `${modules}/${name}`);
  await copyLibraries(prefix, top, [`bin/${PYTHON}`, ...kept]);
}

const RECIPES = {
  node: {
    spec: 'nodejs',
    version: NODE_VERSION,
    name: `node-v${NODE_VERSION}-linux-x64.tar.gz`,
    top: `node-v${NODE_VERSION}-linux-x64`,
    layOut: layOutNode,
  },
  uv: {
    spec: 'uv',
    version: UV_VERSION,
    name: 'uv-x86_64-unknown-linux-gnu.tar.gz',
    top: 'uv-x86_64-unknown-linux-gnu',
    layOut: layOutUv,
  },
  python: {
    spec: 'python',
    version: PYTHON_VERSION,
    name: `cpython-${PYTHON_VERSION}-x86_64-unknown-linux-gnu-install_only.tar.gz`,
    top: 'python',
    layOut: layOutPython,
  },
};

async function installPrefix(work: string): Promise<string> {
  const prefix = path.join(work, 'prefix');
  const specs = Object.values(RECIPES).map(({ spec, version }) => `${spec}==${version}`);
  await installFromCondaForge(prefix, specs);
  return prefix;
}

async function makeArchives(folder: string): Promise<void> {
  fs.mkdirSync(path.join(folder, 'work'), { recursive: true });
  // ldd prints real paths.
  const work = fs.realpathSync(path.join(folder, 'work'));
  const prefix = await installPrefix(work);
  for (const { name, top, layOut } of Object.values(RECIPES)) {
    const file = path.join(folder, name);
    await layOut(prefix, path.join(work, top));
    await create({ file, cwd: work, gzip: { level: 1 }, portable: true }, [top]);
    fs.writeFileSync(`${file}.sha256`, createHash('sha256').update(fs.readFileSync(file)).digest('hex'));
  }
  fs.rmSync(work, { recursive: true });
}

/** Needs the network the first time, so call it before anything is sealed. */
export async function prepareRuntimes(): Promise<Runtimes> {
  const folder = await cached(`runtimes-${NODE_VERSION}-${UV_VERSION}-${PYTHON_VERSION}`, makeArchives);
  const archive = ({ version, name }: Pick<Archive, 'version' | 'name'>): Archive => {
    const file = path.join(folder, name);
    return { version, name, file, sha256: fs.readFileSync(`${file}.sha256`, 'utf8') };
  };
  return { node: archive(RECIPES.node), uv: archive(RECIPES.uv), python: archive(RECIPES.python) };
}

export async function folderOfPrograms(kind: keyof Runtimes, { file, sha256 }: Archive): Promise<string> {
  const folder = await cached(`own-${kind}-${sha256.slice(0, 12)}`, async (cwd) => {
    fs.mkdirSync(cwd);
    await extract({ file, cwd, strip: 1 });
  });
  return kind === 'uv' ? folder : path.join(folder, 'bin');
}
