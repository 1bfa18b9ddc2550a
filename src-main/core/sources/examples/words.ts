// Examples that are one word or phrase: `YOUR_PAT`, `ntn_****`, `sk-...`, `API_KEY`, `your api key`.
import { isSecretName } from '../../servers/mask-text.ts';
import { isSampleHost } from './addresses.ts';
import { type Example, type Place, type Surroundings, settingAt, spanOf } from './example.ts';
import {
  holdsAName,
  holdsAPattern,
  isSlotNoun,
  PATH_NOUN,
  QUALIFIER,
  SECRET_NOUN,
  STAND_IN,
  speaksToReader,
  wordsOf,
} from './vocabulary.ts';

type Sign = Example['sign'];

/** A word with its dots, or a mail address. */
const TOKEN = /[\p{L}\w*•….+-]+(?:@[\w-]+\.[\w.-]+)?/gu;
const LONGEST_TOKEN = 200;
/** A value with more words than this is data, and its start has shown whether it was filled in. */
const MOST_TOKENS = 1000;
const SCHEME = /^(?:--?[\w-]+=|\w+=|[\w-]+: ?)?(?:(?:Bearer|Basic|Token) )?/;

function isBlankedOut(token: string, isSecret: boolean, isWholeValue: boolean): boolean {
  if (/\*{3}|•{3}|(?<![a-z\d])x{4,}(?![a-z\d])|x{8}/i.test(token)) return true;
  if (/^\d+x{2,}$|\d\.x+\.x+$/i.test(token)) return true;
  if (/^0{8}(-0{4}){3}-0{12}$/.test(token)) return true;
  if (/[-_](\.{3}|…|xxx)$/i.test(token) || (isWholeValue && /^(\.{3,}|…|xxx)$/i.test(token))) return true;
  return isSecret && /\.{3}|…|xxx$|^xxx/i.test(token);
}

/** `NOTES_SECRET_KEY`, given where the key itself belongs. */
function upperCaseSign(words: readonly string[], setting: string): Sign | undefined {
  const noun = words.at(-1) ?? '';
  const own = wordsOf(setting);
  if (setting.startsWith('-') && own.join() === words.join()) return 'named';
  if (!isSlotNoun(noun)) return undefined;
  const arePaths = PATH_NOUN.test(noun) && own.some((word) => PATH_NOUN.test(word));
  const echoesSetting = setting === '' || arePaths || words.some((word) => isSlotNoun(word) && own.includes(word));
  if (echoesSetting || (SECRET_NOUN.test(noun) && (words.length > 1 || isSecretName(setting)))) return 'named';
  return words.length > 1 ? 'possible' : undefined;
}

/** `notes-user-token` is a description of a key. */
function secretSign(token: string, setting: string, around: Surroundings): Sign | undefined {
  if (/^(todo|n\/a)$/i.test(token)) return 'named';
  const words = wordsOf(token.replace(/^my/i, ''));
  const borrowed = wordsOf(setting);
  const describes = (word: string): boolean =>
    isSlotNoun(word) || QUALIFIER.test(word) || borrowed.includes(word) || around.words.has(word);
  if (!SECRET_NOUN.test(words.at(-1) ?? '')) return undefined;
  return words.every(describes) ? 'named' : 'possible';
}

/** `myorg`, `my-collection`, `project-id`, `user@example.com`: people do use such names. */
function mayBeSample(token: string): boolean {
  const words = wordsOf(token);
  const isMine = words.some((word) => word === 'my' || (word.startsWith('my') && isSlotNoun(word.slice(2))));
  const namesItsKind =
    words.length > 1 &&
    !/^(fetch|get|open|read|list)$/.test(words[0] ?? '') &&
    /^(id|name|path|url|executable|binary)$/.test(words.at(-1) ?? '');
  const isSample = words.length > 1 && /^(example|sample|some)$/.test(words[0] ?? '');
  return isMine || namesItsKind || isSample || isSampleHost(token.replace(/^.*@/, '').replace(/^my/i, ''));
}

