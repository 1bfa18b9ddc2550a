import { type Host, pathsOf } from '../../host/host.ts';
import { succeed } from '../../problem.ts';
import { BUNDLE_FOLDER, type Bundle } from '../../servers/bundle.ts';
import type { InstallOptions, Stage, StageResult } from './stage.ts';
import { unzip } from './unzip.ts';

export async function unpackBundle(
  host: Host,
  bundle: Bundle,
  stage: Stage,
  installing: InstallOptions,
): Promise<StageResult> {
  // A bundle that was packed on Windows has no executable bits.
  const entries = bundle.entries.map((entry) =>
    bundle.programs.includes(entry.name) ? { ...entry, isExecutable: true } : entry,
  );
  const unpacked = await unzip(host, entries, pathsOf(host).join(stage.folder, BUNDLE_FOLDER), installing);
  const { name, info, recipe } = bundle;
  return unpacked.ok ? succeed({ kind: 'bundle', name, version: info?.version ?? '', recipe }) : unpacked;
}
