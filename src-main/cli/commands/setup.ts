// A vendor's own `setup`: `add --from` their recipe, with downloads and the test on.
import { checkProject, type Recipe } from '../../core/operations/index.ts';
import { titleOf } from '../../core/operations/recipes.ts';
import { serversFromRecipe } from '../server-from-recipe.ts';
import { type CommandContext, paint, plain, print } from '../terminal.ts';
import { type AddFlags, addServers } from './add.ts';

const NO_VALUES = { env: [], envFrom: [], header: [], headerFrom: [], commandLine: [] };

export async function setup(context: CommandContext, recipe: Recipe, given: AddFlags): Promise<number> {
  const flags = { ...given, ...NO_VALUES, isWizard: true };
  await checkProject(context.host, flags.project);
  const { description } = recipe.product ?? {};
  if (!context.json)
    print(
      paint('bold', plain(context, `Set up ${titleOf(recipe)}`)),
      ...(description ? description.split('\n').map((line) => plain(context, line)) : []),
      '',
    );
  return addServers(context, await serversFromRecipe(context, recipe, undefined, flags), flags);
}
