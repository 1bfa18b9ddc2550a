import type { ReadHost } from '../../host/host.ts';
import { launcherScriptPath } from '../../keychain/keychain.ts';
import { type Outcome, succeed } from '../../problem.ts';
import type { InstallStep } from '../../runtimes/install-job.ts';
import type { KeyLauncher } from '../../servers/server.ts';

export interface PlannedLauncher {
  keyLauncher: KeyLauncher;
  /** What it needs in order to run. */
  installs: InstallStep[];
}

export async function planLauncher(host: ReadHost): Promise<Outcome<PlannedLauncher>> {
  return succeed({ keyLauncher: { program: '/bin/sh', script: launcherScriptPath(host) }, installs: [] });
}
