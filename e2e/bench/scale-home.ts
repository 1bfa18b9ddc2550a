// A home whose four agents each have the same servers: half of them the user's own, and half added by Patchbay.
import fs from 'node:fs';
import { stringify } from 'yaml';
import { ensure } from '../../src-main/core/operations/one-task.ts';
import { FILES } from '../support/home.ts';
import { CLI, createSandbox, type Sandbox } from '../support/sandbox.ts';
import { timed } from './pairs.ts';

export interface Sample {
  work: string;
  ms: number;
  mebibytes: number;
  /** For the window: the longest gap between two frames. */
  pauseMs?: number;
}

/** JSON, JSON, TOML and YAML. */
const AGENTS = ['claude-code', 'cursor', 'codex', 'continue'] as const;
export const TO_AGENTS = AGENTS.flatMap((id) => ['--agent', id]);

/** In the shell's own words, since starting Node a thousand times would hide all else. */
const SERVER_SCRIPT = `while read -r line; do
  case $line in *'"id":'*) ;; *) continue ;; esac
  id=\${line##*'"id":'}
  case $line in
    *'"initialize"'*) answer='"result":{"protocolVersion":"2024-11-05","capabilities":{"tools":{}},"serverInfo":{"name":"acme","version":"1"}}' ;;
    *'"tools/list"'*) answer='"result":{"tools":[{"name":"find","description":"Finds a note.","inputSchema":{"type":"object"}}]}' ;;
    *) answer='"error":{"code":-32601,"message":"No"}' ;;
  esac
  echo '{"jsonrpc":"2.0","id":'"\${id%%[,\\}]*},$answer}"
done`;

/** Each has a key: of a package in a variable, or of a program in an argument. */
function server(name: string, index: number, version = 1) {
  const key = `k3y-${name}-${version}-f81d4fae7dec`;
  return index % 2
    ? { command: 'acme-mcp', args: ['--space', name, '--api-key', key], env: { LOG_LEVEL: 'info' } }
    : { command: 'npx', args: ['-y', `${name}-mcp@${version}.0.0`], env: { ACME_KEY: key } };
}

const servers = (prefix: string, from: number, to: number, version?: number) =>
  Array.from({ length: to - from }, (_, at) => {
    const name = `${prefix}-${from + at}`;
    return [name, server(name, from + at, version)] as const;
  });

function addByHand(box: Sandbox, own: ReturnType<typeof servers>): void {
  for (const file of [FILES['claude-code'], FILES.cursor]) {
    const settings = JSON.parse(box.read(file));
    Object.assign(settings.mcpServers, Object.fromEntries(own));
    box.write(file, JSON.stringify(settings, null, 2));
  }
  const tables = own.map(([name, { command, args, env }]) => {
    const [[variable, value]] = Object.entries(env);
    return `\n[mcp_servers.${name}]\ncommand = "${command}"\nargs = ${JSON.stringify(args)}\nenv = { ${variable} = "${value}" }\n`;
  });
  fs.appendFileSync(box.at(FILES.codex), tables.join(''));
  const items = stringify(own.map(([name, entry]) => ({ name, ...entry })));
  fs.appendFileSync(box.at(FILES.continue), items.replace(/^(?=.)/gm, '  '));
}

export const singlesOf = (count: number): number => Math.min(Math.ceil(count / 8), 125);

/**
 * Patchbay adds an eighth of the servers one at a time, so that history has a record for every second server, and the
 * rest of its half from `setup.json`. `update.json` has their next version, and `more.json` as many new servers.
 */
export async function scaleHome(count: number): Promise<Sandbox> {
  const box = createSandbox({ '.continue/index/globalContext.json': '{}' });
  for (const name of ['npx', 'acme-mcp']) box.command(name, SERVER_SCRIPT);
  box.command('node', 'echo v22.12.0');
  box.command('npm', 'echo 2.0.0');
  for (const name of ['claude', 'cursor', 'codex', 'gemini']) box.command(name, 'echo "2.1.358 (Claude Code)"');
  const [singles, half] = [singlesOf(count), count / 2];
  for (const [name, entry] of servers('added', 0, singles))
    await ensure(box.host(), { name, ...entry }, { agents: AGENTS });
  const manifest = (file: string, id: string, entries: ReturnType<typeof servers>) =>
    box.write(file, JSON.stringify({ version: 2, id, servers: Object.fromEntries(entries) }));
  manifest('setup.json', 'acme', servers('added', singles, half));
  manifest('update.json', 'acme', servers('added', singles, half, 2));
  manifest('more.json', 'more', servers('more', singles, half));
  timed(box, process.execPath, [CLI, 'add', '--from', 'setup.json', ...TO_AGENTS, '--yes']);
  addByHand(box, servers('own', 0, half));
  return box;
}

/** Gives the function that puts the home back as it is now. */
export function saveHome(box: Sandbox): () => void {
  const [saved, options] = [`${box.root}/saved`, { recursive: true, preserveTimestamps: true }];
  fs.cpSync(box.home, saved, options);
  return () => {
    fs.rmSync(box.home, { recursive: true });
    fs.cpSync(saved, box.home, options);
  };
}
