// The commands and flags of the built command line, as its help shows them.
import type { Sandbox } from '../support/sandbox.ts';

type Need = 'required' | 'optional';

export interface Flag {
  short?: string;
  value?: Need;
  choices?: string[];
}

export interface Command {
  arguments: Need[];
  flags: Record<string, Flag>;
}

const needOf = (placeholder: string): Need => (placeholder.startsWith('<') ? 'required' : 'optional');

/** A row starts two spaces in, and wraps further in than that. */
function rowsOf(help: string): string[] {
  return help.replace(/\n {3,}/g, ' ').split('\n');
}

function flagsIn(help: string): Record<string, Flag> {
  const flags: Record<string, Flag> = {};
  for (const row of rowsOf(help)) {
    const [, short, long, placeholder] = /^ {2}(?:(-\w), )?(--[\w-]+)(?: ([<[]))?/.exec(row) ?? [];
    if (!long) continue;
    const choices = /choices: ("[^"]*"(?:, "[^"]*")*)/.exec(row)?.[1];
    flags[long] = { short, value: placeholder && needOf(placeholder), choices: choices && JSON.parse(`[${choices}]`) };
  }
  return flags;
}

async function helpOf(box: Sandbox, command: string[]): Promise<string> {
  const { code, stdout, stderr } = await box.cli([...command, '--help']);
  if (code !== 0) throw new Error(`patchbay ${command} --help failed: ${stderr}`);
  return stdout;
}

export async function readCommands(box: Sandbox): Promise<Record<string, Command>> {
  const overview = await helpOf(box, []);
  const commands: Record<string, Command> = { patchbay: { arguments: [], flags: flagsIn(overview) } };
  const list = overview.split('\n\n').find((section) => section.startsWith('Commands:')) ?? '';
  for (const row of rowsOf(list).slice(1)) {
    const [usage] = row.trim().split('  ');
    const [name, ...placeholders] = usage.split(' ').filter((word) => word !== '[options]');
    const flags = flagsIn(await helpOf(box, [name]));
    commands[`patchbay ${name}`] = { arguments: placeholders.map(needOf), flags };
  }
  return commands;
}
