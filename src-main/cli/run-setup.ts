// What a vendor's own command calls. Importing this does nothing.
import type { Environment } from '../core/operations/index.ts';
import { runCommandLine } from './run.ts';
import { type Vendor, vendorProgram } from './vendor-program.ts';

export type { Vendor };

export interface RunSetupOptions extends Vendor {
  /** What a person types to get here, such as `acme setup`. Help and advice use it. */
  command: string;
  /** The arguments after the command. */
  args: readonly string[];
  /** By default, the process's own. It is never changed. */
  env?: Environment;
}

/** The whole setup in a terminal: questions, agents, diffs and the test. Gives the exit code, and never ends the process. */
export function runSetup(options: RunSetupOptions): Promise<number> {
  const { command, args, version, env = process.env } = options;
  return runCommandLine({ command, args, version, env, loadProgram: (context) => vendorProgram(options, context) });
}
