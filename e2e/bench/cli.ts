import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { fillSampleHome } from '../../scripts/sample-home.ts';
import { ensure } from '../../src-main/core/operations/one-task.ts';
import { MAX_RECORDS } from '../../src-main/core/store/record.ts';
import { FILES } from '../support/home.ts';
import { CLI, createSandbox, ROOT } from '../support/sandbox.ts';
import { claudeFile } from './claude-file.ts';
import { PRINT_PEAK, report, takeTurns, timed } from './pairs.ts';

const node = process.execPath;
const SERVER = ['npx', '-y', 'acme-mcp', '--dir', '/srv/notes', '--read-only'];
const addTo = (agent: string) => [CLI, 'add', 'acme', '--agent', agent, '--yes', '--', ...SERVER];
const addMcpTo = (agent: string) => [
  path.join(ROOT, 'node_modules/.bin/add-mcp'),
  SERVER.join(' '),
  ...['--name', 'acme', '-a', agent, '-g', '-y'],
];
const [ADD, ADD_MCP] = [addTo('claude-code'), addMcpTo('claude-code')];
const ONE_LINER = [
  '-e',
  'const f=".claude.json",d=JSON.parse(fs.readFileSync(f,"utf8"));d.mcpServers.acme={command:"npx"};fs.writeFileSync(f,JSON.stringify(d,null,2))',
];

/** Each run starts from the same file. */
function adding(box, content: string, args: string[], file = '.claude.json', program = node) {
  return () => {
    box.write(file, content);
    const run = timed(box, program, args);
    if (!box.read(file).includes('acme')) throw new Error(`Nothing was added:\n${run.stdout}`);
    return run;
  };
}

/** From then on, each change also prunes one. */
async function fillHistory(box) {
  for (let change = 0; change < MAX_RECORDS; change++) {
    box.write('.claude.json', claudeFile(0));
    await ensure(box.host(), { name: 'acme', command: 'acme' }, { agents: ['claude-code'] });
  }
}

function codexFile(projects: number): string {
  const tables = Array.from(
    { length: projects },
    (_, index) => `[projects."/home/sam/code/project-${index}"]\ntrust_level = "trusted"\n`,
  );
  return ['model = "big"\n', ...tables].join('\n');
}

const times = (sides) => sides.map((runs) => runs.map(({ ms }) => ms));
const usualHome = (program = node) =>
  createSandbox({}, { PATH: `$HOME/bin:${path.dirname(program)}:/usr/local/bin:/usr/bin:/bin` });

/**
 * With the Node that runs this, and with Node 24, whose compile cache the first round fills.
 * A Node without that cache has wider limits.
 */
export async function measureCli({ node24 }) {
  for (const program of new Set([node, node24])) await measureCliOn(program);
}

async function measureCliOn(node: string) {
  const version = execFileSync(node, ['--version'], { encoding: 'utf8' }).trim();
  const hasCompileCache = Number.parseInt(version.slice(1), 10) >= 22;
  const box = usualHome(node);
  box.env.TMPDIR = box.root;
  const compare = (work: string, against: string, sides, limit: number) =>
    report(`${work}, Node ${version.slice(1)}`, against, times(sides), 'ms', limit);
  const addingWith = (content: string, args: string[], file?: string) => adding(box, content, args, file, node);
  fillSampleHome(box.host());
  const agents = await takeTurns(
    41,
    () => timed(box, node, [CLI, 'agents', '--no-version-probe']),
    () => timed(box, node, ['-e', '0']),
  );
  compare('`patchbay agents --no-version-probe`', '`node -e 0`', agents, hasCompileCache ? 2.2 : 2.9);
  await fillHistory(box);
  const [small, large] = [claudeFile(0), claudeFile(7)];
  const pairs = [
    ['`patchbay add`, a small file, with a full history', '`add-mcp` 2.4', small, ADD_MCP, hasCompileCache ? 1 : 1.4],
    ['`patchbay add`, a 7 MB file', '`add-mcp` 2.4', large, ADD_MCP, 0.4],
    ['`patchbay add`, a 7 MB file', 'read, parse, stringify, write', large, ONE_LINER, 2.5],
  ] as const;
  for (const [work, against, content, theirs, limit] of pairs)
    compare(work, against, await takeTurns(21, addingWith(content, ADD), addingWith(content, theirs)), limit);
  const toCodex = (args: string[]) => addingWith(codexFile(5000), args, '.codex/config.toml');
  const codex = await takeTurns(21, toCodex(addTo('codex')), toCodex(addMcpTo('codex')));
  compare('`patchbay add`, a Codex file with 5,000 project tables', '`add-mcp` 2.4', codex, 1);
  box.dispose();
}

