// The command line under a vendor's name: it sets up one recipe, and looks after it.
import type { Command } from 'commander';
import { type Host, orThrow, type Recipe, variable, variableFor } from '../core/operations/index.ts';
import { type ReadRecipeOptions, readRecipe } from '../core/operations/open-source.ts';
import { titleOf } from '../core/operations/recipes.ts';
import { vendorApp } from '../core/operations/wording.ts';
import { MAINTENANCE_COMMANDS, type Program, type Subcommand } from './program.ts';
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

/** A command that works on the vendor's recipe. */
interface RecipeCommand {
  define(command: Command, recipe: Recipe): void;
  run(context: CommandContext, recipe: Recipe, flags: unknown): Promise<number>;
}

function withRecipe(recipe: Recipe, { define, run }: RecipeCommand): Subcommand {
  return { define: (command) => define(command, recipe), run: (context, flags) => run(context, recipe, flags) };
}

/** Also sets `context.app` and `context.recipe`. */
export async function vendorProgram(vendor: Vendor, context: CommandContext): Promise<Program> {
  const { host } = context;
  const recipe = withOwnVariables(host, orThrow(await readRecipe(host, vendor.source, vendor)));
  const title = titleOf(recipe);
  context.app = vendorApp(title);
  context.recipe = recipe;
  context.host = { ...host, appName: context.app.name };
  return {
    description: `Connects ${title} to the AI agents on this computer.`,
    examples: ['', 'doctor', 'uninstall'],
    commands: {
      setup: async () => withRecipe(recipe, await import('./commands/setup.ts')),
      uninstall: async () => withRecipe(recipe, await import('./commands/uninstall.ts')),
      ...MAINTENANCE_COMMANDS,
      doctor: async () => (await import('./commands/vendor-doctor.ts')).vendorDoctor(recipe, vendor.version),
    },
    defaultCommand: 'setup',
  };
}
