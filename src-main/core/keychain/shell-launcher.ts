// The launcher on Linux and macOS: a shell script, so that it needs nothing of Patchbay's, and can replace itself with
// the server. Entries name its path, so a later version must take the same arguments.
import type { KeyStore } from './store.ts';

/** Time to answer an unlock dialog, yet short of the 10 seconds after which some agents give up without our message. */
export const LAUNCHER_WAIT_SECONDS = 8;

/**
 * `readKey` is the body of a function that prints the key whose id is `$1`, or calls `pb_stop` with the cause. Every
 * name starts with `pb_`, since a shell variable would overwrite the server's variable of that name.
 */
export function shellLauncher(readKey: string): ReturnType<KeyStore['script']> {
  const text = `# patchbay.launcher/v1
# Fills in an MCP server's keys from the keychain. Your agents' settings name this file.
#   sh launch.sh COMMAND [ARG...]          becomes the server, with the keys in its variables and arguments
#   sh launch.sh --headers NAME VALUE...   prints the headers as JSON
#   sh launch.sh --print TEXT...           prints each text, and a null character behind it

pb_stop() {
  printf 'The key %s %s\\n' "$pb_id" "$1" >&2
  exit 1
}

pb_read() {
${readKey}
}

# Sets pb_text to $1, with the key in place of each reference. The dot keeps a key's final line break.
pb_fill() {
  pb_rest=$1 pb_text=
  while case $pb_rest in *__keychain.*__*) true ;; *) false ;; esac do
    pb_text=$pb_text\${pb_rest%%__keychain.*} pb_rest=\${pb_rest#*__keychain.}
    pb_id=\${pb_rest%%__*}
    case $pb_id in '' | *[!A-Za-z0-9_.-]*) pb_text=\${pb_text}__keychain.; continue ;; esac
    pb_rest=\${pb_rest#*__}
    [ "$pb_id" = "$pb_last" ] || pb_key=$(PATH=$PATH:/usr/bin:/bin; pb_read "$pb_id" </dev/null && echo .) || exit 1
    pb_last=$pb_id
    pb_text=$pb_text\${pb_key%.}
  done
  pb_text=$pb_text$pb_rest
}

pb_last=
if [ "$1" = --headers ]; then
  PATH=$PATH:/usr/bin:/bin pb_json=
  while shift && [ $# -gt 1 ]; do
    pb_fill "$2"
    pb_json=$pb_json\${pb_json:+,}\\"$1\\":\\"$(printf %s "$pb_text" | sed 's/[\\\\"]/\\\\&/g')\\"
    shift
  done
  printf '{%s}\\n' "$pb_json"
  exit
fi

pb_names=$(PATH=$PATH:/usr/bin:/bin; awk 'BEGIN {
  for (name in ENVIRON) if (name ~ /^[A-Za-z_][A-Za-z0-9_]*$/ && index(ENVIRON[name], "__keychain.")) print name
}') || exit 1
for pb_name in $pb_names; do
  eval "pb_fill \\"\\$$pb_name\\""
  export "$pb_name=$pb_text"
done
for pb_word do
  pb_fill "$pb_word"
  shift
  set -- "$@" "$pb_text"
done
case $1 in
  --print) shift; printf '%s\\000' "$@"; exit ;;
  '~'/*) pb_word=$HOME\${1#?}; shift; set -- "$pb_word" "$@" ;;
esac
exec "$@"
`;
  return { name: 'launch.sh', text };
}

/** The launcher prints the keys itself, since other users could see them among a program's arguments. */
export function shellEcho(): string[] {
  return ['--print'];
}
