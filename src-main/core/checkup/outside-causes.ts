// Causes of a failed start that lie outside the server, and that its own error does not name.

import type { Invocation, ReadHost } from '../host/host.ts';
import type { Entry } from '../inventory/entry.ts';
import { asLoaded } from '../inventory/layers.ts';
import type { Problem } from '../problem.ts';
import { scriptsSkipped, skippedByNpx } from '../runtimes/install-scripts.ts';
import { olderSdkCause } from '../runtimes/older-sdk.ts';
import { protectedFolderCause } from '../runtimes/protected-folder.ts';
import { runnerRequestOf } from '../runtimes/runner-cache.ts';
import { type LocalConnection, wordsOfConnection } from './connection.ts';
import type { Verdict } from './verdict.ts';

/** The codes that lay the fault on the server or its command. */
const BLAMES_SERVER = /^(server-(exited|error|timed-out)|command-not-executable|package-cache-broken)$/;

async function skippedScriptsOf(
  host: ReadHost,
  { install, server }: Entry,
  started: Invocation,
): Promise<readonly string[]> {
  if (install) return install.skippedScripts ?? [];
  const request = server && runnerRequestOf(server);
  return request?.runner === 'npx' ? skippedByNpx(host, { ...started, args: [...started.args] }, request) : [];
}

export async function outsideCauseOf(
  host: ReadHost,
  entry: Entry,
  connection: LocalConnection,
  started: Invocation,
  { problem, cause, output }: Verdict,
): Promise<Problem | undefined> {
  if (!problem || !BLAMES_SERVER.test(problem.code)) return undefined;
  const printed = [problem.message, cause, output].join('\n');
  const denied = protectedFolderCause(host, printed, [...wordsOfConnection(entry, connection), connection.cwd]);
  if (denied) return denied;
  const ofSdk = olderSdkCause(printed, entry.original ?? asLoaded(entry).server, host.platform);
  if (ofSdk) return ofSdk;
  const skipped = await skippedScriptsOf(host, entry, started);
  return skipped.length > 0 ? scriptsSkipped('The server did not start, perhaps because', skipped) : undefined;
}
