// Reads the recipes that `--from` names, and chooses one.
import {
  joinRecipes,
  orThrow,
  type Problem,
  type Recipe,
  succeed,
  summaryOf,
  UsageError,
  withoutNamed,
} from '../core/operations/index.ts';
import { defaultRecipe, openSource } from '../core/operations/open-source.ts';
import { leavingOut, namedByUser, namesIn } from '../core/operations/recipes.ts';
import { numberedList, waysByServer } from '../core/operations/recommend.ts';
import { openRecipe } from './bundle.ts';
import { namesStandardInput, readInheritedPipe, readStandardText } from './read-text.ts';
import { namedByFlags, type SourceFlags, wrongUse } from './server-arguments.ts';
import { type CommandContext, canAsk } from './terminal.ts';

export async function readRecipes(
  context: CommandContext,
  from: string,
  { asGiven, inputsStdin }: Partial<SourceFlags>,
): Promise<Recipe[]> {
  const isStandardInput = namesStandardInput(from);
  if (isStandardInput && inputsStdin)
    wrongUse('Standard input cannot hold both the server and its answers.', 'Give --from a file.');
  const text = isStandardInput ? await readStandardText(context) : await readInheritedPipe(context, from);
  const read = await openSource(context.host, text === undefined ? { path: from } : { text }, { asGiven });
  if (read.ok || !['not-a-server', 'not-a-server-address'].includes(read.problem.code)) return orThrow(read);
  throw new UsageError({ ...read.problem, hint: `${read.problem.hint} If it is a server, add --as-given.` });
}

function oneOfSeveral(recipes: readonly Recipe[], chosen: Recipe): Problem {
  const message = `There are ${recipes.length} ways to set this up, and number ${recipes.indexOf(chosen) + 1} is used: ${summaryOf(chosen)}.`;
  const hint = 'For another, give its number with --pick, or choose it on a terminal without --yes.';
  return { code: 'several-ways', message, hint };
}

/** Among the pasted servers that `name` matches, an unattended run takes the first, which scripts rely on. */
async function choose(
  context: CommandContext,
  recipes: Recipe[],
  name: string | undefined,
  flags: SourceFlags,
): Promise<Recipe> {
  if (flags.all || flags.except?.length) {
    if (name !== undefined || flags.pick)
      wrongUse('--all and --except take each server under its own name.', 'Leave out the name and --pick.');
    return joinRecipes(recipes as [Recipe]);
  }
  if (flags.pick !== undefined)
    return (
      recipes[flags.pick - 1] ??
      wrongUse(
        `There is no number ${flags.pick} in this:${numberedList(recipes)}`,
        `Give --pick a number up to ${recipes.length}.`,
      )
    );
  const named = recipes.filter(({ servers }) => name !== undefined && servers[0]?.name === name);
  const candidates = named.length > 0 ? named : recipes;
  const [first] = candidates as [Recipe];
  if (candidates.length === 1) return first;
  const query = { project: flags.project, inventories: context.inventories };
  if (canAsk(context) && !flags.yes) {
    const servers = await waysByServer(context.host, candidates, query);
    const all = joinRecipes(servers.flat() as [Recipe]);
    const together = name === undefined && namesIn(all).length > 1 ? all : undefined;
    return (await import('./prompts.ts')).askWhichRecipe(context, servers, together);
  }
  const usual =
    named.length > 0 && first.origin === 'paste'
      ? succeed(first)
      : await defaultRecipe(context.host, candidates, query);
  if (!usual.ok)
    wrongUse(usual.problem.message, 'Name the one to add, give its number with --pick, or add them all with --all.');
  return { ...usual.value, warnings: [...usual.value.warnings, oneOfSeveral(recipes, usual.value)] };
}

/** Applies the command line's name to the recipe, and drops the inputs whose values its flags give. */
function withArguments(recipe: Recipe, name: string | undefined, flags: SourceFlags): Recipe {
  const byFlags = namedByFlags(flags);
  if (namesIn(recipe).length > 1 && (name !== undefined || byFlags.length > 0 || flags.transport))
    wrongUse(
      'This file has several servers, and a name, a variable or a header is for one.',
      'Add them as they are, and then use `set`.',
    );
  const rest = withoutNamed(recipe, byFlags);
  return name === undefined ? rest : namedByUser(rest, name);
}

/** The servers that --except names, or else those that the user unticks. */
async function namesToLeaveOut(context: CommandContext, recipe: Recipe, flags: SourceFlags): Promise<string[]> {
  const { except = [], all, yes, check, update } = flags;
  const asks =
    canAsk(context) && except.length === 0 && !all && !yes && !check && !update && namesIn(recipe).length > 1;
  return asks ? (await import('./prompts.ts')).askWhichToLeaveOut(context, recipe) : except;
}

export async function chooseRecipe(
  context: CommandContext,
  recipes: Recipe[],
  name: string | undefined,
  flags: SourceFlags,
): Promise<Recipe> {
  const chosen = await choose(context, recipes, name, flags);
  const whole = withArguments(await openRecipe(context, chosen, flags), name, flags);
  return leavingOut(whole, await namesToLeaveOut(context, whole, flags));
}
