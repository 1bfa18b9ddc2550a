// Runs a program with the given environment alone, and with no network but a loopback of its own.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { runProcess } from '../support/sandbox.ts';

export interface SealedOptions {
  /** The whole environment. Its HOME must be a throwaway one. */
  env: Record<string, string>;
  cwd: string;
  input?: string;
  /** A folder that the program sees in place of /etc. Nothing outside the run does. */
  etc?: string;
  /** The same for other folders of the system, by their path. */
  mounts?: Record<string, string>;
  timeoutMs?: number;
}

const SYSTEM_FOLDERS = ['/usr/bin', '/bin', '/usr/sbin', '/sbin'];

function systemProgram(name: string, debianPackage: string): string {
  const path = SYSTEM_FOLDERS.map((folder) => `${folder}/${name}`).find((candidate) => fs.existsSync(candidate));
  if (path) return path;
  throw new Error(`Real agents are only run sealed, which needs Linux and \`${name}\` (package ${debianPackage}).`);
}

let prefix: string[] | undefined;

function checkedPrefix(): string[] {
  const [unshare, ...args] = [
    systemProgram('unshare', 'util-linux'),
    ...(process.getuid?.() === 0 ? [] : ['--user', '--map-root-user']),
    // With process ids of its own, a daemon that an agent leaves behind ends with it.
    ...['--net', '--pid', '--fork', '--kill-child', '--mount-proc'],
    ...['--mount', '--propagation', 'private'],
    ...['/bin/sh', '-c', '"$0" link set lo up && "$@"', systemProgram('ip', 'iproute2')],
  ] as [string, ...string[]];
  const trial = spawnSync(unshare, [...args, 'true'], { env: { PATH: SYSTEM_FOLDERS.join(':') }, encoding: 'utf8' });
  if (trial.status === 0) return [unshare, ...args];
  throw new Error(`Real agents are only run sealed: run as root, or allow user namespaces (${trial.stderr.trim()}).`);
}

/** The command line that runs `command` sealed, for a caller that starts the process itself. */
export function sealedCommand(command: readonly string[]): [file: string, args: string[]] {
  prefix ??= checkedPrefix();
  const [file = '', ...args] = prefix;
  return [file, [...args, ...command]];
}

/** `code` is null when the time ran out. */
export function runSealed(command: readonly string[], { timeoutMs = 90_000, etc, mounts, ...options }: SealedOptions) {
  const mount = Object.entries({ '/etc': etc, ...mounts }).flatMap(([target, folder]) =>
    folder ? ['/bin/sh', '-c', `/bin/mount --no-mtab --bind "$0" ${target} && exec "$@"`, folder] : [],
  );
  return runProcess(...sealedCommand([...mount, ...command]), {
    ...options,
    timeout: timeoutMs,
    killSignal: 'SIGKILL',
  });
}
