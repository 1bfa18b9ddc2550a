// From a recipe, through its questions, to the servers that are to be set up.

import { fillUpdate } from '../core/operations/fill-update.ts';
import { placeholderWarnings } from '../core/operations/given-server.ts';
import { doubtsLeft, mapServers, orThrow, type Recipe, selectAgents, withoutNamed } from '../core/operations/index.ts';
import type { Installed } from '../core/operations/installed.ts';
import { agentsOf, forChosenAgents, namesIn } from '../core/operations/recipes.ts';
import { answersFor } from './answers.ts';
import { type GivenServers, namedByFlags, type SourceFlags, withFlags, wrongUse } from './server-arguments.ts';
import type { CommandContext } from './terminal.ts';

/**
 * Finds where a setup file or a bundle is already set up, to reuse its answers. A paste never reuses them, since it may
 * be meant to replace them.
 */
async function whereSetUp(
  { host }: CommandContext,
  recipe: Recipe,
  flags: SourceFlags,
): Promise<{ holders?: string[]; installed?: Installed }> {
  if (!['manifest', 'bundle'].includes(recipe.origin) && !flags.update && !flags.isWizard) return {};
  const { findInstalled, agentsWithSetup } = await import('../core/operations/installed.ts');
  const installed = await findInstalled(host, recipe, { project: flags.project });
  const named = selectAgents({ agents: flags.agent }).map(({ id }) => id);
  const holders = agentsWithSetup(installed, flags.project).filter((id) => named.length === 0 || named.includes(id));
  return { holders, installed };
}

export async function serversFromRecipe(
  context: CommandContext,
  picked: Recipe,
  name: string | undefined,
  flags: SourceFlags,
): Promise<GivenServers> {
  const { host } = context;
  const chosen =
    picked.download || picked.bundle ? await (await import('./bundle.ts')).openBundle(context, picked, flags) : picked;
  // Nobody is asked for a key that could not be used.
  if (chosen.obstacle) orThrow({ ok: false, problem: chosen.obstacle });
  const byFlags = namedByFlags(flags);
  if (namesIn(chosen).length > 1 && (name !== undefined || byFlags.length > 0 || flags.transport))
    wrongUse(
      'This file has several servers, and a name, a variable or a header is for one.',
      'Add them as they are, and then use `set`.',
    );
  // A value that a flag gives is not asked for.
  const named = mapServers(withoutNamed(chosen, byFlags), (server) => ({ ...server, name: name ?? server.name }));
  const recipe = { ...named, isNamedByUser: name !== undefined };
  const { holders, installed } = await whereSetUp(context, recipe, flags);
  if (flags.update && holders?.length === 0) return { servers: [], warnings: [], holders };
  const { answers, fresh, warnings } = await answersFor(context, recipe, flags, installed?.answers);
  const filled = orThrow(
    await fillUpdate(host, recipe, { answers, fresh, installed: flags.isForNoAgent ? undefined : installed }),
  ).map((wanted) => ({
    ...wanted,
    server: withFlags(wanted.server, flags),
  }));
  const examples = filled.flatMap(({ server }) => placeholderWarnings(server, host.home, byFlags));
  const servers = forChosenAgents(filled, flags.agent);
  const isRenamed = name !== undefined && name !== chosen.servers[0]?.name;
  return {
    servers: isRenamed ? servers.map(({ formerly: _, ...wanted }) => wanted) : servers,
    warnings: [
      ...recipe.warnings,
      ...warnings,
      ...(flags.asGiven ? [] : [...doubtsLeft(recipe, answers), ...examples]),
    ],
    // A renamed copy gets no recipe id. With one, it would count as an update and remove the first copy.
    recipe: isRenamed ? undefined : recipe.id,
    agents: agentsOf(recipe),
    scopes: recipe.scopes,
    skills: isRenamed ? undefined : recipe.skills,
    holders,
  };
}
