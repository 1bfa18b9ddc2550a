// Examples that are one word or phrase: `YOUR_PAT`, `ntn_****`, `sk-...`, `API_KEY`, `your api key`.
import { isSecretName } from '../../servers/mask-text.ts';
import { isSampleHost } from './addresses.ts';
import { type Example, type Place, type Surroundings, settingAt, spanOf } from './example.ts';
import {
  holdsAName,
  holdsAPattern,
  isSlotNoun,
  QUALIFIER,
  SECRET_NOUN,
  speaksToReader,
  wordsOf,
} from './vocabulary.ts';

type Sign = Example['sign'];

/** A word with its dots, or a mail address. */
const TOKEN = /[\w*•….+-]+(?:@[\w-]+\.[\w.-]+)?/g;
const LONGEST_TOKEN = 200;
/** A value with more words than this is data, and its start has shown whether it was filled in. */
const MOST_TOKENS = 1000;
const SCHEME = /^(?:--?[\w-]+=|\w+=|[\w-]+: ?)?(?:(?:Bearer|Basic|Token) )?/;

function isBlankedOut(token: string, isSecret: boolean, isWholeValue: boolean): boolean {
  if (/\*{3}|•{3}|(?<![a-z\d])x{4,}(?![a-z\d])|x{8}/i.test(token)) return true;
  if (/^0{8}(-0{4}){3}-0{12}$/.test(token)) return true;
  if (/[-_](\.{3}|…|xxx)$/i.test(token) || (isWholeValue && /^(\.{3,}|…|xxx)$/i.test(token))) return true;
  return isSecret && /\.{3}|…|xxx$|^xxx/i.test(token);
}

/** `NOTES_SECRET_KEY`, given where the key itself belongs. */
function upperCaseSign(words: readonly string[], setting: string): Sign | undefined {
  const noun = words.at(-1) ?? '';
  if (!isSlotNoun(noun)) return undefined;
  const echoesSetting = setting === '' || wordsOf(setting).includes(noun);
  if (echoesSetting || (SECRET_NOUN.test(noun) && (words.length > 1 || isSecretName(setting)))) return 'named';
  return words.length > 1 ? 'possible' : undefined;
}

/** A real key is random, so `notes-user-token` is a description of one. */
function secretSign(token: string, setting: string, around: Surroundings): Sign | undefined {
  if (/^(todo|n\/a)$/i.test(token)) return 'named';
  if (/abc123|123456|abcdef|^(foo|bar|test|dummy|example|sample)$/i.test(token)) return 'possible';
  const words = wordsOf(token.replace(/^my/i, ''));
  if (!SECRET_NOUN.test(words.at(-1) ?? '')) return undefined;
  const borrowed = wordsOf(setting);
  const describes = (word: string): boolean =>
    isSlotNoun(word) || QUALIFIER.test(word) || borrowed.includes(word) || around.words.has(word);
  return words.every(describes) ? 'named' : 'possible';
}

/** `myorg`, `my-collection`, `user@example.com`: people do use such names. */
function mayBeSample(token: string): boolean {
  const [, rest] = /^my[-_]?(.+)$/i.exec(token) ?? [];
  const isMine = rest !== undefined && (/^my[-_]/i.test(token) || isSlotNoun(rest.toLowerCase()));
  return isMine || /^example[-_]/i.test(token) || isSampleHost(token.replace(/^.*@/, '').replace(/^my/i, ''));
}

