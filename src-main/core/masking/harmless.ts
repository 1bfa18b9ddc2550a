// Decides what may be shown in lists, diffs, exports, reports and a server's output. A password can be anywhere and
// look like anything, so an argument or value is hidden unless it is known to be harmless.
import {
  hide,
  isReference,
  isSecretName,
  isSensitiveName,
  isShellLine,
  looksPublic,
  MASK,
  maskText,
} from './mask-text.ts';

/** A `report` leaves this computer, so even a plain word is hidden there. */
export type Audience = 'screen' | 'report';

const VERBS = /^(run|exec|dlx|x|tool|install|start|serve|server|mcp|proxy|gateway|stdio|sse|http|streamable-?http)$/;
const SETTINGS =
  /^(true|false|none|all|auto|latest|host|always|never|debug|info|warn(ing)?|error|read-?only|localhost)$/i;
const LAUNCHERS = /^(npx|npm|pnpm|pnpx|yarn|bunx?|deno|uvx?|pipx|docker|podman|dnx|go|cargo)(-cli\.js|\.exe|\.cmd)?$/i;
const PACKAGE_FLAGS = /^(-m|--(from|with|package|spec))$/;
/** Launcher flags that take no value, so the next word may be the package. */
const BARE_FLAGS = /^(-[a-z]*[yiqdt]|--(yes|bun|rm|init|quiet|silent|interactive|no-[\w-]+)|--[\w-]+=.*|--)$/;

