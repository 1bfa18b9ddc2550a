// The launcher that entries are to name, and the downloads that it needs.
import { launchFactsOf } from '../../catalog/launch-facts.ts';
import { exists, type ReadHost } from '../../host/host.ts';
import type { EntryList } from '../../inventory/entry-list.ts';
import { launcherScriptPath } from '../../keychain/keychain.ts';
import { addonPath, findLauncherNode } from '../../keychain/windows.ts';
import type { InstallStep } from '../../runtimes/install-job.ts';
import { goesThroughCmd, hasSpace } from '../../runtimes/windows-shell.ts';
import type { KeyLauncher } from '../../servers/server.ts';

export interface PlannedLauncher {
  keyLauncherFor(file: EntryList): KeyLauncher;
  /** What it needs in order to run. */
  installs: InstallStep[];
}

export async function planLauncher(host: ReadHost): Promise<PlannedLauncher> {
  const script = launcherScriptPath(host);
  if (host.platform !== 'win32') return { keyLauncherFor: () => ({ program: '/bin/sh', script }), installs: [] };
  const { program, installer, step } = await findLauncherNode(host);
  const addon: InstallStep = { id: 'keyring', job: { kind: 'keyring' }, state: 'ready', installer };
  // cmd.exe cuts the program's path at a space.
  const isByName = ({ location }: EntryList): boolean =>
    hasSpace(program.path) && goesThroughCmd(host, launchFactsOf(location.agent.mcp));
  return {
    keyLauncherFor: (file) => ({ program: isByName(file) ? 'node.exe' : program.path, script }),
    installs: [
      ...(step?.state === 'ready' ? [{ ...step, why: `The keychain’s launcher runs on Node.js. ${step.why}` }] : []),
      ...((await exists(host, addonPath(host))) ? [] : [addon]),
    ],
  };
}
