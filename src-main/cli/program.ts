// The commands and their flags. Each command's code is loaded only when it runs.
import { Command, InvalidArgumentError, Option } from 'commander';
import { VERSION } from '../core/operations/machine.ts';
import type { Context } from './terminal.ts';

/** Runs a command with the context that its flags describe. */
export type Dispatch = (run: (context: Context) => Promise<number>) => Promise<void>;

function many(flags: string, description: string): Option {
  return new Option(flags, description)
    .argParser((value, earlier: string[]) => [...earlier, value])
    .default([], 'none');
}

function wholeNumber(value: string): number {
  if (!/^[1-9]\d{0,8}$/.test(value)) throw new InvalidArgumentError('Give a whole number above zero.');
  return Number(value);
}

function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join('\n')}`;
}

function withProbeFlags(command: Command): Command {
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

function withServerFlags(command: Command): Command {
  return withValueFlags(command)
    .argument('[name]', 'what the agents will call the server')
    .usage('[name] [options] (--from <file> | --url <url> | -- <command> [arg...])')
    .option('--from <file>', 'a bundle, a setup.json, a server.json, or a server’s instructions; - for standard input')
    .addOption(many('--input <id=value>', 'an answer to one of its inputs or examples, but never a secret'))
    .option('--inputs-stdin', 'read the answers, secrets too, as a JSON object from standard input')
    .option('--pick <number>', 'which of several servers in the file', wholeNumber)
    .option('--as-given', 'what looks like an example, or like no server, is meant as it is')
    .addOption(new Option('--transport <kind>', 'for --url (default: http)').choices(['http', 'sse']));
}

function withValueFlags(command: Command): Command {
  return command
    .option('--url <url>', 'the address of a remote server')
    .addOption(many('--env <NAME=VALUE>', 'an environment variable for the command'))
    .addOption(many('--env-from <NAME[=VARIABLE]>', 'the same, taken from the agent’s environment and not stored'))
    .addOption(many('--header <"Name: value">', 'a header for a remote server'))
    .addOption(many('--header-from <Name=VARIABLE>', 'the same, taken from the agent’s environment and not stored'))
    .option('--bearer-from <VARIABLE>', 'a bearer token for a remote server, taken from the agent’s environment');
}

function withTargetFlags(command: Command, byDefault: string): Command {
  return command
    .addOption(many('--agent <id>', 'an agent; repeat it for more').default([], byDefault))
    .option('--project <folder>', 'use that project’s settings instead of your own');
}

function withWriteFlags(command: Command): Command {
  return command.option('--dry-run', 'show the changes and write nothing').option('-y, --yes', 'write without asking');
}

/** For a command that changes agents' files. */
function withChangeFlags(command: Command, byDefault: string): Command {
  return withWriteFlags(withTargetFlags(command, byDefault)).option(
    '--follow-symlinks',
    'edit the file that a symbolic link points to',
  );
}

export function createProgram(dispatch: Dispatch, commandLine: string[]): Command {
  const program = new Command('patchbay')
    .description('Finds the AI coding agents on this computer and safely connects an MCP server to them.')
    .version(VERSION)
    .addOption(new Option('--output <format>', 'how to print the result').choices(['text', 'json']).default('text'))
    .configureHelp({ showGlobalOptions: true })
    .exitOverride()
    .addHelpText(
      'after',
      examples('patchbay agents', 'patchbay add notes -- npx -y notes-mcp', 'patchbay doctor', 'patchbay undo'),
    )
    .addHelpText('after', '\nExit codes: 0 done; 1 a conflict, a failed change or an error finding; 2 wrong use.');

  withProbeFlags(program.command('agents').description('show which agents are here, and the evidence'))
    .addHelpText('after', examples('patchbay agents', 'patchbay agents --no-version-probe --output json'))
    .action((flags) => dispatch(async (context) => (await import('./commands/agents.ts')).agents(context, flags)));

  withChangeFlags(withServerFlags(program.command('add')), 'every installed agent')
    .description('connect a server, after showing the diff of each file')
    .option('--all', 'every server of the file; a setup.json always means all of it')
    .option('--check', 'write nothing, and exit with 1 when there is something to change')
    .option('--replace', 'replace a different server of the same name')
    .option('--no-resolve', 'write the command as given, not as a full path')
    .option(
      '--install',
      'allow downloads: a missing Node.js or uv, the package itself, and a bridge where an agent takes no address',
    )
    .option('--test', 'start the server first, and write only if it answers')
    .option('--client-id <id>', 'for a remote server: the client that its publisher has registered for signing in')
    .option('--callback-port <port>', 'with --client-id: the port of http://localhost:PORT/callback', wholeNumber)
    .option(
      '--start-timeout <seconds>',
      'let a slow server take this long, in agents that have such a setting',
      wholeNumber,
    )
    .addHelpText(
      'after',
      examples(
        'patchbay add notes --env NOTES_DIR=/srv/notes -- npx -y notes-mcp',
        'patchbay add docs --url https://example.com/mcp --bearer-from DOCS_TOKEN --agent codex',
        'patchbay add --from notes.mcpb --install --test',
        'PATCHBAY_INPUT_APIKEY=… patchbay add --from setup.json --yes',
      ),
    )
    .action((name, flags) =>
      dispatch(async (context) => (await import('./commands/add.ts')).add(context, name, { ...flags, commandLine })),
    );

  const named = (verb: string): Command => program.command(verb).argument('<name>', 'the server’s name');

  withChangeFlags(withValueFlags(named('set')), 'every agent that has it')
    .description('change a key, an address or a command, and nothing else')
    .usage('<name> [options] [-- <command> [arg...]]')
    .option('--env-stdin <NAME>', 'a variable whose value comes from standard input, as a secret should')
    .option('--header-stdin <Name>', 'the same for a header')
    .addOption(many('--unset-env <NAME>', 'take a variable away'))
    .addOption(many('--unset-header <Name>', 'take a header away'))
    .option('--no-resolve', 'write a new command as given, not as a full path')
    .addHelpText(
      'after',
      examples('patchbay set notes --env-stdin NOTES_KEY', 'patchbay set notes -- npx -y notes-mcp@2'),
    )
    .action((name, flags) =>
      dispatch(async (context) => (await import('./commands/set.ts')).set(context, name, { ...flags, commandLine })),
    );

  for (const [verb, isOn] of [
    ['enable', true],
    ['disable', false],
  ] as const) {
    withChangeFlags(named(verb), 'every agent that has it')
      .description(isOn ? 'switch a server on again' : 'switch a server off, and keep its settings')
      .addHelpText('after', examples(`patchbay ${verb} notes`, `patchbay ${verb} notes --agent cursor --yes`))
      .action((name, flags) =>
        dispatch(async (context) => (await import('./commands/switch.ts')).switchServer(context, name, isOn, flags)),
      );
  }

  withChangeFlags(named('copy'), 'with --align, every agent that has it')
    .description('give other agents a server that one has, with its limits')
    .option('--source <id>', 'the agent to take it from, when its copies differ')
    .option('--replace', 'replace a different server of the same name')
    .option('--align', 'make the copies that are there the same as the source, and add none')
    .addHelpText(
      'after',
      examples('patchbay copy notes --agent codex --agent zed', 'patchbay copy notes --source cursor --align'),
    )
    .action((name, flags) =>
      dispatch(async (context) => (await import('./commands/copy.ts')).copy(context, name, flags)),
    );

  withChangeFlags(program.command('remove').argument('[name]', 'the server’s name'), 'every agent that has it')
    .description('take a server out, after showing the diff of each file')
    .option('--force', 'also where Patchbay did not set it up, or it has been changed since')
    .option('--from <file>', 'every server of this file, instead of a name')
    .option('--restore', 'put back the entry that it replaced')
    .addHelpText('after', examples('patchbay remove notes', 'patchbay remove notes --agent cursor --force --yes'))
    .action((name, flags) =>
      dispatch(async (context) => (await import('./commands/remove.ts')).remove(context, name, flags)),
    );

  withTargetFlags(named('login'), 'every agent that has it')
    .description('sign agents in to a remote server, each through its own command')
    .option('--force', 'also where the agent says that it is signed in')
    .addHelpText('after', examples('patchbay login docs', 'patchbay login docs --agent codex'))
    .action((name, flags) =>
      dispatch(async (context) => (await import('./commands/login.ts')).login(context, name, flags)),
    );

  withWriteFlags(named('upgrade'))
    .description('look for a newer version of an installed package, test it, and switch to it')
    .addOption(many('--agent <id>', 'an agent; repeat it for more').default([], 'every agent that has it'))
    .option('--follow-symlinks', 'edit the file that a symbolic link points to')
    .option('--no-test', 'switch without starting it first')
    .addHelpText('after', examples('patchbay upgrade notes', 'patchbay upgrade notes --dry-run'))
    .action((name, flags) =>
      dispatch(async (context) => (await import('./commands/upgrade.ts')).upgrade(context, name, flags)),
    );

  withWriteFlags(program.command('clean'))
    .description('remove the runtimes, packages and bundles that no entry uses any more')
    .addHelpText('after', examples('patchbay clean', 'patchbay clean --dry-run'))
    .action((flags) => dispatch(async (context) => (await import('./commands/clean.ts')).clean(context, flags)));

  withTargetFlags(withServerFlags(program.command('render')), 'every agent')
    .description('print a server in an agent’s own format, and write nothing')
    .option('--show-secrets', 'do not mask values')
    .addHelpText('after', examples('patchbay render notes --agent zed -- npx -y notes-mcp'))
    .action((name, flags) =>
      dispatch(async (context) =>
        (await import('./commands/render.ts')).render(context, name, { ...flags, commandLine }),
      ),
    );

  program
    .command('list')
    .description('list every configured server, whoever put it there')
    .option('--project <folder>', 'also list that project’s servers')
    .addHelpText('after', examples('patchbay list', 'patchbay list --project . --output json'))
    .action((flags) => dispatch(async (context) => (await import('./commands/list.ts')).list(context, flags)));

  withTargetFlags(program.command('export'), 'every agent')
    .description('print your servers as a setup.json for another computer, without their secrets')
    .option('--id <id>', 'what later imports know the file by (default: the same for every export from here)')
    .addHelpText('after', examples('patchbay export > setup.json', 'patchbay add --from setup.json --check'))
    .action((flags) =>
      dispatch(async (context) => (await import('./commands/export.ts')).exportServers(context, flags)),
    );

  withWriteFlags(withProbeFlags(program.command('doctor')))
    .description('find out why a server does not work; changes no config without --fix')
    .option('--fix', 'offer every repair whose meaning is plain, as one change')
    .option('--follow-symlinks', 'with --fix: edit the target of a symbolic link')
    .addOption(many('--agent <id>', 'an agent; repeat it for more').default([], 'all'))
    .option('--project <folder>', 'also check that project’s files')
    .option('--start-servers', 'start every server that is switched on, as its agent would')
    .option('--server <name>', 'with --start-servers: only this one')
    .option('--start-timeout <seconds>', 'how long each server may take (default: 120)', wholeNumber)
    .option('--report <file>', 'save a report without secrets or names: Markdown for .md, otherwise JSON')
    .option('--label <text>', 'a name for the report, such as a ticket’s number')
    .option('--verbose', 'also show missing agents, where each was looked for, and all that servers printed')
    .addHelpText(
      'after',
      examples('patchbay doctor', 'patchbay doctor --fix', 'patchbay doctor --start-servers --report report.json'),
    )
    .action((flags) => dispatch(async (context) => (await import('./commands/doctor.ts')).doctor(context, flags)));

  withWriteFlags(program.command('history'))
    .description('list the changes that Patchbay has made')
    .option('--clear', 'delete every record and backup, so that old keys are gone from the disk')
    .addHelpText('after', examples('patchbay history', 'patchbay history --clear'))
    .action((flags) =>
      dispatch(async (context) => {
        if (flags.clear) return (await import('./commands/clear-history.ts')).clear(context, flags);
        return (await import('./commands/history.ts')).history(context);
      }),
    );

  withWriteFlags(program.command('undo').argument('[id]', 'from `patchbay history` (default: the latest change)'))
    .description('take a change back, after showing the diff of each file')
    .option('--force', 'also where the server’s entry has been changed since')
    .option('--follow-symlinks', 'edit the file that a symbolic link points to')
    .addHelpText('after', examples('patchbay undo', 'patchbay undo --dry-run'))
    .action((id, flags) => dispatch(async (context) => (await import('./commands/undo.ts')).undo(context, id, flags)));

  return program;
}
