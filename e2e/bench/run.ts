// `npm run bench [-- cli|clients|app|executable|growth|installed|keychain|large|many|paste|projects|reports|scale|stalls|starts]`. It fetches what it needs, and then measures with no network.
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { findElectron, prepareStage } from '../../scripts/electron-runtime.ts';
import { cached } from '../clients/cache.ts';
import { installClients } from '../clients/install.ts';
import { sealedCommand } from '../clients/sealed.ts';
import { installFromCondaForge } from '../support/conda.ts';
import { ownExecutable } from '../support/executable.ts';

const NODE_24 = '24.16.0';

const groups =
  process.argv.length > 2
    ? process.argv.slice(2)
    : [
        'app',
        'cli',
        'clients',
        'executable',
        'growth',
        'installed',
        'keychain',
        'large',
        'many',
        'paste',
        'projects',
        'reports',
        'scale',
        'stalls',
        'starts',
      ];
const clients = groups.includes('clients')
  ? await installClients(['claude-code', 'codex', 'gemini-cli', 'opencode', 'github-copilot', 'qwen-code'])
  : [];
const node24 = groups.includes('cli')
  ? path.join(
      await cached(`node-${NODE_24}`, (folder) => installFromCondaForge(folder, [`nodejs=${NODE_24}`])),
      'bin/node',
    )
  : undefined;
const executable = groups.includes('executable') ? await ownExecutable() : undefined;
const runtime = ['app', 'projects', 'reports', 'scale', 'stalls'].some((group) => groups.includes(group))
  ? findElectron()
  : undefined;
const stage = runtime && (await prepareStage(runtime));
const setup = JSON.stringify({
  groups,
  clients,
  node24,
  executable,
  electron: stage && { file: runtime.executable, ...stage },
});
const measure = [process.execPath, ...process.execArgv, fileURLToPath(new URL('measure.ts', import.meta.url)), setup];
process.exitCode = spawnSync(...sealedCommand(measure), { stdio: 'inherit' }).status ?? 1;
stage?.close();
