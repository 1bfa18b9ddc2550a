// A plugin's server is checked like any other, but it is put right in the agent, or by the plugin's publisher.

import type { AgentDefinition } from '../catalog/definition.ts';
import { PLUGIN_SETTING, type Plugin } from '../catalog/plugin-facts.ts';
import { readSettings } from '../catalog/read-settings.ts';
import { showInvisible } from '../formats/invisible.ts';
import { exists, quietly, type ReadHost } from '../host/host.ts';
import { resolvePath } from '../host/path-template.ts';
import type { Entry } from '../inventory/entry.ts';
import { textsIn } from '../store/owned-entry.ts';
import { type Diagnosis, diagnosis, type Finding } from './finding.ts';

/** Faults that the user can mend outside the plugin, so their own hints hold. */
const OUTSIDE_PLUGIN = [
  'variable-unset',
  'old-node',
  'blocked-by-policy',
  'folder-not-trusted',
  'switched-off-in-agent',
];

/** Takes away the repair, and says where the server is from. Unverified facts give at most a warning. */
export function asPluginFinding({ kind, name, step, isAssumed }: Plugin, { finding }: Diagnosis): Diagnosis {
  const isUnsure = isAssumed && finding.severity === 'error';
  const hint = OUTSIDE_PLUGIN.includes(finding.code)
    ? finding.hint
    : `${finding.code === 'command-not-found' ? 'Install that program, or tell' : 'Tell'} the ${kind}’s publisher. ${step}`;
  const origin = isUnsure ? `The ${kind} ${name} may not work.` : `It comes with the ${kind} ${name}.`;
  const changes: Partial<Finding> = {
    message: `${finding.message} ${origin}`,
    hint,
    fix: undefined,
    isFixOptional: undefined,
  };
  return { finding: { ...finding, ...changes, severity: isUnsure ? 'warning' : finding.severity } };
}

/** A setting that the agent fills in is no placeholder. */
export function pluginEntryFindings(plugin: Plugin, { raw }: Entry, found: readonly Diagnosis[]): Diagnosis[] {
  const hasSetting = textsIn(raw.value).some(({ text }) => PLUGIN_SETTING.test(text));
  return found
    .filter(({ finding }) => !(hasSetting && finding.code === 'placeholder-unfilled'))
    .map((one) => asPluginFinding(plugin, one));
}

/** Says that the agent skips a plugin's server in favour of a duplicate. */
export function skippedAsDuplicate({ file }: Entry, { ref }: Entry): Pick<Finding, 'code' | 'message' | 'hint'> {
  const { agent, plugin } = file.location;
  return {
    code: 'server-shadowed',
    message: `${agent.name} skips this server of the ${plugin?.kind} ${plugin?.name}, since ${showInvisible(ref.name)} in ${ref.path} starts the same.`,
    hint: 'Remove that one if you want this one instead.',
  };
}

/** Without its record of what is installed, none of an agent's plugins is seen. */
export async function pluginIndexFindings(host: ReadHost, agent: AgentDefinition): Promise<Diagnosis[]> {
  const index = agent.mcp?.plugins?.index;
  const path = index && resolvePath(host, index, agent)?.path;
  if (!path || !(await quietly(exists(host, path))) || (await readSettings(host, path, 'json')) !== undefined)
    return [];
  const message = `${agent.name}’s record of its plugins cannot be read, so their servers are not listed or checked.`;
  const hint = `Open ${agent.name}, and install your plugins again if they are missing there.`;
  return [diagnosis({ code: 'config-not-checked', message, hint, path }, { agent: agent.id })];
}
