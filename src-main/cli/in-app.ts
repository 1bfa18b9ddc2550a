// The command line inside the packaged app. A vendor's has their own `setup` and `uninstall` too.
import { findPackagedSource } from '../core/operations/packaged-source.ts';
import { PATCHBAY, SERVER_COMMANDS } from './program.ts';
import { type CommandLine, runCommandLine } from './run.ts';
import { wrongUse } from './server-arguments.ts';

export interface PackagedApp extends Pick<CommandLine, 'args' | 'env' | 'command'> {
  /** The folder of its resources. */
  resources: string;
  version: string;
  platform: NodeJS.Platform;
}

/** Gives the exit code. */
export function runInApp(app: PackagedApp): Promise<number> {
  const source = findPackagedSource(app.resources);
  return runCommandLine({
    ...app,
    version: source === undefined ? undefined : app.version,
    async loadProgram(context) {
      // There, Electron has no standard input, and ends at once when a flag follows a web address.
      if (app.platform === 'win32')
        wrongUse(
          'On Windows, this app has no command line.',
          'Use the executable for the terminal, from the same publisher.',
        );
      if (source === undefined) return PATCHBAY;
      const { vendorProgram } = await import('./vendor-program.ts');
      const program = await vendorProgram({ ...app, source, copyFiles: true }, context);
      return { ...program, commands: { ...program.commands, ...SERVER_COMMANDS } };
    },
  });
}