function tokenSign(place: Place, match: RegExpExecArray, around: Surroundings): Sign | undefined {
  const [token] = match;
  const { start, end } = spanOf(match);
  const before = place.text.slice(Math.max(0, start - 20), start);
  const after = place.text.slice(end, end + 3);
  const isSettingsName = /^(-{1,2}\w)/.test(token) || /^(=|\\?":)/.test(after);
  if (isSettingsName || token.length > LONGEST_TOKEN || /(\$|\$\{|\{env:)$/.test(before)) return undefined;
  const setting = settingAt(place, start);
  const isWholeValue = /(^|[="']|: ?|(Bearer|Basic|[Tt]oken) )$/.test(before) && /^($|\\?["']|[&;,])/.test(after);
  const isSecret = isWholeValue && (isSecretName(setting) || /(Bearer|Basic) $/.test(before));
  const words = wordsOf(token);

  // In a sentence, "your" is only a word.
  const isPlainWord = words.length === 1 && words[0] === 'your';
  const namesVariable = /^(-e|--env)$/.test(setting) && token === place.text;
  if (!isPlainWord && !namesVariable && speaksToReader(words)) return 'marked';
  if (!holdsAPattern(setting) && isBlankedOut(token, isSecret, isWholeValue)) return 'marked';
  if (holdsAName(setting) || place.kind === 'command') return undefined;
  const isUpperCase = /^[A-Z][A-Z_-]+$/.test(token);
  const isInAddress = isUpperCase && before.endsWith('/') && place.text.slice(0, 100).includes('://');
  if (isUpperCase && (isWholeValue || (isInAddress && words.length > 1)))
    return (
      upperCaseSign(words, isInAddress ? '' : setting) ?? (isSecret ? secretSign(token, setting, around) : undefined)
    );
  if (isSecret) return secretSign(token, setting, around);
  return isWholeValue && mayBeSample(token) && !/mcp/i.test(token) ? 'possible' : undefined;
}

/** Of `your-company.notes.test`, only the first label is the reader's. */
function narrowedToLabel(place: Place, example: Example): Example {
  const token = place.text.slice(example.start, example.end);
  const [label = '', ...domain] = token.split('.');
  const isSubdomain = domain.length >= 2 && /^[\w.-]+$/.test(token) && !domain.includes('');
  const isAlone = speaksToReader(wordsOf(label)) && !isSampleHost(token) && !speaksToReader(wordsOf(domain.join()));
  return isSubdomain && isAlone ? { ...example, end: example.start + label.length } : example;
}

/** `your api key` or `Paste the token here` as the whole value. "Check your project name first" is a sentence. */
function phraseExample(place: Place): Example[] {
  const start = SCHEME.exec(place.text)?.[0].length ?? 0;
  const phrase = place.text.slice(start);
  if (!/^[\w.-]+( [\w.'’-]+){1,7}$/.test(phrase) || place.isScript) return [];
  const words = wordsOf(phrase);
  const endsInSlot = words.at(-1) === 'here' || isSlotNoun(words.at(-1)) || isSecretName(settingAt(place, start));
  const opensToReader = /^(your|insert|replace|paste|enter|put|add)$/.test(words[0] ?? '') || words.at(-1) === 'here';
  return endsInSlot && opensToReader && speaksToReader(words)
    ? [{ start, end: place.text.length, sign: 'marked' }]
    : [];
}

/** A key that is left empty, or that opens with "my" whatever follows. */
function keyExample({ kind, name, text }: Place): Example[] {
  const noun = wordsOf(name).at(-1) ?? '';
  if ((kind !== 'variable' && kind !== 'header') || !(SECRET_NOUN.test(noun) || noun === 'authorization')) return [];
  // A database on this computer may well have no password.
  if (/^(Bearer )?$/.test(text))
    return [{ start: text.length, end: text.length, sign: /^p/.test(noun) ? 'possible' : 'named' }];
  return /^my[-_]/i.test(text) ? [{ start: 0, end: text.length, sign: 'possible' }] : [];
}

export function wordExamples(place: Place, around: Surroundings): Example[] {
  const tokens = [...place.text.matchAll(TOKEN)].slice(0, MOST_TOKENS).flatMap((match) => {
    const sign = tokenSign(place, match, around);
    return sign ? [narrowedToLabel(place, { ...spanOf(match), sign })] : [];
  });
  return [...phraseExample(place), ...tokens, ...keyExample(place)];
}
