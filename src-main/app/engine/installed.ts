// Where an offered server is already set up.

import type { ReadHost } from '../../core/host/host.ts';
import { type Configured, isLive, takeInventory } from '../../core/inventory/configured.ts';
import { essenceOf } from '../../core/inventory/server-list.ts';
import { isRecorded } from '../../core/planning/plan-file.ts';
import { fail, orThrow } from '../../core/problem.ts';
import type { Answers } from '../../core/sources/answers.ts';
import { fillRecipe } from '../../core/sources/fill.ts';
import type { Recipe } from '../../core/sources/recipe.ts';
import { recoverAnswers } from '../../core/sources/recover.ts';
import { readRecords } from '../../core/store/history-store.ts';
import type { Machine } from './machine.ts';
import { loadOffer } from './offer.ts';
import type { Settings } from './protocol.ts';

export interface Installed {
  agents: { id: string; name: string }[];
  answers: Answers;
  /** Set when it is only in this project. */
  project?: string;
  /** Set when it is there for all projects, and in this one too. */
  alsoIn?: string;
  /** History shows that it was set up at some time. */
  isRecorded: boolean;
}

const MOST_PROJECTS = 10;

/** Somebody else's server of the same name does not count, and its key is never taken over. */
async function lookOn(host: ReadHost, offer: Recipe, { definitions }: Settings, picked?: string): Promise<Installed> {
  const { records } = await readRecords(host);
  const written = records.filter(
    ({ name, action }) => name === offer.server.name && (action === 'add' || action === 'update'),
  );
  function isOurs({ file, entry, server }: Configured): boolean {
    if (entry.name !== offer.server.name || !isLive(file) || !server) return false;
    const expected = fillRecipe(host, offer, recoverAnswers(offer, server));
    const matches = expected.ok && essenceOf(host, expected.value) === essenceOf(host, server);
    // An earlier version of the manifest may have written another command.
    return matches || (file.read.ok && isRecorded(records, file.location, file.read.value.target, server));
  }

  /** Agents that were not chosen may read the same file. */
  function wasChosen({ file: { location } }: Configured): boolean {
    const writes = written.filter(({ path }) => path === location.path);
    return writes.length === 0 || writes.some(({ agents }) => agents.includes(location.agent.id));
  }

  const recorded = [...new Set(written.flatMap(({ project }) => project ?? []))].slice(0, MOST_PROJECTS);
  let everywhere: Configured[] = [];
  // The latest project that still has it.
  for (const project of picked === undefined && recorded.length > 0 ? recorded : [picked]) {
    const { servers } = await takeInventory(host, { definitions, agents: offer.agents, project });
    everywhere = servers.filter(isOurs).filter(wasChosen);
    if (everywhere.some(({ file }) => file.project !== undefined)) break;
  }
  const own = everywhere.filter(({ file }) => file.project === undefined);
  const ours = own.length > 0 ? own : everywhere;
  // The one that was written last has the newest answers.
  const newest =
    written.map(({ path }) => ours.find(({ file }) => file.location.path === path)).find(Boolean) ?? ours[0];
  return {
    agents: [...new Set(ours.map(({ file }) => file.location.agent))].map(({ id, name }) => ({ id, name })),
    answers: newest?.server ? recoverAnswers(offer, newest.server) : {},
    project: newest?.file.project,
    alsoIn: own.length > 0 ? everywhere.find(({ file }) => file.project !== undefined)?.file.project : undefined,
    isRecorded: written.length > 0,
  };
}

/** The login shell is waited for only when history has the server and it is not found without the shell's overrides. */
export async function findInstalled(
  machine: Machine,
  offer: Recipe,
  options: Settings,
  project?: string,
): Promise<Installed> {
  const found = await lookOn(machine.launched, offer, options, project);
  return found.agents.length > 0 || !found.isRecorded
    ? found
    : lookOn(await machine.current(), offer, options, project);
}

export async function isOfferMissing(machine: Machine, options: Settings): Promise<boolean> {
  const offer =
    (await loadOffer(machine.launched, options)) ??
    orThrow<Recipe>(fail('no-server', 'There is no server to look for.', 'Give `manifest` or `server`.'));
  return (await findInstalled(machine, offer, options)).agents.length === 0;
}
