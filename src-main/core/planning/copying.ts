// Copies a server from one agent to others, or aligns their entries with it. The source is left alone.

import { findAgent } from '../catalog/catalog.ts';
import type { AgentDefinition } from '../catalog/definition.ts';
import { pathsOf, type ReadHost } from '../host/host.ts';
import { type Entry, keyCheckOf } from '../inventory/entry.ts';
import { isLive, isShared } from '../inventory/entry-list.ts';
import { entriesNamed, type Scope } from '../inventory/entry-ref.ts';
import { originalServerWithFolder } from '../inventory/installed-entries.ts';
import type { Inventory } from '../inventory/inventory.ts';
import { findFilledInEntry } from '../inventory/placeholders.ts';
import { originalEntry, type Portable, patternWarnings, portableEntry } from '../inventory/portable.ts';
import { isSameServer } from '../inventory/same-server.ts';
import { isShadowed, variantsOf } from '../inventory/server-list.ts';
import { fail, type Outcome, orThrow, type Problem, succeed } from '../problem.ts';
import { withBareCommand } from '../runtimes/bare-command.ts';
import { guessTransport } from '../servers/any-form/address.ts';
import { differencesBetween } from '../servers/compare.ts';
import { withKeysFilled } from '../servers/key-reference.ts';
import type { Limits } from '../servers/limits.ts';
import type { Patch } from '../servers/patch-entry.ts';
import { namedValuesOf, type Server, withoutNodeInFront } from '../servers/server.ts';
import { triesBothTransports } from '../servers/write-entry.ts';
import { EXPORT_ID_PREFIX, type OwnedEntry } from '../store/owned-entry.ts';
import { changesToAdd } from './adding.ts';
import { carryToolRules } from './carry-tool-rules.ts';
import { type ChangeSet, joinChangeSets } from './change-set.ts';
import { keepingReferences, otherProgramWarning } from './edit-targets.ts';
import { changesForUnread, changesToPatch } from './editing.ts';
import { limitWarnings, serverWarnings } from './plan-warnings.ts';
import { checkAgainstPolicy } from './policy.ts';
import { serverFor } from './render.ts';
import type { StepOptions } from './step.ts';
import { listsOf, noSuchServer, type Selection } from './switch-and-remove.ts';
import type { Downloads } from './ways.ts';

/** Where a server is taken from. By default any agent that has it, so long as their entries agree. */
export interface CopySource {
  agent?: string;
  scope?: Scope;
  /** The entry's file, where the agent reads several. */
  path?: string;
  /** The folder of its project, where several projects are read. */
  project?: string;
  /** Also takes the limits of other entries that start the same server. */
  includeMatchingCopies?: boolean;
}

interface Source extends Portable {
  entry: Entry;
  /** No entry says whether its address is for HTTP or for SSE. */
  isTransportOpen: boolean;
}

function isTarget({ ref, file }: Entry, { agents, project }: Selection): boolean {
  return file.project === project && !file.location.plugin && agents.some(({ id }) => id === ref.agent);
}

/** Entries that start the same server may have different limits. The result keeps all of them. */
function joinLimits(all: readonly Limits[]): Limits {
  const blockedTools = [...new Set(all.flatMap((limits) => limits.blockedTools ?? []))];
  return { ...Object.assign({}, ...all.toReversed()), ...(blockedTools.length > 0 && { blockedTools }) };
}

function findSource(
  host: ReadHost,
  { servers, query }: Inventory,
  selection: Selection,
  choice: CopySource,
): Outcome<Source> {
  const { name } = selection;
  const agent = choice.agent === undefined ? undefined : orThrow(findAgent(choice.agent, query));
  const named = entriesNamed(servers, name).filter(({ file }) => isLive(file));
  const allowed = named.filter(
    ({ ref, file }) =>
      ref.agent === (agent?.id ?? ref.agent) &&
      ref.scope === (choice.scope ?? ref.scope) &&
      ref.path === (choice.path ?? ref.path) &&
      file.project === (choice.project ?? file.project),
  );
  const filled = allowed.filter((entry) => !findFilledInEntry(host, entry, named));
  const filledInEntry = allowed[0] && filled.length === 0 && findFilledInEntry(host, allowed[0], named);
  if (filledInEntry) {
    const message = `That entry for ${name} still has a placeholder, while the one in ${filledInEntry.file.location.agent.name} has a real value.`;
    return fail('source-has-placeholder', message, `Take ${filledInEntry.ref.agent} as the source.`);
  }
  const others = filled.filter((entry) => !isTarget(entry, selection));
  // A plugin's server is the source only when the user has none of that name.
  const own = others.filter(({ file }) => !file.location.plugin);
  const pool = [own, others].find(({ length }) => length > 0) ?? filled;
  const candidates = pool
    .filter((entry) => !isShadowed(entry) || !pool.some(({ ref }) => ref === entry.overriddenBy?.ref))
    .sort((a, b) => Number(a.disabled) - Number(b.disabled));
  const [first] = candidates;
  if (!first) return { ok: false, problem: noSuchServer(name, agent && `${agent.name} has no`) };
  const [agreeing = [first], second] = variantsOf(candidates);
  if (second) {
    const ids = [...new Set(candidates.map(({ ref }) => ref.agent))].join(', ');
    return fail('copies-differ', `The entries for ${name} are not all the same.`, `Choose the source among ${ids}.`);
  }
  const sources = agreeing.map((entry) => ({ entry, portable: portableEntry(entry) }));
  const usable = sources.flatMap(({ entry, portable }) => (portable.ok ? [{ ...portable.value, entry }] : []));
  const [best] = usable;
  if (!best) return sources[0]?.portable as Outcome<never>;
  const matching = choice.includeMatchingCopies
    ? variantsOf(named).find((variant) => variant.includes(best.entry))
    : undefined;
  const more = (matching ?? []).map(portableEntry).flatMap((portable) => (portable.ok ? [portable.value] : []));
  const isTransportOpen = (matching ?? agreeing).every(({ file }) => triesBothTransports(file.location));
  return succeed({ ...best, isTransportOpen, limits: joinLimits([...usable, ...more].map(({ limits }) => limits)) });
}

