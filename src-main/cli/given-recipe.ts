// The recipe that `add` and `render` are given: by --from, or by a name alone.
import { listOf, orThrow, type Recipe } from '../core/operations/index.ts';
import { namedByUser } from '../core/operations/recipes.ts';
import { chooseRecipe, readRecipes } from './choose-recipe.ts';
import { type SourceFlags, wrongUse } from './server-arguments.ts';
import { type CommandContext, withProgress } from './terminal.ts';

export async function givenRecipe(
  context: CommandContext,
  name: string | undefined,
  flags: SourceFlags,
): Promise<Recipe> {
  if (flags.from !== undefined)
    return chooseRecipe(context, await readRecipes(context, flags.from, flags), name, flags);
  const { openName } = await import('../core/operations/search.ts');
  const recipes = await withProgress((say) => {
    say('Looking it up…');
    return openName(context.host, name ?? '', { signal: context.signal });
  });
  const { readNamesInUse, withCopyNoted } = await import('../core/operations/in-use.ts');
  const chosen = await chooseRecipe(context, orThrow(recipes), flags.as, flags);
  const noted = withCopyNoted(chosen, await readNamesInUse(context.host, { inventories: context.inventories }));
  const [other, another] = (flags.update && flags.as === undefined && noted.copyOf) || [];
  if (another !== undefined)
    wrongUse(`You have this server as ${listOf(noted.copyOf ?? [])}.`, 'Name the one to update with --as NAME.');
  return other === undefined ? noted : namedByUser(chosen, other);
}
