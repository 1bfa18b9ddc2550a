// One start of one server, from its command to its verdict.
import type { Capabilities } from '../catalog/tool-facts.ts';
import { withoutAppleStubs } from '../host/apple-stubs.ts';
import { setDeadline } from '../host/deadline.ts';
import type { Invocation, ReadHost } from '../host/host.ts';
import type { Entry } from '../inventory/entry.ts';
import { asLoaded } from '../inventory/layers.ts';
import { keysOf } from '../masking/keys.ts';
import { isReference, isSecretName } from '../masking/mask-text.ts';
import { describeValue } from '../masking/secrets.ts';
import { keyIdsOf } from '../servers/key-reference.ts';
import { namedValuesOf, type Server, valuesOf } from '../servers/server.ts';
import type { KeyCheck } from '../servers/wanted.ts';
import type { PreparedConnection } from './connection.ts';
import type { CheckLaunch } from './launch-check.ts';
import type { LaunchFault } from './launch-findings.ts';
import { cleanOutput, endOf } from './output.ts';
import { CANCELLED, judge, type Start, type Verdict, verdictOf, withProblem } from './verdict.ts';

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
const OUTPUT_EVERY_MS = 200;

export interface TestJob {
  target: Entry;
  prepared: PreparedConnection;
  /** Masked. */
  launch: string;
  verify?: KeyCheck;
  /** Asks `server/discover` first, and waits so long for the answer. */
  discoveryWaitMs?: number;
  /** What the disk shows to be wrong with a local server's command. */
  faults?: readonly LaunchFault[];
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
export function verdictWithoutStart({ connection, needsAgent, keyProblem }: PreparedConnection): Verdict | undefined {
  if (keyProblem) return verdictOf('failed', keyProblem);
  const isSocket = connection.transport !== 'stdio' && /^(unix|pipe):/.test(connection.url);
  if (needsAgent || isSocket) {
    const message = `Only the agent itself can ${isSocket ? 'reach this address' : 'fill in this server’s values'}.`;
    return verdictOf('untested', { code: 'needs-agent', message, hint: 'Start it in the agent.' });
  }
  if (connection.transport !== 'stdio') {
    if (URL.canParse(connection.url) && /^https?:/i.test(connection.url)) return undefined;
    const message = 'The server’s address is not a web address.';
    return verdictOf('failed', { code: 'server-unreachable', message, hint: 'Correct the address.' });
  }
  if (![connection.command, connection.cwd, connection.args, Object.entries(connection.env)].join().includes('\0'))
    return undefined;
  const message = 'A value in the entry has a null character, which no program can be given.';
  return verdictOf('failed', { code: 'wrong-shape', message, hint: 'Type the value again.' });
}

/** Faults for which the server is not started, since its own error would point at the wrong cause. */
const NOT_WORTH_STARTING = ['tilde-not-expanded', 'folder-not-found', 'path-not-escaped'];

/** A key may also be a variable that the agent fills in. */
function hasKeyIn(server: Server): boolean {
  const isFilledIn = valuesOf(server).some((value) => typeof value !== 'string' && isSecretName(value.fromEnv));
  const named = Object.entries(namedValuesOf(server));
  return (
    keysOf(server).length + keyIdsOf(server).length > 0 ||
    isFilledIn ||
    named.some(([name, value]) => isSecretName(name) && isReference(describeValue(value)))
  );
}

export function capabilitiesOf({ file }: Entry): Capabilities | undefined {
  return file.location.agent.mcp?.tools?.capabilities;
}

export async function testOne(
  host: ReadHost,
  check: CheckLaunch,
  { target, prepared, launch, verify, discoveryWaitMs, faults = [] }: TestJob,
  options: TestOptions,
): Promise<Start> {
  const { signal, onOutput, timeoutMs = DEFAULT_START_TIMEOUT_MS } = options;
  const { connection } = prepared;
  const secrets = [...prepared.secrets, ...(options.secrets ?? [])];
  const isLocal = connection.transport === 'stdio';
  const [fault] = faults;
  const invocation = isLocal ? (await check(connection)).invocation : undefined;
  if (isLocal && (!invocation || NOT_WORTH_STARTING.includes(fault?.problem.code ?? '')))
    return verdictOf(fault?.severity === 'warning' ? 'untested' : 'failed', fault?.problem);

  const { offersSignIn, refusesWithoutKey, shakeHandsLocally, shakeHandsRemotely } = await import('./handshake.ts');
  const { outsideCauseOf } = await import('./outside-causes.ts');
  if (signal?.aborted) return CANCELLED;
  options.onStart?.(launch);
  const timeout = new AbortController();
  const deadline = setDeadline(() => timeout.abort(), timeoutMs);
  const stop = AbortSignal.any(signal ? [signal, timeout.signal] : [timeout.signal]);
  const reporter = onOutput && outputReporter((output) => onOutput(launch, output), secrets);

  try {
    const local = invocation as Invocation;
    const talk = { signal: stop, verify, discoveryWaitMs, capabilities: capabilitiesOf(target) };
    const attempt = await (isLocal
      ? withoutAppleStubs(host, local.env, (env) => shakeHandsLocally(host, { ...local, env }, talk, reporter?.onPrint))
      : shakeHandsRemotely(host, connection, talk));
    const { server } = asLoaded(target);
    const names = isLocal ? [] : [...Object.keys(connection.headers), ...new URL(connection.url).searchParams.keys()];
    const hasNamedKey = names.some(isSecretName);
    const timedOutAfterMs = stop.aborted ? timeoutMs : undefined;
    const isRefused =
      !isLocal && !attempt.greeting && !hasNamedKey && (attempt.status === 401 || attempt.status === 403);
    const hasOAuth = isRefused && (await offersSignIn(host, connection.url, attempt, stop));
    // A value such as a project's id can look like a key, so it is ignored when the server offers OAuth.
    const hasKey = hasNamedKey || (!hasOAuth && server && hasKeyIn(server));
    const isInDoubt = !isLocal && hasKey && attempt.greeting && attempt.greeting.keyCheck !== 'passed';
    const isRefusedWithoutKey = isInDoubt && (await refusesWithoutKey(host, connection, stop));
    const isCancelled = signal?.aborted;
    const verdict = judge(attempt, { secrets, timedOutAfterMs, isCancelled, hasKey, hasOAuth, isRefusedWithoutKey });
    const outside =
      isLocal && verdict.state === 'failed' && (await outsideCauseOf(host, target, connection, local, verdict));
    if (outside) return withProblem(verdict, outside);
    // A missing script is why the server stopped, and not a second fault.
    const missing = faults.find(({ problem }) => problem.code === 'script-not-found');
    if (missing && verdict.problem?.code === 'server-exited') return { ...verdict, problem: missing.problem };
    return fault ? { ...verdict, warnings: [fault.problem, ...verdict.warnings] } : verdict;
  } finally {
    clearTimeout(deadline);
    reporter?.stop();
  }
}
