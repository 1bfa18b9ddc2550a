// Which of an agent's files a change goes to.
import { exists, type ReadHost } from '../host/host.ts';
import { type ConfigFile, readConfig } from '../inventory/config-file.ts';
import type { LocalPart } from '../inventory/local-part.ts';
import type { Location } from '../inventory/locate.ts';
import type { Outcome } from '../problem.ts';
import type { FileRequest } from './plan-file.ts';

export interface Target {
  location: Location;
  read: Outcome<ConfigFile>;
}

export function holds({ read }: Target, name: string): boolean {
  return read.ok && read.value.entries.some((entry) => entry.name === name);
}

/** A server is edited where it already is, and otherwise goes into the chosen files. A removal looks in all. */
export async function targetsFor(
  host: ReadHost,
  locations: readonly Location[],
  { name, server, ours }: Pick<FileRequest, 'name' | 'server' | 'ours'>,
  part: LocalPart | undefined,
): Promise<Target[]> {
  const chosen = locations.filter(({ role }) => role === 'chosen');
  const others = locations.filter(({ role }) => role === 'merged' || (!server && role === 'superseded'));
  const present = (
    await Promise.all(others.map(async (location) => ((await exists(host, location.path)) ? [location] : [])))
  ).flat();
  const targets = await Promise.all(
    [...chosen, ...present].map(async (location) => ({
      location,
      read: await readConfig(host, location.path, location.facts),
    })),
  );
  const holders = targets.filter((target) => holds(target, name));
  if (server)
    return holders.some(({ location }) => location.role === 'merged') ? holders : targets.slice(0, chosen.length);
  const relevant = targets.filter(
    (target) => holders.includes(target) || (!target.read.ok && target.location.role !== 'superseded'),
  );
  // We never add a private server, so a program that takes its own server out has none there.
  const isByName = ours.length === 0;
  if (part && isByName && (!part.document || holds(part, name))) relevant.push(part);
  return relevant.length > 0 ? relevant : targets.slice(0, 1);
}
