// `--from`: a manifest, or whatever the app's box would take.

import {
  orThrow,
  type Problem,
  pathsOf,
  quietly,
  type Recipe,
  readGivenFile,
  summaryOf,
} from '../core/operations/index.ts';
import { leadsToFolder, readRecipe } from '../core/operations/read-recipe.ts';
import { joinRecipes, readSource } from '../core/operations/read-source.ts';
import { decodeText, isBundle, MAX_SOURCE_BYTES } from '../core/operations/source-text.ts';
import { namesStandardInput, readInheritedPipe, readStandardText } from './read-text.ts';
import { type GivenServers, type SourceFlags, wrongUse } from './server-arguments.ts';
import { serversFromRecipe } from './server-from-recipe.ts';
import { type CommandContext, canAsk, plain } from './terminal.ts';

export async function readRecipes(
  context: CommandContext,
  from: string,
  { asGiven, inputsStdin }: Partial<SourceFlags>,
): Promise<Recipe[]> {
  const { host } = context;
  const isStandardInput = namesStandardInput(from);
  if (isStandardInput && inputsStdin)
    wrongUse('Standard input cannot hold both the server and its answers.', 'Give --from a file.');
  const piped = isStandardInput ? await readStandardText(context) : await readInheritedPipe(context, from);
  if (piped !== undefined) return recipesIn(context, piped, { asGiven });
  const path = pathsOf(host).resolve(host.cwd, from);
  if (await leadsToFolder(host, path)) return [orThrow(await readRecipe(host, path))];
  if (isBundle(path, await quietly(host.files.readStart(path, 4))))
    return [orThrow(await (await import('../core/operations/bundles.ts')).readBundleFile(host, path))];
  const text = decodeText(orThrow(await readGivenFile(host, path, MAX_SOURCE_BYTES)));
  return recipesIn(context, text, { folder: pathsOf(host).dirname(path), asGiven });
}

async function recipesIn(
  { host }: CommandContext,
  text: string,
  options: { folder?: string; asGiven?: boolean },
): Promise<Recipe[]> {
  const read = await readSource(host, text, options);
  if (read.ok || !['not-a-server', 'not-a-server-address'].includes(read.problem.code)) return orThrow(read);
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
  context: CommandContext,
  recipes: Recipe[],
  name: string | undefined,
  flags: SourceFlags,
): Promise<Recipe> {
  if (flags.all) {
    if (name !== undefined || flags.pick)
      wrongUse('--all takes every server under its own name.', 'Leave out the name and --pick.');
    return joinRecipes(recipes as [Recipe]);
  }
  if (flags.pick !== undefined)
    return (
      recipes[flags.pick - 1] ??
      wrongUse(`There is no number ${flags.pick} in this.`, `Give --pick a number up to ${recipes.length}.`)
    );
  const named = recipes.filter(({ servers }) => name !== undefined && servers[0]?.name === name);
  const candidates = named.length > 0 ? named : recipes;
  const [first] = candidates as [Recipe];
  if (candidates.length === 1) return first;
  if (canAsk(context) && !flags.yes) return (await import('./prompts.ts')).askWhichRecipe(context, candidates);
  if (named.length > 0 || first.origin === 'registry')
    return { ...first, warnings: [...first.warnings, firstOfSeveral(recipes, first)] };
  const list = recipes.map((recipe, index) => `\n${index + 1}. ${plain(context, summaryOf(recipe))}`).join('');
  return wrongUse(
    `There are several servers in this:${list}\n`,
    'Name the one to add, give its number with --pick, or add them all with --all.',
  );
}

export async function serversFromFile(
  context: CommandContext,
  name: string | undefined,
  from: string,
  flags: SourceFlags,
): Promise<GivenServers> {
  return serversFromRecipe(
    context,
    await choose(context, await readRecipes(context, from, flags), name, flags),
    name,
    flags,
  );
}
