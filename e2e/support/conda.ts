// Programs from conda-forge, for tests.
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { succeeds } from '../clients/cache.ts';
import { runProcess } from './sandbox.ts';

/** `wanted` is what follows `micromamba create`: packages, and any flags. */
export async function installFromCondaForge(prefix: string, wanted: readonly string[]): Promise<void> {
  // micromamba writes to the home even when told not to register the prefix.
  const home = fs.mkdtempSync(path.join(tmpdir(), 'patchbay-conda-'));
  const env = {
    ...process.env,
    HOME: home,
    MAMBA_ROOT_PREFIX: path.join(home, 'mamba'),
    CONDA_PKGS_DIRS: path.join(home, 'packages'),
    XDG_CACHE_HOME: path.join(home, 'cache'),
    MAMBA_PYC: 'false',
  };
  const args = ['create', '--yes', '--prefix', prefix, '--override-channels', '-c', 'conda-forge', ...wanted];
  const what = `This test needs micromamba, and getting ${wanted.join(' ')} with it`;
  try {
    await succeeds(what, runProcess('micromamba', args, { env }));
  } finally {
    fs.rmSync(home, { recursive: true, force: true });
  }
}
