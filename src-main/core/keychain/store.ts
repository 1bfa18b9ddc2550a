// What Patchbay needs of a system's store for keys, and the ways in which one fails.
import type { CommandOutput, Invocation, ReadHost } from '../host/host.ts';
import { type Failure, fail, type Outcome, type Problem, succeed } from '../problem.ts';
import { labelOfKey } from '../servers/key-reference.ts';
import type { KeyLauncher } from '../servers/server.ts';

/** The service under which a store lists our keys. Each key's account is its id. */
export const SERVICE = 'patchbay';

/** Keys in plain text, by id. */
export type Keys = ReadonlyMap<string, string>;

export interface KeyStore {
  /** The longest key that it takes whole, in bytes of UTF-8. */
  maxBytes: number;
  /** The launcher's file name and text. */
  script(host: ReadHost): { name: string; text: string };
  /** A command that prints the arguments after it, each with a null character behind it. */
  echo(launcher: KeyLauncher): string[];
  /** A key that is missing is left out. Fails when the store itself does. */
  read(host: ReadHost, ids: readonly string[]): Promise<Outcome<Keys>>;
  write(host: ReadHost, id: string, key: string): Promise<Outcome<undefined>>;
  /** Succeeds for a key that is not there. */
  remove(host: ReadHost, id: string): Promise<Outcome<undefined>>;
}

const TIMEOUT_SECONDS = 5;

export const LOCKED = fail('keychain-locked', 'The keychain is locked.', 'Unlock it, then try again.');

const SLOW = fail(
  'keychain-slow',
  `The keychain did not answer within ${TIMEOUT_SECONDS} seconds.`,
  'If it is asking for its password, unlock it. Then try again.',
);

export function unavailable(message: string, hint: string): Failure {
  return fail('keychain-unavailable', message, hint);
}

export function keyMissing(id: string): Problem {
  return {
    code: 'key-missing',
    message: `The key “${labelOfKey(id)}” is no longer in the keychain, so the server cannot get it.`,
    hint: 'Enter the key again.',
  };
}

/** Runs a program that talks to the store. One that waits, as for an unlock dialog, is ended. */
export async function askStore(
  host: ReadHost,
  invocation: Pick<Invocation, 'file' | 'args' | 'input'> & Partial<Invocation>,
): Promise<Outcome<CommandOutput>> {
  const result = await host.run(
    { env: host.env, cwd: host.home, ...invocation },
    { timeoutMs: TIMEOUT_SECONDS * 1000 },
  );
  if (!('fault' in result)) return succeed(result);
  if (result.fault === 'timed-out') return SLOW;
  return unavailable(
    `${invocation.file} could not be run, and the keychain is reached through it.`,
    'Check that it is there.',
  );
}
