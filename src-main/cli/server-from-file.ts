// `--from`: a manifest, or whatever the app's box would take.
import { readGivenFile } from '../core/host/given-file.ts';
import { pathsOf } from '../core/host/host.ts';
import { orThrow, type Problem } from '../core/problem.ts';
import { summaryOf } from '../core/sources/describe.ts';
import { doubtsLeft, fillRecipe } from '../core/sources/fill.ts';
import { exampleWarnings } from '../core/sources/given-server.ts';
import { readSource } from '../core/sources/read-source.ts';
import { type Recipe, withoutNamed } from '../core/sources/recipe.ts';
import { decodeText, MAX_SOURCE_BYTES } from '../core/sources/text.ts';
import { answersFor } from './answers.ts';
import { readStandardText } from './read-text.ts';
import { type GivenServer, namedByFlags, type SourceFlags, withFlags, wrongUse } from './server-arguments.ts';
import { type Context, canAsk } from './terminal.ts';

async function readRecipes(context: Context, from: string, { asGiven, inputsStdin }: SourceFlags): Promise<Recipe[]> {
  const { host } = context;
  if (from === '-' && inputsStdin)
    wrongUse('Standard input cannot hold both the server and its answers.', 'Give --from a file.');
  const path = from === '-' ? undefined : pathsOf(host).resolve(host.cwd, from);
  const text = path
    ? decodeText(orThrow(await readGivenFile(host, path, MAX_SOURCE_BYTES)))
    : await readStandardText(context);
  const read = await readSource(host, text, { folder: path && pathsOf(host).dirname(path), asGiven });
  if (read.ok || !/^not-a-server/.test(read.problem.code)) return orThrow(read);
  return orThrow({
    ok: false,
    problem: { ...read.problem, hint: `${read.problem.hint} If it is a server, add --as-given.` },
  });
}

function firstOfSeveral(recipes: readonly Recipe[], chosen: Recipe): Problem {
  const message = `This has several ways to start the server, and number ${recipes.indexOf(chosen) + 1} is used: ${summaryOf(chosen)}.`;
  return { code: 'several-ways', message, hint: `Use --pick with a number up to ${recipes.length} for another.` };
}

/** Of a server.json, or of the ways to start a server that was named, the first is the one that its publisher prefers. */
async function choose(
  context: Context,
  recipes: Recipe[],
  name: string | undefined,
  flags: SourceFlags,
): Promise<Recipe> {
  if (flags.pick !== undefined)
    return (
      recipes[flags.pick - 1] ??
      wrongUse(`There is no number ${flags.pick} in this.`, `Give --pick a number up to ${recipes.length}.`)
    );
  const named = recipes.filter(({ server }) => server.name === name);
  const candidates = named.length > 0 ? named : recipes;
  const [first] = candidates as [Recipe];
  if (candidates.length === 1) return first;
  if (canAsk(context) && !flags.yes) return (await import('./prompts.ts')).askWhichRecipe(context, candidates);
  if (named.length > 0 || first.origin === 'registry')
    return { ...first, warnings: [...first.warnings, firstOfSeveral(recipes, first)] };
  const list = recipes.map((recipe, index) => `\n${index + 1}. ${summaryOf(recipe)}`).join('');
  return wrongUse(
    `There are several servers in this:${list}\n`,
    'Name the one to add, or give its number with --pick.',
  );
}

export async function serverFromFile(
  context: Context,
  name: string | undefined,
  from: string,
  flags: SourceFlags,
): Promise<GivenServer> {
  const { host } = context;
  const chosen = await choose(context, await readRecipes(context, from, flags), name, flags);
  // A value that a flag gives is not asked for.
  const recipe = withoutNamed(chosen, namedByFlags(flags));
  const answers = await answersFor(context, recipe, flags);
  const filled = orThrow(
    fillRecipe(host, { ...recipe, server: { ...recipe.server, name: name ?? recipe.server.name } }, answers),
  );
  const server = withFlags(filled, flags);
  const doubts = flags.asGiven
    ? []
    : [...doubtsLeft(recipe, answers), ...exampleWarnings(server, host.home, namedByFlags(flags))];
  const { agents, scopes, startSeconds } = recipe;
  return { server, warnings: [...recipe.warnings, ...doubts], agents, scopes, startSeconds };
}
