import { exists, type Invocation, type ReadHost, withVariables } from './host.ts';

const SCRIPT = '/usr/bin/script';

/** Gives a program a terminal of its own, through the system's `script`. Undefined where there is none, as on Windows. */
export async function withTerminal(host: ReadHost, invocation: Invocation): Promise<Invocation | undefined> {
  if (host.platform === 'win32' || !(await exists(host, SCRIPT))) return undefined;
  const words = [invocation.file, ...invocation.args];
  if (host.platform === 'darwin') return { ...invocation, file: SCRIPT, args: ['-q', '/dev/null', ...words] };
  // On Linux, `script` takes one command line, which it passes to the user's shell.
  const line = words.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(' ');
  const env = withVariables({ ...host, env: invocation.env }, { SHELL: '/bin/sh' });
  return { ...invocation, env, file: SCRIPT, args: ['-qec', `exec ${line}`, '/dev/null'] };
}
