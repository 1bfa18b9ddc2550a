// macOS's store, through `security`. An item admits the kind of program that made it, so a key that a library had
// written would bring a password dialog at every start.
import pLimit from 'p-limit';
import type { ReadHost } from '../host/host.ts';
import { type Outcome, succeed } from '../problem.ts';
import { LAUNCHER_WAIT_SECONDS, shellEcho, shellLauncher } from './shell-launcher.ts';
import { askStore, type KeyStore, LOCKED, SERVICE, unavailable } from './store.ts';

/** `security` exits with the low byte of the system's status. */
const NOT_FOUND = 44;
/** No dialog may be shown (-25308), a wrong password (-25293), or the dialog was cancelled (-128). */
const IS_LOCKED = [36, 51, 128];
const AT_ONCE = 8;
/** `security` prints a key with a line break or an accent as hex, so ours are encoded. One typed in by hand is not. */
const ENCODED = 'base64:';

const REFUSES = unavailable(
  'The keychain refused the request.',
  'Open Keychain Access, and check that it has a login keychain.',
);

function toolOf({ systemRoot }: ReadHost): string {
  return `${systemRoot}/usr/bin/security`;
}

// macOS has no `timeout`, so a second job ends a request that waits.
function readKey(host: ReadHost): string {
  return `  pb_found=$(
    exec 2>/dev/null
    '${toolOf(host)}' find-generic-password -s ${SERVICE} -a "$1" -w &
    pb_request=$!
    (sleep ${LAUNCHER_WAIT_SECONDS} && kill -9 $pb_request) >/dev/null &
    pb_timer=$!
    wait $pb_request
    pb_status=$?
    kill -9 $pb_timer
    exit $pb_status
  )
  case $? in
    137) pb_stop 'cannot be read: the keychain did not answer, and may be locked.' ;;
    0) ;;
    ${NOT_FOUND}) pb_stop 'is not in the keychain.' ;;
    ${IS_LOCKED.join(' | ')}) pb_stop 'cannot be read: the keychain is locked.' ;;
    *) pb_stop 'cannot be read: the keychain refused.' ;;
  esac
  case $pb_found in
    ${ENCODED}*) printf %s "\${pb_found#${ENCODED}}" | base64 --decode 2>/dev/null || pb_stop 'is damaged in the keychain.' ;;
    *) printf %s "$pb_found" ;;
  esac`;
}

/** Gives what it printed, or undefined when there is no such item. */
async function security(host: ReadHost, args: string[], input?: string): Promise<Outcome<string | undefined>> {
  const result = await askStore(host, { file: toolOf(host), args, input });
  if (!result.ok) return result;
  const { exitCode, stdout } = result.value;
  if (exitCode === 0 || exitCode === NOT_FOUND) return succeed(exitCode === 0 ? stdout : undefined);
  return IS_LOCKED.includes(exitCode ?? 0) ? LOCKED : REFUSES;
}

function keyIn(printed: string): string {
  const text = printed.replace(/\n$/, '');
  return text.startsWith(ENCODED) ? Buffer.from(text.slice(ENCODED.length), 'base64').toString() : text;
}

export const macosKeychain: KeyStore = {
  // `security -i` takes lines of 4096 bytes, and Base64 adds a third.
  maxBytes: 2800,
  script: (host) => shellLauncher(readKey(host)),
  echo: shellEcho,

  async read(host, ids) {
    const find = (id: string): Promise<Outcome<string | undefined>> =>
      security(host, ['find-generic-password', '-s', SERVICE, '-a', id, '-w']);
    // The first goes alone, so that a locked keychain shows one dialog and is waited for once.
    const [id = 'none', ...others] = ids;
    const first = await find(id);
    const found = first.ok ? [first, ...(await pLimit(AT_ONCE).map(others, find))] : [first];
    const keys = new Map<string, string>();
    for (const [index, own] of found.entries()) {
      if (!own.ok) return own;
      if (own.value !== undefined) keys.set(ids[index] ?? id, keyIn(own.value));
    }
    return succeed(keys);
  },

  // The key goes on standard input, since other users can see arguments.
  async write(host, id, key) {
    const line = `add-generic-password -U -s ${SERVICE} -a ${id} -w ${ENCODED}${Buffer.from(key).toString('base64')}\n`;
    const done = await security(host, ['-i'], line);
    return done.ok ? succeed(undefined) : done;
  },

  async remove(host, id) {
    const done = await security(host, ['delete-generic-password', '-s', SERVICE, '-a', id]);
    return done.ok ? succeed(undefined) : done;
  },
};
