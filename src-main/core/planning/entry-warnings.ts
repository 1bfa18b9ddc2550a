// What a person should know about the change to one entry, though it stops nothing.
import type { EntryForm } from '../catalog/mcp-facts.ts';
import type { Data } from '../formats/data.ts';
import { isOffInEntry } from '../inventory/configured.ts';
import type { SeenFile } from '../inventory/seen-file.ts';
import { isSecretName } from '../masking/mask-text.ts';
import { SHORTEST_REPEATED } from '../masking/secrets.ts';
import type { Problem } from '../problem.ts';
import { describeLimit, LIMIT_NAMES, limitPath, readLimits } from '../servers/limits.ts';
import { literalParts, namedValuesOf, type Server } from '../servers/server.ts';
import type { EntryState } from './goal.ts';

interface About {
  file: SeenFile;
  name: string;
  state: EntryState;
}

export function droppedLimits(
  { file, name, state }: About,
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
  return dropped.map((what) => ({
    code: 'limit-dropped',
    message: `The new ${name} does not keep ${what}.`,
    hint: `It was set for another program. Set it again in ${agent.name} if you still want it.`,
  }));
}

export function staysOff({ file, name }: About, { value, isAside }: EntryState): Problem[] {
  if (!isAside && !isOffInEntry(file.location, value)) return [];
  const message = `${name} is switched off in ${file.location.agent.name}, and stays so.`;
  return [{ code: 'server-disabled', message, hint: 'Switch it on from its page, or with `patchbay enable`.' }];
}

/** A key can stand in an argument too, where changing its variable does not reach it. */
export function leftInArguments(before: Server, after: Server): Problem[] {
  const words = (after.transport === 'stdio' ? after.args : [after.url]).flatMap(literalParts);
  const isLeft = ([name, old]: [string, unknown]): boolean =>
    typeof old === 'string' &&
    old.length >= SHORTEST_REPEATED &&
    isSecretName(name) &&
    old !== namedValuesOf(after)[name] &&
    words.some((word) => word.includes(old));
  return Object.entries(namedValuesOf(before))
    .filter(isLeft)
    .map(([name]) => ({
      code: 'old-value-left',
      message: `The old value of ${name} still stands in the ${after.transport === 'stdio' ? 'command line' : 'address'}.`,
      hint: 'Change it there too.',
    }));
}

export function replacedOffer(name: string): Problem {
  return {
    code: 'earlier-entry-kept',
    message: `This ${name} took the place of another one, which Patchbay has kept.`,
    hint: 'You can have that one put back instead.',
  };
}
