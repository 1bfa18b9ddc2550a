// The command line under a vendor's name: it sets up one recipe, and looks after it.
import type { Command } from 'commander';
import { installerName } from '../core/operations/brand.ts';
import { type Host, orThrow, type Recipe, VERSION, variable, variableFor } from '../core/operations/index.ts';
import { type ReadRecipeOptions, readRecipe } from '../core/operations/read-recipe.ts';
import { titleOf } from '../core/operations/recipes.ts';
import { addCareCommands } from './care-commands.ts';
import {
  type Dispatch,
  EXIT_CODES,
  examples,
  rootCommand,
  withAddFlags,
  withAnswerFlags,
  withChangeFlags,
  withKeyFlag,
} from './flags.ts';
import type { CommandContext } from './terminal.ts';

export interface Vendor extends Pick<ReadRecipeOptions, 'resources' | 'copyFiles'> {
  /** The path of a setup.json, a bundle, a server.json or an Agent Plugin's folder. */
  source: string;
  /** What `--version` prints. */
  version?: string;
}

/** `ACME_NOTES_KEY` for the input `key` of Acme Notes. The variable that `patchbay` reads works too. */
function withOwnVariables(host: Host, recipe: Recipe): Recipe {
  const prefix = (
    titleOf(recipe)
      .toUpperCase()
      .match(/[A-Z][A-Z\d]*/g) ?? ['SETUP']
  ).join('_');
  const inputs = recipe.inputs.map((input) =>
    input.variable !== undefined || variable(host, variableFor(input)) !== undefined
      ? input
      : { ...input, variable: `${prefix}_${input.id.toUpperCase()}` },
  );
  return { ...recipe, inputs };
}

function addSetupCommands(program: Command, dispatch: Dispatch, recipe: Recipe): void {
  const title = titleOf(recipe);
  const setup = program.command('setup', { isDefault: true });
  withAddFlags(withAnswerFlags(withChangeFlags(setup, 'those that have it, or else every installed agent')))
    .description(`set ${title} up or update it, after showing each change (the default)`)
    .option('--ask', 'ask every question again, as for a new key')
    .option('--no-install', 'download nothing')
    .option('--no-test', 'write without starting the server first')
    .addHelpText('after', examples(program, '', '--agent claude-code --yes'))
    .action((flags) =>
      dispatch(async (context) => (await import('./commands/setup.ts')).setup(context, recipe, flags)),
    );

  withChangeFlags(withKeyFlag(program.command('uninstall')), 'every agent that has it')
    .description(`take ${title} out, after showing each change`)
    .option('--force', 'also where it has been changed since')
    .option('--restore', 'put back the entry that it replaced (the default)')
    .option('--no-restore', 'do not put back the entry that it replaced')
    .addHelpText('after', examples(program, 'uninstall', 'uninstall --yes'))
    .action((flags) =>
      dispatch(async (context) => (await import('./commands/uninstall.ts')).uninstall(context, recipe, flags)),
    );
}

/** It also gives the context its brand. */
export async function createVendorProgram(
  vendor: Vendor,
  dispatch: Dispatch,
  context: CommandContext,
): Promise<Command> {
  const { host, command } = context;
  const recipe = withOwnVariables(host, orThrow(await readRecipe(host, vendor.source, vendor)));
  const title = titleOf(recipe);
  context.brand = { name: installerName(title) };
  const program = rootCommand(
    command,
    `Connects ${title} to the AI agents on this computer.`,
    vendor.version ?? VERSION,
  );
  addSetupCommands(program, dispatch, recipe);
  addCareCommands(program, dispatch);
  return program.addHelpText('after', examples(program, '', 'doctor', 'uninstall')).addHelpText('after', EXIT_CODES);
}
