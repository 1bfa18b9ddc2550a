// Switches one of the user's servers off or on for one project, and leaves the others as they are.
import type { DataMap } from '../formats/data.ts';
import type { Entry } from '../inventory/entry.ts';
import { type EntryList, entryRefOf } from '../inventory/entry-list.ts';
import { sameEntryRef } from '../inventory/entry-ref.ts';
import type { Inventory } from '../inventory/inventory.ts';
import { projectSwitchOf, projectSwitchStep } from '../inventory/project-switch.ts';
import type { Problem } from '../problem.ts';
import type { ChangeSet } from './change-set.ts';

interface ProjectSwitch {
  name: string;
  project: string;
  isOn: boolean;
}

/**
 * An entry that has only the switch would stop an agent that requires a command or an address, once the user's entry
 * is gone, and for everyone else who has the project. So it gets as little of those as will do, and never a key.
 */
function overrideFor({ file, server, form, ref }: Entry): DataMap {
  const { disabled: [key, off] = ['', false], rules } = file.location.facts;
  if (rules?.takesBareSwitch || !server || !form) return { [key]: off };
  if (server.transport !== 'stdio' && form.transport !== 'stdio')
    return { [form.url]: `https://${ref.name.replace(/[^a-z\d]+/gi, '')}.invalid`, [key]: off };
  const program = server.transport === 'stdio' && /^[^\s=]*?([\w.-]+)$/.exec(server.command)?.[1];
  return { [form.transport === 'stdio' ? form.command : '']: program || ref.name, [key]: off };
}

function inSharedFile({ location: { agent, path } }: EntryList, name: string): Problem {
  const message = `${agent.name} keeps this switch in the project’s own file, so ${name} is off for everyone who gets that file.`;
  return { code: 'off-for-everyone', message, hint: 'Do not commit this change, unless you mean that.', path };
}

/** `userFile` is the user's list that has the server. The project has no entry of that name for this agent. */
export function changesToSwitchInProject(
  { lists, switchLists, servers }: Inventory,
  userFile: EntryList,
  { name, project, isOn }: ProjectSwitch,
): ChangeSet {
  const { agent } = userFile.location;
  const ref = entryRefOf(userFile, name);
  const entry = servers.find((other) => sameEntryRef(other.ref, ref));
  // The step for a file that cannot be read says what is wrong with it.
  if (!entry) return { changes: [{ kind: 'switch', ref, isOn }] };
  if (entry.disabled && !entry.offIn) {
    const message = `${name} is switched off in ${agent.name} for all projects.`;
    const problem: Problem = { code: 'server-disabled', message, hint: 'Switch it on for all projects first.' };
    return isOn ? { unreached: [problem] } : { notes: [message] };
  }
  const kind = projectSwitchOf(agent);
  const file = (kind === 'list' ? switchLists : lists).find(
    (list) => list.ref.agent === agent.id && list.project === project && list.location.role === 'chosen',
  );
  if (!kind || !file || (kind === 'override' && file.target === userFile.target)) {
    if (isOn) return {};
    const message = `${name} stays on in ${agent.name}, whose files have no switch for one project.`;
    const hint = kind ? 'Choose a project other than your home folder.' : projectSwitchStep(agent);
    return { unreached: [{ code: 'no-project-switch', message, hint }] };
  }
  const warnings = isOn || file.location.isLocal ? [] : [inSharedFile(file, name)];
  // An agent's private section is named after the folder that it is for, which may be the project's whole repository.
  const folder = file.location.isLocal ? String(file.ref.container[1]) : project;
  const isWider = folder.replaceAll('\\', '/') !== project.replaceAll('\\', '/');
  const notes = [
    isWider ? `In ${agent.name}, this is for all of ${folder}.` : `This is for the project ${project} only.`,
  ];
  if (kind === 'list') return { changes: [{ kind: 'switch', ref, isOn, inProject: project }], warnings, notes };
  const override = isOn ? undefined : overrideFor(entry);
  const needsTrust = !isOn && agent.mcp?.project?.trustGate;
  return {
    changes: [{ kind: 'switch', ref: entryRefOf(file, name), isOn, override }],
    warnings,
    notes: needsTrust ? [...notes, `${agent.name} reads this switch only in a folder that you trust.`] : notes,
  };
}
