// A vendor's own `setup`: `add --from` their recipe, with downloads and the test on.
import type { Command } from 'commander';
import { checkProject, type Recipe } from '../../core/operations/index.ts';
import { titleOf } from '../../core/operations/recipes.ts';
import { addRecipe } from '../add-recipe.ts';
import type { AddFlags } from '../addition.ts';
import { openRecipe } from '../bundle.ts';
import { examples, withAddFlags, withAnswerFlags, withChangeFlags } from '../flags.ts';
import { type CommandContext, paint, plain, print } from '../terminal.ts';

const NO_VALUES = { env: [], envFrom: [], header: [], headerFrom: [], commandLine: [] };

export function define(command: Command, recipe: Recipe): void {
  withAddFlags(withAnswerFlags(withChangeFlags(command, 'those that have it, or else every installed agent')))
    .description(`set ${titleOf(recipe)} up or update it, after showing each change (the default)`)
    .option('--ask', 'ask every question again, as for a new key')
    .option('--no-install', 'download nothing')
    .option('--no-test', 'write without starting the server first')
    .addHelpText('after', examples(command, '', '--agent claude-code --yes'));
}

export async function run(context: CommandContext, recipe: Recipe, given: AddFlags): Promise<number> {
  const flags = { ...given, ...NO_VALUES, isWizard: true };
  await checkProject(context.host, flags.project);
  const { description } = recipe.product ?? {};
  if (!context.json)
    print(
      paint('bold', plain(context, `Set up ${titleOf(recipe)}`)),
      ...(description ? description.split('\n').map((line) => plain(context, line)) : []),
      '',
    );
  return addRecipe(context, await openRecipe(context, recipe, flags), flags);
}
