// Whose command may be started. A project's file comes from whoever wrote the project, so its entries need an approval.
import { cached } from '../cached.ts';
import type { CatalogOptions } from '../catalog/catalog.ts';
import type { PolicyRule } from '../catalog/policies/rule.ts';
import { detectAgents } from '../detect/detect.ts';
import { isInstalled } from '../detect/detection.ts';
import { showInvisible } from '../formats/invisible.ts';
import type { ReadHost } from '../host/host.ts';
import type { Entry } from '../inventory/entry.ts';
import { isLive, isShared } from '../inventory/entry-list.ts';
import { asLoaded } from '../inventory/layers.ts';
import { blockFor, readPolicyRules } from '../inventory/policy.ts';
import { maskVariableName } from '../masking/mask-text.ts';
import { describeServer } from '../masking/secrets.ts';
import type { Problem } from '../problem.ts';
import { sameServer } from '../servers/compare.ts';
import { dialectOf, readEntry } from '../servers/read-entry.ts';
import { namedValuesOf } from '../servers/server.ts';

/** A project's entry that no installed agent is known to have approved. */
export interface ProjectServer {
  name: string;
  /** The project's file. */
  path: string;
  /** Its command line or address, masked. */
  launch: string;
  /** The names of the variables or headers that it sets. */
  settings: string[];
  /** The names of the user's environment variables that are filled into it. */
  variables: string[];
}

export interface TrustOptions extends CatalogOptions {
  /**
   * Also starts a project's entries that no installed agent is known to have approved. A function is asked once, and
   * only when there are any.
   */
  trustProject?: boolean | ((servers: ProjectServer[]) => boolean | Promise<boolean>);
}

/** `approved` may start if their agent would start them. `confirmed` also while it still waits for trust. */
export interface Permission {
  approved?: ReadonlySet<Entry>;
  confirmed?: ReadonlySet<Entry>;
  /** The user's own entries may start in the project's folder. */
  isProjectTrusted?: boolean;
}

export const NOT_APPROVED: Problem = {
  code: 'project-not-approved',
  message: 'It was not started: it comes with the project, and no installed agent is known to have approved it.',
  hint: 'Read its entry in the project’s file, and allow it only if you trust the project.',
};

/** Whether its agent holds it back for a reason that the user's yes would not lift, such as policy or a rejection. */
export function isBarred({ block }: Entry): boolean {
  return block !== undefined && !block.isAssumed && block.kind !== 'trust' && block.kind !== 'approval';
}

/** The project's entries that have a part in what `entry` starts: itself, and those that its agent merges into it. */
function projectLayersOf(entry: Entry, all: readonly Entry[]): Entry[] {
  const merged = entry.loaded ? all.filter(({ overriddenBy }) => overriddenBy?.ref === entry.ref) : [];
  return [entry, ...merged].filter(({ file }) => isShared(file));
}

/** Those of a project's entries that their own agent, if it is installed, is known to have approved. */
async function approvedByAgent(
  host: ReadHost,
  entries: readonly Entry[],
  { definitions }: CatalogOptions,
): Promise<Entry[]> {
  const candidates = entries.filter(
    (entry) =>
      isLive(entry.file) && !entry.disabled && !isBarred(entry) && entry.file.location.agent.mcp?.gates?.approval,
  );
  if (candidates.length === 0) return [];
  const agents = [...new Set(candidates.map(({ ref }) => ref.agent))];
  const installed = (await detectAgents(host, { definitions, agents, versionProbe: false })).filter(isInstalled);
  const rulesByPlace = new Map<string, Promise<PolicyRule[]>>();
  const approved: Entry[] = [];
  for (const entry of candidates.filter(({ ref }) => installed.some(({ id }) => id === ref.agent))) {
    const { file, raw, server } = entry;
    const { agent } = file.location;
    const rules = await cached(rulesByPlace, `${agent.id} ${file.project}`, () =>
      readPolicyRules(host, agent, file.project, ['approval']),
    );
    if (!blockFor(host, rules, file, raw.name, server)) approved.push(entry);
  }
  return approved;
}

/** Several agents read one file, and the user has approved the entry whichever of them asked. */
function isSameEntry(a: Entry, b: Entry): boolean {
  return (
    a === b ||
    (a.file.target === b.file.target && a.raw.name === b.raw.name && !!a.server && sameServer(a.server, b.server))
  );
}

function variablesIn({ file, raw: entry }: Entry): string[] {
  const names = new Set<string>();
  readEntry(dialectOf(file.location), entry.name, entry.value, (pieces) => {
    for (const piece of pieces) if (piece.kind === 'variable') names.add(maskVariableName(piece.name));
    return pieces.map(({ raw }) => raw).join('');
  });
  return [...names];
}

function describe(entry: Entry, all: readonly Entry[]): ProjectServer[] {
  const loaded = asLoaded(entry);
  const { server, raw } = loaded;
  if (!server) return [];
  return projectLayersOf(entry, all).map(({ ref }) => ({
    name: showInvisible(raw.name),
    path: ref.path,
    launch: describeServer(server),
    settings: Object.keys(namedValuesOf(server)).map(showInvisible),
    variables: variablesIn(loaded).map(showInvisible),
  }));
}

/** Which of `targets` may be started. `all` is the inventory's list that they are from. */
export async function permissionFor(
  host: ReadHost,
  targets: readonly Entry[],
  all: readonly Entry[],
  options: TrustOptions,
): Promise<Required<Permission>> {
  const { trustProject } = options;
  const names = new Set(targets.map(({ raw }) => raw.name));
  const ofProject = all.filter(({ file, raw }) => isShared(file) && names.has(raw.name));
  const known = await approvedByAgent(host, ofProject, options);
  const isApproved = (entry: Entry): boolean =>
    projectLayersOf(entry, ofProject).every((layer) => known.some((other) => isSameEntry(layer, other)));
  const approved = new Set(targets.filter(isApproved));
  const allowing = (open: readonly Entry[], isTrusted: boolean): Required<Permission> => ({
    approved,
    confirmed: new Set(isTrusted ? open : []),
    isProjectTrusted: isTrusted || known.length > 0,
  });
  if (typeof trustProject !== 'function') return allowing(targets, trustProject === true);

  const open = targets.filter((entry) => !approved.has(entry) && !isBarred(entry));
  const described = open.flatMap((entry) => describe(entry, ofProject));
  const servers = [...new Map(described.map((server) => [JSON.stringify(server), server])).values()];
  return allowing(open, servers.length > 0 && (await trustProject(servers)) === true);
}
