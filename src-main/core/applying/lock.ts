// Each writer announces itself with a file of its own, and goes ahead when it sees no other. No name is
// ever reused, so two writers that both clear an abandoned lock cannot remove each other's new one.
import { setTimeout as sleep } from 'node:timers/promises';
import { errorCode, type Host, pathsOf, quietly } from '../host/host.ts';
import { type Failure, fail } from '../problem.ts';
import { ageOf, isAbandoned, newOwner, OWNER_PATTERN } from '../store/owner.ts';

const WAIT_MS = 5_000;
/** Claude Code and Cline both treat a lock folder of this age as abandoned. */
const AGENT_LOCK_STALE_MS = 10_000;

export function siblingPath(target: string, owner: string, kind: 'lock' | 'tmp'): string {
  return `${target}.patchbay-${owner}.${kind}`;
}

function busyFailure(target: string): Failure {
  return fail('locked', 'Another program is writing to the file right now.', 'Try again in a moment.', {
    path: target,
  });
}

/** Clears what dead writers left, and names the live ones. */
async function clearAbandoned(
  host: Host,
  target: string,
  self: string,
): Promise<{ rivals: string[]; clearedAny: boolean }> {
  const { dirname, basename } = pathsOf(host);
  const prefix = `${basename(target)}.patchbay-`;
  const result = { rivals: [] as string[], clearedAny: false };
  for (const name of (await host.files.list(dirname(target))) ?? []) {
    const [, owner, kind] =
      (name.startsWith(prefix) && new RegExp(`^(${OWNER_PATTERN})\\.(lock|tmp)$`).exec(name.slice(prefix.length))) ||
      [];
    if (!owner || owner === self) continue;
    const path = siblingPath(target, owner, kind as 'lock' | 'tmp');
    const info = await quietly(host.files.lstat(path));
    if (info && isAbandoned(owner, info.modifiedMs)) {
      await quietly(host.writer.remove(path));
      result.clearedAny = true;
    } else if (info && kind === 'lock') {
      result.rivals.push(owner);
    }
  }
  return result;
}

async function takeOwnLock(host: Host, target: string, owner: string): Promise<{ clearedAny: boolean } | undefined> {
  const path = siblingPath(target, owner, 'lock');
  const firstSeen = new Map<string, number>();
  let clearedAny = false;
  for (let round = 1; ; round++) {
    const before = await clearAbandoned(host, target, owner);
    clearedAny ||= before.clearedAny;
    if (before.rivals.length === 0) {
      await (await host.writer.create(path)).close();
      if ((await clearAbandoned(host, target, owner)).rivals.length === 0) return { clearedAny };
      await host.writer.remove(path);
    }
    // The timeout is per rival, so we keep waiting while the queue moves, and give up when one writer keeps its lock.
    for (const rival of firstSeen.keys()) if (!before.rivals.includes(rival)) firstSeen.delete(rival);
    for (const rival of before.rivals) if (!firstSeen.has(rival)) firstSeen.set(rival, Date.now());
    if (round > 2000 || [...firstSeen.values()].some((since) => Date.now() - since > WAIT_MS)) return undefined;
    await sleep(5 + Math.random() * Math.min(100, round * 10));
  }
}

/** The folder that an agent holds while it writes. */
export interface AgentLock {
  path: string;
  /**
   * Whether to put a file into the lock folder. Cline needs that, since it takes over an empty one. Claude Code can
   * only clear an empty one.
   */
  holdsFile?: boolean;
}

function markOf(host: Host, lock: AgentLock, owner: string): string {
  return pathsOf(host).join(lock.path, `patchbay-${owner}`);
}

async function releaseAgentLock(host: Host, lock: AgentLock, owner: string): Promise<void> {
  if (lock.holdsFile) await quietly(host.writer.remove(markOf(host, lock, owner)));
  await quietly(host.writer.removeEmptyFolder(lock.path));
}

async function tryAgentLock(host: Host, lock: AgentLock, owner: string): Promise<boolean> {
  try {
    await host.writer.createFolder(lock.path);
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return false;
    throw error;
  }
  if (!lock.holdsFile) return true;
  let isOurs = false;
  try {
    await (await host.writer.create(markOf(host, lock, owner))).close();
    // The agent may have taken the folder while it was still empty.
    isOurs = (await host.files.list(lock.path))?.length === 1;
  } catch (error) {
    if (errorCode(error) !== 'ENOENT') throw error;
  } finally {
    if (!isOurs) await releaseAgentLock(host, lock, owner);
  }
  return isOurs;
}

async function clearIfStale(host: Host, { path }: AgentLock): Promise<void> {
  // List the files before reading the folder's age, so that a new holder's file is never deleted.
  const marks = (await quietly(host.files.list(path))) ?? [];
  const info = await host.files.lstat(path);
  if (info?.kind !== 'folder' || ageOf(info.modifiedMs) <= AGENT_LOCK_STALE_MS) return;
  for (const mark of marks) await quietly(host.writer.remove(pathsOf(host).join(path, mark)));
  await quietly(host.writer.removeEmptyFolder(path));
}

async function takeAgentLock(host: Host, lock: AgentLock, owner: string, waitMs: number): Promise<boolean> {
  for (const deadline = Date.now() + waitMs; Date.now() < deadline; await sleep(25)) {
    if (await tryAgentLock(host, lock, owner)) return true;
    await clearIfStale(host, lock);
  }
  return false;
}

/** Clears what dead writers left beside a file that needs no writing. */
export async function clearLeftovers(host: Host, target: string): Promise<void> {
  await quietly(clearAbandoned(host, target, ''));
}

/** Runs `work` while no other Patchbay writes to `target`, nor the agent whose lock folder is given. */
export async function withLock<T>(
  host: Host,
  { target, agentLock }: { target: string; agentLock?: AgentLock },
  work: (owner: string) => Promise<T>,
): Promise<T | Failure> {
  const owner = newOwner();
  let holdsAgentLock = false;
  try {
    const own = await takeOwnLock(host, target, owner);
    if (!own) return busyFailure(target);
    if (agentLock) {
      // A writer of ours that died may have left the agent's lock too, and only its age can show that.
      const waitMs = own.clearedAny ? AGENT_LOCK_STALE_MS + 2000 : WAIT_MS;
      holdsAgentLock = await takeAgentLock(host, agentLock, owner, waitMs);
      if (!holdsAgentLock) return busyFailure(target);
    }
    return await work(owner);
  } finally {
    if (holdsAgentLock && agentLock) await releaseAgentLock(host, agentLock, owner);
    await quietly(host.writer.remove(siblingPath(target, owner, 'lock')));
  }
}
