// Puts a plan's keys into the keychain, and reads them back through the launcher before any file refers to them.
import { noteKey, removeKey, removeLauncher, storeKey, writeLauncher } from '../applying/keychain-writes.ts';
import { inheritedEnvironment } from '../checkup/connection.ts';
import { groupBy } from '../group-by.ts';
import { type Environment, exists, type Host } from '../host/host.ts';
import type { Entry } from '../inventory/entry.ts';
import { launcherScriptPath, storeOf } from '../keychain/keychain.ts';
import { askStore, type Keys, keyMissing, unavailable } from '../keychain/store.ts';
import { type Outcome, succeed } from '../problem.ts';
import { keyIdsOf, labelOfKey, referenceTo } from '../servers/key-reference.ts';
import type { KeyLauncher } from '../servers/server.ts';

/** So that one run of the launcher stays well inside the time limit. */
const KEYS_PER_RUN = 10;

async function readBack(
  host: Host,
  { file, server }: Entry,
  env: Environment,
  keys: Keys,
): Promise<Outcome<undefined>> {
  const launcher = server?.keyLauncher as KeyLauncher;
  const ids = [...keys.keys()];
  for (let at = 0; at < ids.length; at += KEYS_PER_RUN) {
    const some = ids.slice(at, at + KEYS_PER_RUN);
    const args = [launcher.script, ...storeOf(host).echo(launcher), ...some.map(referenceTo)];
    const result = await askStore(host, { file: launcher.program, args, env });
    if (!result.ok) return result;
    const { exitCode, stdout, stderr } = result.value;
    const printed = stdout.split('\0');
    const wrong = some.find((id, index) => printed[index] !== keys.get(id));
    if (wrong === undefined) continue;
    // The launcher's own line names the key and the cause, and never has a key in it.
    const cause = (exitCode !== 0 && /^The key \S+ (.*)$/m.exec(stderr)?.[1]) || 'does not arrive whole.';
    const message = `Started as ${file.location.agent.name} would start it, the launcher finds that ${labelOfKey(wrong)} ${cause}`;
    return unavailable(message, 'Keep the key in the files, or leave this agent out.');
  }
  return succeed(undefined);
}

async function storeAndReadBack(
  host: Host,
  entries: readonly Entry[],
  added: Keys,
  done: string[],
): Promise<Outcome<undefined>> {
  const launcher = await writeLauncher(host);
  if (!launcher.ok) return launcher;
  const ids = [...new Set(entries.flatMap(({ server }) => keyIdsOf(server)))];
  const stored = await storeOf(host).read(
    host,
    ids.filter((id) => !added.has(id)),
  );
  if (!stored.ok) return stored;
  const keys = new Map([...stored.value, ...added]);
  for (const id of ids) {
    const key = keys.get(id);
    if (key === undefined) return { ok: false, problem: keyMissing(id) };
    if (added.has(id)) done.push(id);
    // The notes go with the launcher's folder when somebody deletes that.
    const written = await (added.has(id) ? storeKey(host, id, key) : noteKey(host, id));
    if (!written.ok) return written;
  }
  // What matters of an environment is whether it leads to the store, so each kind is tried with the keys of its first
  // agent, and the poorest with all of them.
  const environmentOf = ({ file }: Entry): Environment => inheritedEnvironment(host, file.location.agent.mcp);
  const byAgent = [...groupBy(entries, ({ ref }) => ref.agent).values()].map(([first]) => ({
    first,
    env: environmentOf(first),
  }));
  const kinds = [...groupBy(byAgent, ({ env }) => Object.keys(env).join()).values()].map(([own]) => own);
  kinds.sort((a, b) => Object.keys(a.env).length - Object.keys(b.env).length);
  for (const [index, { first, env }] of kinds.entries()) {
    const own = index === 0 ? ids : keyIdsOf(first.server);
    const checked = await readBack(host, first, env, new Map(own.map((id) => [id, keys.get(id) as string])));
    if (!checked.ok) return checked;
  }
  return succeed(undefined);
}

/** `entries` are as they will be written. After a failure, the keychain and the launcher's folder are as they were. */
export async function storeKeys(host: Host, entries: readonly Entry[], added: Keys): Promise<Outcome<undefined>> {
  const hadLauncher = await exists(host, launcherScriptPath(host));
  const done: string[] = [];
  const result = await storeAndReadBack(
    host,
    entries.filter(({ server }) => server?.keyLauncher),
    added,
    done,
  );
  if (result.ok) return result;
  // A store that does not answer may still have taken the key, so its note then stays for a later clean-up.
  for (const id of done) if (!(await removeKey(host, id)).ok) return result;
  if (!hadLauncher) await removeLauncher(host);
  return result;
}
