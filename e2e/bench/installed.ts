import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { startMirror } from '../mirror/mirror.ts';
import { createSandbox, type Sandbox } from '../support/sandbox.ts';
import { report, takeTurns } from './pairs.ts';

export const NPX_ARGS = ['-y', '@modelcontextprotocol/server-everything'];
const INITIALIZE = {
  jsonrpc: '2.0',
  id: 1,
  method: 'initialize',
  params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'bench', version: '1' } },
};

/** From starting the process until its answer. It has ended before the next one starts. */
export async function timeToAnswer(box: Sandbox, { command, args, env = {} }): Promise<number> {
  const started = performance.now();
  const child = spawn(command, args, {
    env: { ...box.env, ...env },
    cwd: box.home,
    stdio: ['pipe', 'pipe', 'ignore'],
    detached: true,
  });
  const closed = once(child, 'close');
  child.stdin.write(`${JSON.stringify(INITIALIZE)}\n`);
  for await (const line of createInterface({ input: child.stdout })) {
    if (!JSON.parse(line).result?.serverInfo) continue;
    const ms = performance.now() - started;
    process.kill(-child.pid, 'SIGKILL');
    await closed;
    return ms;
  }
  throw new Error(`${command} ${args.join(' ')} did not answer.`);
}

/** Both sides run on this Node.js. The round that warms up fills the cache of npx. */
export async function measureInstalled() {
  const mirror = await startMirror();
  const folder = path.dirname(process.execPath);
  const box = createSandbox({}, { ...mirror.env, PATH: `${folder}:/usr/bin:/bin` });
  const flags = ['--agent', 'claude-code', '--install', '--yes'];
  const { code, stdout, stderr } = await box.cli(['add', 'everything', ...flags, '--', 'npx', ...NPX_ARGS]);
  if (code !== 0) throw new Error(`Nothing was installed:\n${stdout}${stderr}`);
  const entry = JSON.parse(box.read('.claude.json')).mcpServers.everything;
  if (path.resolve(folder, entry.command) !== process.execPath)
    throw new Error(`The entry starts ${entry.command}, and not this Node.js.`);
  const sides = await takeTurns(
    15,
    () => timeToAnswer(box, entry),
    () => timeToAnswer(box, { command: path.join(folder, 'npx'), args: NPX_ARGS }),
  );
  report('An installed server, until it answers `initialize`', 'a warm `npx -y`', sides, 'ms', 0.5);
  box.dispose();
  await mirror.close();
}
