// The command line inside the packaged app. A vendor's has their own `setup` and `uninstall` too.
import { findPackagedSource } from '../core/operations/packaged-source.ts';
import { addServerCommands, createProgram } from './program.ts';
import { type CommandLine, runCommandLine } from './run.ts';

export interface App extends Pick<CommandLine, 'args' | 'env' | 'command'> {
  /** The folder of its resources. */
  resources: string;
  version: string;
}

/** Gives the exit code. */
export function runInApp(app: App): Promise<number> {
  const source = findPackagedSource(app.resources);
  if (source === undefined) return runCommandLine({ ...app, createProgram });
  return runCommandLine({
    ...app,
    async createProgram(dispatch, commandLine, context) {
      const { createVendorProgram } = await import('./vendor-program.ts');
      const program = await createVendorProgram({ ...app, source }, dispatch, context);
      addServerCommands(program, dispatch, commandLine);
      return program;
    },
  });
}
