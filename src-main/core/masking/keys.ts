// Finds a server's keys: answers to secret inputs, and values whose name or shape marks them as secret. Masking hides
// much more, but only a key is kept out of git and makes its file owner-only.
import { cached } from '../cached.ts';
import { scalarText } from '../formats/data.ts';
import { keyIdsIn } from '../servers/key-reference.ts';
import { lineOf, namedValuesOf, type Server } from '../servers/server.ts';
import { isHarmlessValue, SETTING_NAME } from './harmless.ts';
import {
  hiddenValuesIn,
  isReference,
  isSecretName,
  isSensitiveName,
  looksLikeToken,
  maskArgument,
  withoutScheme,
} from './mask-text.ts';

/** Harmless names that contain a word such as “auth” or “key”. */
const SOUNDS_SECRET = /author(?!i[sz])|key(word|board|space)|bypass|passthrough/i;
/** A commit hash, an image digest or an id looks like a token, but is public. */
const PUBLIC_ID_BEFORE = /(sha\d+:|[@#]|[_-]id["']?[=: ]?|Id)$/i;

function hasKeyName(name: string): boolean {
  const isSetting = (SETTING_NAME.test(name) && !/webhook/i.test(name)) || /[_-]id$/i.test(name);
  return isSensitiveName(name) && !isSetting && !SOUNDS_SECRET.test(name);
}

/** The keys in one word of a command line, by its shape and the word before it. */
export function keysInWord(word: string, previous: string): string[] {
  if (/^(~|\.{0,2}|[A-Za-z]:)[\\/]\S*$/.test(word) && !isSecretName(previous)) return [];
  const attached = /^-p(?=.*[A-Z\d])(?=.*[A-Za-z])([^\s=]{6,})$/.exec(word)?.[1];
  if (attached) return [attached];
  const flag = /^--?([\w-]+)$/.exec(previous)?.[1];
  if (flag && !word.startsWith('-') && hasKeyName(flag) && !/^no-/.test(flag))
    return isHarmlessValue(flag, word) ? [] : [withoutScheme(word)];
  return hiddenValuesIn(word, maskArgument(word, previous), previous).flatMap(({ value, label = '', lead }) => {
    const isLogin =
      /^[pk]$|^(Bearer|Basic)$/.test(label) ||
      /^(-u|--user)$/.test(previous) ||
      (word.includes(`${value}@`) && !looksLikeToken(value));
    if (isLogin || hasKeyName(label)) return isHarmlessValue(hasKeyName(label) ? label : 'key', value) ? [] : [value];
    return looksLikeToken(value) && !PUBLIC_ID_BEFORE.test(lead) ? [value] : [];
  });
}

function knownIn(text: string, known: readonly string[]): string[] {
  return known.filter((secret) => secret !== '' && text.includes(secret));
}

/** The keys in one variable's or header's value. `known` lists the answers to secret inputs. */
export function keysInValue(name: string, value: string, known: readonly string[] = []): string[] {
  const given = knownIn(value, known);
  if (given.length > 0 || isHarmlessValue(name, value)) return given;
  return hasKeyName(name) ? [withoutScheme(value)] : keysInWord(value, `--${name}`);
}

const keyCache = new WeakMap<Server, readonly string[]>();

/** The keys that an entry for this server contains as literal text. */
export function keysOf(server: Server): readonly string[] {
  return cached(keyCache, server, () => {
    const { secrets = [] } = server;
    const named = Object.entries(namedValuesOf(server)).flatMap(([name, value]) =>
      typeof value === 'string' ? keysInValue(name, value, secrets) : [],
    );
    const line = lineOf(server);
    const inLine = line.flatMap((word, index) =>
      typeof word === 'string' ? [...knownIn(word, secrets), ...keysInWord(word, scalarText(line[index - 1]))] : [],
    );
    return [...new Set([...named, ...inLine])].filter((key) => !isReference(key) && keyIdsIn(key).length === 0);
  });
}
