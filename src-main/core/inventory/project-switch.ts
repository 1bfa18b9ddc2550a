// A user's server can be off in one project: by a list of names, or by an entry there that only switches it.
import type { AgentDefinition } from '../catalog/definition.ts';
import { type Data, isMap } from '../formats/data.ts';
import type { OwnedEntry } from '../store/owned-entry.ts';
import type { Entry } from './entry.ts';
import type { Location } from './locate.ts';
import { isPerProject } from './switch-list.ts';

/** How the agent switches a user's server off for one project. Undefined when that is in no file that we may write. */
export function projectSwitchOf(agent: AgentDefinition): 'list' | 'override' | undefined {
  const { mcp } = agent;
  if (isPerProject(agent) || mcp?.projectDisabledList) return 'list';
  return mcp?.project && mcp.mergesLayers && mcp.file.disabled ? 'override' : undefined;
}

/** What the user can do where `projectSwitchOf` gives nothing. */
export function projectSwitchStep({ name, mcp }: AgentDefinition): string {
  if (!mcp?.project) return `In ${name}, it can only be switched off for all projects.`;
  return mcp.projectSwitchStep ?? `In ${name}, switch it off for all projects, and add it to those that need it.`;
}

/** Whether we wrote the entry only to switch off the user's server of that name, and nobody has added to it. */
export function isOurOverride({ facts }: Location, value: Data | undefined, owned: OwnedEntry | undefined): boolean {
  const mostKeys = facts.rules?.takesBareSwitch ? 1 : 2;
  return owned?.isOverride === true && !owned.fingerprint && isMap(value) && Object.keys(value).length <= mostKeys;
}

/** Such an entry is listed while its folder is not trusted, but is no server to edit or export. */
export function isOverrideEntry({ file, raw, owned }: Entry): boolean {
  return isOurOverride(file.location, raw.value, owned);
}

/**
 * Notes the project on each of the user's entries that is off there. An override of ours is no server, so the entry
 * that it switches is listed in its place. `isListed` tells whether the project's list of names has an entry.
 */
export function withProjectSwitches(
  entries: readonly Entry[],
  project: string,
  isListed: (entry: Entry) => boolean,
): Entry[] {
  const isOverride = (entry: Entry | undefined): boolean => entry?.disabled === true && isOverrideEntry(entry);
  const inEffect = new Set(entries.flatMap(({ overriddenBy }) => (isOverride(overriddenBy) ? overriddenBy?.ref : [])));
  return entries
    .filter(({ ref }) => !inEffect.has(ref))
    .map((entry) => {
      if (entry.file.project !== undefined) return entry;
      if (isOverride(entry.overriddenBy))
        return { ...entry, overriddenBy: undefined, disabled: true, offIn: [project] };
      const isOffByHand = entry.overriddenBy?.disabled && entry.overriddenBy.file.project !== undefined;
      return isOffByHand || isListed(entry) ? { ...entry, offIn: [project] } : entry;
    });
}
