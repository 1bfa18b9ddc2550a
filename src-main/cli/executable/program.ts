// An executable's commands: Patchbay's or a vendor's, and `licenses`.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { findPackagedSource } from '../../core/operations/packaged-source.ts';
import { PATCHBAY, type Program, type Subcommand } from '../program.ts';
import { type CommandLine, runCommandLine } from '../run.ts';
import { type CommandContext, EXIT, print } from '../terminal.ts';
import { type Contents, unpack } from './contents.ts';

/** The LGPL of Bun's JavaScriptCore asks that users can get the program apart from the runtime. */
function licensesCommand({ notices, kit }: Contents): Subcommand {
  return {
    define(command) {
      command
        .description('print the licences of what is built into this file')
        .option('--extract <folder>', 'instead, save the program apart from its runtime');
    },
    async run({ host }, flags) {
      const { extract } = flags as { extract?: string };
      print(extract === undefined ? readFileSync(notices, 'utf8') : await unpack(kit, resolve(host.cwd, extract)));
      return EXIT.done;
    },
  };
}

async function programOf({ vendor, version }: Contents, context: CommandContext): Promise<Program> {
  if (vendor === undefined) return PATCHBAY;
  const folder = await unpack(vendor);
  const { vendorProgram } = await import('../vendor-program.ts');
  return vendorProgram({ source: findPackagedSource(folder) ?? folder, version, copyFiles: true }, context);
}

/** Gives the exit code. */
export function runExecutable(
  contents: Contents,
  line: Pick<CommandLine, 'args' | 'env' | 'command'>,
): Promise<number> {
  return runCommandLine({
    ...line,
    openKit: () => unpack(contents.kit),
    version: contents.version,
    async loadProgram(context, named) {
      // The licences need none of the vendor's files, which can be large.
      const program = named === 'licenses' ? PATCHBAY : await programOf(contents, context);
      return { ...program, commands: { ...program.commands, licenses: async () => licensesCommand(contents) } };
    },
  });
}
