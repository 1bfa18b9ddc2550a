// The entry that a server becomes in one agent: which files get it, and how it is written there.

import type { AgentDefinition } from '../catalog/definition.ts';
import type { Data } from '../formats/data.ts';
import type { ReadHost } from '../host/host.ts';
import { type Entry, isOffInEntry } from '../inventory/entry.ts';
import { type EntryList, entryRefOf, hasServer, isLive } from '../inventory/entry-list.ts';
import { entriesNamed, entryAt } from '../inventory/entry-ref.ts';
import { type Inventory, listsFor } from '../inventory/inventory.ts';
import { scopeOf } from '../inventory/locate.ts';
import { nameBlock } from '../inventory/refused-name.ts';
import { isSameServer } from '../inventory/same-server.ts';
import { fail, type Outcome, succeed } from '../problem.ts';
import { isPath } from '../runtimes/runtime.ts';
import { sameServer, unresolvedIdentity } from '../servers/compare.ts';
import { dialectOf, readEntry } from '../servers/read-entry.ts';
import { namedValuesOf, type Server } from '../servers/server.ts';
import type { WantedServer } from '../servers/wanted.ts';
import { asReadBack, writeEntry } from '../servers/write-entry.ts';
import { belongsToOtherRecipe, isOurs, wasAddedByUs } from '../store/owned-entry.ts';
import { withAddedValues } from './added-values.ts';
import { carryToolRules } from './carry-tool-rules.ts';
import type { Equivalent, Put, RuleSwitch } from './change.ts';
import { stillOff } from './entry-warnings.ts';
import { withKeysOf } from './kept-keys.ts';
import { agentWarnings, hiddenByLocal, limitWarnings, toolLimitLost, writtenOutWarnings } from './plan-warnings.ts';
import { needsLauncher, serverFor } from './render.ts';
import type { StepOptions } from './step.ts';
import type { Way, WayRequest } from './ways.ts';

export interface Addition extends WayRequest, Omit<WantedServer<Server>, 'agents' | 'exceptAgents' | 'formerly'> {
  agents: readonly AgentDefinition[];
  /** For a server that starts an install: the original command. Policy is checked against both. */
  original?: Server;
  recipe?: string;
  /** Puts its keys into the keychain. */
  keychain?: boolean;
  options?: StepOptions;
  /** As in `Put`: the old entry of a server that is moved. */
  base?: Data;
  /** The entries that the server takes over, under its own name or an earlier one. */
  predecessors?: readonly Entry[];
}

export interface Placed {
  file: EntryList;
  put: Put;
  /** The rules outside the entry that block its tools. */
  rules: RuleSwitch[];
}

/** An addition while it is placed in one agent. */
export interface Placing {
  host: ReadHost;
  inventory: Inventory;
  addition: Addition;
  agent: AgentDefinition;
  /** The entries of the agents before this one. */
  earlier: readonly Placed[];
}

/** A server is edited where it already is, and otherwise goes into the chosen files. `fits` judges a successor. */
function filesFor(
  inventory: Inventory,
  agent: AgentDefinition,
  name: string,
  project: string | undefined,
  fits: (successor: EntryList) => boolean,
): EntryList[] {
  const own = listsFor(inventory, name).filter(
    (list) => list.ref.agent === agent.id && list.project === project && isLive(list),
  );
  const keptPrivate = own.filter(
    (list) => list.location.isLocal && hasServer(list, name) && list.ownedEntries.get(name)?.fingerprint,
  );
  if (keptPrivate.length > 0) return keptPrivate;
  const live = own.filter((list) => !list.location.isLocal && (!list.location.successor || fits(list)));
  const usual = live.filter(
    ({ location }) => location.role === 'chosen' && (!location.isOwnFile || location.forName === name),
  );
  const withServer = live.filter((list) => hasServer(list, name));
  const fallbacks = live.filter(({ location }) => location.isFallback);
  const isInOlder = withServer.some((list) => fallbacks.includes(list));
  // The older file wins, so a successor's entry that is there for other agents can stay as it is.
  const isOwn = (list: EntryList): boolean =>
    !list.location.successor || Boolean(list.ownedEntries.get(name)?.agents.includes(agent.id));
  const targets = isInOlder ? withServer.filter(isOwn) : withServer;
  const chosen = isInOlder || usual.length === 0 ? fallbacks : usual;
  return targets.some((list) => !chosen.includes(list)) ? targets : chosen;
}

