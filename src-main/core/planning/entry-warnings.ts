// Warnings about the change to one entry. None of them stops it.
import type { AgentDefinition } from '../catalog/definition.ts';
import type { EntryForm } from '../catalog/mcp-facts.ts';
import type { Data } from '../formats/data.ts';
import { isOffInEntry } from '../inventory/entry.ts';
import { type EntryList, isShared } from '../inventory/entry-list.ts';
import { keysOf } from '../masking/keys.ts';
import { isSecretName } from '../masking/mask-text.ts';
import { SHORTEST_REPEATED } from '../masking/secrets.ts';
import type { Problem } from '../problem.ts';
import { describeLimit, LIMIT_NAMES, limitPath, readLimits } from '../servers/limits.ts';
import { literalParts, namedValuesOf, type Server } from '../servers/server.ts';
import type { EntryState } from '../store/entry-edit.ts';
import { serverWarnings } from './plan-warnings.ts';

/** The entry that a change is about, as earlier changes of the same plan have left it. */
export interface Subject {
  file: EntryList;
  name: string;
  state: EntryState;
}

export function droppedLimits(
  { file, name, state }: Subject,
  oldForm: EntryForm | undefined,
  form: EntryForm | undefined,
  value: Data,
): Problem[] {
  const { agent } = file.location;
  const [before, after] = [readLimits(file.location, oldForm, state.value), readLimits(file.location, form, value)];
  const dropped = LIMIT_NAMES.filter((limit) => before[limit] !== undefined && after[limit] === undefined).map(
    (limit) => `${describeLimit(before, limit)}, “${limitPath(file.location, oldForm, limit)?.join('.')}”`,
  );
  if (isOffInEntry(file.location, state.value) && !isOffInEntry(file.location, value))
    dropped.push(`the switch that turned it off, “${file.location.facts.disabled?.[0]}”`);
  return dropped.map(
    (what): Problem => ({
      code: 'limit-dropped',
      message: `The new ${name} does not keep ${what}.`,
      hint: `It was set for another program. Set it again in ${agent.name} if you still want it.`,
    }),
  );
}

export function staysOff({ file, name }: Subject, { value, isInLedger }: EntryState): Problem[] {
  return isInLedger || isOffInEntry(file.location, value) ? stillOff(file.location.agent, name) : [];
}

export function stillOff(agent: AgentDefinition, name: string): Problem[] {
  const message = `${name} is switched off in ${agent.name}, and stays so.`;
  return [
    {
      code: 'server-disabled',
      message,
      hint: 'Switch it on in that agent, on “This computer”, or with the command `enable`.',
    },
  ];
}

/** A key that is removed, or becomes a reference, may still appear in an argument. */
function leftInArguments(before: Server, after: Server): Problem[] {
  const words = (after.transport === 'stdio' ? after.args : [after.url]).flatMap(literalParts);
  const isLeft = ([name, old]: [string, unknown]): boolean =>
    typeof old === 'string' &&
    old.length >= SHORTEST_REPEATED &&
    isSecretName(name) &&
    old !== namedValuesOf(after)[name] &&
    words.some((word) => word.includes(old));
  return Object.entries(namedValuesOf(before))
    .filter(isLeft)
    .map(
      ([name]): Problem => ({
        code: 'old-value-left',
        message: `The old value of ${name} is still in the ${after.transport === 'stdio' ? 'command line' : 'address'}.`,
        hint: 'Change it there too.',
      }),
    );
}

export function editWarnings(subject: Subject, before: Server, after: Server): Problem[] {
  const [old, fresh] = [namedValuesOf(before), namedValuesOf(after)];
  const spelledOut = Object.keys(fresh).filter(
    (name) => typeof old[name] === 'object' && typeof fresh[name] === 'string',
  );
  const gainsSecret = keysOf(after).some((key) => !keysOf(before).includes(key));
  return [
    ...(isShared(subject.file) && gainsSecret ? serverWarnings(after, subject.file.project) : []),
    ...spelledOut.map(
      (name): Problem => ({
        code: 'reference-replaced',
        message: `${name} was taken from the environment here, and is now written into the file.`,
        hint: 'Leave this file out to keep it as it was.',
      }),
    ),
    ...leftInArguments(before, after),
  ];
}

export function leavesSharedFile(subject: Subject): Problem[] {
  if (!isShared(subject.file)) return [];
  const message = `${subject.name} is removed from the project’s own file, so it is gone for everyone and every agent that reads it.`;
  return [{ code: 'off-for-everyone', message, hint: 'Do not commit this change, unless you mean that.' }];
}

export function offEverywhere(agent: AgentDefinition, name: string): Problem {
  const message = `${agent.name} has one switch for each name, so this turns off every server named ${name}, in all projects.`;
  return { code: 'off-in-all-projects', message, hint: 'Switch it on again before you need it elsewhere.' };
}

export function supersededDisabled(name: string): Problem {
  const message = `An earlier ${name} was switched off here before this one was written, and is now discarded.`;
  return { code: 'earlier-entry-dropped', message, hint: 'History still has it, until that is cleared.' };
}

export function nothingToRestore(name: string): Problem {
  const message = `There is no earlier ${name} to put back here, so this only removes it.`;
  return { code: 'nothing-to-restore', message, hint: 'Clearing history also forgets the entries that were replaced.' };
}

export function replacedOffer(name: string): Problem {
  return {
    code: 'earlier-entry-kept',
    message: `This ${name} replaced another one, which has been kept.`,
    hint: 'You can have that one put back instead.',
  };
}

export function replacedRestored(name: string): Problem {
  return {
    code: 'earlier-entry-restored',
    message: `This ${name} replaced another one, which is put back.`,
    hint: 'You can leave that one out instead.',
  };
}
