// Lays out one home, and asks `doctor` and the real agent about it. Both see the same /etc, which is the home's own.
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import { CLI, runProcess, type Sandbox } from '../support/sandbox.ts';
import { CODEX_STATUS, ORIGIN, PORT } from './drivers.ts';
import { installClient } from './install.ts';
import { runSealed } from './sealed.ts';
import { CRASHING, type Home, NOTES, REFUSING } from './verdict-homes/home.ts';

const RECORDER = new URL('recording-server.mjs', import.meta.url);
const CONNECTIONS = 'connections.jsonl';
/** What programs need of the machine's /etc. Any policy that it has is left behind. */
const FROM_ETC = ['passwd', 'group', 'hosts', 'nsswitch.conf', 'ld.so.cache'];

const PROGRAMS = {
  [NOTES]: `#!${process.execPath}
    process.argv.splice(2, 0, '$HOME/${CONNECTIONS}', 'stdio');
    await import(${JSON.stringify(RECORDER)});`,
  [CRASHING]: `console.error('Error: the key ' + process.env.NOTES_KEY + ' was rejected');
    process.exit(1);`,
  [REFUSING]: `import { createInterface } from 'node:readline';
    const error = { code: -32603, message: 'The subscription has ended' };
    for await (const line of createInterface({ input: process.stdin })) {
      const { id } = JSON.parse(line);
      if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, error }));
    }`,
};

/** A server that keeps an agent waiting until `text` is in its log. Agents drop what they have not yet written out. */
const waiter = (text: string, log: string) => ['sh', '-c', 'until grep -rqsF "$0" "$1"; do sleep 0.2; done', text, log];

interface Starter {
  /** The quickest command that starts the servers that a session would. */
  command: string[];
  /** The same, but it lasts until `text` is in the log. */
  untilLogged?(text: string, home: string): string[];
}

const STARTERS = {
  'claude-code': { command: ['claude', 'mcp', 'list'] },
  codex: {
    command: ['node', '--eval', CODEX_STATUS],
    untilLogged(text, home) {
      const [command, ...args] = waiter(text, `${home}/.codex/logs_2.sqlite-wal`);
      const table = `{ command = "${command}", args = ${JSON.stringify(args)}, startup_timeout_sec = 60 }`;
      return [...this.command, '--', '-c', `mcp_servers.waiter=${table}`];
    },
  },
  // Its `mcp list` reads allow lists otherwise than a session does. The model's 404 ends the session.
  'gemini-cli': {
    command: [
      ...['env', 'GEMINI_API_KEY=made-up', `GOOGLE_GEMINI_BASE_URL=${ORIGIN}`, 'GEMINI_CLI_NO_RELAUNCH=true'],
      ...['gemini', '--prompt', 'hi'],
    ],
  },
  opencode: {
    command: ['opencode', 'mcp', 'list'],
    untilLogged(text, home) {
      const mcp = { waiter: { type: 'local', command: waiter(text, `${home}/.local/share/opencode/log`) } };
      return ['env', `OPENCODE_CONFIG_CONTENT=${JSON.stringify({ mcp })}`, ...this.command];
    },
  },
} satisfies Record<string, Starter>;

export type JudgeId = keyof typeof STARTERS;
type Layout = Pick<Home, 'files' | 'env' | 'utf16'>;

function layOut(box: Sandbox, { files, utf16 = [] }: Layout) {
  const project = box.write('project', null);
  const etc = box.write(path.join(box.root, 'etc'), null);
  const fill = (text: string) => text.replaceAll('$HOME', box.home).replaceAll('$PROJECT', project);
  for (const name of FROM_ETC) if (fs.existsSync(`/etc/${name}`)) fs.copyFileSync(`/etc/${name}`, `${etc}/${name}`);

  for (const [name, content] of Object.entries({ ...PROGRAMS, ...files })) {
    const text = fill(typeof content === 'string' ? content : JSON.stringify(content, null, 2));
    const bytes = utf16.includes(name) ? Buffer.from(`\uFEFF${text}`, 'utf16le') : text;
    const file = name.startsWith('/') ? path.join(box.root, name) : fill(name);
    box.write(file, bytes, text.startsWith('#!') ? 0o755 : 0o644);
  }
  // Patchbay's system root hides the machine's other agents. This lets it see the run's /etc all the same.
  fs.symlinkSync('/etc', path.join(box.write(box.env.PATCHBAY_SYSTEM_ROOT, null), 'etc'));
  return { project, etc };
}

export async function createVerdictBench(id: JudgeId, box: Sandbox, home: Layout) {
  const starter: Starter = STARTERS[id];
  const { project, etc } = layOut(box, home);
  const PATH = [box.at('bin'), ...(await installClient(id)), '/usr/bin', '/bin'].join(':');
  const TMPDIR = box.write(path.join(box.root, 'tmp'), null);
  const env = { ...box.env, ...home.env, PATH, TMPDIR, LANG: 'C.UTF-8' };
  const listen = [process.execPath, fileURLToPath(RECORDER), box.at(CONNECTIONS), 'listen', String(PORT)];

  /** `started` has the label of each entry that the command connected to. */
  async function run(command: string[]) {
    box.write(CONNECTIONS, '');
    const { code, stdout, stderr } = await runSealed([...listen, ...command], { env, cwd: project, etc });
    const output = stripVTControlCharacters(stdout + stderr);
    if (code === null) throw new Error(`${command[0]} ran out of time:\n${output}`);
    const lines = box.read(CONNECTIONS).split('\n').filter(Boolean);
    const labels = lines.map((line) => JSON.parse(line)).map(({ args, headers }) => args?.[0] ?? headers['x-copy']);
    return { stdout, output, started: [...new Set<string>(labels)] };
  }

  return {
    async doctor(...flags: string[]) {
      const command = [process.execPath, CLI, 'doctor', '--project', project, '--output', 'json', ...flags];
      const { stdout, output, started } = await run(command);
      if (stdout === '') throw new Error(output);
      return { report: JSON.parse(stdout), started };
    },
    agent: () => run(starter.command),
    async agentUntilLogged(text: string) {
      const { output } = await run(starter.untilLogged?.(text, box.home) ?? starter.command);
      const search = await runProcess('grep', ['-rqF', text, box.home], { env });
      return { output, isLogged: search.code === 0 };
    },
  };
}
