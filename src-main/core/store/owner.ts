// Our temporary files have the run that owns them in their name, so that a later run can tell which are abandoned.
import { hostname } from 'node:os';
import { errorCode } from '../host/host.ts';

const STALE_AFTER_MS = 5 * 60_000;

function machine(): string {
  return [...hostname()].reduce((hash, character) => (hash * 31 + character.charCodeAt(0)) >>> 0, 7).toString(36);
}

export function randomToken(length: number): string {
  return Math.random().toString(36).slice(2).padEnd(length, '0').slice(0, length);
}

/** Matches what `newOwner` gives. */
export const OWNER_PATTERN = '\\d+-\\w+-\\w+';

export function newOwner(): string {
  return `${process.pid}-${machine()}-${randomToken(8)}`;
}

/** A time in the future counts too, or a clock that was set back would keep a lock alive. */
export function ageOf(modifiedMs: number): number {
  return Math.abs(Date.now() - modifiedMs);
}

export function isAbandoned(owner: string, modifiedMs: number, staleAfterMs = STALE_AFTER_MS): boolean {
  if (ageOf(modifiedMs) > staleAfterMs) return true;
  const [pid, ownerMachine] = owner.split('-');
  // On a shared disk, a process id from another computer says nothing.
  if (ownerMachine !== machine()) return false;
  try {
    process.kill(Number(pid), 0);
    return false;
  } catch (error) {
    return errorCode(error) !== 'EPERM';
  }
}
