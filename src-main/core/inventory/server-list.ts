// Describes entries for display, with secrets masked.

import { cached } from '../cached.ts';
import { showInvisible } from '../formats/invisible.ts';
import { groupBy } from '../group-by.ts';
import { describeServer } from '../masking/secrets.ts';
import type { Problem } from '../problem.ts';
import { type Difference, differencesBetween, unresolvedIdentity } from '../servers/compare.ts';
import { withoutLauncher } from '../servers/launcher.ts';
import { isBareSwitch } from '../servers/rejection.ts';
import { namedValuesOf, type Server } from '../servers/server.ts';
import type { Entry } from './entry.ts';
import { isLive } from './entry-list.ts';
import { asLoaded } from './layers.ts';
import type { FileRole } from './locate.ts';
import { comparableServer } from './stored-keys.ts';
import { toolStepOf } from './tool-switches.ts';

export interface ListedServer {
  name: string;
  agent: string;
  scope: 'user' | 'project';
  path: string;
  /** The folder of the project that the entry is for. */
  project?: string;
  /** For one of the user's entries: the folders of the listed projects in which it is switched off. */
  offIn?: string[];
  /** It comes with a plugin or an extension, and Patchbay does not change it. `step` says how the user can. */
  plugin?: { kind: 'plugin' | 'extension'; name: string; step: string };
  /** The entry is for one project, but is stored in the user's file. */
  local?: boolean;
  /** An administrator set the server up, and Patchbay does not change it. */
  managed?: boolean;
  /** Absent when the agent does not understand the entry. */
  transport?: Server['transport'];
  /** The command line or address, masked. */
  launch?: string;
  /** The names of its variables or headers. */
  settings: string[];
  /**
   * `disabled`: switched off. `shadowed`: another entry of the agent wins. `differs`: unlike most entries of that name.
   * `unread`: in a file that the agent does not read. `invalid`: in a shape that the agent rejects.
   */
  marks: ('disabled' | 'shadowed' | 'differs' | 'unread' | 'invalid')[];
  /**
   * What differs from the most common entry of that name: `command`, `arguments`, `address`, `kind`, or the name of a
   * variable or header.
   */
  differences?: string[];
  /** For a `shadowed` entry, the file of the entry that wins. */
  instead?: string;
  /** The agent merges the two, so what the winner does not set still comes from this entry. */
  isMerged?: boolean;
  /** Why the agent does not start this valid entry: policy, trust, a pending approval or the agent's own switch. */
  held?: Problem;
  /** What the user must do to switch one of its tools off or on. Absent when Patchbay can do that. */
  toolStep?: string;
  /** Set when the entry starts a package or bundle that Patchbay installed. */
  installed?: ListedInstall;
  /** The last mention of the server in the agent's log. Only a checkup sets this. */
  lastSeen?: LastSeen;
}

export interface ListedInstall {
  kind: 'package' | 'bridge' | 'bundle';
  name: string;
  version: string;
  /** The command or address that the install replaces, masked. */
  original?: string;
}

export interface LastSeen {
  state: 'connected' | 'failed';
  time: string;
  /** The path of the log. */
  path: string;
  /** The log's text, masked. */
  detail?: string;
}

export interface ListedFile {
  agent: string;
  scope: 'user' | 'project';
  path: string;
  why: string;
  role: FileRole;
  exists: boolean;
}

/** An entry counts once, however many agents read its file. */
export function sizeOf(variant: readonly Entry[]): number {
  return new Set(variant.map(({ file, ref }) => [file.target, ...ref.container].join('\0'))).size;
}

/** Groups the live entries of one name by what they start, largest group first. */
export function variantsOf(sameName: readonly Entry[]): Entry[][] {
  const live = sameName.filter(({ file, server }) => server && isLive(file));
  if (live.length < 2) return live.length === 0 ? [] : [live];
  // Bridges go last, so that a group's first entry has the server's real address.
  // Before them go those with a plain key, so that a copy takes a reference to the keychain where there is one.
  const rankOf = ({ install, server }: Entry): number => (install?.isBridge ? 2 : Number(!server?.keyLauncher));
  live.sort((a, b) => rankOf(a) - rankOf(b));
  const groups = groupBy(live, (entry) => unresolvedIdentity(comparableServer(entry, live) as Server));
  const hasUserScope = (variant: readonly Entry[]): number => Number(variant.some(({ ref }) => ref.scope === 'user'));
  return [...groups.values()].sort((a, b) => sizeOf(b) - sizeOf(a) || hasUserScope(b) - hasUserScope(a));
}

