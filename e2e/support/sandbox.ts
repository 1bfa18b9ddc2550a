// A throwaway home with an environment of its own. No test may use the real ones.
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { createBlockingHost, createHost } from '../../src-main/core/host/node-host.ts';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = path.join(ROOT, 'dist/cli/patchbay.cjs');
export const COMPANION = path.join(ROOT, 'dist/cli/patchbay-companion.cjs');

/** The words that start the command line or the companion: Node and its script, or in the `executable` project, that. */
export function programOf(script = CLI): string[] {
  const folder = process.env.PATCHBAY_EXECUTABLES;
  return folder ? [path.join(folder, path.basename(script, '.cjs'))] : [process.execPath, script];
}

/** The first two arguments of `spawn`. */
export function commandOf(args: string[], script = CLI): [string, string[]] {
  const [file, ...rest] = programOf(script);
  return [file, [...rest, ...args]];
}

export type Sandbox = ReturnType<typeof createSandbox>;

export function runProcess(file, args, { input = '', ...options }) {
  return new Promise<{ code: number | null; stdout: string; stderr: string }>((resolve, reject) => {
    const child = spawn(file, args, options);
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr']) {
      child[name].setEncoding('utf8').on('data', (text) => {
        output[name] += text;
      });
    }
    child.stdin.on('error', () => undefined).end(input);
    child.on('error', reject).on('close', (code) => resolve({ code, ...output }));
  });
}

/** `files` are under the home; null makes a folder. `$HOME` in a variable stands for the home. */
export function createSandbox(
  files: Record<string, string | Uint8Array | null> = {},
  variables: Record<string, string> = {},
  homeName = 'home',
) {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), 'patchbay-test-')));
  const home = path.join(root, homeName);
  const at = (name: string) => path.resolve(home, name);
  fs.mkdirSync(at('bin'), { recursive: true });
  const env: Record<string, string> = {
    HOME: home,
    USERPROFILE: home,
    PATH: at('bin'),
    // Hides /Applications, /usr/local/bin and the like, where this machine's own agents are.
    PATCHBAY_SYSTEM_ROOT: path.join(root, 'system'),
    ...Object.fromEntries(Object.entries(variables).map(([name, value]) => [name, value.replaceAll('$HOME', home)])),
  };

  function write(name: string, content: string | Uint8Array | null, mode?: number) {
    fs.mkdirSync(content === null ? at(name) : path.dirname(at(name)), { recursive: true });
    if (content !== null) fs.writeFileSync(at(name), content);
    // A file that has only just been emptied is waited for.
    if (content?.length === 0) fs.utimesSync(at(name), 1e9, 1e9);
    if (mode !== undefined) fs.chmodSync(at(name), mode);
    return at(name);
  }

  for (const [name, content] of Object.entries(files)) write(name, content);
  return {
    root,
    home,
    env,
    at,
    write,
    read: (name: string) => fs.readFileSync(at(name), 'utf8'),
    exists: (name: string) => fs.existsSync(at(name)),
    /** A shell script, on PATH unless its name has a folder. */
    command: (name: string, script: string) =>
      write(name.includes('/') ? name : `bin/${name}`, `#!/bin/sh\n${script}\n`, 0o755),
    /** The library's host, whose file calls all go through Node's pool of threads. */
    host: () => createHost({ env, home, cwd: home }),
    /** The host of the app's engine, which reads on its own thread. A plan then takes half the time. */
    engineHost: () => ({
      ...createHost({ env, home, cwd: home }),
      files: createBlockingHost({ env, cwd: home }).files,
    }),
    cli: (args: string[], input = '') => runProcess(...commandOf(args), { env, cwd: home, input }),
    companion: (input: string, args: string[] = []) =>
      runProcess(...commandOf(args, COMPANION), { env, cwd: home, input }),
    dispose: () => fs.rmSync(root, { recursive: true, force: true }),
  };
}
