import type { Environment } from '../core/operations/index.ts';
import { PATCHBAY } from './program.ts';
import { runCommandLine } from './run.ts';

/** Gives the exit code. */
export function main(args: readonly string[], env: Environment): Promise<number> {
  return runCommandLine({ args, env, command: 'patchbay', loadProgram: () => PATCHBAY });
}
