// Starts configured servers as their agents would. Only ever called because the user asked.

import { isMap } from '../formats/data.ts';
import { showInvisible } from '../formats/invisible.ts';
import { groupBy } from '../group-by.ts';
import { setDeadline } from '../host/deadline.ts';
import type { Invocation, ReadHost } from '../host/host.ts';
import type { Configured } from '../inventory/configured.ts';
import { checkProject, type InventoryOptions, takeInventory } from '../inventory/inventory.ts';
import { asLoaded } from '../inventory/layers.ts';
import { rejectionOf } from '../inventory/neighbours.ts';
import { isLive } from '../inventory/seen-file.ts';
import { isSecretName } from '../masking/mask-text.ts';
import { describeServer, holdsSecret } from '../masking/secrets.ts';
import type { Problem } from '../problem.ts';
import { readLimits } from '../servers/limits.ts';
import { isBareSwitch } from '../servers/rejection.ts';
import { type Prepared, prepareConnection } from './connection.ts';
import { type CheckLaunch, createLaunchCheck } from './launch-check.ts';
import { launchFaultOf } from './launch-findings.ts';
import { cleanOutput, endOf } from './output.ts';
import { unsetVariable } from './value-findings.ts';
import { CANCELLED, judge, type Verdict, verdictOf } from './verdict.ts';

export interface ServerTest extends Verdict {
  name: string;
  agent: string;
  path: string;
  /** It is the project's private copy, in the user's own file. */
  local?: boolean;
  /** The command line or address, masked. */
  launch: string;
  /** When it was tested. */
  time?: string;
}

export interface TestOptions {
  /** For each start. The default leaves time for a first download. */
  timeoutMs?: number;
  /** Ends the servers. Those not yet judged come back as `untested`. */
  signal?: AbortSignal;
  /** Gets each command line or address just before it is started. */
  onStart?(launch: string): void;
  /** Gets the masked end of a server's output as it comes, by its command line. */
  onOutput?(launch: string, output: string): void;
  /** More texts to mask. */
  secrets?: readonly string[];
}

const DEFAULT_START_TIMEOUT_MS = 120_000;
const AT_ONCE = 3;

const OUTPUT_EVERY_MS = 200;

interface Job {
  target: Configured;
  prepared: Prepared;
  /** Masked. */
  launch: string;
}

export interface Testing extends TestOptions {
  /** Also starts an entry that only waits for the user's trust or approval, as one that they have just added does. */
  isVouchedFor?: boolean;
  isShellUnknown?: boolean;
}

/** Only whole lines, since half a secret would not be masked. */
function outputReporter(
  report: (output: string) => void,
  secrets: readonly string[],
): { onPrint(printed: string): void; stop(): void } {
  let latest = '';
  let timer: NodeJS.Timeout | undefined;
  function send(): void {
    timer = undefined;
    const output = endOf(cleanOutput(latest.slice(0, latest.lastIndexOf('\n') + 1), secrets));
    if (output) report(output);
  }
  return {
    onPrint(printed) {
      latest = printed;
      timer ??= setTimeout(send, OUTPUT_EVERY_MS);
    },
    stop: () => clearTimeout(timer),
  };
}

/** What can be said of a connection without trying it. */
function verdictWithoutStart({ connection, needsAgent }: Prepared): Verdict | undefined {
  const isSocket = connection.transport !== 'stdio' && /^(unix|pipe):/.test(connection.url);
  if (needsAgent || isSocket) {
    const message = `Only the agent itself can ${isSocket ? 'reach this address' : 'fill in this server’s values'}.`;
    return verdictOf('untested', 'needs-agent', message, 'Start it in the agent.');
  }
  if (connection.transport !== 'stdio') {
    if (URL.canParse(connection.url) && /^https?:/i.test(connection.url)) return undefined;
    return verdictOf(
      'failed',
      'server-unreachable',
      'The server’s address is not a web address.',
      'Correct the address.',
    );
  }
  if (![connection.command, connection.cwd, connection.args, Object.entries(connection.env)].join().includes('\0'))
    return undefined;
  const message = 'A value in the entry has a null character, which no program can be given.';
  return verdictOf('failed', 'wrong-shape', message, 'Type the value again.');
}

/** Faults that a start would only blame on something else. */
const NOT_WORTH_STARTING = ['tilde-not-expanded', 'folder-not-found', 'path-not-escaped'];