export async function measureExecutable({ executable }) {
  const box = usualHome();
  fillSampleHome(box.host());
  const detections = [
    ['The executable’s `agents --no-version-probe`', executable, ['agents', '--no-version-probe'], ''],
    [
      'The executable’s `detect`, as the companion',
      `${executable}-companion`,
      [],
      '{"version":1,"operation":"detect"}',
    ],
  ] as const;
  for (const [work, file, args, input] of detections) {
    const sides = await takeTurns(
      41,
      () => timed(box, file, [...args], input),
      () => timed(box, node, ['-e', '0']),
    );
    report(work, '`node -e 0`', times(sides), 'ms', 1.3);
  }
  await fillHistory(box);
  const additions = [
    ['a small file, with a full history', 'claude-code', '.claude.json', claudeFile(0), 0.6],
    ['a 7 MB file', 'claude-code', '.claude.json', claudeFile(7), 0.4],
    ['a Codex file with 5,000 project tables', 'codex', '.codex/config.toml', codexFile(5000), 0.6],
  ] as const;
  for (const [what, agent, file, content, limit] of additions) {
    const ours = adding(box, content, addTo(agent).slice(1), file, executable);
    const sides = await takeTurns(21, ours, adding(box, content, addMcpTo(agent), file));
    report(`The executable’s \`add\`, ${what}`, '`add-mcp` 2.4', times(sides), 'ms', limit);
  }
  box.dispose();
}

export async function measureMany() {
  const agents = Object.keys(FILES).flatMap((id) => ['--agent', id]);
  function addingAll(count: number) {
    const servers = Array.from({ length: count }, (_, index) => [
      `server-${index}`,
      { command: 'npx', args: ['-y', `acme-mcp-${index}`], env: { ACME_KEY: `k3y-${index}-f81d4fae7dec` } },
    ]);
    const pasted = JSON.stringify({ mcpServers: Object.fromEntries(servers) });
    return () => {
      const box = usualHome();
      const run = timed(box, node, [
        CLI,
        'add',
        '--from',
        box.write('servers.json', pasted),
        '--all',
        ...agents,
        '--yes',
      ]);
      if (!Object.values(FILES).every((file) => box.read(file).includes(`acme-mcp-${count - 1}`)))
        throw new Error(`Not all were added:\n${run.stdout}`);
      box.dispose();
      return run;
    };
  }
  const sides = await takeTurns(21, addingAll(20), addingAll(1));
  report('`patchbay add --all`, 20 servers into 10 agents', 'one server into the same 10', times(sides), 'ms', 2);
}

export async function measureClients({ clients }) {
  const box = createSandbox({}, { PATH: [...clients, '/usr/bin', '/bin'].join(':') });
  const script = `${['claude', 'codex', 'gemini', 'opencode', 'copilot', 'qwen'].map((name) => `${name} --version & `).join('')}wait`;
  const sides = await takeTurns(
    9,
    () => timed(box, node, [CLI, 'agents']),
    () => timed(box, '/bin/sh', ['-c', script]),
  );
  if (sides[0].some(({ stdout }) => stdout.match(/runnable/g)?.length !== 6))
    throw new Error('Not all six agents were runnable.');
  report('`patchbay agents`, six real CLIs', 'their `--version`, together', times(sides), 'ms', 1.2);
  box.dispose();
}

export async function measureLarge() {
  const box = usualHome();
  const args = ['-r', box.write('gauge.cjs', PRINT_PEAK), ...ADD];
  const sides = await takeTurns(5, adding(box, claudeFile(60), args), adding(box, claudeFile(6), args));
  const memory = sides.map((runs) => runs.map(({ stderr }) => Number(stderr) / 1024));
  report('`patchbay add`, a 60 MB file: time', 'a 6 MB file', times(sides), 'ms', 10);
  report('`patchbay add`, a 60 MB file: peak memory', 'a 6 MB file', memory, 'MiB', 10);
  box.dispose();
}
