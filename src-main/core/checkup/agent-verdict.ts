// What one agent makes of a start, which several agents may share.
import type { Discovery, DiscoveryFault } from '../catalog/tool-facts.ts';
import type { Entry } from '../inventory/entry.ts';
import { asLoaded } from '../inventory/layers.ts';
import type { Problem } from '../problem.ts';
import { readLimits } from '../servers/limits.ts';
import type { PreparedConnection } from './connection.ts';
import { NO_KNOWN_VERSION } from './failures.ts';
import type { TestJob } from './test-one.ts';
import { unsetVariable } from './value-findings.ts';
import { type Start, type Verdict, verdictIn } from './verdict.ts';

/** Undefined for an agent that opens with `initialize`. */
export function discoveryOf({ file }: Entry, { connection }: PreparedConnection): Discovery | undefined {
  const opening = file.location.agent.mcp?.tools?.opening;
  return opening === 'initialize' || (opening?.isLocalOnly && connection.transport !== 'stdio') ? undefined : opening;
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

function toSlowness({ target: entry }: TestJob, start: Start): Objection | undefined {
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
  'odd-answer': 'gives an answer that does not fit',
  'incomplete-answer': 'leaves “resultType”, “ttlMs” or “cacheScope” out of its answer',
  'no-shared-version': 'refuses every version of MCP that it is offered',
  'late-exit': 'stops soon after it has answered',
};

function toDiscovery({ target: entry, prepared }: TestJob, { discovery }: Start): Objection | undefined {
  const fault = discoveryOf(entry, prepared)?.losesOn.find((own) => own === discovery);
  if (!fault) return undefined;
  const { name } = entry.file.location.agent;
  const message = `${name} first asks “server/discover”, and the server ${DISCOVERY_FAULTS[fault]}. ${name} then gets none of its tools.`;
  const hint = 'Use a newer version of the server, or ask its publisher to answer unknown requests with an error.';
  return { problem: { code: 'server-lost', message, hint }, isSure: true };
}

function toProtocol({ target: entry, prepared }: TestJob, { protocol = '' }: Start): Objection | undefined {
  if (protocol < '2026' || discoveryOf(entry, prepared)) return undefined;
  const { name, mcp } = entry.file.location.agent;
  const isSure = mcp?.tools?.opening !== undefined;
  const where = typeof mcp?.tools?.opening === 'object' ? ' over HTTP' : '';
  const message = `The server speaks only the newest version of MCP, which ${name} ${isSure ? 'does' : 'may'} not speak${where} yet.`;
  const hint = 'Update the agent, or use a version of the server that also speaks the older one.';
  return { problem: { code: isSure ? 'server-lost' : 'era-mismatch', message, hint }, isSure };
}

const FLAWS: Record<NonNullable<Start['flaw']>, Problem> = {
  'unknown-version': NO_KNOWN_VERSION.problem,
  'null-field': {
    code: 'not-an-mcp-server',
    message:
      'The server’s answer to “initialize” is not valid MCP: it has null in place of a field that it should leave out.',
    hint: 'Use another version of the server, or tell its publisher.',
  },
};

function toFlaw({ target }: TestJob, { flaw }: Start): Objection | undefined {
  const isForgiven = target.file.location.agent.mcp?.tools?.forgivesGreeting;
  return flaw && !isForgiven ? { problem: FLAWS[flaw], isSure: true } : undefined;
}

export function forItsAgent(job: TestJob, start: Start): Verdict {
  const { target, prepared } = job;
  const verdict = verdictIn(start);
  const { block } = target;
  const checks = verdict.state === 'working' ? [toDiscovery, toProtocol, toFlaw, toSlowness] : [];
  const objections = checks.flatMap((check) => check(job, start) ?? []);
  const warnings = [
    ...verdict.warnings,
    ...prepared.unset.map(unsetVariable),
    ...(block && block.problem !== verdict.problem ? [block.problem] : []),
    ...objections.flatMap(({ problem, isSure }) => (isSure ? [] : [problem])),
  ];
  const { problem } = objections.find(({ isSure }) => isSure) ?? {};
  return problem ? { ...verdict, state: 'failed', problem, proof: undefined, warnings } : { ...verdict, warnings };
}
