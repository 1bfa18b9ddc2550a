// The tests that every agent from conda-forge takes: the built command line writes entries, and the agent starts them.
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import { beforeAll, describe, expect, test } from 'vitest';
import type { CondaId } from '../../scripts/pinned-agents.ts';
import { selectAgents } from '../../src-main/core/catalog/catalog.ts';
import type { ValueField } from '../../src-main/core/catalog/mcp-facts.ts';
import { spellValue } from '../../src-main/core/servers/values.ts';
import { AWKWARD, TOUCHY } from '../clients/awkward-values.ts';
import { runSealed } from '../clients/sealed.ts';
import { CLI, createSandbox, type Sandbox } from '../support/sandbox.ts';
import { installFromConda } from './install.ts';

export const RECORDER = fileURLToPath(new URL('../clients/recording-server.mjs', import.meta.url));
const LOG = 'connections.jsonl';

export interface Launcher {
  id: CondaId;
  /** What a user would have set up before, by path in the home. */
  files: Record<string, string>;
  /** This version does not undo the escapes that we write, so a value that needs one is left out. */
  ignoresEscapes?: boolean;
  /** The command line that runs the agent until the named servers have written to `log`. */
  command(prefix: string, log: string, names: string[]): string[];
}

/** A home whose login shell, and nothing else, has `~/.local/bin` on its PATH. */
function createHome(files: Launcher['files']): Sandbox {
  const variables = { PATH: '/usr/bin:/bin', SHELL: '/bin/bash', LANG: 'C.UTF-8', TRAP: 'sprung' };
  const profile = 'export PATH="$HOME/.local/bin:$PATH"\n';
  const box = createSandbox({ ...files, '.profile': profile, project: null }, variables);
  box.env.TMPDIR = box.write(path.join(box.root, 'tmp'), null);
  box.command('.local/bin/notes-server', `exec '${process.execPath}' '${RECORDER}' '${box.at(LOG)}' stdio "$@"`);
  box.write(LOG, '');
  return box;
}

async function run(box: Sandbox, command: string[]): Promise<string> {
  const { code, stdout, stderr } = await runSealed(command, {
    env: box.env,
    cwd: box.at('project'),
    timeoutMs: 200_000,
  });
  const output = stripVTControlCharacters(stdout + stderr);
  if (code !== 0) throw new Error(`A sealed run ${code === null ? 'ran out of time' : 'failed'}:\n${output}`);
  return output;
}

export function testStartsServers({ id, files, ignoresEscapes, command }: Launcher): void {
  const [agent] = selectAgents({ agents: [id] });
  function valuesFor(field: ValueField): string[] {
    const spell = (value: string) => spellValue(agent.mcp.variables, field, value);
    const accepted = [...AWKWARD, ...TOUCHY.filter((value) => 'data' in spell(value))];
    return ignoresEscapes ? accepted.filter((value) => spell(value).data === value) : accepted;
  }
  const args = ['awkward', ...valuesFor('args')];
  const env = Object.fromEntries(valuesFor('env').map((value, index) => [`VALUE_${index}`, value]));

  describe(id, () => {
    let connections: { args: string[] }[];
    let output: string;
    let bareEntryFile: string;
    const connection = (first: string) => connections.find((made) => made.args[0] === first);

    // An editor is slow to open, so one run serves every test.
    beforeAll(async () => {
      const prefix = await installFromConda(id);
      const box = createHome(files);
      async function add(name: string, ...rest: string[]): Promise<string> {
        const line = [process.execPath, CLI, 'add', name, '--agent', id, '--yes', '--output', 'json', ...rest];
        return JSON.parse(await run(box, line)).files[0].path;
      }
      try {
        const variables = Object.entries(env).map(([name, value]) => `--env=${name}=${value}`);
        await add('pb-awkward', ...variables, '--', process.execPath, RECORDER, box.at(LOG), 'stdio', ...args);
        bareEntryFile = box.read(await add('pb-bare', '--no-resolve', '--', 'notes-server', 'bare'));
        output = await run(box, command(prefix, box.at(LOG), ['pb-awkward', 'pb-bare']));
        const lines = box.read(LOG).split('\n').filter(Boolean);
        connections = lines.map((line) => JSON.parse(line));
      } finally {
        box.dispose();
      }
    });

    test('starts our server with every value intact', () => {
      expect(connection('awkward'), output).toMatchObject({ args, env });
    });

    test('starts a bare command that is only on the login shell’s PATH', () => {
      expect(bareEntryFile).toContain('"command": "notes-server"');
      expect(bareEntryFile).not.toContain('"PATH"');
      expect(connection('bare'), output).toMatchObject({ args: ['bare'] });
    });
  });
}
