// Short ways to check a sandbox.
import { examine } from '../../src-main/core/checkup/checkup.ts';
import { findingId } from '../../src-main/core/checkup/finding.ts';
import { planRepairOf } from '../../src-main/core/operations/checkup.ts';
import { orThrow } from '../../src-main/core/problem.ts';
import { hostOf } from './changes.ts';
import type { Sandbox } from './sandbox.ts';

export const examined = (box: Sandbox, options = {}) => examine(hostOf(box), { versionProbe: false, ...options });

/** Without mere information, since most sandboxes have settings and no agent. */
export async function faultsIn(box: Sandbox, options = {}) {
  const { diagnoses } = await examined(box, options);
  return diagnoses.filter(({ finding }) => finding.severity !== 'info');
}

/** The plan for the first finding that has a repair. */
export async function planFirstRepair(box: Sandbox, options = {}, consents = {}) {
  const examination = await examined(box, options);
  const { finding } = examination.diagnoses.find(({ repair }) => repair);
  return orThrow(await planRepairOf(hostOf(box), examination, [findingId(finding)], consents));
}

export const codesIn = async (box: Sandbox, options = {}) =>
  (await faultsIn(box, options)).map(({ finding }) => finding.code);

/** Node.js 22 is the one that runs the tests. 14 fails, as it would on a current server. */
export function installNvm(box: Sandbox) {
  const folders = {
    old: box.at('.nvm/versions/node/v14.21.3/bin'),
    current: box.at('.nvm/versions/node/v22.11.0/bin'),
  };
  box.command(`${folders.old}/node`, 'echo "SyntaxError: Unexpected token" >&2; exit 1');
  box.command(`${folders.current}/node`, `export STARTED_BY=22; exec '${process.execPath}' "$@"`);
  for (const folder of Object.values(folders)) {
    // Like the real one, it looks node up on PATH. Its "package" is a script's path.
    box.write(`${folder}/npx`, '#!/usr/bin/env node\nprocess.argv.splice(1, 2);\nimport(process.argv[1]);\n', 0o755);
  }
  return folders;
}
