// What one agent makes of a start, which several agents may share.
import type { Discovery, DiscoveryFault } from '../catalog/tool-facts.ts';
import type { Entry } from '../inventory/entry.ts';
import { asLoaded } from '../inventory/layers.ts';
import type { Problem } from '../problem.ts';
import { readLimits } from '../servers/limits.ts';
import type { TestJob } from './test-one.ts';
import { unsetVariable } from './value-findings.ts';
import type { Start, Verdict } from './verdict.ts';

/** Undefined for an agent that opens with `initialize`. */
export function discoveryOf({ file }: Entry): Discovery | undefined {
  const opening = file.location.agent.mcp?.tools?.opening;
  return opening === 'initialize' ? undefined : opening;
}

/** How long the agent waits, when the start took longer than that. */
export function limitExceeded(entry: Entry, { startMs = 0 }: Verdict): number | undefined {
  const { file, raw, form } = asLoaded(entry);
  const limit = readLimits(file.location, form, raw.value).startSeconds ?? file.location.agent.mcp?.startLimit?.seconds;
  return limit !== undefined && startMs > limit * 1000 ? limit : undefined;
}

/** A reason for which the agent gives up a server that works. */
interface Objection {
  problem: Problem;
  isSure: boolean;
}

function toSlowness(entry: Entry, start: Start): Objection | undefined {
  const limit = limitExceeded(entry, start);
  if (limit === undefined) return undefined;
  const { name, mcp } = entry.file.location.agent;
  const isSure = !mcp?.startLimit?.isPartial;
  const message = `It took ${Math.ceil((start.startMs ?? 0) / 1000)} seconds to start, also the second time, and ${name} ${isSure ? 'waits' : 'may wait'} only ${limit}.`;
  const hint = mcp?.startLimit?.key
    ? `Raise “${mcp.startLimit.key}” in the entry.`
    : 'Ask its publisher for a quicker start.';
  return { problem: { code: 'slow-start', message, hint }, isSure };
}

const DISCOVERY_FAULTS: Record<DiscoveryFault, string> = {
  'odd-answer': 'gives the answer to another request',
  silence: 'never answers',
  exit: 'stops',
};

function toDiscovery(entry: Entry, { discovery }: Start): Objection | undefined {
  const fault = discoveryOf(entry)?.losesOn.find((own) => own === discovery);
  if (!fault) return undefined;
  const { name } = entry.file.location.agent;
  const message = `${name} first asks “server/discover”, and the server ${DISCOVERY_FAULTS[fault]}. ${name} then gets none of its tools.`;
  const hint = 'Use a newer version of the server, or ask its publisher to answer unknown requests with an error.';
  return { problem: { code: 'server-lost', message, hint }, isSure: true };
}

function toProtocol(entry: Entry, { protocol = '' }: Start): Objection | undefined {
  if (protocol < '2026' || discoveryOf(entry)) return undefined;
  const { name, mcp } = entry.file.location.agent;
  const isSure = mcp?.tools?.opening !== undefined;
  const message = `The server speaks only the newest version of MCP, which ${name} ${isSure ? 'does' : 'may'} not speak yet.`;
  const hint = 'Update the agent, or use a version of the server that also speaks the older one.';
  return { problem: { code: isSure ? 'server-lost' : 'era-mismatch', message, hint }, isSure };
}

export function forItsAgent({ target, prepared }: TestJob, start: Start): Verdict {
  const { offered: _, discovery: __, ...verdict } = start;
  const { block } = target;
  const checks = verdict.state === 'working' ? [toDiscovery, toProtocol, toSlowness] : [];
  const objections = checks.flatMap((check) => check(target, start) ?? []);
  const warnings = [
    ...verdict.warnings,
    ...prepared.unset.map(unsetVariable),
    ...(block && block.problem !== verdict.problem ? [block.problem] : []),
    ...objections.flatMap(({ problem, isSure }) => (isSure ? [] : [problem])),
  ];
  const { problem } = objections.find(({ isSure }) => isSure) ?? {};
  return problem ? { ...verdict, state: 'failed', problem, proof: undefined, warnings } : { ...verdict, warnings };
}
