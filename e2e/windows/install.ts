// Gets Wine from Debian and the Windows build of Node.js from conda-forge.

import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { installFromCondaForge } from '../support/conda.ts';
import { ROOT } from '../support/sandbox.ts';

const NODE_VERSION = '22.22.2';
const NODE_FOLDER = path.join(ROOT, 'node_modules/.cache/windows-node', NODE_VERSION);

function locate(name: string) {
  const folders = (process.env.PATH ?? '').split(path.delimiter).filter(path.isAbsolute);
  return folders.map((folder) => path.join(folder, name)).find(fs.existsSync);
}

function install(file: string, args: string[]) {
  execFileSync(file, args, { env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' }, stdio: ['ignore', 2, 2] });
}

export function installWine() {
  if (!locate('wine') && process.getuid?.() === 0) {
    install('apt-get', ['update', '-q']);
    install('apt-get', ['install', '-y', '-q', '--no-install-recommends', 'wine', 'wine64']);
  }
  const [wine, wineserver] = [locate('wine'), locate('wineserver')];
  if (!wine || !wineserver) throw new Error('These tests need Wine: apt-get install wine wine64');
  return { wine, wineserver };
}

/** The folder that holds node.exe, npm and npx. */
export function windowsNodeFolder() {
  return path.resolve(process.env.PATCHBAY_WINDOWS_NODE || NODE_FOLDER);
}

/** Runs once before the test files, which would otherwise install side by side. */
export async function setup() {
  installWine();
  if (process.env.PATCHBAY_WINDOWS_NODE || fs.existsSync(path.join(NODE_FOLDER, 'node.exe'))) return;
  await installFromCondaForge(NODE_FOLDER, ['--platform', 'win-64', '--no-deps', `nodejs=${NODE_VERSION}`]);
}
