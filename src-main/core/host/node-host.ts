import fs from 'node:fs';
import { homedir } from 'node:os';
import { fail, type Outcome, orThrow, succeed } from '../problem.ts';
import { type Environment, type Host, type Platform, pathsOf, variable } from './host.ts';
import { createReader, createWriter } from './node-files.ts';
import { BLOCKING_CALLS, type SystemCalls } from './system-calls.ts';

export interface HostOptions {
  /** Usually the process's own environment. It is copied, never changed. */
  env: Environment;
  /** By default HOME, or USERPROFILE on Windows. */
  home?: string;
  cwd?: string;
  trackProcess?: Host['trackProcess'];
}

export function workingFolder(): Outcome<string> {
  try {
    return succeed(process.cwd());
  } catch {
    return fail(
      'no-working-folder',
      'The folder that this was started in has been deleted.',
      'Go to another folder, as with `cd ~`, then try again.',
    );
  }
}

function hostWith(calls: SystemCalls, options: HostOptions): Host {
  const platform: Platform = process.platform === 'win32' || process.platform === 'darwin' ? process.platform : 'linux';
  const machine = { platform, env: { ...options.env } };
  const home = options.home ?? variable(machine, platform === 'win32' ? 'USERPROFILE' : 'HOME') ?? homedir();
  return {
    ...machine,
    home: pathsOf(machine).resolve(home),
    cwd: options.cwd ?? orThrow(workingFolder()),
    systemRoot: variable(machine, 'PATCHBAY_SYSTEM_ROOT') ?? '',
    files: createReader(calls),
    writer: createWriter(calls),
    trackProcess: options.trackProcess,
    run: async (invocation, limits) => (await import('./run.ts')).runCommand(invocation, limits, options.trackProcess),
  };
}

export function createHost(options: HostOptions): Host {
  return hostWith(fs.promises, options);
}

/** A host with synchronous file calls, which are faster. Not for a thread that serves a window. */
export function createBlockingHost(options: HostOptions): Host {
  return hostWith(BLOCKING_CALLS, options);
}
