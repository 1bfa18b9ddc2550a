// Starts configured servers as their agents would. Only ever called because the user asked.

import { isMap } from '../formats/data.ts';
import { showInvisible } from '../formats/invisible.ts';
import { groupBy } from '../group-by.ts';
import { setDeadline } from '../host/deadline.ts';
import type { ReadHost } from '../host/host.ts';
import type { Configured } from '../inventory/configured.ts';
import { checkProject, type InventoryOptions, takeInventory } from '../inventory/inventory.ts';
import { isLive } from '../inventory/seen-file.ts';
import { maskText } from '../masking/mask-text.ts';
import { describeServer } from '../masking/secrets.ts';
import type { Problem } from '../problem.ts';
import { readLimits } from '../servers/limits.ts';
import { type Prepared, prepareConnection } from './connection.ts';
import { type CheckLaunch, createLaunchCheck } from './launch-check.ts';
import { judge, type Verdict, verdictOf } from './verdict.ts';

export interface ServerTest extends Verdict {
  name: string;
  agent: string;
  path: string;
  /** It is the project's private copy, in the user's own file. */
  local?: boolean;
  /** The command line or address, masked. */
  launch: string;
}

export interface TestOptions {
  /** For each start. The default leaves time for a first download. */
  timeoutMs?: number;
  /** Ends the servers. Those not yet judged come back as `untested`. */
  signal?: AbortSignal;
  /** Gets each command line or address just before it is started. */
  onStart?(launch: string): void;
  /** More texts to mask. */
  secrets?: readonly string[];
}

const DEFAULT_START_TIMEOUT_MS = 120_000;
const AT_ONCE = 3;

const CANCELLED = verdictOf('untested', 'cancelled', 'The test was cancelled.', 'Test it again when you are ready.');

interface Job {
  target: Configured;
  prepared: Prepared;
  /** Masked. */
  launch: string;
}

async function testOne(
  host: ReadHost,
  check: CheckLaunch,
  { prepared: { connection, secrets, needsAgent }, launch: shown }: Job,
  options: TestOptions,
): Promise<Verdict> {
  const { signal, timeoutMs = DEFAULT_START_TIMEOUT_MS } = options;
  if (needsAgent)
    return verdictOf(
      'untested',
      'needs-agent',
      'Only the agent itself can fill in this server’s values.',
      'Start it in the agent.',
    );
  if (
    connection.transport === 'stdio' &&
    [connection.command, connection.cwd, connection.args, Object.entries(connection.env)].join().includes('\0')
  ) {
    const message = 'A value in the entry has a null character, which no program can be given.';
    return verdictOf('failed', 'wrong-shape', message, 'Type the value again.');
  }
  const known = [...secrets, ...(options.secrets ?? [])];
  const launch = connection.transport === 'stdio' ? await check(connection) : {};
  const found = launch.problem && { ...launch.problem, message: maskText(launch.problem.message, known) };
  if (connection.transport === 'stdio' && !launch.program) return { state: 'failed', problem: found, warnings: [] };
  if (connection.transport !== 'stdio' && !/^https?:/i.test(URL.canParse(connection.url) ? connection.url : '')) {
    return verdictOf(
      'failed',
      'server-unreachable',
      'The server’s address is not a web address.',
      'Correct the address.',
    );
  }

  const { shakeHandsLocally, shakeHandsRemotely } = await import('./handshake.ts');
  if (signal?.aborted) return CANCELLED;
  options.onStart?.(shown);
  const stop = new AbortController();
  const cancel = (): void => stop.abort();
  const deadline = setDeadline(cancel, timeoutMs);
  signal?.addEventListener('abort', cancel);
  if (signal?.aborted) cancel();
  try {
    const { file = '', args = [] } = launch.program ?? {};
    const attempt = await (connection.transport === 'stdio'
      ? shakeHandsLocally(host, { ...connection, file, args: [...args, ...connection.args] }, stop.signal)
      : shakeHandsRemotely(host, connection, stop.signal));
    if (signal?.aborted && !attempt.greeting) return CANCELLED;
    const verdict = judge(attempt, known, stop.signal.aborted ? timeoutMs : undefined);
    return found ? { ...verdict, warnings: [found, ...verdict.warnings] } : verdict;
  } finally {
    clearTimeout(deadline);
    signal?.removeEventListener('abort', cancel);
  }
}

/** Warnings that depend on the agent, though the start was shared. */
function agentWarnings({ file, entry, form }: Configured, { unset }: Prepared, { startMs = 0 }: Verdict): Problem[] {
  const { name, mcp } = file.location.agent;
  const limit = readLimits(file.location, form, entry.value).startSeconds ?? mcp?.startLimit?.seconds;
  const warnings = unset.map((variable) => unsetVariable(variable));
  if (limit === undefined || startMs <= limit * 1000) return warnings;
  const message = `It took ${Math.ceil(startMs / 1000)} seconds to start, and ${name} waits only ${limit}.`;
  return [
    ...warnings,
    {
      code: 'slow-start',
      message,
      hint: 'A first start often downloads the server. Test again to see whether it stays slow.',
    },
  ];
}

export function unsetVariable(name: string): Problem {
  return {
    code: 'variable-unset',
    message: `The entry uses the variable ${name}, which is not set.`,
    hint: 'Set it in your shell’s start-up file and restart the agent, or put the value in the entry.',
  };
}

/** Identical launches are tested once. */
export async function testConfigured(
  host: ReadHost,
  targets: readonly Configured[],
  options: TestOptions = {},
): Promise<ServerTest[]> {
  const check = createLaunchCheck(host);
  const jobs = targets.flatMap((target): Job[] => {
    const prepared = prepareConnection(host, target);
    return prepared && target.server
      ? [
          {
            target,
            prepared,
            launch: describeServer({ ...target.server, secrets: options.secrets ?? target.server.secrets }),
          },
        ]
      : [];
  });
  const verdicts = new Map<string, Verdict>();
  const keyOf = ({ connection, needsAgent }: Prepared): string =>
    JSON.stringify([needsAgent, connection], (_, value) => (isMap(value) ? Object.entries(value).sort() : value));

  // Starts of one command take turns: two first downloads at once can break each other's cache.
  const turns = groupBy(jobs, ({ launch }) => launch).values();
  async function work(): Promise<void> {
    for (const turn of turns) {
      for (const job of turn) {
        const key = keyOf(job.prepared);
        if (!verdicts.has(key)) verdicts.set(key, await testOne(host, check, job, options));
      }
    }
  }
  await Promise.all(Array.from({ length: AT_ONCE }, work));

  return jobs.map(({ target, prepared, launch }) => {
    const verdict = verdicts.get(keyOf(prepared)) ?? CANCELLED;
    const { agent, path, isLocal: local } = target.file.location;
    const warnings = [...verdict.warnings, ...agentWarnings(target, prepared, verdict)];
    return { name: showInvisible(target.entry.name), agent: agent.id, path, local, launch, ...verdict, warnings };
  });
}

/** Starts the named server wherever these agents have it, in the user's files or else in the project's. */
export async function testServer(
  host: ReadHost,
  name: string,
  options: InventoryOptions & TestOptions = {},
): Promise<ServerTest[]> {
  const project = await checkProject(host, options.project);
  const { servers } = await takeInventory(host, { ...options, project });
  const targets = servers.filter(({ file, entry }) => entry.name === name && isLive(file) && file.project === project);
  return testConfigured(host, targets, options);
}
