// The words that give a placeholder away: it names what belongs in its place, or addresses the reader.

// ASCII text gets its own pattern, because one with Unicode classes takes milliseconds to compile, on every `add`.
const ASCII_WORD = /[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g;
const ANY_WORD = /\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|[\p{Lo}\p{Lm}]+|\d+/gu;

/** The lower-case words of `YOUR_API_KEY`, `your-api-key` or `YourApiKey`. */
export function wordsOf(text: string): string[] {
  return (text.match(/^[ -~]*$/.test(text) ? ASCII_WORD : ANY_WORD) ?? []).map((word) => word.toLowerCase());
}

export const SECRET_NOUN =
  /^((api|access|auth|secret|private)?(key|token)s?|secret|password|passwd|pass|pwd|passphrase|pat|credentials?|jwt|cookie)$/;

export const PATH_NOUN = /^(path|dir|directory|folder|root|vault|location|file|filename|filepath)$/;

const OTHER_NOUN =
  /^(ids?|uuid|url|uri|dsn|endpoint|address|host|hostname|domain|subdomain|server|instance|port|region|org|organi[sz]ation|company|tenant|team|workspace|project|account|user|username|login|email|name|slug|ref|repo|repository|owner|database|db|dbname|bucket|cluster|profile|string|value|data|command|args|options|flags|version|site|app)$/;

/** Whether a word names a kind of value that people are asked for. */
export function isSlotNoun(word: string | undefined): boolean {
  return word !== undefined && [SECRET_NOUN, PATH_NOUN, OTHER_NOUN].some((nouns) => nouns.test(word));
}

/** Words that only say which kind of key or token is meant. */
export const QUALIFIER =
  /^(api|access|auth|personal|private|public|client|bot|service|bearer|integration|oauth|anon|admin|license|my|some|the|a|an|real|actual|super|secure|strong|test|dummy|fake|sample|example)$/;

const IMPERATIVE = /^(insert|replace|paste|enter|put|add|fill|change|set|provide|type|use)$/;
export const PLACEHOLDER_WORD = /^(placeholder|redacted|changeme|replaceme|changethis|tbd|fixme)$/;

// READMEs are written in many languages. In those without spaces, the word is matched anywhere in a run.
const YOUR =
  /^(your|seu|sua|tu[oa]|votre|vos|dein(e[mnrs]?)?|ihre?|jouw|tw[oó]j[ae]?|ваш[а-я]{0,3}|тво[йяеё])$|[你您己]的|あなたの|당신의/u;
const HERE = /^(here|aqu[ií]|ici|hier|qui|здесь|сюда)$|这里|此处|填写|ここに|여기에/u;

function isYour(word: string): boolean {
  return YOUR.test(word) || (word.startsWith('your') && isSlotNoun(word.slice(4)));
}

/** True for `YOUR_PAT`, `fc-your-key`, `INSERT_KEY`, `KEY_HERE` and `change-me`, but not `know-your-meme`. */
export function addressesReader(words: readonly string[]): boolean {
  const [first = '', second] = words;
  const last = words.at(-1);
  const your = words.findIndex(isYour);
  if (your === 0 || (your > 0 && (IMPERATIVE.test(first) || words.slice(your).some(isSlotNoun)))) return true;
  // English names end in "here" too, as `start-here` does.
  const saysHere =
    last === 'here'
      ? IMPERATIVE.test(first) || words.some(isSlotNoun)
      : HERE.test(last ?? '') && (words.length > 1 || /\p{Lo}/u.test(first));
  if (saysHere) return true;
  if (/^(replace|change|fill)$/.test(first) && /^(me|this|with|in)$/.test(second ?? '')) return true;
  if (/^(insert|replace|paste|enter|put)$/.test(first) && SECRET_NOUN.test(last ?? '')) return true;
  return words.some((word) => PLACEHOLDER_WORD.test(word)) && words.length <= 4;
}

/** Whether a setting's value is normally the name of something else, as in `AUTH_TYPE=API_KEY`. */
export function holdsAName(setting: string): boolean {
  const last = wordsOf(setting).at(-1) ?? '';
  return /^(e|env|envs|var|vars|variable|type|mode|method|scheme|strategy|flow|provider|source|header|param|field|column|tools?|toolsets?|scopes?|prefix|by)$/.test(
    last,
  );
}

/** Whether a setting's value is a pattern or template, in which brackets and stars are normal. */
export function holdsAPattern(setting: string): boolean {
  return wordsOf(setting).some((word) => /^(format|fmt|template|pattern|regex|regexp|glob|mask|prompt)$/.test(word));
}
