import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { bundlePrograms } from './bundle-programs.ts';
import { ROOT } from './electron-runtime.ts';

await bundlePrograms(['patchbay', 'main', 'patchbay-companion', 'companion/main'], join(ROOT, 'dist/cli'));
// In a process of its own, since the commands print.
execFileSync(process.execPath, [...process.execArgv, join(ROOT, 'scripts/save-bytecode.ts')], {
  stdio: ['ignore', 'ignore', 'inherit'],
});
