// Finds and hides what looks secret in free text. Hiding too much is the cheaper mistake.

export const MASK = '••••••••';

const SECRET_NAME =
  /key|token|secret|passw|passphrase|pwd|auth|credential|cookie|session|bearer|signature|dsn|(^|[_.-])(pat|pass|pw|jwt)$/i;
const CAMEL_CASE_SECRET = /[a-z](Pat|Pass|Pw|Jwt)$|^(--?)?(db|user|admin|root)pass$/;
const KNOWN_PREFIX =
  /^(sk|pk|rk|gh[pousr]|github_pat|glpat|xox[a-z]|ntn|xai|tvly|pplx)[-_][\w-]{12,}|^(hf_|npm_|AKIA|AIza|eyJ)[\w.-]{12,}/;
const REFERENCE = /^(\w+ )?(\$[A-Z_][A-Z\d_]*|\$?\{(env:|input:)?[\w-]+\}|\$\{\{ ?[\w.]+ ?\}\}|__keychain\.[\w.-]+__)$/;

export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name) || CAMEL_CASE_SECRET.test(name);
}

/** Whether a text only names a variable, in any agent's spelling, or a key in the keychain. */
export function isReference(text: string): boolean {
  return REFERENCE.test(text);
}

export function looksLikeToken(word: string): boolean {
  if (KNOWN_PREFIX.test(word) || /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(word)) return true;
  return word.split(/[-_.]/).some((run) => run.length >= 16 && /\d/.test(run) && /[a-z]/i.test(run));
}

export function hide(text: string): string {
  return text === '' || isReference(text) ? text : MASK;
}

