import type { FileView, Intent, PlanView, ServerAction } from '../../src-preload/contract.ts';
import { keysOfServers } from '../parts/keychain.ts';
import { count, listOf } from '../parts/words.ts';

export function agentNames(plan: PlanView, ids: readonly string[]): string {
  return listOf(plan.agents.filter(({ id }) => ids.includes(id)).map(({ name }) => name));
}

const NOTHING_TO_DO: Record<Intent, (names: string) => string> = {
  add: (names) => `Already has ${names}`,
  edit: (names) => `Needs no change to ${names}`,
  'switch-on': (names) => `Already has ${names} on`,
  'switch-off': (names) => `Already has ${names} off`,
  remove: (names) => `Does not have ${names}`,
  repair: () => 'Needs no repair',
  undo: () => 'Has nothing to undo',
};

function namesOf(servers: readonly ServerAction[]): string {
  return listOf([...new Set(servers.map(({ name }) => name))]);
}

export function subjectOf(file: FileView): string {
  return file.kind === 'skill' ? `skill ${file.skill.name}` : namesOf(file.servers);
}

const SKILL_VERBS = {
  add: 'Adds',
  update: 'Updates',
  remove: 'Removes',
  repair: 'Repairs',
  undo: 'Takes back the change to',
};

function describeAction(
  action: ServerAction['action'],
  names: string,
  { wholeFile, otherServers }: FileView,
  isReplacing: boolean,
): string {
  const others = count(otherServers, 'other server');
  switch (action) {
    case 'add':
      if (wholeFile) return `Creates this file with ${names}`;
      return otherServers > 0 ? `Adds ${names} beside ${others}` : `Adds ${names}`;
    case 'update':
      return isReplacing ? `Replaces the existing ${names}` : `Updates ${names}`;
    case 'remove':
      if (wholeFile) return `Deletes the file that holds only ${names}`;
      return otherServers > 0 ? `Removes ${names} and keeps ${others}` : `Removes ${names}`;
    case 'switch-on':
      return `Switches ${names} on`;
    case 'switch-off':
      return `Switches ${names} off`;
    case 'repair':
      return 'Repairs the file';
    case 'undo':
      return wholeFile === 'deleted' ? 'Deletes the file that the change created' : `Takes back the change to ${names}`;
  }
}

/** What happens to a file, in plain words. */
export function describeChange(plan: PlanView, file: FileView, isReplacing: boolean): string {
  if (file.kind === 'skill') {
    if (!file.action) return `The ${subjectOf(file)} stays as it is`;
    return `${isReplacing && file.action === 'update' ? 'Replaces' : SKILL_VERBS[file.action]} the ${subjectOf(file)}`;
  }
  if (file.state === 'noop') return NOTHING_TO_DO[plan.intent](subjectOf(file));
  const keys = keysOfServers([...new Set(file.servers.map(({ name }) => name))]);
  if (file.keyAction === 'change') return `For ${agentNames(plan, file.agents)}`;
  if (file.keyAction === 'move') return `Moves ${keys} to the keychain`;
  if (file.keyAction === 'restore') return `Gets ${keys} back, in plain text`;
  if (file.servers.length === 0) return file.action === 'undo' ? 'Takes back the change' : 'Repairs the file';
  const byAction = Map.groupBy(file.servers, ({ action }) => action);
  return [...byAction]
    .map(([action, servers]) => describeAction(action, namesOf(servers), file, isReplacing))
    .join('. ');
}

/** The title of the card that these files share. */
export function describeGroup(files: readonly FileView[]): string {
  const agents = count(new Set(files.flatMap(({ agents }) => agents)).size, 'agent');
  if (files[0]?.state === 'noop') return `No change in ${agents}`;
  return `The same ${files[0]?.kind === 'skill' ? 'skill' : 'change'} in ${agents}`;
}
