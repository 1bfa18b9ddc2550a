// Joins all the servers of one paste into one recipe.
import { groupBy } from '../group-by.ts';
import { aboutServer, type Problem } from '../problem.ts';
import { firstNameOf, freeInputId, type Input, mapParts, type Recipe, type RecipeServer } from './recipe.ts';

function withInputIds(server: RecipeServer, idOf: (id: string) => string): RecipeServer {
  const renamed = mapParts(server, (part) => (part.kind === 'answer' ? { ...part, input: idOf(part.input) } : part));
  if (renamed.transport !== 'stdio') return renamed;
  const args = renamed.args.map((group) =>
    group.when ? { ...group, when: { ...group.when, input: idOf(group.when.input) } } : group,
  );
  return { ...renamed, args };
}

function otherWays(name: string, ways: number): Problem {
  const message = `There are ${ways} ways to start ${name} in this, and the first is used.`;
  return { code: 'several-ways', message, hint: 'Add it by itself to choose another.' };
}

/** Two servers' inputs stay separate even if they have the same name, since `API_KEY` is rarely the same key. */
export function joinRecipes(recipes: readonly [Recipe, ...Recipe[]]): Recipe {
  const [first] = recipes;
  if (recipes.length === 1) return first;
  const byName = groupBy(recipes, firstNameOf);
  if (byName.size === 1)
    return { ...first, warnings: [...first.warnings, otherWays(firstNameOf(first), recipes.length)] };
  const inputs: Input[] = [];
  const servers: RecipeServer[] = [];
  const warnings: Problem[] = [];
  for (const [name, [recipe, ...others]] of byName) {
    const ids = new Map<string, string>();
    for (const input of recipe.inputs) {
      const isTaken = inputs.some(({ id }) => id === input.id);
      const id = isTaken ? freeInputId(inputs, `${name}_${input.id}`) : input.id;
      ids.set(input.id, id);
      inputs.push({ ...input, id, label: `${name}: ${input.label}`, variable: isTaken ? undefined : input.variable });
    }
    const obstacle = recipe.obstacle && aboutServer(name, recipe.obstacle);
    servers.push(...recipe.servers.map((server) => ({ ...withInputIds(server, (id) => ids.get(id) ?? id), obstacle })));
    warnings.push(...recipe.warnings.map((warning) => aboutServer(name, warning)));
    if (others.length > 0) warnings.push(otherWays(name, others.length + 1));
  }
  const chosen = [...byName.values()].map(([recipe]) => recipe);
  return {
    origin: 'paste',
    servers,
    inputs,
    warnings,
    secrets: chosen.flatMap(({ secrets = [] }) => secrets),
    obstacle: servers.find(({ obstacle }) => obstacle)?.obstacle,
  };
}
