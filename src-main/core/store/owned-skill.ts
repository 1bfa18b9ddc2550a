// What the ledger knows about one folder of a skill. A later release must keep reading every version of this format.
import * as z from 'zod/mini';
import { hashOf } from '../hash.ts';
import type { ReadHost } from '../host/host.ts';
import { matches, optionalText, text, texts } from './fields.ts';
import { listState, readEach, readStored, statePath, storedBytes } from './state-files.ts';

const FORMAT = 'patchbay.ledger-skill/v1';

/** A file's path within its skill, which must not lead out of the skill's folder. */
export const fileName = text.check(
  z.refine((name) => name.split(/[\\/]/).every((part) => part !== '' && part !== '..')),
);

export const ownedSkillSchema = z.object({
  name: text,
  path: text,
  /** The path with links resolved. */
  target: text,
  agents: texts,
  project: optionalText,
  /** The id of the recipe that the skill came from. */
  recipe: optionalText,
  /** The names of that recipe's servers, or of a plugin that has none. Removing one of these names finds the skill. */
  names: texts,
  /** By file name, the hashes that mark the file as ours. A file has two while it is being replaced. */
  files: z.record(fileName, texts),
  /** The folders that were created for the skill, outermost first. */
  folders: texts,
});

export type OwnedSkill = z.infer<typeof ownedSkillSchema>;

const storedSchema = z.object({ format: z.literal(FORMAT), skill: ownedSkillSchema });

export function ownedSkillPath(host: ReadHost, target: string): string {
  return statePath(host, 'skills', `${hashOf(target).slice(0, 24)}.json`);
}

export function ownedSkillBytes(skill: OwnedSkill): Uint8Array {
  return storedBytes({ format: FORMAT, skill });
}

/** A damaged record counts as missing, so the skill's files are left alone like anybody else's. */
export async function readOwnedSkill(host: ReadHost, path: string): Promise<OwnedSkill | undefined> {
  const data = await readStored(host, path);
  return matches(storedSchema, data) ? data.skill : undefined;
}

export async function listOwnedSkills(host: ReadHost): Promise<OwnedSkill[]> {
  const names = (await listState(host, 'skills')).filter((name) => name.endsWith('.json'));
  const read = await readEach(names, (name) => readOwnedSkill(host, statePath(host, 'skills', name)));
  return read.filter((skill) => skill !== undefined);
}
