// Installs a pinned agent from conda-forge, and the system packages that it needs.

import { type CondaId, FROM_CONDA } from '../../scripts/pinned-agents.ts';
import { cached, succeeds, withLock } from '../clients/cache.ts';
import { installFromCondaForge } from '../support/conda.ts';
import { runProcess } from '../support/sandbox.ts';

/** Gives the folder that it is installed in. */
export function installFromConda(id: CondaId): Promise<string> {
  const { package: name, version } = FROM_CONDA[id];
  return cached(`${name}-${version}`, (folder) => installFromCondaForge(folder, [`${name}==${version}`]));
}

/** Takes Debian's names. Only root installs what is missing. */
export async function requireSystemPackages(packages: readonly string[]): Promise<void> {
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive', LC_ALL: 'C' };
  const apt = (...args: string[]) => runProcess('apt-get', args, { env });
  // Unlike `install`, `satisfy` also takes a package that a newer release has renamed.
  const trial = await apt('satisfy', '--simulate', ...packages).catch(() => undefined);
  if (trial?.code === 0 && !/^Inst /m.test(trial.stdout)) return;
  const needs = `This test needs Debian or Ubuntu with the packages ${packages.join(' ')}`;
  if (!trial || process.getuid?.() !== 0) throw new Error(`${needs}.`);
  // apt fails, and does not wait, while another test file's apt runs.
  await withLock('apt', async () => {
    await succeeds(`${needs}, and updating the lists`, apt('update', '-q'));
    await succeeds(`${needs}, and installing them`, apt('satisfy', '-y', '-q', ...packages));
  });
}