/** Whether an agent understands the entry that is written for another agent that reads the same file. */
function understands({ location }: EntryList, server: Server, first: Placed): boolean {
  const entry = writeEntry(first.file.location.agent, first.file.location.facts, first.put.server);
  const read = entry.ok ? readEntry(dialectOf(location), server.name, entry.value) : undefined;
  return sameServer(read?.server, asReadBack(location, server));
}

/** Whether the agent's newer file can take the server with all its settings, beside the agents that share it. */
function fitsSuccessor(placing: Placing, file: EntryList, server: Server, folder: string | undefined): boolean {
  const { agent, addition, earlier } = placing;
  const { limits, base } = addition;
  const first = earlier.find((other) => other.file.target === file.target);
  // An entry that is renamed keeps its other keys, which only its own kind of file understands.
  const isRenamedInOlder = renamedIn(placing)?.file.location.isFallback;
  return (
    (folder ?? limits?.folder ?? limits?.oauth ?? base ?? isRenamedInOlder) === undefined &&
    writeEntry(agent, file.location.facts, server).ok &&
    (!first || understands(file, server, first))
  );
}

export function privateFileWithName({
  inventory,
  agent,
  addition: { server, project, isPrivate },
}: Placing): EntryList | undefined {
  if (project === undefined || isPrivate) return undefined;
  return listsFor(inventory, server.name).find(
    (list) =>
      list.ref.agent === agent.id &&
      list.location.isLocal &&
      list.project === project &&
      hasServer(list, server.name) &&
      !list.ownedEntries.get(server.name)?.fingerprint,
  );
}

/** The command as a full path is up to date if the user wrote that path, or if the command was not found. */
function existingFullPath(entry: Entry | undefined, { given, launch, isProvided }: Way): Equivalent[] {
  const { server, owned } = entry ?? {};
  if (server?.transport !== 'stdio' || given.transport !== 'stdio' || isPath(given.command)) return [];
  const isLost = launch?.warnings.some(({ code }) => code === 'command-not-found');
  const stays = unresolvedIdentity(server) === unresolvedIdentity(given) && (isLost || !isOurs(owned, server));
  return stays ? [{ server, isUpToDate: !isProvided }] : [];
}

/** An entry that differs only in the tail of its PATH is up to date, since that varies with the terminal. */
function samePathStart(entry: Entry | undefined, given: Server, server: Server): Equivalent[] {
  const old = entry?.server;
  if (old?.transport !== 'stdio' || server.transport !== 'stdio' || namedValuesOf(given).PATH !== undefined) return [];
  const [was, now] = [old.env.PATH, server.env.PATH];
  if (typeof was !== 'string' || typeof now !== 'string') return [];
  const firstOf = (path: string): string | undefined => /^.{2}[^:;]*/.exec(path)?.[0];
  const kept = { ...server, env: { ...server.env, PATH: was } };
  return firstOf(was) === firstOf(now) ? [{ server: kept, isUpToDate: true }] : [];
}

/** The entry that this agent has under an earlier name, unless it has the new name too. */
export function renamedIn({ inventory, agent, addition }: Placing): Entry | undefined {
  const { server, project, predecessors = [] } = addition;
  const isThere = entriesNamed(inventory.servers, server.name).some(
    ({ ref, file }) => ref.agent === agent.id && file.project === project && !file.location.plugin,
  );
  return isThere ? undefined : predecessors.find(({ ref }) => ref.agent === agent.id);
}

/**
 * Whether the name belongs to another server. An entry written by a manifest without an id counts as an earlier version
 * of a manifest that has one.
 */
function isOtherServer(entry: Entry | undefined, addition: Addition, resolved: Server): boolean {
  const { isNameSuggested, predecessors, recipe, bundle, original, server, saved } = addition;
  if (!isNameSuggested || !entry || predecessors?.includes(entry)) return false;
  if (saved && entry.owned?.saved && entry.owned.recipe === undefined) return false;
  return !isSameServer(entry, [original ?? server, resolved], recipe ?? bundle?.recipe);
}

