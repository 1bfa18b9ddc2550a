import { join } from 'node:path';
import { bundlePrograms } from './bundle-programs.ts';
import { ROOT } from './electron-runtime.ts';

await bundlePrograms(['patchbay', 'patchbay-companion'], join(ROOT, 'dist/cli'));
