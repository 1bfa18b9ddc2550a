// An export keeps each agent's variant of a server. This picks the variant for agents that the export does not name.
import { groupBy } from '../group-by.ts';
import { unresolvedIdentity } from './compare.ts';
import { type Server, valuesOf } from './server.ts';
import type { WantedServer } from './wanted.ts';

function referencesIn({ server }: WantedServer<Server>): number {
  return valuesOf(server).filter((value) => typeof value !== 'string').length;
}

/** For each name, the variant that most agents have. A tie goes to the one that keeps its key out of the file. */
export function commonestVariants(servers: readonly WantedServer<Server>[]): WantedServer<Server>[] {
  return [...groupBy(servers, ({ server }) => server.name).values()].flatMap((variants) => {
    // Variants that differ only in their limits or their switch count together.
    const alike = groupBy(variants, ({ server }) => unresolvedIdentity(server));
    const agentsWith = ({ server }: WantedServer<Server>): number =>
      alike.get(unresolvedIdentity(server))?.flatMap(({ agents = [] }) => agents).length ?? 0;
    return variants.toSorted((a, b) => agentsWith(b) - agentsWith(a) || referencesIn(b) - referencesIn(a)).slice(0, 1);
  });
}
