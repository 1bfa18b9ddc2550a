// A plugin's servers are only read. A task for one is refused, and an addition says when it doubles or hides one.
import { selectAgents } from '../catalog/catalog.ts';
import { showInvisible } from '../formats/invisible.ts';
import { lookupBy } from '../group-by.ts';
import type { Entry } from '../inventory/entry.ts';
import { entriesNamed } from '../inventory/entry-ref.ts';
import type { Inventory } from '../inventory/inventory.ts';
import { isDuplicate } from '../inventory/plugins.ts';
import { isSameServer } from '../inventory/same-server.ts';
import type { Problem } from '../problem.ts';
import type { Put } from './change.ts';
import { type ChangeSet, joinChangeSets } from './change-set.ts';

const byIsInPlugin = lookupBy(({ file }: Entry) => file.location.plugin !== undefined);

function originOf({ file: { location } }: Entry): string {
  return `${location.agent.name}’s ${location.plugin?.kind} ${location.plugin?.name}`;
}

function leftAlone(entry: Entry): Problem {
  const { ref, file } = entry;
  const message = `${showInvisible(ref.name)} comes with ${originOf(entry)}, and stays as it is there.`;
  return { code: 'plugin-server', message, hint: file.location.plugin?.step ?? '', path: ref.path };
}

function duplicateWarning({ server, equivalents, ref }: Put, entry: Entry): Problem[] {
  const { agent, plugin } = entry.file.location;
  const isSame = isSameServer(entry, [server, ...equivalents.map((other) => other.server)]);
  if (!plugin || entry.disabled || ref.agent !== agent.id || !(isSame || ref.name === entry.ref.name)) return [];
  const isHidden = agent.mcp?.plugins?.skipsDuplicates && isDuplicate(server, entry.server);
  const what = isSame ? `this server, as ${showInvisible(entry.ref.name)}` : `another server named ${ref.name}`;
  const both = isSame ? 'start both, and give its model each tool twice' : 'start both';
  const outcome = isHidden
    ? `The new entry hides that one, so the ${plugin.kind}’s own commands may not find their tools.`
    : `${agent.name} ${plugin.isAssumed ? 'may' : 'will'} ${both}.`;
  const message = `${originOf(entry)} already has ${what}. ${outcome}`;
  return [
    {
      code: 'plugin-duplicate',
      message,
      hint: `Leave ${agent.name} out, or keep only the new entry. ${plugin.step}`,
      path: entry.ref.path,
    },
  ];
}

/** A copy that names a file of the plugin stops working when the plugin moves to its next version. */
function fragileCopy(entry: Entry): Problem[] {
  const isInPlugin = Object.values(entry.file.location.plugin?.env ?? {}).some((folder) =>
    JSON.stringify(entry.raw.value).includes(JSON.stringify(folder).slice(1, -1)),
  );
  const message = `The copy uses files of ${originOf(entry)}, and may stop working when that is updated or removed.`;
  return isInPlugin ? [{ code: 'plugin-server', message, hint: 'Copy it again then.', path: entry.ref.path }] : [];
}

export function withPluginsConsidered(
  { servers, privateServers, query }: Inventory,
  task: { kind: string; name?: string; agents?: readonly string[] },
  changeSet: ChangeSet,
): ChangeSet {
  const inPlugins = byIsInPlugin(servers, true);
  if (inPlugins.length === 0) return changeSet;
  const { changes = [], sources = [] } = changeSet;
  const puts = changes.filter((change) => change.kind === 'put');
  const duplicates = puts.flatMap((put) => inPlugins.flatMap((entry) => duplicateWarning(put, entry)));
  if (task.kind === 'add' || task.kind === 'copy' || task.name === undefined)
    return joinChangeSets([changeSet, { warnings: [...duplicates, ...(puts[0] ? sources.flatMap(fragileCopy) : [])] }]);

  const agents = selectAgents({ ...query, agents: task.agents }).map(({ id }) => id);
  const named = [...entriesNamed(servers, task.name), ...entriesNamed(privateServers, task.name)].filter(({ ref }) =>
    agents.includes(ref.agent),
  );
  const left = named.filter(({ file }) => file.location.plugin).map(leftAlone);
  if (left.length === 0 || left.length < named.length) return joinChangeSets([changeSet, { warnings: left }]);
  return { unreached: left };
}
