// The three ways to give `add` and `render` a server: --from, --url, or a command after `--`.
import { type GivenServers, type SourceFlags, serverFromArguments, wrongUse } from './server-arguments.ts';
import type { CommandContext } from './terminal.ts';

export async function serversFrom(
  context: CommandContext,
  name: string | undefined,
  flags: SourceFlags,
): Promise<GivenServers> {
  const given = [flags.from !== undefined, flags.url !== undefined, flags.commandLine.length > 0].filter(
    Boolean,
  ).length;
  if (given !== 1)
    wrongUse('Give the server in exactly one way.', 'Use --from FILE, --url URL, or -- COMMAND [ARG]...');
  if (flags.from !== undefined)
    return (await import('./server-from-file.ts')).serversFromFile(context, name, flags.from, flags);
  if (flags.input.length > 0 || flags.inputsStdin || flags.pick || flags.all || flags.update)
    wrongUse('Inputs, --pick, --all and --update are for what --from reads.', 'Name a file with --from.');
  const server = serverFromArguments(name, flags);
  if (flags.asGiven) return { servers: [{ server }], warnings: [] };
  const { placeholderWarnings, transportWarnings } = await import('../core/operations/given-server.ts');
  return {
    servers: [{ server }],
    warnings: [...placeholderWarnings(server, context.host.home), ...transportWarnings(server)],
  };
}