const FLAG = /^(--([a-zA-Z][\w.-]{0,50})?|-[a-zA-Z]{1,2}|-(?!p)[a-z-]{3,14}|-port|\/[a-zA-Z])$/;
const PATH = /^(~|\.{1,2}|[A-Za-z]:|\$\{[\w:]+\}|\$[A-Z_]+|%\w+%)?([\\/][^=;!#"'$&*]*)?$/;
const FILE = /^[\w.@\\/-]+\.([cm]?[jt]s|py|jar|rb|php|sh|ps1|exe|dll|csproj|jsonc?|ya?ml|toml|env|db|sqlite)$/;
const PACKAGE =
  /^((npm|jsr):)?(@[a-z\d][a-z\d._-]*\/)?[a-z][a-z\d._/-]*(\[[\w,-]+\])?((@|[=~><]=|[<>:])(latest|next|alpha|beta|canary|[v^~]?\d[\w.*-]{0,12}))?$/;
/** A repository, an image, a volume or a relative path. */
const SLASHED = /^([a-z-]+:|git@[a-z.]+:)?[a-z\d._@-]*(\/[a-z\d._@-]+)+(:[a-z\d._-]+)?(@sha256:[\da-f]+)?$/;
const VERSIONED = /^(npm:)?[a-z][a-z-]*[:@]v?\d{1,3}(\.\d{1,3})+$/;
const NUMBER = /^(\d{1,3}|v?\d{1,3}(\.\d{1,3}){1,3}(:\d{1,5})?|\d{1,5}:\d{1,5})$/;
/** A longer word may be a passphrase. */
const SHORT_WORD = /^[a-z][a-z_,.-]{0,11}$/;

const HOST_AND_PORT = /^(localhost|[a-z][a-z\d-]*(\.[a-z\d-]+)+):\d{2,5}$/;
const SHELL_OPERATOR = /^(&&|\|\|?|;|\d?>&?\d?)$/;
/** Quotes keep a value with spaces in one piece. An unclosed quote runs to the end. */
const SHELL_WORD = /(?:[^\s"']|"[^"]*(?:"|$)|'[^']*(?:'|$))+/g;

/** The ending of a variable, header or flag name that suggests an ordinary setting. */
export const SETTING_NAME =
  /(^|[_-]|PG)(level|mode|region|zone|model|host(name)?|port|env|lang|locale|tz|timezone|format|transport|version|timeout|profile|name|user(name)?|email|db|database|org|team|project|url|uri|path|dir|folder|file|toolsets?|tools|type|accept)$/i;
const PASSWORD_NAME = /pass|pwd|cred|(^|[_-])(pin|otp|pw)\b/i;
const FEW_WORDS = /^[a-z]{1,10}([ _-][a-z]{1,6})?$/;

/** Whether a variable's or header's value may be shown. `known` lists the known secrets. */
export function isHarmlessValue(name: string, value: string, known: readonly string[] = []): boolean {
  if (!/[\p{L}\d]/u.test(value) || name.toUpperCase() === 'PATH' || isReference(value)) return true;
  if (known.includes(value)) return false;
  // A small number or a file path is not a secret, even under a name such as `MAX_TOKENS` or `KEY_FILE`.
  if (/^\d{1,6}$/.test(value)) return !PASSWORD_NAME.test(name) && (!isSecretName(name) || /tokens|ttl/i.test(name));
  if (isOnePath(value) && maskText(value, known) === value)
    return !isSensitiveName(name) || /[_-](path|file|dir)$/i.test(name) || /\.\w{2,5}$/.test(value);
  if (!looksPublic(name, value, known)) return false;
  if (value.includes('://')) return harmlessAddress(value, 'screen') === value;
  return (
    SETTING_NAME.test(name) || [SETTINGS, FEW_WORDS, HOST_AND_PORT, /^[\d.]{1,15}$/].some((kind) => kind.test(value))
  );
}

export function maskNamedValue(
  name: string,
  value: string,
  known?: readonly string[],
  audience: Audience = 'screen',
): string {
  const isShown = audience === 'screen' ? isHarmlessValue(name, value, known) : name.toUpperCase() === 'PATH';
  return isShown ? value : hide(value);
}

interface ValueContext {
  audience: Audience;
  previous: string;
  /** A launcher expects its package here. */
  isPackage?: boolean;
}

/** A key may also be a part of the path, as in a webhook's address. */
function harmlessAddress(address: string, audience: Audience): string {
  const [, scheme = '', login, rest = ''] = /^([^/]*\/\/)([^/:@]*:.*[^/]@|[^/]*@)?(.*)$/s.exec(address) ?? [];
  const [host = '', ...parts] = rest.split(/(?=[/?&;#])/);
  const isPlain = (part: string): boolean =>
    /^\/([a-z_.@-]{0,30}(v?\d{1,4}(\.\d+)*)?)$/.test(part) ||
    (audience === 'screen' && /^\/[A-Za-z_.-]{0,20}$/.test(part)) ||
    (/^.[\w.-]*=/.test(part) && part.endsWith(`=${MASK}`));
  const shown = parts.map((part) => (isPlain(part) || isReference(part.slice(1)) ? part : part[0] + MASK));
  return scheme + (login?.replace(/(?<=:).*(?=@)|^[^:]*(?=@)/s, MASK) ?? '') + host + shown.join('');
}

/** Tells one path with spaces in it from a shell line that starts with a path, which has a flag or a second path. */
function isOnePath(word: string): boolean {
  const lastName = word.replace(/^.*[\\/]/s, '');
  return PATH.test(word) && !/\s([\\/-]|[A-Za-z]:)/.test(word) && /^\S*$|^[\p{L} ()-]+(\.\w{1,5})?$/u.test(lastName);
}

/** Whether a `command` field also contains arguments. */
export function hasInlineArguments(command: string): boolean {
  return /\s/.test(command) && !isOnePath(command);
}

function isHarmless(word: string, { audience, previous, isPackage }: ValueContext): boolean {
  if (isOnePath(word) && !isShellLine(word, previous)) return true;
  if (
    word === MASK ||
    isReference(word) ||
    [FLAG, VERBS, SETTINGS, NUMBER, VERSIONED, SHELL_OPERATOR].some((kind) => kind.test(word))
  )
    return true;
  if (/^\d{4,5}$/.test(word)) return audience === 'screen' || /port|timeout/i.test(previous);
  if (/^[A-Z][A-Z\d_]*$/.test(word)) return /^(-e|--env)$/.test(previous);
  const isNamedAsPackage = isPackage || PACKAGE_FLAGS.test(previous) || /^@|mcp/.test(word);
  if (FILE.test(word) || LAUNCHERS.test(word) || (isNamedAsPackage && PACKAGE.test(word))) return true;
  if (SLASHED.test(word)) return isNamedAsPackage || audience === 'screen';
  if (audience === 'report' || previous === '-p') return false;
  const isSetting =
    previous.startsWith('--') &&
    SETTING_NAME.test(previous) &&
    /^[\w.,:@/+-]+$/.test(word) &&
    isHarmlessValue(previous, word);
  return isSetting || SHORT_WORD.test(word) || HOST_AND_PORT.test(word);
}

/** Masks a JSON object passed as one argument. Each value is judged by its key, like a variable. */
function harmlessJson(word: string, audience: Audience): string {
  let key = '';
  return word.replace(/"([^"\\]*(?:\\.[^"\\]*)*)"(\s*:)?|[^\s{}[\],:]+/g, (all, text?: string, colon?: string) => {
    if (colon) key = text ?? '';
    if (colon || all === MASK) return all;
    return maskNamedValue(key, text ?? all, [], audience) === MASK ? (text === undefined ? MASK : `"${MASK}"`) : all;
  });
}

function harmlessWord(word: string, context: ValueContext): string {
  if (/^[a-z][\w+.:-]*:\/\/\S*$/i.test(word)) return harmlessAddress(word, context.audience);
  if (isHarmless(word, context)) return word;
  const [, name, sign, value] =
    /^(--?[\w.-]+|[A-Z][A-Z\d_]*|[A-Z][a-z]*(?:-\w+)+|Authorization)(=|: ?)(.*)$/s.exec(word) ?? [];
  if (/^\s*\{.*\}\s*$/s.test(word)) return harmlessJson(word, context.audience);
  if (name !== undefined && value !== undefined && !isShellLine(word, context.previous))
    return (
      name +
      sign +
      (name.startsWith('-') || isReference(value) ? harmlessWord(value, { ...context, previous: name }) : MASK)
    );
  if (!/\s/.test(word.trim())) return /^-[a-z]/.test(word) ? word.slice(0, 2) + MASK : MASK;
  const words = word.match(SHELL_WORD) ?? [];
  if (words.length < 2) return MASK;
  const shown = harmlessArguments('', words, context.audience).values();
  return word.replace(SHELL_WORD, () => shown.next().value ?? MASK);
}

/** Masks every argument that is not known to be harmless. Secret-looking parts of `args` must be masked already. */
export function harmlessArguments(command: string, args: readonly string[], audience: Audience): string[] {
  const isLauncher = (word: string): boolean => LAUNCHERS.test(word.replace(/^.*[\\/]/, ''));
  let awaitsPackage = isLauncher(command);
  return args.map((word, index) => {
    const previous = args[index - 1] ?? '';
    const isFlagsValue = previous.startsWith('-') && !BARE_FLAGS.test(previous);
    const isPackage = awaitsPackage && !isFlagsValue && !word.startsWith('-') && !VERBS.test(word);
    awaitsPackage = (awaitsPackage && !isPackage) || (!isFlagsValue && isLauncher(word));
    return harmlessWord(word, { audience, previous, isPackage });
  });
}

/** A command with a space in it is either a path, which is shown, or a whole command line, which is masked. */
export function harmlessCommand(command: string, audience: Audience): string {
  if (!hasInlineArguments(command)) return command;
  const [program = '', gap, rest = ''] = command.split(/(\s+)(.*)/s);
  return `${program}${gap}${harmlessArguments(program, [rest], audience)}`;
}
