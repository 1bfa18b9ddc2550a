// The commands for looking after what is set up. A vendor's installer has these too.
import type { Command } from 'commander';
import {
  type Dispatch,
  examples,
  repeatable,
  wholeNumber,
  withKeyFlag,
  withProbeFlags,
  withTargetFlags,
  withWriteFlags,
} from './flags.ts';

const TRUST_PROJECT = 'start the project’s servers without asking, also those that no agent has approved';

export function addCareCommands(program: Command, dispatch: Dispatch): void {
  withProbeFlags(program.command('agents').description('show which agents are here, and the evidence'))
    .addHelpText('after', examples(program, 'agents', 'agents --no-version-probe --output json'))
    .action((flags) => dispatch(async (context) => (await import('./commands/agents.ts')).agents(context, flags)));

  withTargetFlags(program.command('login').argument('<name>', 'the server’s name'), 'every agent that has it')
    .description('sign agents in to a remote server, each through its own command')
    .option('--force', 'also where the agent says that it is signed in')
    .option('--trust-project', TRUST_PROJECT)
    .addHelpText('after', examples(program, 'login docs', 'login docs --agent codex'))
    .action((name, flags) =>
      dispatch(async (context) => (await import('./commands/login.ts')).login(context, name, flags)),
    );

  withWriteFlags(program.command('clean'))
    .description('remove the runtimes, packages and bundles that no entry uses any more')
    .option('--delete-data', 'also those that have the only copy of a server’s data')
    .addHelpText('after', examples(program, 'clean', 'clean --dry-run'))
    .action((flags) => dispatch(async (context) => (await import('./commands/clean.ts')).clean(context, flags)));

  withWriteFlags(withProbeFlags(program.command('doctor')))
    .description('find out why a server does not work; changes no config without --fix')
    .option('--fix', 'offer every repair whose meaning is plain, as one change')
    .option('--follow-symlinks', 'with --fix: edit the target of a symbolic link')
    .addOption(repeatable('--agent <id>', 'an agent; repeat it for more').default([], 'all'))
    .option('--project <folder>', 'also check that project’s files')
    .option('--start-servers', 'start every server that is switched on, as its agent would')
    .option('--trust-project', TRUST_PROJECT)
    .option('--server <name>', 'with --start-servers: only this one')
    .option('--start-timeout <seconds>', 'how long each server may take (default: 120)', wholeNumber)
    .option('--report <file>', 'save a report without secrets or names: Markdown for .md, otherwise JSON')
    .option('--label <text>', 'a name for the report, such as a ticket’s number')
    .option('--verbose', 'also show missing agents, where each was looked for, and all that servers printed')
    .addHelpText('after', examples(program, 'doctor', 'doctor --fix', 'doctor --start-servers --report report.json'))
    .action((flags) => dispatch(async (context) => (await import('./commands/doctor.ts')).doctor(context, flags)));

  withWriteFlags(program.command('history'))
    .description('list the changes that were made')
    .option('--clear', 'delete every record and backup, so that old keys are gone from the disk')
    .addHelpText('after', examples(program, 'history', 'history --clear'))
    .action((flags) =>
      dispatch(async (context) => {
        if (flags.clear) return (await import('./commands/clear-history.ts')).clear(context, flags);
        return (await import('./commands/history.ts')).history(context);
      }),
    );

  withWriteFlags(withKeyFlag(program.command('undo').argument('[id]', 'from `history` (default: the latest change)')))
    .description('take a change back, after showing the diff of each file')
    .option('--force', 'also where the server’s entry has been changed since')
    .option('--follow-symlinks', 'edit the file that a symbolic link points to')
    .addHelpText('after', examples(program, 'undo', 'undo --dry-run'))
    .action((id, flags) => dispatch(async (context) => (await import('./commands/undo.ts')).undo(context, id, flags)));
}
