// The three ways to give `add` and `render` a server: --from, --url, or a command after `--`.
import { exampleWarnings, transportWarnings } from '../core/sources/given-server.ts';
import { type GivenServer, type SourceFlags, serverFromArguments, wrongUse } from './server-arguments.ts';
import type { Context } from './terminal.ts';

export async function serverFrom(context: Context, name: string | undefined, flags: SourceFlags): Promise<GivenServer> {
  const given = [flags.from !== undefined, flags.url !== undefined, flags.commandLine.length > 0].filter(
    Boolean,
  ).length;
  if (given !== 1)
    wrongUse('Give the server in exactly one way.', 'Use --from FILE, --url URL, or -- COMMAND [ARG]...');
  if (flags.from !== undefined)
    return (await import('./server-from-file.ts')).serverFromFile(context, name, flags.from, flags);
  if (flags.input.length > 0 || flags.inputsStdin || flags.pick)
    wrongUse('Inputs and --pick are for what --from reads.', 'Name a file with --from.');
  const server = serverFromArguments(name, flags);
  const warnings = flags.asGiven ? [] : [...exampleWarnings(server, context.host.home), ...transportWarnings(server)];
  return { server, warnings };
}
