import { fileURLToPath } from 'node:url';
import { beforeAll } from 'vitest';
import { findElectron, LIBRARIES } from '../../scripts/electron-runtime.ts';
import { requireSystemPackages } from './install.ts';
import { testStartsServers } from './starts-servers.ts';

const SCRIPT = fileURLToPath(new URL('run-vscode.mjs', import.meta.url));

beforeAll(() => requireSystemPackages(['xvfb', ...LIBRARIES]));

testStartsServers({
  id: 'vscode',
  // code-server hides MCP by default, with the other AI features.
  files: { '.config/Code/User/settings.json': JSON.stringify({ 'chat.disableAIFeatures': false }) },
  command: (prefix, log, names) => [process.execPath, SCRIPT, prefix, findElectron().executable, log, ...names],
});
