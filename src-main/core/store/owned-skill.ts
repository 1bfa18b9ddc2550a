// What the ledger knows about one folder of a skill. A later release must keep reading every version of it.

import * as z from 'zod/mini';
import { hashOf } from '../hash.ts';
import type { ReadHost } from '../host/host.ts';
import { matches, optionalText, text, texts } from './fields.ts';
import { listState, readEach, readStored, statePath } from './state-files.ts';

const FORMAT = 'patchbay.ledger-skill/v1';

export interface OwnedSkill {
  name: string;
  path: string;
  /** The path with links resolved. */
  target: string;
  agents: readonly string[];
  project?: string;
  /** The id of the recipe that it came from. */
  recipe?: string;
  /** That recipe's servers, or for a plugin without any its own name. A removal by such a name finds it. */
  names: readonly string[];
  /** For each file's name, the hashes that mark it as ours. It has two while it is being replaced. */
  files: Readonly<Record<string, readonly string[]>>;
  /** The folders that were made for it, outermost first. */
  folders: readonly string[];
}

/** A file's name within its skill, which never leads out of it. */
export const fileName = text.check(
  z.refine((name) => name.split(/[\\/]/).every((part) => part !== '' && part !== '..')),
);

export const ownedSkillSchema = z.object({
  name: text,
  path: text,
  target: text,
  agents: texts,
  project: optionalText,
  recipe: optionalText,
  names: texts,
  files: z.record(fileName, texts),
  folders: texts,
});

export function ownedSkillPath(host: ReadHost, target: string): string {
  return statePath(host, 'skills', `${hashOf(target).slice(0, 24)}.json`);
}

export function storedSkill(held: OwnedSkill): object {
  return { format: FORMAT, skill: held };
}

/** One that is damaged counts as none, so its files are left alone like anybody else's. */
export async function readOwnedSkill(host: ReadHost, path: string): Promise<OwnedSkill | undefined> {
  const data = await readStored(host, path);
  return matches(z.object({ format: z.literal(FORMAT), skill: ownedSkillSchema }), data) ? data.skill : undefined;
}

export async function listOwnedSkills(host: ReadHost): Promise<OwnedSkill[]> {
  const names = (await listState(host, 'skills')).filter((name) => name.endsWith('.json'));
  const read = await readEach(names, (name) => readOwnedSkill(host, statePath(host, 'skills', name)));
  return read.filter((held) => held !== undefined);
}
