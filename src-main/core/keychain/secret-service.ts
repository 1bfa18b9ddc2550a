// Linux's store, through `secret-tool`. The launcher needs that program anyway, since a script cannot hold a session
// on the bus.
import type { ReadHost } from '../host/host.ts';
import { type Outcome, succeed } from '../problem.ts';
import { LAUNCHER_WAIT_SECONDS, shellEcho, shellLauncher } from './shell-launcher.ts';
import { askStore, type KeyStore, LOCKED, SERVICE, unavailable } from './store.ts';

const FIND_BUS = `  # Some agents do not pass the bus's address on, but have it themselves.
  pb_pid=$PPID
  while [ -z "$DBUS_SESSION_BUS_ADDRESS" ] && [ ! -S "$XDG_RUNTIME_DIR/bus" ] && [ -r "/proc/$pb_pid/status" ]; do
    for pb_pair in $(tr '\\0' '\\n' <"/proc/$pb_pid/environ" | grep -E '^(DBUS_SESSION_BUS_ADDRESS|XDG_RUNTIME_DIR)=[^ ]+$'); do
      export "$pb_pair"
    done
    pb_pid=$(sed -n 's/^PPid:[^0-9]*//p' "/proc/$pb_pid/status")
  done 2>/dev/null
  [ -S "$XDG_RUNTIME_DIR/bus" ] || [ -n "$DBUS_SESSION_BUS_ADDRESS" ] || export XDG_RUNTIME_DIR="/run/user/$(id -u)"`;

// A lookup fails in the same way for a missing key and a locked one. A search still lists the locked one.
const READ_KEY = `${FIND_BUS}
  timeout ${LAUNCHER_WAIT_SECONDS} secret-tool lookup service ${SERVICE} username "$1" 2>/dev/null
  case $? in
    0) return ;;
    124) pb_stop 'cannot be read: the keychain did not answer, and may be locked.' ;;
    127) pb_stop 'cannot be read: secret-tool is not installed.' ;;
  esac
  pb_found=$(timeout 5 secret-tool search service ${SERVICE} username "$1" 2>/dev/null) ||
    pb_stop 'cannot be read: no keychain is running.'
  [ -z "$pb_found" ] || pb_stop 'cannot be read: the keychain is locked.'
  pb_stop 'is not in the keychain.'`;

const NO_TOOL = unavailable(
  'The keychain is reached through secret-tool, which is not installed.',
  'Install the package libsecret-tools, which some systems call libsecret.',
);

const NO_SERVICE = unavailable(
  'No keychain is running in this session.',
  'Log in to a desktop that has one, such as GNOME Keyring, or keep the key in the files.',
);

/** One item of a search. A locked one has no secret. */
const ITEM =
  /^label = .*\n(?:secret = ([\s\S]*?)\n)?created = .*\nmodified = .*\n(?:schema = .*\n)?((?:attribute\..*\n)+)/gm;

/** Gives what it printed. A search prints the attributes as errors, so the two streams are joined. */
async function secretTool(host: ReadHost, args: readonly string[], input?: string): Promise<Outcome<string>> {
  const script = `PATH=$PATH:/usr/bin:/bin\n${FIND_BUS}\nLANGUAGE=en exec secret-tool "$@" 2>&1`;
  const result = await askStore(host, { file: '/bin/sh', args: ['-c', script, 'sh', ...args], input });
  if (!result.ok) return result;
  const { exitCode, stdout } = result.value;
  // `clear` fails without a word when it finds nothing that it may delete.
  if (exitCode === 0 || (args[0] === 'clear' && stdout === '')) return succeed(stdout);
  if (exitCode === 127) return NO_TOOL;
  return /locked|dismissed/i.test(stdout) ? LOCKED : NO_SERVICE;
}

export const secretService: KeyStore = {
  // secret-tool cuts a longer value short, and still succeeds.
  maxBytes: 8191,
  script: () => shellLauncher(READ_KEY),
  echo: shellEcho,

  // One search gives every key, and unlike a lookup it opens no unlock dialog.
  async read(host, ids) {
    const printed = await secretTool(host, ['search', '--all', 'service', SERVICE]);
    if (!printed.ok) return printed;
    const wanted = new Set(ids);
    const keys = new Map<string, string>();
    for (const [, key, attributes = ''] of printed.value.matchAll(ITEM)) {
      const id = /^attribute\.username = (.*)$/m.exec(attributes)?.[1] ?? '';
      if (key === undefined && wanted.has(id)) return LOCKED;
      if (key !== undefined && wanted.has(id)) keys.set(id, key);
    }
    return succeed(keys);
  },

  async write(host, id, key) {
    const done = await secretTool(host, ['store', `--label=MCP key ${id}`, 'service', SERVICE, 'username', id], key);
    return done.ok ? succeed(undefined) : done;
  },

  async remove(host, id) {
    const attributes = ['service', SERVICE, 'username', id];
    const cleared = await secretTool(host, ['clear', ...attributes]);
    const left = cleared.ok ? await secretTool(host, ['search', ...attributes]) : cleared;
    if (!left.ok) return left;
    return left.value.includes('attribute.') ? LOCKED : succeed(undefined);
  },
};
