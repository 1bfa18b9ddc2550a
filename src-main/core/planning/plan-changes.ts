import { sameData } from '../formats/data.ts';
import { exists, isInside, type ReadHost } from '../host/host.ts';
import type { Entry } from '../inventory/entry.ts';
import { entryAt } from '../inventory/entry-ref.ts';
import { type Inventory, takeInventory } from '../inventory/inventory.ts';
import { keychainFolder } from '../keychain/folder.ts';
import { keysOf } from '../masking/keys.ts';
import type { Problem } from '../problem.ts';
import { protectedFolderWarning } from '../runtimes/protected-folder.ts';
import { readLimits } from '../servers/limits.ts';
import { literalParts } from '../servers/server.ts';
import { rulesToRemove } from './carry-tool-rules.ts';
import type { Change } from './change.ts';
import { type ChangeSet, joinChangeSets } from './change-set.ts';
import { followData } from './follow-data.ts';
import { planAgent } from './plan-agent.ts';
import { planSteps } from './plan-steps.ts';
import { type Intent, type Plan, type Step, type StepOptions, withPrivateData } from './step.ts';

export interface PlanRequest extends StepOptions {
  intent: Intent;
  names: readonly string[];
  /** Tests the servers before writing. `false` lists the test as declined. */
  test?: boolean;
}

function removesOrDisables(change: Change): boolean {
  return change.kind === 'remove' || (change.kind === 'switch' && !change.isOn);
}

async function areUnchanged(host: ReadHost, { query }: Inventory, entries: readonly Entry[]): Promise<boolean> {
  const { servers } = await takeInventory(host, { ...query, agents: entries.map(({ ref }) => ref.agent) });
  return entries.every(({ ref, raw }) => sameData(entryAt(servers, ref)?.raw.value, raw.value));
}

/** Most computers have no key in the keychain, and do not load the code for it. */
async function mayUseKeychain(
  host: ReadHost,
  { servers, privateServers }: Inventory,
  changes: readonly Change[],
): Promise<boolean> {
  const isAsked = changes.some((change) => change.kind === 'keys' || (change.kind === 'put' && change.keychain));
  return (
    isAsked ||
    [...servers, ...privateServers].some(({ server }) => server?.keyLauncher) ||
    exists(host, keychainFolder(host))
  );
}

/** Warns of the folders that macOS may keep from the entries that are written. */
async function folderWarnings(host: ReadHost, steps: readonly Step[], request: PlanRequest): Promise<Problem[]> {
  if (host.platform !== 'darwin' || request.writesAsGiven) return [];
  const { plannedEntries } = await import('./planned-entries.ts');
  const entries = steps.flatMap((step) => plannedEntries(step));
  const warnings = entries.flatMap(({ server, disabled, file, form, raw }) => {
    if (server?.transport !== 'stdio' || disabled) return [];
    const { PATH: _, ...env } = server.env;
    const { folder = '' } = readLimits(file.location, form, raw.value);
    const words = [server.command, ...server.args, ...Object.values(env)].flatMap(literalParts);
    return protectedFolderWarning(host, [...words, folder], file.project) ?? [];
  });
  return joinChangeSets([{ warnings }]).warnings;
}

/** The plan lists only the agents that have a change or were left out, in the inventory's order. */
export async function planChanges(
  host: ReadHost,
  inventory: Inventory,
  changeSets: readonly ChangeSet[],
  request: PlanRequest,
): Promise<Plan> {
  const asked = joinChangeSets(changeSets);
  const placed =
    !request.writesAsGiven && (await mayUseKeychain(host, inventory, asked.changes))
      ? await (await import('./keys/place-keys.ts')).placeKeys(host, inventory, asked)
      : undefined;
  const { changes, installs, sources, leftOut, unreached, warnings, notes, nextSteps } = placed?.changeSet ?? asked;
  const steps = await planSteps(host, inventory, [...changes, ...rulesToRemove(inventory, changes)], request);
  const isSourceUnchanged = (later: ReadHost): Promise<boolean> => areUnchanged(later, inventory, sources);
  for (const step of sources.length > 0 ? steps : []) withPrivateData(step, { isSourceUnchanged });
  const isPrepared = installs.length > 0 || request.test !== undefined;
  const preparations = isPrepared
    ? await (await import('./preparations.ts')).planPreparations(host, steps, installs, request.test)
    : [];
  const { project } = inventory.query;
  const agents = inventory.agents.flatMap((agent) => {
    const own = changes.filter((change) => change.ref.agent === agent.id);
    if (own.length === 0 && !leftOut.some((item) => item.agent === agent.id)) return [];
    const ofUser = own.filter((change) => ('of' in change ? change.of : change.ref).scope === 'user');
    // A tool's switch that also reaches a project needs no new approval there.
    const isAboutTools = own.every(({ kind }) => kind === 'rule-switch' || kind === 'tool-lists');
    const isForUser = ofUser.length > 0 && (isAboutTools || ofUser.length === own.length);
    const takesAway = own.length > 0 ? own.every(removesOrDisables) : request.intent === 'remove';
    const planned = planAgent(agent, isForUser ? undefined : project, takesAway);
    return [{ ...planned, nextStep: nextSteps[agent.id] ?? planned.nextStep }];
  });
  const rank = (ids: readonly string[]): number => agents.findIndex(({ id }) => ids.includes(id));
  // No warning of a plain key when it is held back, goes to private settings or the keychain, or has a warning already.
  const isPlain = !placed || changes.some((change) => change.kind === 'put' && keysOf(change.server).length > 0);
  const holding = isPlain ? steps.filter(({ state }) => state !== 'refused') : [];
  function stillApplies({ code, path: about }: Problem): boolean {
    if (code === 'key-stays-plain')
      return !steps.some(({ path, problem }) => path === about && problem?.code === 'key-in-git');
    if (code === 'secret-in-plain-text')
      return holding.length > 0 && !warnings.some((other) => other.code === 'key-stays-plain');
    return code !== 'secret-in-project' || holding.some(({ path }) => isInside(host, project ?? path, path));
  }
  steps.sort((a, b) => rank(a.agents) - rank(b.agents));
  const plan: Plan = {
    intent: request.intent,
    names: [...new Set(request.names)],
    project,
    agents,
    preparations,
    steps,
    files: steps,
    leftOut: leftOut.sort((a, b) => rank([a.agent]) - rank([b.agent])),
    unreached,
    warnings: [
      ...inventory.ledger.problems,
      ...warnings.filter(stillApplies),
      ...(request.test ? (await import('./plan-test.ts')).untestedWarnings(steps) : []),
      ...(await folderWarnings(host, steps, request)),
    ],
    notes,
  };
  if (request.writesAsGiven) return plan;
  const coming = installs.map(({ step }) => step);
  const withData = await followData(host, plan, coming, inventory.query);
  const complete = placed
    ? await (await import('./keys/keychain-work.ts')).withKeychainWork(host, inventory, withData, placed)
    : withData;
  const mayRunPackage =
    withData.preparations.some(({ state }) => state === 'ready') || coming.some(({ isReused }) => isReused);
  if (!mayRunPackage) return complete;
  return (await import('./plan-check.ts')).withCheck(host, complete, request.malwareCheck);
}
