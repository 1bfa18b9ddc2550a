// What may keep a valid entry from starting in its agent. A plan warns of it, and a checkup finds it, in the same words.
import { launchFactsOf } from '../catalog/launch-facts.ts';
import { type Data, valueAt } from '../formats/data.ts';
import { showInvisible } from '../formats/invisible.ts';
import type { EntryList } from '../inventory/entry-list.ts';
import { maskText } from '../masking/mask-text.ts';
import { aboutServer, type Problem } from '../problem.ts';
import { relativeScriptOf } from '../runtimes/relative-script.ts';
import { guessTransport } from '../servers/any-form/address.ts';
import { bareWordsOf } from '../servers/launcher.ts';
import { limitPath } from '../servers/limits.ts';
import { dialectOf, readEntry } from '../servers/read-entry.ts';

/** An address does not prove its transport, so this is only a doubt. */
export function sseDoubt({ location }: EntryList, name: string, value: Data | undefined): Problem | undefined {
  const server = location.agent.mcp?.lacksSse ? readEntry(dialectOf(location), name, value)?.server : undefined;
  if (!server || server.transport === 'stdio') return undefined;
  const isStated = ['type', 'transport'].some((key) => valueAt(value, [key]) === 'sse');
  if (!isStated && guessTransport(server.url) !== 'sse') return undefined;
  const sign = isStated ? 'the entry says that the server does' : 'an address that ends in /sse usually does';
  return {
    code: 'sse-not-spoken',
    message: `${location.agent.name} may not connect to this server: it does not speak SSE, and ${sign}.`,
    hint: 'Use the server’s Streamable HTTP address, which often ends in /mcp, or a local bridge such as mcp-remote.',
  };
}

export function dependsOnFolder({ location }: EntryList, script: string): Problem {
  return {
    code: 'depends-on-folder',
    message: `${showInvisible(maskText(script))} is a relative path, so whether it is found depends on the folder that ${location.agent.name} is opened in.`,
    hint: 'Write the file’s full path.',
  };
}

/** A project's servers start in the project, and some agents start the user's in the home folder. */
export function startsInAnyFolder({ location, project }: EntryList): boolean {
  return project === undefined && !launchFactsOf(location.agent.mcp).startsAtHome;
}

function folderDoubt(file: EntryList, name: string, value: Data | undefined): Problem | undefined {
  const found = startsInAnyFolder(file) ? readEntry(dialectOf(file.location), name, value) : undefined;
  if (found?.server.transport !== 'stdio') return undefined;
  const folder = valueAt(value, limitPath(file.location, found.form, 'folder') ?? ['cwd']);
  if (typeof folder === 'string' && !folder.startsWith('.')) return undefined;
  const [command = '', ...args] = bareWordsOf(found.server);
  const script = relativeScriptOf(command, args);
  return script === undefined ? undefined : dependsOnFolder(file, script);
}

/** The doubts that a change brings, and that the entry did not have before. */
export function newDoubts(file: EntryList, name: string, before: Data | undefined, after: Data | undefined): Problem[] {
  return [sseDoubt, folderDoubt].flatMap((doubt) => {
    const problem = doubt(file, name, after);
    return problem && problem.message !== doubt(file, name, before)?.message
      ? [aboutServer(showInvisible(name), problem)]
      : [];
  });
}
