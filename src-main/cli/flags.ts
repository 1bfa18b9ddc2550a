// The flags that several commands share.
import { type Command, InvalidArgumentError, Option } from 'commander';

export function repeatable(flags: string, description: string): Option {
  return new Option(flags, description)
    .argParser((value, earlier: string[]) => [...earlier, value])
    .default([], 'none');
}

export function wholeNumber(value: string): number {
  if (!/^[1-9]\d{0,8}$/.test(value)) throw new InvalidArgumentError('Give a whole number above zero.');
  return Number(value);
}

/** Each line is what follows the program's own name. */
export function examples(command: Command, ...lines: string[]): string {
  const program = command.parent ?? command;
  return `\nExamples:\n${lines.map((line) => `  ${program.name()} ${line}`.trimEnd()).join('\n')}`;
}

export function withServerName(command: Command): Command {
  return command.argument('<name>', 'the server’s name');
}

export function agentFlag(byDefault: string): Option {
  return repeatable('--agent <id>', 'an agent; repeat it for more').default([], byDefault);
}

export function followSymlinksFlag(): Option {
  return new Option('--follow-symlinks', 'edit the file that a symbolic link points to');
}

/** Not for a project, whose entries may be somebody else's and are started only once they are trusted. */
export function testFirstFlag(): Option {
  return new Option('--test', 'start the server first, and write only to the agents that get its tools').conflicts(
    'project',
  );
}

export function trustProjectFlag(): Option {
  return new Option(
    '--trust-project',
    'start the project’s servers without asking, also those that no agent has approved',
  );
}

export function allowScriptsFlag(): Option {
  return new Option('--allow-scripts', 'install the package with the install scripts that npm 12 would skip').implies({
    install: true,
  });
}

export function noMalwareCheckFlag(): Option {
  return new Option('--no-malware-check', 'install or test a package without asking OSV whether it is known malware');
}

export function olderSdkFlag(): Option {
  return repeatable('--older-sdk <name>', 'have uv start this Python server with version 1 of the mcp package');
}

export function withAnswerFlags(command: Command): Command {
  return command
    .addOption(repeatable('--input <id=value>', 'an answer to one of its inputs or placeholders, but never a secret'))
    .option('--inputs-stdin', 'read the answers, secrets too, as a JSON object from standard input');
}

/** For a command that can write a key. */
export function withKeyFlag(command: Command): Command {
  return command.option('--allow-shared-key', 'write a key even into a file that git would take');
}

/** For `add`, and for a vendor's `setup`. */
export function withAddFlags(command: Command): Command {
  return withKeyFlag(command)
    .option('--check', 'write nothing, and exit with 1 when there is something to change')
    .option('--update', 'only where it is set up already, with the answers in use')
    .option('--keychain', 'keep its keys in the system’s keychain, and not in the agents’ files')
    .option('--no-keychain', 'keep a new server’s keys in the agents’ files, though its setup asks for the keychain')
    .option('--replace', 'replace a different server or skill of the same name')
    .addOption(allowScriptsFlag())
    .addOption(olderSdkFlag())
    .option('--private', 'with --project: into the agent’s private settings for it, not into its shared file')
    .addOption(noMalwareCheckFlag())
    .option('--no-resolve', 'write the command as given, not as a full path');
}

export function withProbeFlags(command: Command): Command {
  return command
    .option('--no-version-probe', 'run no command at all; no agent is then “runnable”')
    .addOption(
      new Option('--auth-probe <how>', '“commands” also runs agents’ own status commands').choices([
        'files',
        'commands',
      ]),
    )
    .option('--timeout <ms>', 'how long each agent’s command may take (default: 15000)', wholeNumber);
}

export function withServerFlags(command: Command): Command {
  return withAnswerFlags(withValueFlags(command))
    .argument('[name]', 'what the agents will call the server; by itself, a name that `search` gives')
    .usage('[name] [options] [--from <file> | --url <url> | -- <command> [arg...]]')
    .option('--as <name>', 'with a name by itself: what the agents will call that server')
    .option(
      '--from <file>',
      'a bundle, a setup.json, a server.json, a plugin’s folder, or a server’s instructions; - for standard input',
    )
    .option('--pick <number>', 'which of several servers in the file', wholeNumber)
    .option('--as-given', 'take it as it is, even if it looks like a placeholder or not like a server')
    .addOption(new Option('--transport <kind>', 'for --url (default: http)').choices(['http', 'sse']));
}

export function withValueFlags(command: Command): Command {
  return command
    .option('--url <url>', 'the address of a remote server')
    .addOption(repeatable('--env <NAME=VALUE>', 'an environment variable for the command'))
    .addOption(
      repeatable('--env-from <NAME[=VARIABLE]>', 'the same, taken from the agent’s environment and not stored'),
    )
    .addOption(repeatable('--header <"Name: value">', 'a header for a remote server'))
    .addOption(
      repeatable('--header-from <Name=VARIABLE>', 'the same, taken from the agent’s environment and not stored'),
    )
    .option('--bearer-from <VARIABLE>', 'a bearer token for a remote server, taken from the agent’s environment');
}

export function withTargetFlags(command: Command, byDefault: string): Command {
  return command
    .addOption(agentFlag(byDefault))
    .option('--project <folder>', 'use that project’s settings instead of your own');
}

export function withWriteFlags(command: Command): Command {
  return command.option('--dry-run', 'show the changes and write nothing').option('-y, --yes', 'write without asking');
}

/** For a command that shows a plan. */
export function withPlanFlags(command: Command): Command {
  return withWriteFlags(command).option('--verbose', 'show every file’s diff, also where agents get the same change');
}

/** For a command that changes agents' files. */
export function withChangeFlags(command: Command, byDefault: string): Command {
  return withPlanFlags(withTargetFlags(command, byDefault)).addOption(followSymlinksFlag());
}
