// One real agent and the executable, in one throwaway home.
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import type { ClientId } from '../../scripts/pinned-agents.ts';
import { ownExecutable } from '../support/executable.ts';
import type { Sandbox } from '../support/sandbox.ts';
import { DRIVERS, PORT } from './drivers.ts';
import { installClient } from './install.ts';
import { runSealed, type SealedOptions } from './sealed.ts';

const SERVER = fileURLToPath(new URL('recording-server.mjs', import.meta.url));
const LOG = 'connections.jsonl';

/** What the recording server was given by a client that finished the handshake. */
export type Connection =
  | { transport: 'stdio'; args: string[]; env: Record<string, string> }
  | { transport: 'http' | 'sse'; headers: Record<string, string> };

export async function createBench(id: ClientId, box: Sandbox, mounts: SealedOptions['mounts'] = {}) {
  const driver = DRIVERS[id];
  const project = box.write('project', null);
  const folders = [...(await installClient(id)), '/usr/bin', '/bin'];
  const temporary = box.write(path.join(box.root, 'tmp'), null);
  const env = { ...box.env, ...driver.env, PATH: folders.join(':'), TMPDIR: temporary, LANG: 'C.UTF-8' };
  const options = { env, cwd: project, mounts };
  const server = [process.execPath, SERVER, box.at(LOG)];
  driver.prepare?.(box, project);

  /** Runs a command with the recording server listening beside it, and gives all that it printed. */
  async function run(command: string[]): Promise<string> {
    const { code, stdout, stderr } = await runSealed([...server, 'listen', String(PORT), ...command], options);
    const output = stripVTControlCharacters(stdout + stderr);
    if (code === null) throw new Error(`${command[0]} ran out of time:\n${output}`);
    return output;
  }

  return {
    project,
    run,
    /** The command line of a local recording server. */
    localServer: (...args: string[]) => [...server, 'stdio', ...args],
    /** Gives the JSON of the executable, which starts in half the time that Node takes. */
    async patchbay(verb: string, ...args: string[]) {
      const { stdout, stderr } = await runSealed([await ownExecutable(), verb, '--output', 'json', ...args], options);
      if (stdout === '') throw new Error(stderr);
      return JSON.parse(stdout);
    },
    /** Has the agent list and start its servers. */
    async startServers(commands = driver.commands): Promise<{ output: string; connections: Connection[] }> {
      box.write(LOG, '');
      let output = '';
      for (const command of commands) output += await run(command);
      const lines = box.read(LOG).split('\n').filter(Boolean);
      return { output, connections: lines.map((line) => JSON.parse(line)) };
    },
  };
}
