import { fileURLToPath } from 'node:url';
import { beforeAll } from 'vitest';
import { requireSystemPackages } from './install.ts';
import { testStartsServers } from './starts-servers.ts';

const SCRIPT = fileURLToPath(new URL('run-zed.mjs', import.meta.url));

// Zed draws with Vulkan, which Mesa can do without a graphics card.
beforeAll(() => requireSystemPackages(['xvfb', 'libvulkan1', 'mesa-vulkan-drivers']));

testStartsServers({
  id: 'zed',
  files: { '.config/zed/settings.json': JSON.stringify({ session: { trust_all_worktrees: true } }, null, 2) },
  command: (prefix, log, names) => [process.execPath, SCRIPT, prefix, log, ...names],
});