function tokenSign(place: Place, match: RegExpExecArray, around: Surroundings): Sign | undefined {
  const [token] = match;
  const { start, end } = spanOf(match);
  const before = place.text.slice(Math.max(0, start - 20), start);
  const after = place.text.slice(end, end + 3);
  const isSettingsName = /^(-{1,2}\w)/.test(token) || /^(=|\\?":)/.test(after);
  if (isSettingsName || token.length > LONGEST_TOKEN || /(\$|\$\{|\{env:)$/.test(before)) return undefined;
  const setting = settingAt(place, start);
  const isWholeValue = /(^|[="']|: ?|(Bearer|Basic|[Tt]oken) )$/.test(before) && /^($|\\?["']|[&;,]|:\d)/.test(after);
  const isSecret = isWholeValue && (isSecretName(setting) || /(Bearer|Basic) $/.test(before));
  const words = wordsOf(token);

  // In a sentence, "your" is only a word.
  const isPlainWord =
    words.length === 1 && /^\p{LC}+$/u.test(token) && !/^your./i.test(token) && !STAND_IN.test(words[0] ?? '');
  const isInSentence = token.length > 20 && /[^\0-\u2e7f]/.test(token) && !isSecret && !before.endsWith('/');
  const namesVariable = /^(-e|--env)$/.test(setting) && token === place.text;
  if (!isPlainWord && !namesVariable && !isInSentence && speaksToReader(words)) return 'marked';
  if (!holdsAPattern(setting) && isBlankedOut(token, isSecret, isWholeValue)) return 'marked';
  if (/^(you|user|name|email|me)@(example|company|domain)\./i.test(token)) return 'named';
  if (/[@:]$/.test(before) && /^(VERSION|TAG|v?x\.[xy]\.[xz])$/.test(token)) return 'named';
  const isMine = /^my[-_]\w/i.test(token);
  if (holdsAName(setting) || place.kind === 'command') return isMine ? 'possible' : undefined;
  const isUpperCase = /^[A-Z][A-Z_-]+$/.test(token);
  const isInAddress = isUpperCase && before.endsWith('/') && place.text.slice(0, 100).includes('://');
  if (isUpperCase && (isWholeValue || isInAddress))
    return (
      upperCaseSign(words, isInAddress ? '' : setting) ?? (isSecret ? secretSign(token, setting, around) : undefined)
    );
  if (isSecret) return secretSign(token, setting, around);
  return (isWholeValue && mayBeSample(token)) || isMine ? 'possible' : undefined;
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

/** `the host, such as a.test` and `optional, [url|local]` explain a variable instead of setting it. */
function explanationExample({ kind, name, text }: Place): Example[] {
  const explains = /(^|[ ,(])(such as|e\.g\.|for example|optional[,:)]|is (the )?default)|^[^"'{]{1,100} \| /i.test(
    text.slice(0, 200),
  );
  const isText = holdsAPattern(name) || /description|instruction|query|message|filter|command|cmd/i.test(name);
  return kind === 'variable' && explains && !isText ? [{ start: 0, end: text.length, sign: 'named' }] : [];
}

/** Instructions leave a variable empty for the reader to fill, or because it is not needed. */
function emptyExample({ kind, text }: Place): Example[] {
  return kind === 'variable' && text === '' ? [{ start: 0, end: 0, sign: 'possible' }] : [];
}

export function wordExamples(place: Place, around: Surroundings): Example[] {
  const tokens = [...place.text.matchAll(TOKEN)].slice(0, MOST_TOKENS).flatMap((match) => {
    const sign = tokenSign(place, match, around);
    return sign ? [narrowedToLabel(place, { ...spanOf(match), sign })] : [];
  });
  return [...explanationExample(place), ...phraseExample(place), ...tokens, ...emptyExample(place)];
}
