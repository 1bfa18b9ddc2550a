import { PassThrough, Readable } from 'node:stream';
import { setTimeout as delay, setImmediate as nextTurn } from 'node:timers/promises';
import { execa, type Options, type ResultPromise } from 'execa';
import type { Child, Invocation, ProcessTracker, ReadHost } from './host.ts';
import { descendantsOf, endProcessTree } from './process-tree.ts';

const PIPE_GRACE_MS = 250;
const MOST_SPANS = 5;

/** With `maxBuffer`, the output is collected. Without, the caller reads the streams. */
type Limits = Pick<Options, 'cancelSignal' | 'maxBuffer'>;

interface Output {
  stdout?: string;
  stderr?: string;
  isMaxBuffer?: boolean;
}

type Subprocess = ResultPromise<Limits & { reject: false }>;
type Started = Child & { drained: Promise<Output> };

function notStarted(startError: string): Started {
  return {
    stdin: new PassThrough(),
    stdout: Readable.from([]),
    stderr: Readable.from([]),
    ended: Promise.resolve({ startError }),
    drained: Promise.resolve({}),
    closeInput: () => undefined,
    end: () => undefined,
  };
}

function spawn(invocation: Invocation, limits: Limits): Subprocess {
  return execa(invocation.file, invocation.args, {
    ...limits,
    buffer: limits.maxBuffer !== undefined,
    stripFinalNewline: false,
    cwd: invocation.cwd,
    env: invocation.env,
    extendEnv: false,
    detached: process.platform !== 'win32',
    windowsHide: true,
    windowsVerbatimArguments: invocation.isVerbatim,
    reject: false,
    // Its own clean-up would add signal handlers to the process of an app that embeds us.
    cleanup: false,
  });
}

function watch(child: Subprocess, invocation: Invocation): Started {
  child.stdin.on('error', () => undefined);
  let isEnded = false;
  let descendants: number[] = [];
  const isRunning = (): boolean => child.exitCode === null && child.signalCode === null;
  return {
    stdin: child.stdin,
    stdout: child.stdout,
    stderr: child.stderr,
    drained: child,
    ended: new Promise((resolve) => {
      child.once('exit', (exitCode) => resolve({ exitCode }));
      if (child.pid === undefined) void child.then((result) => resolve({ startError: result.code ?? 'UNKNOWN' }));
    }),
    closeInput() {
      if (child.pid !== undefined && isRunning()) descendants = descendantsOf(child.pid);
      child.stdin.end();
    },
    end() {
      if (isEnded || child.pid === undefined) return;
      isEnded = true;
      endProcessTree(
        { pid: child.pid, isRunning: isRunning(), descendants, opensBrowser: invocation.opensBrowser },
        invocation.env,
      );
      if (isRunning()) child.kill('SIGKILL');
      for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
    },
  };
}

/** Starts a program without a shell, in a process group of its own. */
export function startChild(
  invocation: Invocation,
  track: ProcessTracker = (start) => start(),
  limits: Limits = {},
): Started {
  let child: Subprocess | undefined;
  try {
    child = track(() => spawn(invocation, limits), invocation.opensBrowser);
  } catch {
    // execa throws on a null character, and on Bun for every refusal that the system gives at once.
    return notStarted('EINVAL');
  }
  return child ? watch(child, invocation) : notStarted('ECANCELED');
}

/** Uses the host's `start`, or else a child process. */
export function startOn(host: ReadHost, invocation: Invocation): Child {
  return host.start ? host.start(invocation) : startChild(invocation, host.trackProcess);
}

/**
 * Waits for the last output of a process that has ended. A daemon may have inherited its pipes, so the wait also ends
 * once they have been quiet for `quietMs`, and at the latest after some such spans.
 */
export async function lastOutput(child: Child, quietMs = PIPE_GRACE_MS): Promise<void> {
  const drained = new AbortController();
  void child.drained.then(() => drained.abort());
  let hasGrown = true;
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', () => {
      hasGrown = true;
    });
  for (let span = 0; hasGrown && span < MOST_SPANS && !drained.signal.aborted; span++) {
    hasGrown = false;
    await delay(quietMs, undefined, { signal: drained.signal }).catch(() => undefined);
    // On a busy machine the timer is due before the pipes have been read.
    await nextTurn();
  }
}