async function testOne(
  host: ReadHost,
  check: CheckLaunch,
  { target, prepared, launch }: Job,
  options: TestOptions,
): Promise<Verdict> {
  const { signal, onOutput, timeoutMs = DEFAULT_START_TIMEOUT_MS } = options;
  const { connection } = prepared;
  const secrets = [...prepared.secrets, ...(options.secrets ?? [])];
  const isLocal = connection.transport === 'stdio';
  const fault = isLocal ? await launchFaultOf(host, check, target, { ...prepared, connection, secrets }) : undefined;
  const invocation = isLocal ? (await check(connection)).invocation : undefined;
  if (isLocal && (!invocation || NOT_WORTH_STARTING.includes(fault?.problem.code ?? '')))
    return { state: fault?.severity === 'warning' ? 'untested' : 'failed', problem: fault?.problem, warnings: [] };

  const { shakeHandsLocally, shakeHandsRemotely } = await import('./handshake.ts');
  if (signal?.aborted) return CANCELLED;
  options.onStart?.(launch);
  const stop = new AbortController();
  const cancel = (): void => stop.abort();
  const deadline = setDeadline(cancel, timeoutMs);
  const reporter = onOutput && outputReporter((output) => onOutput(launch, output), secrets);
  signal?.addEventListener('abort', cancel);
  if (signal?.aborted) cancel();
  try {
    const attempt = await (isLocal
      ? shakeHandsLocally(host, invocation as Invocation, stop.signal, reporter?.onPrint)
      : shakeHandsRemotely(host, connection, stop.signal));
    const { server } = asLoaded(target);
    const hasKey = !isLocal && (Object.keys(connection.headers).some(isSecretName) || (server && holdsSecret(server)));
    const timedOutAfterMs = stop.signal.aborted ? timeoutMs : undefined;
    const verdict = judge(attempt, { secrets, timedOutAfterMs, isCancelled: signal?.aborted, hasKey });
    return fault ? { ...verdict, warnings: [fault.problem, ...verdict.warnings] } : verdict;
  } finally {
    clearTimeout(deadline);
    reporter?.stop();
    signal?.removeEventListener('abort', cancel);
  }
}

/** An entry that its agent would not start is not started, so that no test calls it working. */
function verdictOnEntry(copy: Configured, { isVouchedFor }: Testing): Verdict | undefined {
  const { barrier, file } = copy;
  const isWaiting = barrier?.kind === 'trust' || barrier?.kind === 'approval';
  if (barrier && !barrier.isAssumed && !(isWaiting && isVouchedFor))
    return { state: 'untested', problem: barrier.problem, warnings: [] };
  const isSwitchOver = copy.loaded && isBareSwitch(file.location, copy.entry.value);
  const why = isSwitchOver || file.location.facts.rules?.isAssumed ? undefined : rejectionOf(copy);
  return why ? verdictOf('failed', 'wrong-shape', `The entry ${why}.`, 'Correct the entry, or remove it.') : undefined;
}

/** Warnings that depend on the agent, though the start was shared. */
function agentWarnings(
  { file, entry, form, barrier }: Configured,
  { unset }: Prepared,
  { startMs = 0, problem }: Verdict,
): Problem[] {
  const { name, mcp } = file.location.agent;
  const limit = readLimits(file.location, form, entry.value).startSeconds ?? mcp?.startLimit?.seconds;
  const warnings = [...unset.map(unsetVariable), ...(barrier && barrier.problem !== problem ? [barrier.problem] : [])];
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

/** Identical launches are tested once. An entry that no agent understands gets no test. */
export async function testEach(
  host: ReadHost,
  targets: readonly Configured[],
  options: Testing = {},
): Promise<Map<Configured, ServerTest>> {
  const check = createLaunchCheck(host, options.isShellUnknown);
  const jobs = targets.flatMap((target): Job[] => {
    const prepared = prepareConnection(host, target);
    const { server } = asLoaded(target);
    if (!prepared || !server) return [];
    return [{ target, prepared, launch: describeServer({ ...server, secrets: options.secrets ?? server.secrets }) }];
  });
  const verdicts = new Map<Job, Verdict>();
  const shared = new Map<string, Verdict>();

  /** Two agents start the same when it comes to the same process, and neither has a fault of its own. */
  async function keyOf({ target, prepared }: Job): Promise<string> {
    const { connection, needsAgent } = prepared;
    const local = connection.transport === 'stdio' && [
      await check(connection),
      await launchFaultOf(host, check, target, { ...prepared, connection }),
    ];
    const same = [needsAgent, local || connection];
    return JSON.stringify(same, (key, value) =>
      key === 'offer' ? undefined : isMap(value) ? Object.entries(value).sort() : value,
    );
  }

  // Starts of one command take turns: two first downloads at once can break each other's cache.
  const turns = groupBy(jobs, ({ launch }) => launch).values();
  async function work(): Promise<void> {
    for (const turn of turns) {
      for (const job of turn) {
        const own = verdictOnEntry(job.target, options) ?? verdictWithoutStart(job.prepared);
        const key = own ? '' : await keyOf(job);
        if (!own && !shared.has(key)) shared.set(key, await testOne(host, check, job, options));
        verdicts.set(job, own ?? shared.get(key) ?? CANCELLED);
      }
    }
  }
  await Promise.all(Array.from({ length: AT_ONCE }, work));

  const time = new Date().toISOString();
  const tests = jobs.map((job): [Configured, ServerTest] => {
    const { target, prepared, launch } = job;
    const verdict = verdicts.get(job) ?? CANCELLED;
    const { agent, path, isLocal: local } = target.file.location;
    const warnings = [...verdict.warnings, ...agentWarnings(asLoaded(target), prepared, verdict)];
    const name = showInvisible(target.entry.name);
    return [target, { name, agent: agent.id, path, local, launch, time, ...verdict, warnings }];
  });
  return new Map(tests);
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
  return [...(await testEach(host, targets, { ...options, isVouchedFor: true })).values()];
}
