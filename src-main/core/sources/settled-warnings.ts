// A paste's warnings about its command, which a changed field can put right.
import { mapValues } from '../map-values.ts';
import { aboutServer, type Problem } from '../problem.ts';
import type { Answers } from './answers.ts';
import { launchWarnings } from './paste/launch-warnings.ts';
import { withChangedFields } from './pasted-fields.ts';
import { type Recipe, type RecipeServer, type Template, templateText } from './recipe.ts';

/** A part that is filled in later counts as a full path, of which nothing warns. */
function textOf(template: Template): string {
  return templateText(template, '/');
}

function warningsOf(server: RecipeServer): Problem[] {
  if (server.transport !== 'stdio') return [];
  const args = server.args.flatMap((group) => group.args.map(textOf));
  const env = mapValues(server.env, (value) => textOf(value));
  return launchWarnings(textOf(server.command), args, env);
}

/** The messages of the recipe's warnings that no longer hold with these answers. */
export function settledWarnings({ servers }: Recipe, answers: Answers): string[] {
  return servers.flatMap((server) => {
    const changed = withChangedFields(server, answers);
    if (changed === server) return [];
    const left = warningsOf(changed).map(({ message }) => message);
    return warningsOf(server)
      .filter(({ message }) => !left.includes(message))
      .flatMap((warning) => [warning.message, aboutServer(server.name, warning).message]);
  });
}

export function warningsLeft(recipe: Recipe, answers: Answers): Problem[] {
  const settled = settledWarnings(recipe, answers);
  return recipe.warnings.filter(({ message }) => !settled.includes(message));
}
