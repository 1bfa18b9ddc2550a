// Whose command may be started. A project's file comes from whoever wrote the project, so its entries need an approval.

import { cached } from '../cached.ts';
import type { CatalogOptions } from '../catalog/catalog.ts';
import type { Gate } from '../catalog/gates/gate.ts';
import { detectAgents } from '../detect/detect.ts';
import { isInstalled } from '../detect/detection.ts';
import { showInvisible } from '../formats/invisible.ts';
import type { ReadHost } from '../host/host.ts';
import type { Configured } from '../inventory/configured.ts';
import { barrierFor, readGates } from '../inventory/gates.ts';
import { asLoaded } from '../inventory/layers.ts';
import { isLive, isShared } from '../inventory/seen-file.ts';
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
  approved?: ReadonlySet<Configured>;
  confirmed?: ReadonlySet<Configured>;
  /** The user's own entries may start in the project's folder. */
  isProjectTrusted?: boolean;
}

export const NOT_APPROVED: Problem = {
  code: 'project-not-approved',
  message: 'It was not started: it comes with the project, and no installed agent is known to have approved it.',
  hint: 'Read its entry in the project’s file, and allow it only if you trust the project.',
};

/** Whether its agent holds it back for a reason that the user's yes would not lift, such as policy or a rejection. */
export function isBarred({ barrier }: Configured): boolean {
  return barrier !== undefined && !barrier.isAssumed && barrier.kind !== 'trust' && barrier.kind !== 'approval';
}

/** The project's entries that have a part in what `copy` starts: itself, and those that its agent merges into it. */
function projectLayersOf(copy: Configured, all: readonly Configured[]): Configured[] {
  const merged = copy.loaded ? all.filter(({ beatenBy }) => beatenBy?.ref === copy.ref) : [];
  return [copy, ...merged].filter(({ file }) => isShared(file));
}

/** Those of a project's entries that their own agent, if it is installed, is known to have approved. */
async function approvedByAgent(
  host: ReadHost,
  copies: readonly Configured[],
  { definitions }: CatalogOptions,
): Promise<Configured[]> {
  const candidates = copies.filter(
    (copy) => isLive(copy.file) && !copy.disabled && !isBarred(copy) && copy.file.location.agent.mcp?.gates?.approval,
  );
  if (candidates.length === 0) return [];
  const agents = [...new Set(candidates.map(({ ref }) => ref.agent))];
  const installed = (await detectAgents(host, { definitions, agents, versionProbe: false })).filter(isInstalled);
  const gatesByAgent = new Map<string, Promise<Gate[]>>();
  const approved: Configured[] = [];
  for (const copy of candidates.filter(({ ref }) => installed.some(({ id }) => id === ref.agent))) {
    const { file, entry, server } = copy;
    const { agent } = file.location;
    const gates = await cached(gatesByAgent, agent.id, () => readGates(host, agent, file.project, ['approval']));
    if (!barrierFor(host, gates, file, entry.name, server)) approved.push(copy);
  }
  return approved;
}

/** Several agents read one file, and the user has approved the entry whichever of them asked. */
function isSameEntry(a: Configured, b: Configured): boolean {
  return (
    a === b ||
    (a.file.target === b.file.target && a.entry.name === b.entry.name && !!a.server && sameServer(a.server, b.server))
  );
}

function variablesIn({ file, entry }: Configured): string[] {
  const names = new Set<string>();
  readEntry(dialectOf(file.location), entry.name, entry.value, (pieces) => {
    for (const piece of pieces) if (piece.kind === 'variable') names.add(maskVariableName(piece.name));
    return pieces.map(({ raw }) => raw).join('');
  });
  return [...names];
}

function describe(copy: Configured, all: readonly Configured[]): ProjectServer[] {
  const loaded = asLoaded(copy);
  const { server, entry } = loaded;
  if (!server) return [];
  return projectLayersOf(copy, all).map(({ ref }) => ({
    name: showInvisible(entry.name),
    path: ref.path,
    launch: describeServer(server),
    settings: Object.keys(namedValuesOf(server)).map(showInvisible),
    variables: variablesIn(loaded).map(showInvisible),
  }));
}

/** Which of `targets` may be started. `all` is the inventory's list that they are from. */
export async function permissionFor(
  host: ReadHost,
  targets: readonly Configured[],
  all: readonly Configured[],
  options: TrustOptions,
): Promise<Required<Permission>> {
  const { trustProject } = options;
  const names = new Set(targets.map(({ entry }) => entry.name));
  const ofProject = all.filter(({ file, entry }) => isShared(file) && names.has(entry.name));
  const known = await approvedByAgent(host, ofProject, options);
  const isApproved = (copy: Configured): boolean =>
    projectLayersOf(copy, ofProject).every((layer) => known.some((other) => isSameEntry(layer, other)));
  const approved = new Set(targets.filter(isApproved));
  const allowing = (open: readonly Configured[], isTrusted: boolean): Required<Permission> => ({
    approved,
    confirmed: new Set(isTrusted ? open : []),
    isProjectTrusted: isTrusted || known.length > 0,
  });
  if (typeof trustProject !== 'function') return allowing(targets, trustProject === true);

  const open = targets.filter((copy) => !approved.has(copy) && !isBarred(copy));
  const described = open.flatMap((copy) => describe(copy, ofProject));
  const servers = [...new Map(described.map((server) => [JSON.stringify(server), server])).values()];
  return allowing(open, servers.length > 0 && (await trustProject(servers)) === true);
}
