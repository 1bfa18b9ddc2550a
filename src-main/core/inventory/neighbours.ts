// In some agents one faulty entry or file stops the servers around it too.
import { showInvisible } from '../formats/invisible.ts';
import type { Problem } from '../problem.ts';
import { isBareSwitch, whyRejected } from '../servers/rejection.ts';
import type { Configured } from './configured.ts';
import { asLoaded } from './layers.ts';
import { isLive, type SeenFile } from './seen-file.ts';

/** Past our own limits, the agent may well read the file. */
const OUR_LIMITS = ['too-large', 'too-deep', 'yaml-aliases', 'json5-not-edited'];

/** Whether the agent is known to fail on this file as a whole. */
export function isRefusedFile({ read, location: { facts, isLocal } }: SeenFile): boolean {
  if (read.ok) {
    const { document, bytes } = read.value;
    return Boolean((document.bom && facts.rejectsBom) || (bytes && facts.rejectsEmpty && document.text.trim() === ''));
  }
  const { code } = read.problem;
  if (isLocal || OUR_LIMITS.includes(code) || (code === 'duplicate-key' && facts.format === 'json')) return false;
  const { comments, trailingCommas } = facts.accepts ?? {};
  return code !== 'agent-rejects-syntax' || (comments !== undefined && trailingCommas !== undefined);
}

/** Undefined when the agent takes it, or never judges it by itself. */
export function rejectionOf(copy: Configured): string | undefined {
  const { location } = copy.file;
  const isMergedFirst = location.agent.mcp?.mergesLayers && !location.facts.rules?.takesBareSwitch;
  if (isMergedFirst && copy.beatenBy) return undefined;
  const { name, value } = (isMergedFirst ? asLoaded(copy) : copy).entry;
  return whyRejected(location, name, value);
}

/** What a refused entry stops besides itself. */
export function reachOf({ file: { location }, entry, barrier }: Configured): 'file' | 'agent' | undefined {
  const isUnread = barrier?.kind === 'trust';
  return isUnread || isBareSwitch(location, entry.value) ? undefined : location.facts.rules?.stops;
}

function stoppedBy({ location: { agent, path } }: SeenFile, code: string, what: string): Problem {
  return {
    code,
    message: `${agent.name} does not get as far as this server, because of ${what}.`,
    hint: 'Fix that first.',
    path,
  };
}

/** One agent's entries, with a barrier for each that a fault nearby stops. `isUsed` is false for a file that it skips. */
export function withNeighbours(
  files: readonly SeenFile[],
  copies: readonly Configured[],
  isUsed: (file: SeenFile) => boolean,
): Configured[] {
  const badFiles = files.filter((file) => isLive(file) && isRefusedFile(file) && isUsed(file));
  const badEntries = copies.filter(
    (copy) =>
      isLive(copy.file) &&
      !copy.isAside &&
      reachOf(copy) &&
      !copy.file.location.facts.rules?.isAssumed &&
      rejectionOf(copy),
  );
  if (badFiles.length + badEntries.length === 0) return [...copies];
  return copies.map((copy) => {
    if (copy.barrier || !isLive(copy.file) || badEntries.includes(copy)) return copy;
    const file = badFiles.find((other) => other.location.facts.isVital || other.target === copy.file.target);
    const entry = badEntries.find((other) => reachOf(other) === 'agent' || other.file === copy.file);
    const problem = file
      ? stoppedBy(file, 'config-unreadable', `a fault in ${file.ref.path}`)
      : entry &&
        stoppedBy(entry.file, 'wrong-shape', `the faulty entry ${showInvisible(entry.ref.name)} in ${entry.ref.path}`);
    return problem ? { ...copy, barrier: { kind: 'neighbour', problem } } : copy;
  });
}

/** A project's server that the user rejected in one agent is not started for another that reads the same file. */
export function withRejectionsShared(copies: Configured[]): Configured[] {
  const rejected = copies.filter(
    ({ barrier, file, disabled }) => barrier?.kind === 'switch' && disabled && file.project,
  );
  return copies.map((copy) => {
    const same = rejected.find(({ ref, file }) => file.target === copy.file.target && ref.name === copy.ref.name);
    if (!same?.barrier || copy.disabled) return copy;
    const message = `You rejected this server in ${same.file.location.agent.name}, so Patchbay does not start it for any agent.`;
    return { ...copy, barrier: { kind: 'neighbour', problem: { ...same.barrier.problem, message } } };
  });
}