// The second alternative matches a password that contains a slash or the like, which people often leave unescaped.
const URL_LOGIN = /(?<=:\/\/)([^/?#]*|[^/?#:@[]{0,100}:(?!\d+[/?])[^@]{0,200})@/;

function maskUrl(url: string): string {
  return url
    .replace(URL_LOGIN, (_, user: string) => `${user.replace(/(?<=:).*|^[^:]*$/, hide)}@`)
    .replace(/([?&;#][^=&#?;]{0,100}=)([^&#]*)/g, (_, key: string, value: string) => key + hide(value));
}

// A database's login without a scheme, as in `sam:word@tcp(db)/main`, `sam:word@db.test` or `sam/word@db:1521/main`.
const BARE_LOGIN = /^((?:[\w-]+=)?(?:jdbc:\w+:\w+:)?([\w.-]{2,})([:/]))(?!\.*[\\/])(.*[^\\/])@([^@]*)$/;
// What follows the @ tells a login from a package's version or an image's digest.
const SOCKET = /^(tcp\(|unix\(|\/|(?!sha\d+:)[\w.-]+:\d)/;
const HOST = /^(localhost|(\d+\.){3}\d|[a-z][\w-]*(\/|\.[a-z]))/i;
const NO_USER = /^(mailto|npm|jsr|github|gitlab)$/;

function maskBareLogin(word: string): string {
  const [, lead, user = '', sign, password = '', address = ''] = (word.includes('@') && BARE_LOGIN.exec(word)) || [];
  const isLogin = SOCKET.test(address) || (sign === ':' && HOST.test(address) && !NO_USER.test(user));
  return isLogin ? `${lead}${hide(password)}@${address}` : word;
}

/** `--no-auth` takes no value, and `--key-file` only says where a secret is. */
function isSecretFlag(flag: string): boolean {
  return flag === '-k' || (isSecretName(flag) && !/^--no-|-(file|path|dir)$/.test(flag));
}

// `NAME=`, `"name": ` and `Name: `, also inside a string that escapes its quotes.
const NAME_AND_SIGN = /(?<![\w.-])([\w.-]{1,80})(\\?["']?[ \t]{0,20}[=:][ \t]{0,20})/g;
const ASSIGNED =
  /\\?"(?:\\\\|\\"(?![,}\s]|$)|[^"\n])*"?|'[^'\n]*'?|(?<=[;=]\w{1,20}=)[^\n"';=]{1,80}(?=;)|(?:Bearer |Basic |token )?[^\s"',;&]+/iy;
// `--name `, and `"--name", ` in a list.
const FLAG_AND_GAP = /(?<![^\s"'])(--?[\w-]{1,80})([ \t]+|["'],[ \t]{0,20})/g;
const FLAG_VALUE = /"[^"\n]*"?|'[^'\n]*'?|[^\s-]\S*/y;
// A mistyped flag's name no longer says that its value is secret.
const REJECTED_FLAG =
  /((?:unknown|unrecognized|unexpected) (?:option|argument|flag)s?:? ['"]?(?:--[\w-]{1,80}=|-\w))(.*)/gi;

// After “token:”, an error message often names a variable or continues in plain words.
const VARIABLE_NAME = /^['"]?[A-Z]+(_[A-Z]+)+['".]?$/;
const COMPLAINT =
  /^(expired|invalid|missing|required|revoked|rejected|failed|unauthori[sz]ed|please|must|set|not?|the)\.?$/i;

function isSecretAssignment(name: string, sign: string): boolean {
  if (name.startsWith('--')) return isSecretFlag(name);
  // As in `KeyError:` and `AuthenticationException:`, which a message follows.
  if (/[a-z](Error|Exception|Warning)$/.test(name) && sign.startsWith(':')) return false;
  return isSecretName(name) || (/^=$|["']/.test(sign) && /^[A-Z][A-Z\d_]+$/.test(name) && name !== 'PATH');
}

/** Hides the value after each secret name. Other values are searched too, as in `Error: token=…`. */
function maskAfter(text: string, names: RegExp, value: RegExp, isSecret: typeof isSecretAssignment): string {
  let [shown, at] = ['', 0];
  for (const { 0: lead, 1: name = '', 2: sign = '', index } of text.matchAll(names)) {
    if (index < at || !isSecret(name, sign)) continue;
    const start = index + lead.length;
    if (text.startsWith('//', start)) continue;
    value.lastIndex = start;
    const found = value.exec(text)?.[0] ?? '';
    const explains = sign.startsWith(':') && (VARIABLE_NAME.test(found) || COMPLAINT.test(found));
    // A known secret is masked already, and the closing bracket after it is not part of it.
    const isHidden = found.startsWith(MASK) && /^[}\]]*$/.test(found.slice(MASK.length));
    shown += text.slice(at, start) + (explains || isHidden ? found : hide(found));
    at = start + found.length;
  }
  return shown + text.slice(at);
}

/** Masks what looks secret in free text, and every `known` secret. */
export function maskText(text: string, known: readonly string[] = []): string {
  const longestFirst = known
    .filter((secret) => secret !== '' && text.includes(secret))
    .sort((a, b) => b.length - a.length);
  const withoutKnown = longestFirst.reduce((result, secret) => result.replaceAll(secret, MASK), text);
  const withoutUrls = withoutKnown.replace(/\b[a-z][\w+.-]{0,30}:\/\/[^\s"'<>]+/gi, maskUrl);
  const withoutLogins = withoutUrls.replace(/[^\s"']{6,}/g, maskBareLogin);
  const withoutAssigned = maskAfter(withoutLogins, NAME_AND_SIGN, ASSIGNED, isSecretAssignment);
  return maskAfter(withoutAssigned, FLAG_AND_GAP, FLAG_VALUE, isSecretFlag)
    .replace(REJECTED_FLAG, (all, lead: string, rest: string) =>
      /^['"]?$/.test(rest) ? all : lead + MASK + (/['"]$/.exec(rest)?.[0] ?? ''),
    )
    .replace(/(?<=\s-p )(?=\S*[A-Za-z])(?=\S*[\dA-Z!#])[^\s/@\\'"-]+(?![^\s'"])/g, hide)
    .replace(/\b(Bearer |Basic (?![a-z]+\b))([^\s"']{4,})/g, (_, scheme: string, value: string) => scheme + hide(value))
    .replace(/[\w.+-]{16,}/g, (word) => (looksLikeToken(word) ? MASK : word));
}

/** Flags whose value is a name and a value: a variable, a header or a login. */
const PAIR_FLAGS = /^(-[puHe]|--(headers?|env|user))$/;

function maskFlagValue(value: string, flag: string, known: readonly string[]): string {
  if (isSecretFlag(flag) && !value.startsWith('--')) return hide(value);
  const [, name, rest] = /^([\w-]+(?:=|:(?!\/\/) ?))(.*)$/s.exec(value) ?? [];
  // Two numbers are ports, or a user and a group.
  const isPair = PAIR_FLAGS.test(flag) && !/^\d+:\d+$/.test(value);
  // After -p, anything that is not a port, version, package or path is a password.
  if (flag === '-p' && !/^([\d.:]+(\/\w+)?|[@a-z\d._/-]*[@/-][@a-z\d._/-]*|[\\/~.-].*)$/.test(value) && !name)
    return hide(value);
  return name && rest && (isPair || isSecretName(name)) ? name + hide(rest) : maskText(value, known);
}

export function isShellLine(word: string, previous: string): boolean {
  return /^([-/][il]{0,2}c|-command)$/i.test(previous) && /\s/.test(word);
}

/** Masks one argument of a command, given the argument before it. */
export function maskArgument(argument: string, previous: string, known: readonly string[] = []): string {
  // A shell command line may hold several secrets, so mask it as free text.
  if (isShellLine(argument, previous)) return maskText(argument, known);
  // Some bridges take a header's name and its value as two arguments.
  const flag = /^(--?|X-)[\w-]+$|^Authorization$/i.test(previous) ? previous : '';
  const [, own, value] = /^(--?[\w-]+)=(.+)$/s.exec(argument) ?? [];
  const isOwnFlag = own && value && (argument.startsWith('--') || !isSecretFlag(flag));
  return isOwnFlag ? `${own}=${maskFlagValue(value, own, known)}` : maskFlagValue(argument, flag, known);
}

/** Wider than `isSecretName`: also matches names such as `webhook` or `salt`. */
export function isSensitiveName(name: string): boolean {
  return (
    isSecretName(name) || /pass|cred|webhook|private|salt|seed|mnemonic|licen[cs]e|(^|[_-])(pin|otp|code)$/i.test(name)
  );
}

/** Neither name nor shape suggests a secret, which is enough to show users what they have just pasted. */
export function looksPublic(name: string, value: string, known: readonly string[] = []): boolean {
  const looksRandom = (run: string): boolean =>
    run.length >= 20 || (run.length >= 8 && /\d/.test(run) && /[a-z]/i.test(run));
  if (/^(true|false)$/i.test(value)) return !known.includes(value);
  return !isSensitiveName(name) && maskText(value, known) === value && !value.split(/[\s\\/.,:_-]/).some(looksRandom);
}

/** The pieces of a text that masking hid. */
export function hiddenParts(text: string, masked: string): string[] {
  const parts: string[] = [];
  const [first = '', ...shown] = masked.split(MASK);
  let at = first.length;
  for (const [index, piece] of shown.entries()) {
    const end = index === shown.length - 1 ? text.length - piece.length : text.indexOf(piece, at + 1);
    if (end <= at) break;
    parts.push(text.slice(at, end));
    at = end + piece.length;
  }
  return parts;
}

export interface HiddenValue {
  value: string;
  /** The flag, parameter or variable that the value belongs to. */
  label?: string;
  /** The visible text just before the value. */
  lead: string;
}

/** Like `hiddenParts` for one word of a command line, with each part's label, and without quotes or `Bearer`. */
export function hiddenValuesIn(word: string, masked: string, previous: string): HiddenValue[] {
  const leads = masked.split(MASK);
  return hiddenParts(word, masked).map((hidden, index) => {
    const lead = leads[index] || previous;
    const name = /(\w[\w.-]*)(\\?["']?\s*[=:]\s*|\s+)$/.exec(lead) ?? /^--?(\w[\w-]*)$/.exec(lead);
    const unquoted = /^\\?(["'])(.+?)\\?\1/s.exec(hidden)?.[2] ?? hidden;
    return { value: withoutScheme(unquoted), label: /:\/\/[^/\s]*:$/.test(lead) ? 'password' : name?.[1], lead };
  });
}

export function withoutScheme(text: string): string {
  return text.replace(/^(Bearer|Basic|Token) /i, '');
}

/** An agent without default values reads all of `NAME:-default` as the name, and the default may be a key. */
export function maskVariableName(name: string): string {
  return name.replace(/(:[-=]?).+/s, `$1${MASK}`);
}