/** Whether another entry replaces this one. An entry that only adds a setting, such as a timeout, does not. */
export function isShadowed({ overriddenBy }: Entry): boolean {
  return overriddenBy !== undefined && (overriddenBy.server !== undefined || overriddenBy.loaded === undefined);
}

function marksOf(entry: Entry, variants: readonly Entry[][]): ListedServer['marks'] {
  const own = variants.find((variant) => variant.includes(entry));
  const marks = {
    unread: !isLive(entry.file),
    invalid: !asLoaded(entry).server && !isBareSwitch(entry.file.location, entry.raw.value),
    disabled: entry.disabled,
    shadowed: isShadowed(entry),
    differs: own !== undefined && variants.some((other) => other !== own && sizeOf(other) >= sizeOf(own)),
  };
  return (Object.keys(marks) as ListedServer['marks']).filter((mark) => marks[mark]);
}

const FIELD_WORDS: Record<Difference['field'], string> = {
  transport: 'kind',
  command: 'command',
  args: 'arguments',
  url: 'address',
  env: 'variables',
  headers: 'headers',
};

/** How an entry differs from the most common variant. Two tied variants are compared with each other. */
function differencesOf(entry: Entry, variants: readonly Entry[][]): string[] {
  const server = comparableServer(entry, variants.flat());
  const others = variants.flatMap(([first]) => {
    const other = first && comparableServer(first, variants.flat());
    return server && other ? [differencesBetween(server, other)] : [];
  });
  const real = others
    .map((differences) => differences.filter(({ isResolution }) => !isResolution))
    .find(({ length }) => length > 0);
  return (real ?? []).map(({ field, name }) => showInvisible(name ?? FIELD_WORDS[field]));
}

function listedInstall({ install, original }: Entry): ListedInstall | undefined {
  if (!install) return undefined;
  const kind = install.kind === 'bundle' ? 'bundle' : install.isBridge ? 'bridge' : 'package';
  const [name, version] = [showInvisible(install.name), showInvisible(install.version)];
  return { kind, name, version, original: original && describeServer(original) };
}

/** Keeps the order of `servers`. */
export function describeEntries(servers: readonly Entry[]): ListedServer[] {
  // Two projects, or a plugin, may well use one name for different servers.
  const keyOf = ({ ref, seenFrom, file }: Entry): string =>
    [ref.name, seenFrom, file.location.plugin && ref.path].join('\0');
  const byName = groupBy(servers, keyOf);
  const variants = new Map([...byName].map(([name, sameName]) => [name, variantsOf(sameName)]));
  const launches = new Map<Server, string>();
  return servers.map((item) => {
    const { ref, file, server, block, overriddenBy } = asLoaded(item);
    const { plugin } = file.location;
    const ownVariants = variants.get(keyOf(item)) ?? [];
    const marks = marksOf(item, ownVariants);
    return {
      name: showInvisible(ref.name),
      agent: ref.agent,
      scope: ref.scope,
      path: ref.path,
      local: file.location.isLocal,
      managed: plugin ? undefined : file.location.isManaged,
      project: file.project,
      offIn: item.offIn && [...item.offIn],
      plugin: plugin && { kind: plugin.kind, name: plugin.name, step: plugin.step },
      transport: server?.transport,
      launch: server && cached(launches, server, () => describeServer(withoutLauncher(server))),
      settings: Object.keys(server ? namedValuesOf(server) : {}).map(showInvisible),
      marks,
      differences: marks.includes('differs') ? differencesOf(item, ownVariants) : undefined,
      instead: isShadowed(item) ? overriddenBy?.ref.path : undefined,
      isMerged: (isShadowed(item) && overriddenBy?.loaded !== undefined) || undefined,
      installed: listedInstall(item),
      toolStep: toolStepOf(item),
      held: block && !block.isAssumed ? block.problem : undefined,
    };
  });
}
