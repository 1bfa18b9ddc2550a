// A path that exists is not a placeholder.
import { pathsOf, quietly, type ReadHost } from '../../host/host.ts';
import { type Input, mapParts, mapServers, type Recipe, type TemplatePart } from '../recipe.ts';

/** For a file, an existing folder is enough, since a server creates its own log or database. */
async function pathExists(host: ReadHost, { type, found }: Input): Promise<boolean> {
  const { isAbsolute, dirname } = pathsOf(host);
  const isPath = found?.kind === 'possible-example' && (type === 'file' || type === 'folder') && isAbsolute(found.text);
  // Looking at a network path would contact that computer.
  if (!isPath || /^[\\/]{2}/.test(found.text)) return false;
  return (await quietly(host.files.stat(type === 'file' ? dirname(found.text) : found.text))) !== undefined;
}

export async function withExistingPathsKept(host: ReadHost, recipe: Recipe): Promise<Recipe> {
  const verdicts = await Promise.all(recipe.inputs.map((input) => pathExists(host, input)));
  const real = new Map(
    recipe.inputs.flatMap(({ id, found }, index) => (verdicts[index] && found ? [[id, found.text]] : [])),
  );
  const asText = (part: TemplatePart): TemplatePart => {
    const text = part.kind === 'answer' ? real.get(part.input) : undefined;
    return text === undefined ? part : { kind: 'text', text };
  };
  const kept = mapServers(recipe, (server) => mapParts(server, asText));
  return { ...kept, inputs: recipe.inputs.filter(({ id }) => !real.has(id)) };
}
