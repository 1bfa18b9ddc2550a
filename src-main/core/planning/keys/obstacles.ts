// Why an entry must keep its key in plain text.
import { valueAt } from '../../formats/data.ts';
import type { ReadHost } from '../../host/host.ts';
import type { Entry } from '../../inventory/entry.ts';
import { type EntryList, isShared } from '../../inventory/entry-list.ts';
import type { Inventory } from '../../inventory/inventory.ts';
import { findKeys } from '../../masking/find-keys.ts';
import { hasInlineArguments } from '../../masking/harmless.ts';
import { keysOf } from '../../masking/keys.ts';
import { type Failure, fail, type Problem } from '../../problem.ts';
import { withKeyLauncher } from '../../servers/key-launcher.ts';
import { keyIdsIn } from '../../servers/key-reference.ts';
import { pathIn } from '../../servers/read-entry.ts';
import type { KeyLauncher, RemoteServer, Server, StdioServer } from '../../servers/server.ts';
import type { Change } from '../change.ts';
import { describeLocation } from '../edit-targets.ts';
import { wouldReachGit } from '../key-in-git.ts';
import { checkAgainstPolicy } from '../policy.ts';
import { borrowerOf } from './borrowers.ts';
import { whyPlainOnWindows } from './windows-obstacles.ts';

export const IN_ADDRESS = 'the key is part of the address, which no agent takes from a command';

export function hasKeyInAddress(server: Server): boolean {
  return server.transport !== 'stdio' && keysOf(server).some((key) => server.url.includes(key));
}

function forRemote(file: EntryList, server: RemoteServer, old: Entry | undefined): string | undefined {
  const form = file.location.facts.forms.find(({ transport }) => transport === server.transport);
  if (!form || form.transport === 'stdio' || !form.headersHelper) return 'it cannot take a header from a command';
  if (isShared(file)) return 'other agents may read a project’s file too, and cannot take a header from a command';
  if (old && !old.server?.keyLauncher && valueAt(old.raw.value, pathIn(form, form.headersHelper)) !== undefined)
    return 'the entry has a command for its headers already';
  const withKeys = Object.values(server.headers).filter((value) => keyIdsIn(String(value)).length > 0);
  const isOdd = [...findKeys(server).map(({ text }) => text), ...withKeys].some((text) => /[^ -~]/.test(String(text)));
  return isOdd ? 'the header has a character that a command cannot hand over' : undefined;
}

/** A shell sets these itself, and macOS hides the loader's variables from it. */
const SHELLS_OWN = /^(DYLD_.*|_|IFS|LINENO|(OLD)?PWD|OPTIND|PPID|PS\d|RANDOM|SHELLOPTS|SHLVL)$/;

function forLocal({ platform }: ReadHost, { command, env }: StdioServer): string | undefined {
  if (hasInlineArguments(command)) return 'its command has the arguments in it, and only the agent splits them';
  // A shell drops a variable whose name it cannot spell.
  const lost = Object.keys(env).find((name) => !/^[A-Za-z_]\w*$/.test(name) || SHELLS_OWN.test(name));
  return lost === undefined || platform === 'win32' ? undefined : `the launcher could not pass on the variable ${lost}`;
}

/** `old` is the entry as it is now, and `server` what it is to start. */
interface Subject {
  file: EntryList;
  old?: Entry;
  server: Server;
}

async function forServer(
  host: ReadHost,
  { file, old, server }: Subject,
  keyLauncher: KeyLauncher,
): Promise<string | undefined> {
  const own = server.transport === 'stdio' ? forLocal(host, server) : forRemote(file, server, old);
  return own ?? whyPlainOnWindows(host, file, server, keyLauncher);
}

/** For an entry that has the launcher, and would be changed into something that it cannot start. */
export async function launcherRefuses(
  host: ReadHost,
  subject: Subject,
  keyLauncher: KeyLauncher,
): Promise<Failure | undefined> {
  const why = await forServer(host, subject, keyLauncher);
  const message = `With its key in the keychain, ${subject.server.name} cannot be changed like this: ${why}.`;
  return why === undefined ? undefined : fail('value-would-change', message, 'Put its key back into the files first.');
}

/** Undefined for a file that Patchbay may write. */
export function whoseFile({ location: { plugin, isManaged } }: EntryList): string | undefined {
  if (plugin) return `the file belongs to the ${plugin.kind} ${plugin.name}`;
  return isManaged ? 'the file belongs to an administrator' : undefined;
}

/** As a phrase. `changes` are all those of the plan, if there is one. */
export async function whyKeptPlain(
  host: ReadHost,
  inventory: Inventory,
  subject: Subject,
  keyLauncher: KeyLauncher,
  changes: readonly Change[] = [],
): Promise<string | undefined> {
  const { file, old, server } = subject;
  const why = whoseFile(file) ?? (await forServer(host, subject, keyLauncher));
  if (why) return why;
  if (isShared(file) && (await wouldReachGit(host, file)))
    return 'git shares this file, and the launcher is only on this computer';
  if (server.transport !== 'stdio') {
    const other = await borrowerOf(host, inventory, file, server.name, changes);
    return other && `${other.name} starts this entry too, and cannot take a header from a command`;
  }
  // Behind a launcher, the server would slip past a rule that blocks it, or miss one that allows it.
  const variants = [
    old?.original ?? [],
    { ...server, keyLauncher: undefined },
    withKeyLauncher({ ...server, keyLauncher }),
  ].flat();
  const allowed = await checkAgainstPolicy(host, inventory, file, variants);
  return allowed.ok && allowed.value.length === 0
    ? undefined
    : 'a rule for its servers goes by their command, which a launcher would change';
}

export function staysPlain(file: EntryList, name: string, why: string): Problem {
  return {
    code: 'key-stays-plain',
    message: `${describeLocation(file)} keeps a plain copy of the key of ${name}: ${why}.`,
    hint: 'Do not share that file.',
    path: file.ref.path,
  };
}

/** `subject` says who has none, as in “notes has no key”. */
export function noKeyToMove(subject: string): Problem {
  return {
    code: 'no-keys',
    message: `${subject} that can be moved.`,
    hint: 'The command `keys` shows where each key is.',
  };
}
