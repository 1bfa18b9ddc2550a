// Runs the commonest commands in a throwaway home, and saves the bytecode of all that they called.
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import { bytecodePath, createPartLoader } from '../src-main/cli/part-loader.ts';
import { ROOT } from './electron-runtime.ts';

const FILES = { '.claude.json': '{\n  "theme": "dark"\n}\n', '.codex/config.toml': 'model = "big"\n' };
const COMMANDS = [
  'add notes --agent claude-code --agent codex --yes -- npx -y notes-mcp',
  'add docs --agent claude-code --agent codex --yes --url https://docs.test/mcp',
  'agents --no-version-probe',
  'list',
];
const REQUEST = {
  version: 1,
  operation: 'update',
  server: { name: 'files', command: 'files-mcp' },
  desired: 'present',
  harnesses: ['claude-code', 'codex', 'continue'],
};

const home = fs.mkdtempSync(join(tmpdir(), 'patchbay-bytecode-'));
try {
  for (const [name, text] of Object.entries(FILES)) {
    fs.mkdirSync(dirname(join(home, name)), { recursive: true });
    fs.writeFileSync(join(home, name), text);
  }
  fs.mkdirSync(join(home, '.codex/sessions'));
  const env = {
    HOME: home,
    USERPROFILE: home,
    PATH: dirname(process.execPath),
    PATCHBAY_SYSTEM_ROOT: join(home, 'system'),
  };
  const { load, scripts } = createPartLoader();
  const { main } = load(join(ROOT, 'dist/cli/main.cjs')) as typeof import('../src-main/cli/main.ts');
  for (const command of COMMANDS) {
    if ((await main(command.split(' '), env)) !== 0) throw new Error(`The built command line failed: ${command}`);
  }
  const companion = load(
    join(ROOT, 'dist/cli/companion/main.cjs'),
  ) as typeof import('../src-main/cli/companion/main.ts');
  if ((await companion.main([], env, Readable.from([Buffer.from(JSON.stringify(REQUEST))]))) !== 0)
    throw new Error('The built companion failed.');
  for (const [path, script] of scripts) fs.writeFileSync(bytecodePath(path), script.createCachedData());
} finally {
  fs.rmSync(home, { recursive: true, force: true });
}
