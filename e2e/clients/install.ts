// Installs the pinned agents from npm.

import fs from 'node:fs';
import path from 'node:path';
import { type ClientId, PINNED, type PinnedClient } from '../../scripts/pinned-agents.ts';
import { installFromCondaForge } from '../support/conda.ts';
import { runProcess } from '../support/sandbox.ts';
import { cached, succeeds } from './cache.ts';
import { runSealed } from './sealed.ts';

const NEW_NODE = '22.22.3';

export async function nodeFolder({ needsNewNode }: Pick<PinnedClient, 'needsNewNode'>): Promise<string> {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  if (!needsNewNode || major > 22 || (major === 22 && minor >= 19)) return path.dirname(process.execPath);
  const prefix = await cached(`node-${NEW_NODE}`, (folder) => installFromCondaForge(folder, [`nodejs=${NEW_NODE}`]));
  return path.join(prefix, 'bin');
}

async function installPackage(client: PinnedClient, folder: string, node: string): Promise<void> {
  const home = path.join(folder, 'home');
  fs.mkdirSync(home, { recursive: true });
  const manifest = { private: true, dependencies: { [client.package]: client.version, ...client.alsoPinned } };
  fs.writeFileSync(path.join(folder, 'package.json'), JSON.stringify(manifest));
  // Only npm's own download sees the network and the user's settings. The package's scripts run sealed.
  const download = ['install', '--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund'];
  await succeeds(`Installing ${client.package}`, runProcess('npm', download, { cwd: folder }));
  const env = { HOME: home, PATH: `${node}:/usr/bin:/bin` };
  await succeeds(`Setting up ${client.package}`, runSealed(['npm', 'rebuild', client.package], { env, cwd: folder }));
}

/** Installs one agent, and gives the folders that it needs on PATH: its own, then its Node.js. */
export async function installClient(id: ClientId): Promise<string[]> {
  const client: PinnedClient = PINNED[id];
  const node = await nodeFolder(client);
  const folder = await cached(`${id}-${client.version}`, (target) => installPackage(client, target, node));
  return [path.join(folder, 'node_modules/.bin'), node];
}

/** The folders to put on PATH for several agents. The newest Node.js comes first. */
export async function installClients(ids: readonly ClientId[]): Promise<string[]> {
  const folders: string[] = [];
  for (const id of ids) folders.push(...(await installClient(id)));
  const running = path.dirname(process.execPath);
  return [...new Set([...folders.filter((folder) => folder !== running), running])];
}
