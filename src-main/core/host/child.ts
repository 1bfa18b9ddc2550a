import { execa } from 'execa';
import type { Child, Invocation } from './host.ts';
import { descendantsOf, endProcessTree } from './process-tree.ts';

/** Starts a program without a shell, in a process group of its own. */
export function startChild(invocation: Invocation): Child {
  const child = execa(invocation.file, invocation.args, {
    cwd: invocation.cwd,
    env: invocation.env,
    extendEnv: false,
    detached: process.platform !== 'win32',
    windowsHide: true,
    windowsVerbatimArguments: invocation.isVerbatim,
    buffer: false,
    reject: false,
    // Its own clean-up would add signal handlers to a host's process.
    cleanup: false,
  });
  child.stdin.on('error', () => undefined);
  let isEnded = false;
  let noted: number[] = [];
  const isRunning = (): boolean => child.exitCode === null && child.signalCode === null;
  return {
    stdin: child.stdin,
    stdout: child.stdout,
    stderr: child.stderr,
    drained: child.then(() => undefined),
    ended: new Promise((resolve) => {
      child.once('exit', (exitCode) => resolve({ exitCode }));
      if (child.pid === undefined) void child.then((result) => resolve({ startError: result.code ?? 'UNKNOWN' }));
    }),
    closeInput() {
      if (child.pid !== undefined && isRunning()) noted = descendantsOf(child.pid);
      child.stdin.end();
    },
    end() {
      if (isEnded || child.pid === undefined) return;
      isEnded = true;
      endProcessTree({ pid: child.pid, isRunning: isRunning(), noted }, invocation.env);
      if (isRunning()) child.kill('SIGKILL');
      for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
    },
  };
}

const PIPE_GRACE_MS = 250;

/** Waits for the last output of a process that has ended, but not for a daemon that inherited its pipes. */
export function lastOutput(child: Child): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, PIPE_GRACE_MS);
    void child.drained.then(() => {
      clearTimeout(timer);
      resolve();
    });
  });
}
