// Starts servers side by side, and each distinct launch only once.
import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import { cached } from '../cached.ts';
import { isMap, sameData } from '../formats/data.ts';
import type { ReadHost } from '../host/host.ts';
import { runnerRequestOf } from '../runtimes/runner-cache.ts';
import { limitExceeded } from './agent-verdict.ts';
import { isModern } from './discovery-outcome.ts';
import { createLaunchCheck } from './launch-check.ts';
import { launchFaultsOf } from './launch-findings.ts';
import { capabilitiesOf, type TestJob, type TestOptions, testOne } from './test-one.ts';
import { CANCELLED, type Start } from './verdict.ts';

const AT_ONCE = 16;
/** A server that takes longer is waiting for something, or hangs, and gives its place to the next. */
const BUSY_MS = 4000;

/** Whether the start is the same however the agent opens: the server took no harm from `server/discover`. */
function servesEveryOpening({ discovery, signIn }: Start): boolean {
  return signIn === 'oauth' || (discovery !== undefined && !isModern(discovery) && discovery !== 'silence');
}

interface Earlier {
  job: TestJob;
  result: Start;
}

function alsoServes(job: TestJob, { job: earlier, result }: Earlier): boolean {
  const opensAlike = earlier.discoveryWaitMs === job.discoveryWaitMs || servesEveryOpening(result);
  return opensAlike && (!result.adaptsTools || sameData(capabilitiesOf(earlier.target), capabilitiesOf(job.target)));
}

export function createStarter(
  host: ReadHost,
  options: TestOptions & { isShellUnknown?: boolean },
): (job: TestJob, signal: AbortSignal) => Promise<Start> {
  const check = createLaunchCheck(host, options.isShellUnknown);
  const places = pLimit(AT_ONCE);
  const turns = new Map<string, LimitFunction>();
  const starts = new Map<string, Earlier[]>();
  const retried = new Set<string>();

  async function withFaults(job: TestJob): Promise<TestJob> {
    const { target, prepared } = job;
    const { connection } = prepared;
    if (connection.transport !== 'stdio') return job;
    const secrets = [...prepared.secrets, ...(options.secrets ?? [])];
    return { ...job, faults: await launchFaultsOf(host, check, target, { ...prepared, connection, secrets }) };
  }

  /** Jobs with equal keys share one start: they run the same process, and neither has a fault of its own. */
  async function keyOf({ prepared, verify, faults }: TestJob): Promise<string> {
    const { connection, needsAgent } = prepared;
    const local = connection.transport === 'stdio' && [await check(connection), faults];
    return JSON.stringify([needsAgent, verify, local || connection], (key, value) =>
      key === 'offer' ? undefined : isMap(value) ? Object.entries(value).sort() : value,
    );
  }

  function start(job: TestJob, signal: AbortSignal): Promise<Start> {
    return new Promise((resolve) =>
      places(() => {
        const test = testOne(host, check, job, { ...options, signal });
        resolve(test);
        return Promise.race([test.catch(() => undefined), delay(BUSY_MS, undefined, { ref: false })]);
      }),
    );
  }

  async function share(job: TestJob, key: string, signal: AbortSignal): Promise<Start> {
    const ownKey = `${job.discoveryWaitMs} ${key}`;
    const earlier = cached(starts, key, () => []);
    let result = earlier.findLast((own) => alsoServes(job, own))?.result ?? (await start(job, signal));
    // A first start often downloads the server, so only a second one shows that it is too slow.
    if (!retried.has(ownKey) && limitExceeded(job.target, result) !== undefined) {
      retried.add(ownKey);
      result = await start(job, signal);
    }
    if (!signal.aborted) earlier.push({ job, result });
    return result;
  }

  return async (given, signal) => {
    const job = await withFaults(given);
    const key = await keyOf(job);
    const { server } = job.target;
    // Two first downloads of one command at once can break each other's cache.
    const isDownload = server && runnerRequestOf(server);
    const turn = cached(turns, isDownload ? job.launch : key, () => pLimit(1));
    const isWaiting = turn.activeCount > 0;
    const shared = turn(() => share(job, key, signal));
    // A job that waits for another server's start need not do so to be cancelled.
    return isWaiting ? Promise.race([shared, once(signal, 'abort').then(() => CANCELLED)]) : shared;
  };
}
