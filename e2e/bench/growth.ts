// Changing many servers of one file, against adding them.
import fs from 'node:fs';
import { FILES } from '../support/home.ts';
import { CLI, createSandbox, type Sandbox } from '../support/sandbox.ts';
import { report, timed } from './pairs.ts';

const COUNT = Number(process.env.PATCHBAY_SERVERS ?? 200);
const ROUNDS = 7;

interface Subject {
  format: string;
  agent: keyof typeof FILES;
  /** The user's own file, with one server in it. */
  content: string;
}

const SUBJECTS: Subject[] = [
  {
    format: 'JSON',
    agent: 'cursor',
    content: '{\n  "mcpServers": {\n    "files": { "command": "files-mcp" }\n  }\n}\n',
  },
  { format: 'TOML', agent: 'codex', content: 'model = "big"\n\n[mcp_servers.files]\ncommand = "files-mcp"\n' },
  {
    format: 'YAML',
    agent: 'continue',
    content: 'name: Mine\nversion: 1.0.0\nschema: v1\nmcpServers:\n  - name: files\n    command: files-mcp\n',
  },
];

const WORK = {
  undo: '`patchbay undo`',
  undoEdited: '`patchbay undo` after a hand edit',
  remove: '`patchbay remove --from`',
  update: '`patchbay add --from`, updating',
};

type Times = Record<'add' | keyof typeof WORK, number>;

/** A manifest, since a paste may hold only 50 servers. */
function manifest(box: Sandbox, version: number): string {
  const servers = Array.from({ length: COUNT }, (_, index) => [
    `server-${index}`,
    {
      command: 'npx',
      args: ['-y', `acme-mcp-${index}@${version}`],
      env: { ACME_KEY: `k3y-${index}-${version}-f81d4fae` },
    },
  ]);
  return box.write('setup.json', JSON.stringify({ version: 2, id: 'acme', servers: Object.fromEntries(servers) }));
}

/** Each piece of work starts from the home as the addition left it, and must leave the right text in the file. */
function timeRound({ agent, content }: Subject): Times {
  const file = FILES[agent];
  const box = createSandbox({ [file]: content });
  box.command('npx', 'exit 1');
  const run = (...args: string[]): number => timed(box, process.execPath, [CLI, ...args, '--yes']).ms;
  const adding = (version: number): number => run('add', '--from', manifest(box, version), '--agent', agent);
  const add = adding(1);
  const added = box.read(file);
  if (!added.includes(`acme-mcp-${COUNT - 1}@1`)) throw new Error(`Not all were added to ${file}.`);
  const saved = `${box.root}/saved`;
  fs.cpSync(box.home, saved, { recursive: true });

  function measure(work: () => number, expected: string): number {
    fs.rmSync(box.home, { recursive: true });
    fs.cpSync(saved, box.home, { recursive: true });
    const ms = work();
    if (box.read(file) !== expected) throw new Error(`${file} is not as expected:\n${box.read(file)}`);
    return ms;
  }
  const edited = (text: string): string => text.replace('files-mcp', 'other-mcp');
  const times = {
    add,
    undo: measure(() => run('undo'), content),
    undoEdited: measure(() => {
      box.write(file, edited(added));
      return run('undo');
    }, edited(content)),
    remove: measure(() => run('remove', '--from', 'setup.json', '--agent', agent), content),
    update: measure(() => adding(2), added.replaceAll('@1', '@2').replaceAll('-1-f81', '-2-f81')),
  };
  box.dispose();
  return times;
}

export function measureGrowth(): void {
  for (const subject of SUBJECTS) {
    // The first round only warms up.
    const rounds = Array.from({ length: ROUNDS + 1 }, () => timeRound(subject)).slice(1);
    for (const [key, work] of Object.entries(WORK)) {
      const sides = [key, 'add'].map((side) => rounds.map((times) => times[side as keyof Times]));
      report(`${work}, ${COUNT} servers in ${subject.format}`, 'adding them', sides, 'ms', 2);
    }
  }
}
