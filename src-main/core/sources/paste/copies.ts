// A README gives one server once for each agent. Those copies count as one.
import { mapServers, type Recipe, type Template, type Templates, templatesOf } from '../recipe.ts';

/** `piece` numbers the snippet, command or link that it came from. */
export interface PastedServer {
  recipe: Recipe;
  piece: number;
}

/** A key that is equal for copies of one server, however each spells its examples and variables. */
function identityOf({ servers: [server], inputs }: Recipe): string {
  if (!server) return '';
  const textOf = (template: Template): string =>
    template
      .map((part) => {
        if (part.kind === 'text' || part.kind === 'folder') return part.text;
        const found = part.kind === 'answer' ? inputs.find(({ id }) => id === part.input)?.found : undefined;
        return found?.kind === 'possible-example' ? found.text : '\0';
      })
      .join('');
  const sorted = (templates: Templates): string[] =>
    Object.entries(templates)
      .map(([name, template]) => `${name}=${textOf(template)}`)
      .sort();
  if (server.transport !== 'stdio') {
    const address = [server.url, ...server.query].map(textOf).join('&').replace(/\/$/, '');
    return JSON.stringify([server.transport, address, sorted(server.headers)]);
  }
  const line = [server.command, ...server.args.flatMap(({ args }) => args)].map(textOf);
  const words = line.slice(line[0] === 'cmd' ? 2 : 0).filter((word) => word !== '-y' && word !== '--yes');
  return JSON.stringify([words.map((word) => word.replace(/[@:]latest$/, '')), sorted(server.env)]);
}

/** Lower for the copy that works in more agents: it asks for values, needs no prompt of npx, and has no warnings or limits. */
function drawbacksOf({ servers, warnings }: Recipe): number {
  const parts = servers.flatMap(templatesOf).flat();
  const has = (text: string): boolean => parts.some((part) => part.kind === 'text' && part.text === text);
  const refers = parts.some(({ kind }) => kind === 'reference');
  return (
    4 * Number(refers) + 2 * Number(has('npx') && !has('-y')) + Number(warnings.length > 0 || !!servers[0]?.limits)
  );
}

/** In the order of their first copies. Two entries of one snippet are two servers, such as two accounts. */
export function withoutCopies(sightings: readonly PastedServer[]): Recipe[] {
  const groups = new Map<string, PastedServer[]>();
  for (const sighting of sightings) {
    const identity = identityOf(sighting.recipe);
    const isSibling = groups.get(identity)?.at(-1)?.piece === sighting.piece;
    const key = isSibling ? `${identity} ${sighting.recipe.servers[0]?.name}` : identity;
    const group = groups.get(key) ?? [];
    group.push(sighting);
    groups.set(key, group);
  }
  return [...groups.values()].map((group) => {
    const copies = group.map(({ recipe }) => recipe);
    const best = copies.reduce((chosen, copy) => (drawbacksOf(copy) < drawbacksOf(chosen) ? copy : chosen));
    const startSeconds = [best, ...copies].map(({ servers }) => servers[0]?.startSeconds).find(Boolean);
    if (!best.parsed) return best;
    return { ...mapServers(best, (server) => ({ ...server, startSeconds })), parsed: { ...best.parsed, startSeconds } };
  });
}