function sourceWarnings({ entry, ownKeys, patterns }: Source): Problem[] {
  const { name } = entry.ref;
  const agent = entry.file.location.agent.name;
  const warnings = patternWarnings(entry, patterns, 'in the copy');
  if (ownKeys.length > 0) {
    const message = `These settings of ${name} are ${agent}’s own, and are not copied: ${ownKeys.join(', ')}.`;
    warnings.push({ code: 'settings-not-copied', message, hint: 'Look for similar settings in each agent.' });
  }
  if (entry.disabled) {
    const message = `${name} is switched off in ${agent}, but will be on where it is copied to.`;
    warnings.push({ code: 'copy-is-on', message, hint: 'Switch it off there too if you do not want that.' });
  }
  return warnings;
}

/**
 * A copied entry keeps its source's recipe, so both are updated and uninstalled together. An export's recipe is not
 * kept: it lists each server's agents, so running it again would remove the new entry.
 */
function recipeOf({ owned }: Entry): Pick<OwnedEntry, 'recipe' | 'saved'> {
  const { recipe, saved } = owned ?? {};
  return recipe === undefined || recipe.startsWith(EXPORT_ID_PREFIX) ? {} : { recipe, saved };
}

/** As for a pasted address. Written as HTTP, an SSE address fails in an agent that does not try both. */
function withLikelyTransport(server: Server): Server {
  return server.transport === 'http' ? { ...server, transport: guessTransport(server.url) } : server;
}

export async function changesToCopy(
  host: ReadHost,
  inventory: Inventory,
  selection: Selection,
  { source = {}, bridge }: Pick<Downloads, 'bridge'> & { source?: CopySource },
  options: StepOptions,
): Promise<Outcome<ChangeSet>> {
  const found = findSource(host, inventory, selection, source);
  if (!found.ok) return found;
  const { entry, limits } = found.value;
  const { project } = selection;
  // Use the original command or address: only this user has our installs, and the target may need no bridge.
  const given = project !== undefined || entry.install?.isBridge ? originalEntry(entry) : found;
  if (!given.ok) return given;
  const filled =
    project !== undefined && entry.keys ? withKeysFilled(given.value.server, entry.keys) : given.value.server;
  const server = found.value.isTransportOpen ? withLikelyTransport(filled) : filled;
  // A relative path in the source is relative to the folder in which the source starts.
  const cwd = pathsOf(host).resolve(entry.file.project ?? host.home, limits.folder ?? '.');
  const leavesProject = entry.file.project !== undefined && project === undefined && limits.folder !== undefined;
  const isSource = ({ id }: AgentDefinition): boolean => id === entry.ref.agent && project === entry.file.project;
  const changeSet = await changesToAdd({ ...host, cwd }, inventory, {
    server: project === undefined ? server : await withBareCommand(host, server),
    original: entry.original,
    agents: selection.agents.filter((agent) => !isSource(agent)),
    project,
    limits: leavesProject ? { ...limits, folder: cwd } : limits,
    resolveCommand: true,
    ...(bridge && server.transport !== 'stdio' && { bridge, getRuntime: true }),
    isNameSuggested: true,
    ...(project === entry.file.project && recipeOf(entry)),
    verify: keyCheckOf(entry),
    keepsToolLimitsIn: selection.agents.map(({ id }) => id),
    options,
  });
  const notes = selection.agents.filter(isSource).map(({ name }) => `${name} is the source, and is left alone.`);
  return succeed(joinChangeSets([changeSet, { sources: [entry], warnings: sourceWarnings(found.value), notes }]));
}

