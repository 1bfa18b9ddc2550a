// Adds one server to each of its agents, within their policy, with the installs and warnings that this needs.

import type { AgentDefinition } from '../catalog/definition.ts';
import { installFolder, pluginDataFolder } from '../host/data-folder.ts';
import { exists, type ReadHost } from '../host/host.ts';
import { isShared } from '../inventory/entry-list.ts';
import { entryAt } from '../inventory/entry-ref.ts';
import type { Inventory } from '../inventory/inventory.ts';
import { keysOf } from '../masking/keys.ts';
import { type Outcome, type Problem, succeed } from '../problem.ts';
import type { InstallStep } from '../runtimes/install-job.ts';
import { readInstall } from '../store/installs.ts';
import type { Change } from './change.ts';
import { type ChangeSet, joinChangeSets } from './change-set.ts';
import { withOtherWays } from './other-ways.ts';
import { type Addition, type Placed, type Placing, placeIn, privateFileWithName, renamedIn } from './placing.ts';
import { leaveOut } from './plan-agent.ts';
import { hiddenByLocal, serverWarnings, startLimitWarnings } from './plan-warnings.ts';
import { checkAgainstPolicy } from './policy.ts';
import { createWayFinder, missingDownload, type Way, type WayFinder } from './ways.ts';

/**
 * An agent that needs a "type" goes first in a shared file, since the others can ignore it. One that can fall back to
 * a file of its own goes last.
 */
function priorityOf({ mcp }: AgentDefinition): number {
  return mcp?.user.successor ? -1 : Number(mcp?.file.forms[0]?.tag?.value !== undefined);
}

interface AgentPlacement {
  way: Way;
  placed: Placed[];
  /** Warnings about policy rules that may block the server. */
  warnings: Problem[];
}

async function placeAndCheck(placing: Placing, way: Outcome<Way>): Promise<Outcome<AgentPlacement>> {
  const { host, inventory, addition } = placing;
  if (!way.ok) return way;
  const placed = await placeIn(placing, way.value);
  if (!placed.ok) return placed;
  const [first] = placed.value;
  const spellings = [addition.original ?? [], addition.server, way.value.given, first?.put.server ?? []].flat();
  const allowed = first ? await checkAgainstPolicy(host, inventory, first.file, spellings) : succeed([]);
  return allowed.ok ? succeed({ way: way.value, placed: placed.value, warnings: allowed.value }) : allowed;
}

function leftToRunner({ name }: AgentDefinition): Problem {
  const message = `The rules for ${name} allow this server only by its original command, so it is not installed there.`;
  return { code: 'installed-copy-not-allowed', message, hint: 'It starts more slowly there, and needs a network.' };
}

/** Policy that allows `npx …` does not allow the installed package, so that agent falls back to the runner. */
async function placeOrFallBack(placing: Placing, wayFor: WayFinder): Promise<Outcome<AgentPlacement>> {
  const { agent } = placing;
  const way = await wayFor(agent);
  const first = await placeAndCheck(placing, way);
  const isInstalled = way.ok && way.value.isProvided && way.value.installs.some(({ job }) => job.kind === 'package');
  if (first.ok || first.problem.code !== 'blocked-by-policy' || !isInstalled) return first;
  const second = await placeAndCheck(placing, await wayFor(agent, true));
  return second.ok ? succeed({ ...second.value, warnings: [...second.value.warnings, leftToRunner(agent)] }) : first;
}

async function dataSteps(host: ReadHost, { dataFolder }: Addition): Promise<InstallStep[]> {
  if (!dataFolder) return [];
  const { id, name } = dataFolder;
  const isThere =
    (await readInstall(host, id)) && (await exists(host, pluginDataFolder(host, installFolder(host, id))));
  return [{ id, job: { kind: 'data', name }, state: isThere ? 'done' : 'ready' }];
}

export async function changesToAdd(host: ReadHost, inventory: Inventory, addition: Addition): Promise<ChangeSet> {
  const { server, project, bundle } = addition;
  const forData = await dataSteps(host, addition);
  const wayFor = createWayFinder(host, inventory, addition);
  const earlier: Placed[] = [];
  const perAgent: ChangeSet[] = [];
  for (const agent of addition.agents.toSorted((a, b) => priorityOf(b) - priorityOf(a))) {
    const placing = { host, inventory, addition, agent, earlier };
    const settled = await placeOrFallBack(placing, wayFor);
    if (!settled.ok) {
      perAgent.push({ leftOut: [withOtherWays(leaveOut(agent, settled.problem), agent, addition)] });
      continue;
    }
    const { way, placed, warnings } = settled.value;
    const installs = placed.flatMap(({ put }) =>
      [...way.installs, ...forData].map((step) => ({ entry: put.ref, step })),
    );
    const lacking = missingDownload(addition, way);
    if (lacking) {
      perAgent.push({ installs, leftOut: [leaveOut(agent, lacking)] });
      continue;
    }
    earlier.push(...placed);
    // A server that was switched off stays off under its new name.
    const isOff = addition.isOff ?? (renamedIn(placing)?.disabled || undefined);
    const changes = placed.flatMap(({ put, rules }): Change[] =>
      isOff === undefined ? [put, ...rules] : [put, { kind: 'switch', ref: put.ref, isOn: !isOff }, ...rules],
    );
    const privateFile = privateFileWithName(placing);
    const hidden = privateFile && hiddenByLocal(privateFile.location, server.name);
    // A private entry needs no approval.
    const isPrivate = placed.some(({ file }) => file.location.isLocal);
    const nextStep = hidden
      ? `${hidden.message} ${hidden.hint}`
      : isPrivate && `Restart ${agent.name} in this project.`;
    perAgent.push({
      changes,
      installs,
      warnings: [...warnings, ...(way.launch?.warnings ?? [])],
      notes: way.launch?.note && !way.isProvided ? [way.launch.note] : [],
      nextSteps: nextStep ? { [agent.id]: nextStep } : undefined,
    });
  }
  const inShared = earlier.find(({ file, put }) => isShared(file) && keysOf(put.server).length > 0);
  const keyWarnings = project === undefined || inShared ? serverWarnings(server, project) : [];
  const replaced = earlier.flatMap(({ put }) => entryAt(inventory.servers, put.ref) ?? []);
  const ofVersion = bundle ? (await import('./downgrade.ts')).downgradeWarnings(bundle, replaced) : [];
  const warnings = [...keyWarnings, ...ofVersion, ...startLimitWarnings(addition.agents, addition.startSeconds)];
  return joinChangeSets([...perAgent, { warnings }]);
}
