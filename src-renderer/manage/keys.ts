// Where a server's key is, in words, and the task that takes it elsewhere.
import type { Overview, ServerView, TaskRequest } from '../../src-preload/contract.ts';
import { agentNames, agentsDo } from '../computer/finding-groups.ts';
import { count } from '../parts/words.ts';

export type ServerKey = ServerView['keys'][number];
type Place = ServerKey['places'][number];

const TROUBLE: Record<string, string | undefined> = {
  'key-missing': 'Missing from the keychain',
  'keychain-locked': 'In the keychain, which is locked',
  'keychain-slow': 'In the keychain, which does not answer',
  'keychain-unavailable': 'In the keychain, which cannot be reached',
  'launcher-missing': 'In the keychain, but its launcher is missing',
};

/** What a variable, a header, or a key in the command or address is called in a sentence. */
export function labelOf({ named, keys }: ServerView, name: string): string {
  if (named.some((own) => own.name === name)) return name;
  if (name === 'address') return 'the key in its address';
  if (name === 'argument') return 'the key in its command';
  return keys.some((key) => key.name === name && key.isInLine) ? `the ${name} in its command` : name;
}

export function whereItIs(overview: Overview, { places }: ServerKey): string {
  const stored = places.filter((place) => place.in === 'keychain');
  const files = count(new Set(places.flatMap((place) => (place.in === 'file' ? place.path : []))).size, 'file');
  if (stored.length === 0) return `Plain text in ${files}`;
  const where = TROUBLE[stored.find(({ problem }) => problem)?.problem?.code ?? ''] ?? 'In the keychain';
  return stored.length === places.length
    ? where
    : `${where}, for ${agentNames(overview, stored)}. Plain text in ${files}`;
}

/** A sentence for each reason. Where nothing has been moved, a copy that can be needs no mention. */
export function plainCopies(overview: Overview, { places }: ServerKey): string[] {
  const hasMoved = places.some((place) => place.in === 'keychain');
  const plain = places.filter((place) => place.in === 'file' && (place.stays || hasMoved));
  return [...Map.groupBy(plain, ({ stays }) => stays)].map(
    ([why = 'it has not been moved yet', own]) => `${agentsDo(overview, own, 'keep')} a plain copy: ${why}.`,
  );
}

/** Undefined when there is nothing to do. The user's own files go first, and then each project's by themselves. */
export function keyTask(
  server: ServerView,
  action: 'move' | 'restore',
  { places }: ServerKey,
): TaskRequest | undefined {
  const isConcerned = (place: Place): boolean =>
    action === 'move'
      ? place.in === 'file' && !place.stays
      : place.in === 'keychain' && place.problem?.code !== 'key-missing';
  const projectIds = places.filter(isConcerned).map(({ agent, path }) => {
    const entry = server.entries.find((own) => own.agent === agent && own.path === path);
    return entry?.local ? undefined : entry?.projectId;
  });
  if (projectIds.length === 0) return undefined;
  return {
    kind: 'keys',
    action,
    name: server.name,
    projectId: projectIds.includes(undefined) ? undefined : projectIds[0],
  };
}
