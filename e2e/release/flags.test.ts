import { expect, test } from 'vitest';
import { sandbox } from '../support/test-sandbox.ts';
import { type Command, type Flag, readCommands } from './help.ts';
import { RELEASES, readFrozen } from './releases.ts';

function flagBreaks(was: Flag, now: Flag | undefined): string[] {
  if (!now) return ['is gone'];
  const breaks: string[] = [];
  if (was.short && was.short !== now.short) breaks.push(`is no longer also ${was.short}`);
  if (was.value !== now.value) breaks.push(`took ${was.value ?? 'no'} value, and takes ${now.value ?? 'no'} value`);
  if (now.choices && !was.choices?.every((choice) => now.choices.includes(choice)))
    breaks.push(`takes only ${now.choices.join(', ')}`);
  return breaks;
}

function commandBreaks(was: Command, now: Command | undefined): string[] {
  if (!now) return ['is gone'];
  const required = (command: Command) => command.arguments.filter((need) => need === 'required').length;
  const breaks = Object.entries(was.flags).flatMap(([name, flag]) =>
    flagBreaks(flag, now.flags[name]).map((text) => `${name} ${text}`),
  );
  if (now.arguments.length < was.arguments.length) breaks.push('takes fewer arguments');
  if (required(now) > required(was)) breaks.push('needs more arguments');
  return breaks;
}

test.each(RELEASES)('every command and flag of %s is still taken', async (release) => {
  const commands = await readCommands(sandbox());
  const breaks = Object.entries<Command>(readFrozen(release, 'commands.json')).flatMap(([name, was]) =>
    commandBreaks(was, commands[name]).map((text) => `${name} ${text}`),
  );
  expect(breaks).toEqual([]);
});