export async function placeIn(placing: Placing, way: Way): Promise<Outcome<Placed[]>> {
  const { host, inventory, addition, agent, earlier } = placing;
  const { project, startSeconds = 0, recipe, isOff, options = {} } = addition;
  const { given, launch } = way;
  const scope = scopeOf(agent, project);
  if (!scope.ok) return scope;
  const refusal = nameBlock(agent, given.name);
  if (refusal && !refusal.isAssumed) return { ok: false, problem: refusal.problem };
  const resolved = serverFor(host, agent, launch?.server ?? given);
  if (!resolved.ok) return resolved;
  const isPrivate = addition.isPrivate && project !== undefined;
  const files = isPrivate
    ? inventory.lists.filter((list) => list.ref.agent === agent.id && list.location.isLocal && list.project === project)
    : filesFor(inventory, agent, given.name, project, (file) =>
        fitsSuccessor(placing, file, resolved.value, launch?.folder),
      );
  if (isPrivate && files.length === 0)
    return fail(
      'scope-unsupported',
      `${agent.name} has no private settings for one project.`,
      'Set it up for all projects there.',
    );
  const placement =
    project === undefined
      ? undefined
      : await (await import('./key-placement.ts')).placeKey(host, inventory, files, resolved.value, options);
  const server = placement?.server ?? resolved.value;
  const isSlow = startSeconds > (agent.mcp?.startLimit?.seconds ?? 0);
  const limits = {
    ...addition.limits,
    ...(launch?.folder && { folder: launch.folder }),
    startSeconds: isSlow ? Math.max(startSeconds, addition.limits?.startSeconds ?? 0) : addition.limits?.startSeconds,
  };
  const privateFile = placement?.file ? undefined : privateFileWithName(placing);
  const renamed = renamedIn(placing);

  const placed: Placed[] = [];
  for (const file of placement?.file ? [placement.file] : files) {
    const written = writeEntry(agent, file.location.facts, server);
    // A key that the agent would misread is no fault once a reference stands for it.
    if (!written.ok && !(addition.keychain && written.problem.code === 'value-would-change')) return written;
    const first = earlier.find((other) => other.file.target === file.target);
    if (first && !understands(file, server, first)) {
      const message = `${agent.name} reads the same file as ${first.file.location.agent.name}, but needs this server written differently.`;
      return fail('shared-file', message, 'Set it up for all projects instead.', { path: file.ref.path });
    }
    const carried = carryToolRules(inventory, file, server.name, limits, { renamed, followLinks: options.followLinks });
    const warnings = [
      ...carried.warnings,
      ...agentWarnings(host, file.location, server),
      ...writtenOutWarnings(agent, given),
      // A bridge gets the OAuth client in its arguments.
      ...limitWarnings(file.location, server.name, {
        ...addition.limits,
        blockedTools: carried.limits.blockedTools,
        ...(given.transport === 'stdio' && { oauth: undefined }),
      }),
      ...(privateFile ? [hiddenByLocal(privateFile.location, server.name)] : []),
      ...(placement ? [placement.note] : []),
    ];
    const own = entryRefOf(file, server.name);
    const entry = entryAt(inventory.servers, own);
    const isListedOff = entry?.disabled && !entry.isInLedger && !isOffInEntry(file.location, entry.raw.value);
    if (isListedOff && isOff === undefined) warnings.push(...stillOff(agent, server.name));
    const isOther = isOtherServer(entry, addition, server);
    const owned = file.ownedEntries.get(server.name);
    const isForeign = isOther || belongsToOtherRecipe(owned, recipe);
    const keyed = addition.keepsKeys && !isOther ? withKeysOf(entry?.server, server) : server;
    const whole = withAddedValues(addition.keepsAddedValues && !isForeign ? (entry ?? renamed) : undefined, keyed);
    const equivalents = [
      { server: given },
      ...(launch?.alike ?? []).map((alike) => ({ server: alike, isUpToDate: !needsLauncher(agent, alike) })),
      ...samePathStart(entry, given, whole.server),
      ...(recipe === undefined ? [] : existingFullPath(entry, way)),
      ...(entry?.server && addition.predecessors?.includes(entry) ? [{ server: entry.server }] : []),
    ];
    placed.push({
      file,
      rules: carried.rules,
      put: {
        kind: 'put',
        ref: own,
        ...whole,
        limits,
        equivalents,
        recipe,
        base: addition.base,
        predecessor: renamed?.file.location.facts.forms === file.location.facts.forms ? renamed.raw.value : undefined,
        isAdopted: renamed && !wasAddedByUs(renamed.owned),
        saved: addition.saved,
        ownValues: addition.ownValues,
        verify: addition.verify,
        keychain: addition.keychain,
        declinesDownloads: addition.getRuntime === false,
        warnings,
        overwrites: isForeign ? undefined : owned?.fingerprint,
        lostLimit: addition.keepsToolLimitsIn?.includes(agent.id)
          ? toolLimitLost(file.location, server.name, carried.limits)
          : undefined,
      },
    });
  }
  return succeed(placed);
}
