import { exists, type ReadHost } from './host.ts';
import { type PathSpec, resolvePath } from './path-template.ts';

const TIMEOUT_MS = 10_000;

/** What one of the system's own programs prints. Undefined when it is not there, or fails. */
export async function askSystem(host: ReadHost, tool: PathSpec, args: readonly string[]): Promise<string | undefined> {
  const file = resolvePath(host, tool)?.path;
  if (file === undefined || !(await exists(host, file))) return undefined;
  const result = await host.run({ file, args, env: host.env, cwd: host.home }, { timeoutMs: TIMEOUT_MS });
  return 'fault' in result || result.exitCode !== 0 ? undefined : result.stdout;
}
