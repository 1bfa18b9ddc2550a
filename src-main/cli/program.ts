// The commands and their flags. Each command's code is loaded only when it runs.

import type { Command } from 'commander';
import { VERSION } from '../core/operations/index.ts';
import { addCareCommands } from './care-commands.ts';
import {
  type Dispatch,
  EXIT_CODES,
  examples,
  repeatable,
  rootCommand,
  wholeNumber,
  withAddFlags,
  withChangeFlags,
  withKeyFlag,
  withServerFlags,
  withTargetFlags,
  withValueFlags,
  withWriteFlags,
} from './flags.ts';
import type { CommandContext } from './terminal.ts';

/** The commands that take any server. */
export function addServerCommands(program: Command, dispatch: Dispatch, commandLine: string[]): void {
  withAddFlags(withChangeFlags(withServerFlags(program.command('add')), 'every installed agent'))
    .description('connect a server, after showing the diff of each file')
    .option('--all', 'every server of the file; a setup.json or a plugin always means all of it')
    .option(
      '--install',
      'allow downloads: a missing Node.js or uv, the package itself, and a bridge where an agent takes no address',
    )
    .option('--test', 'start the server first, and write only if it answers')
    .option('--allow-all-tools', 'also to a new agent that cannot block the tools that the file blocks')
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
        program,
        'add notes --env NOTES_DIR=/srv/notes -- npx -y notes-mcp',
        'add docs --url https://example.com/mcp --bearer-from DOCS_TOKEN --agent codex',
        'add --from notes.mcpb --install --test',
        'add --from setup.json --update --yes',
      ),
    )
    .action((name, flags) =>
      dispatch(async (context) => (await import('./commands/add.ts')).add(context, name, { ...flags, commandLine })),
    );

  const named = (verb: string): Command => program.command(verb).argument('<name>', 'the server’s name');

  withChangeFlags(withKeyFlag(withValueFlags(named('set'))), 'every agent that has it')
    .description('change a key, an address or a command, and nothing else')
    .usage('<name> [options] [-- <command> [arg...]]')
    .option('--env-stdin <NAME>', 'a variable whose value comes from standard input, as a secret should')
    .option('--header-stdin <Name>', 'the same for a header')
    .addOption(repeatable('--unset-env <NAME>', 'take a variable away'))
    .addOption(repeatable('--unset-header <Name>', 'take a header away'))
    .option('--no-resolve', 'write a new command as given, not as a full path')
    .addHelpText('after', examples(program, 'set notes --env-stdin NOTES_KEY', 'set notes -- npx -y notes-mcp@2'))
    .action((name, flags) =>
      dispatch(async (context) => (await import('./commands/set.ts')).set(context, name, { ...flags, commandLine })),
    );

  for (const [verb, isOn] of [
    ['enable', true],
    ['disable', false],
  ] as const) {
    withChangeFlags(isOn ? withKeyFlag(named(verb)) : named(verb), 'every agent that has it')
      .description(isOn ? 'switch a server on again' : 'switch a server off, and keep its settings')
      .addHelpText('after', examples(program, `${verb} notes`, `${verb} notes --agent cursor --yes`))
      .action((name, flags) =>
        dispatch(async (context) => (await import('./commands/switch.ts')).switchServer(context, name, isOn, flags)),
      );
  }

  withChangeFlags(withKeyFlag(named('copy')), 'with --align, every agent that has it')
    .description('give other agents a server that one has, with its limits')
    .option('--source <id>', 'the agent to take it from, when its copies differ')
    .option('--replace', 'replace a different server of the same name')
    .option('--allow-all-tools', 'also to an agent that cannot block the tools that the source blocks')
    .option('--align', 'make the copies that are there the same as the source, and add none')
    .addHelpText(
      'after',
      examples(program, 'copy notes --agent codex --agent zed', 'copy notes --source cursor --align'),
    )
    .action((name, flags) =>
      dispatch(async (context) => (await import('./commands/copy.ts')).copy(context, name, flags)),
    );

  withChangeFlags(
    withKeyFlag(program.command('remove').argument('[name]', 'the server’s name')),
    'every agent that has it',
  )
    .description('take a server out, after showing the diff of each file')
    .option('--force', 'also where it was set up by hand, or has been changed since')
    .option('--from <file>', 'every server and skill of this file or plugin, instead of a name')
    .option('--restore', 'put back the entry that it replaced (the default with --from)')
    .option('--no-restore', 'with --from: do not put back what it replaced')
    .addHelpText('after', examples(program, 'remove notes', 'remove notes --agent cursor --force --yes'))
    .action((name, flags) =>
      dispatch(async (context) => (await import('./commands/remove.ts')).remove(context, name, flags)),
    );

  withWriteFlags(named('upgrade'))
    .description('look for a newer version of an installed package, test it, and switch to it')
    .addOption(repeatable('--agent <id>', 'an agent; repeat it for more').default([], 'every agent that has it'))
    .option('--follow-symlinks', 'edit the file that a symbolic link points to')
    .option('--no-test', 'switch without starting it first')
    .addHelpText('after', examples(program, 'upgrade notes', 'upgrade notes --dry-run'))
    .action((name, flags) =>
      dispatch(async (context) => (await import('./commands/upgrade.ts')).upgrade(context, name, flags)),
    );

  withTargetFlags(withServerFlags(program.command('render')), 'every agent')
    .description('print a server in an agent’s own format, and write nothing')
    .option('--show-secrets', 'do not mask values')
    .addHelpText('after', examples(program, 'render notes --agent zed -- npx -y notes-mcp'))
    .action((name, flags) =>
      dispatch(async (context) =>
        (await import('./commands/render.ts')).render(context, name, { ...flags, commandLine }),
      ),
    );

  program
    .command('list')
    .description('list every configured server, whoever put it there')
    .option('--project <folder>', 'also list that project’s servers')
    .addHelpText('after', examples(program, 'list', 'list --project . --output json'))
    .action((flags) => dispatch(async (context) => (await import('./commands/list.ts')).list(context, flags)));

  withTargetFlags(program.command('export'), 'every agent')
    .description('print your servers as a setup.json for another computer, without their secrets')
    .option('--id <id>', 'what later imports know the file by (default: the same for every export from here)')
    .addHelpText('after', examples(program, 'export > setup.json', 'add --from setup.json --check'))
    .action((flags) =>
      dispatch(async (context) => (await import('./commands/export.ts')).exportServers(context, flags)),
    );
}

export function createProgram(dispatch: Dispatch, commandLine: string[], { command }: CommandContext): Command {
  const description = 'Finds the AI coding agents on this computer and safely connects an MCP server to them.';
  const program = rootCommand(command, description, VERSION);
  program
    .addHelpText('after', examples(program, 'agents', 'add notes -- npx -y notes-mcp', 'doctor', 'undo'))
    .addHelpText('after', EXIT_CODES);
  addServerCommands(program, dispatch, commandLine);
  addCareCommands(program, dispatch);
  return program;
}