/** The patch that makes `own` like `wanted`, ignoring resolved commands. Undefined if the transports differ. */
function patchToMatch(own: Server, wanted: Server): Patch | undefined {
  const differences = differencesBetween(own, wanted).filter(({ isResolution }) => !isResolution);
  if (differences.some(({ field }) => field === 'transport')) return undefined;
  const differs = (field: string): boolean => differences.some((difference) => difference.field === field);
  const named = Object.fromEntries(
    differences.flatMap(({ name }) => (name === undefined ? [] : [[name, namedValuesOf(wanted)[name] ?? null]])),
  );
  const { secrets } = wanted;
  if (wanted.transport !== 'stdio') return { headers: named, url: differs('url') ? wanted.url : undefined, secrets };
  // When Node.js is put in front, the real command is an argument, so the command and arguments must change together.
  const isJoined = [own, wanted].some(
    (server) => server.transport === 'stdio' && withoutNodeInFront(server) !== server,
  );
  const changes = (field: string): boolean => (isJoined ? differs('command') || differs('args') : differs(field));
  return {
    env: named,
    command: changes('command') ? wanted.command : undefined,
    args: changes('args') ? wanted.args : undefined,
    secrets,
  };
}

/**
 * Warns of each variable or header that aligning removes. The entry that lacks a key is more often the broken one, and
 * the loss is easy to miss in a diff.
 */
function lossWarnings({ env, headers }: Patch, source: Entry): Problem[] {
  const lost = Object.entries({ ...env, ...headers }).filter(([, value]) => value === null);
  return lost.map(([name]) => ({
    code: 'value-removed',
    message: `${name} is removed, since the entry in ${source.file.location.agent.name} does not have it.`,
    hint: 'If the server needs it, make that entry the same as the others instead.',
  }));
}

export async function changesToAlign(
  host: ReadHost,
  inventory: Inventory,
  selection: Selection,
  choice: CopySource,
  { followLinks }: StepOptions,
): Promise<Outcome<ChangeSet>> {
  const found = findSource(host, inventory, selection, choice);
  if (!found.ok) return found;
  const { limits, entry: source } = found.value;
  const targets = inventory.servers.filter(
    (entry) =>
      entry.ref.name === selection.name &&
      isLive(entry.file) &&
      isTarget(entry, selection) &&
      entry !== source &&
      !entry.file.location.isManaged,
  );
  const each = targets.map(async (entry): Promise<ChangeSet> => {
    const given = isShared(entry.file) || source.install?.isBridge ? originalEntry(source) : found;
    if (!given.ok) return { unreached: [given.problem] };
    const { server } = given.value;
    const own = entry.install?.isBridge ? entry.original : entry.server;
    const isOtherProgram =
      own !== undefined && !isSameServer(entry, [originalServerWithFolder(source)], source.owned?.recipe);
    if (isOtherProgram && !selection.areNamed) return { warnings: [otherProgramWarning(entry)] };
    const patch = own && patchToMatch(own, server);
    const allowed = await checkAgainstPolicy(host, inventory, entry.file, [source.original ?? server, server]);
    if (!allowed.ok) return { leftOut: [{ agent: entry.ref.agent, state: 'refused', problem: allowed.problem }] };
    const carried = carryToolRules(inventory, entry.file, entry.ref.name, limits, { followLinks });
    if (patch) {
      const { patch: safePatch, warnings } = keepingReferences(entry, patch);
      // A reference that was meant for another program is not kept for this one.
      const patching = await changesToPatch(
        host,
        inventory,
        entry,
        isOtherProgram ? patch : safePatch,
        true,
        carried.limits,
      );
      return joinChangeSets([
        patching,
        { changes: patching.changes?.length ? carried.rules : [] },
        { warnings: [...(isOtherProgram ? [] : warnings), ...lossWarnings(patch, source)] },
      ]);
    }
    const written = serverFor(host, entry.file.location.agent, server);
    if (!written.ok) return { leftOut: [{ agent: entry.ref.agent, state: 'refused', problem: written.problem }] };
    const warnings = [
      ...allowed.value,
      ...serverWarnings(server, entry.file.project),
      ...limitWarnings(entry.file.location, server.name, carried.limits),
    ];
    return {
      changes: [{ kind: 'rewrite', ref: entry.ref, server: written.value, limits, warnings }, ...carried.rules],
    };
  });
  const files = selection.agents.flatMap((agent) => listsOf(inventory, agent, selection));
  const unread = files.flatMap((file) => changesForUnread(file, selection.name));
  return succeed(joinChangeSets([...(await Promise.all(each)), ...unread, { sources: [source] }]));
}
