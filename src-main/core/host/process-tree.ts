// Ends a process with all that it started. Synchronous, so that it works while the app quits.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { win32 } from 'node:path';
import { type Environment, variable } from './host.ts';

/** Linux only. Finds those that left the process group, as long as their parent lives. */
export function descendantsOf(pid: number): number[] {
  try {
    const children = readdirSync(`/proc/${pid}/task`).flatMap(
      (task) => readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8').match(/\d+/g) ?? [],
    );
    return children.map(Number).flatMap((child) => [child, ...descendantsOf(child)]);
  } catch {
    return [];
  }
}

export interface ProcessTree {
  /** The leader of a process group. */
  pid: number;
  /** After the process has exited, its id may belong to another. */
  isRunning: boolean;
  /** Found while it still ran. */
  descendants?: readonly number[];
}

export function endProcessTree({ pid, isRunning, descendants = [] }: ProcessTree, env: Environment): void {
  if (process.platform === 'win32') {
    const windows = variable({ platform: 'win32', env }, 'SystemRoot') ?? 'C:\\Windows';
    const taskkill = win32.join(windows, 'System32', 'taskkill.exe');
    if (isRunning) spawnSync(taskkill, ['/PID', String(pid), '/T', '/F'], { windowsHide: true, stdio: 'ignore' });
    return;
  }
  for (const target of [-pid, ...descendants, ...(isRunning ? descendantsOf(pid) : [])]) {
    try {
      process.kill(target, 'SIGKILL');
    } catch {
      // The process has already exited.
    }
  }
}
