// When git would take a project's key, writes a reference instead, or uses the agent's private settings.

import type { ReadHost } from '../host/host.ts';
import { consents, type EntryList, isShared } from '../inventory/entry-list.ts';
import type { Inventory } from '../inventory/inventory.ts';
import { mapValues } from '../map-values.ts';
import { keysOf } from '../masking/keys.ts';
import type { Problem } from '../problem.ts';
import { namedValuesOf, type Server, type Value, valuesOf } from '../servers/server.ts';
import { reference } from '../servers/values.ts';
import { writeEntry } from '../servers/write-entry.ts';
import { hasRealKey, wouldReachGit } from './key-in-git.ts';
import type { StepOptions } from './step.ts';

export interface KeyPlacement {
  /** The private list to write to, in place of the project's file. */
  file?: EntryList;
  /** The server with references in place of its keys. */
  server?: Server;
  note: Problem;
}

/** Only a variable that holds exactly the key replaces it, or the server would start without one. */
function withReferences(host: ReadHost, server: Server): Server {
  const variableWith = (key: string, own: string): string | undefined =>
    [own, ...Object.keys(host.env)].find(
      (name) => /^[A-Za-z_]\w*$/.test(name) && !name.startsWith('PATCHBAY_') && host.env[name] === key,
    );
  const replaced = (value: Value, own: string): Value => {
    const key =
      typeof value === 'string' && keysOf(server).find((one) => value.includes(one) && variableWith(one, own));
    if (!key) return value;
    const at = value.indexOf(key);
    return reference(variableWith(key, own) as string, value.slice(0, at), value.slice(at + key.length));
  };
  const named = mapValues(namedValuesOf(server), replaced);
  if (server.transport !== 'stdio') return { ...server, headers: named };
  return { ...server, env: named, args: server.args.map((value) => replaced(value, '')) };
}

/** Undefined when the files can take the server as it is, or when there is no safer place. The guards then decide. */
export async function placeKey(
  host: ReadHost,
  { lists }: Inventory,
  files: readonly EntryList[],
  server: Server,
  options: StepOptions,
): Promise<KeyPlacement | undefined> {
  const [file] = files;
  if (!file || !isShared(file) || options.writesAsGiven || consents(options.allowSharedKey, file.ref.path))
    return undefined;
  const text = Buffer.from(file.bytes ?? []);
  const keys = keysOf(server).filter((key) => !text.includes(key));
  if (keys.length === 0 || !(await wouldReachGit(host, file)) || !(await hasRealKey(host, keys))) return undefined;
  const { agent, facts } = file.location;
  const referring = withReferences(host, server);
  if (keysOf(referring).length === 0 && writeEntry(agent, facts, referring).ok) {
    const names = valuesOf(referring).flatMap((value) => (typeof value === 'string' ? [] : [value.fromEnv]));
    const message = `Git would take this project’s file, so it refers to ${names.join(', ')} and does not hold the key of ${server.name}.`;
    return {
      server: referring,
      note: { code: 'key-by-reference', message, hint: 'Start the agent where that is set.' },
    };
  }
  const own = lists.find(({ ref, location }) => ref.agent === agent.id && location.isLocal);
  const message = `Git would take ${file.ref.path}, so ${server.name} and its key go into ${agent.name}’s private settings for this project.`;
  return (
    own && { file: own, note: { code: 'key-kept-private', message, hint: 'Others who use the project do not get it.' } }
  );
}
