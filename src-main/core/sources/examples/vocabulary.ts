// An example is text that names what belongs in its place, or speaks to the reader, instead of being a value.

/** The lower-case words of `YOUR_API_KEY`, `your-api-key` or `YourApiKey`. */
export function wordsOf(text: string): string[] {
  return (text.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? []).map((word) => word.toLowerCase());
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

/** Words that say which key or token is meant, and add nothing of their own. */
export const QUALIFIER =
  /^(api|access|auth|personal|private|public|client|bot|service|bearer|integration|oauth|anon|admin|license|my|some|the|a|an|real|actual|super|secure|strong|test|dummy|fake|sample|example)$/;

const ORDER = /^(insert|replace|paste|enter|put|add|fill|change|set|provide|type|use)$/;
const STAND_IN = /^(placeholder|redacted|changeme|replaceme|changethis|tbd|fixme)$/;

function isYour(word: string): boolean {
  return word === 'your' || (word.startsWith('your') && isSlotNoun(word.slice(4)));
}

/** `YOUR_PAT`, `fc-your-key`, `INSERT_KEY`, `KEY_HERE`, `change-me`. A name such as `know-your-meme` does not. */
export function speaksToReader(words: readonly string[]): boolean {
  const [first = '', second] = words;
  const last = words.at(-1);
  const your = words.findIndex(isYour);
  if (your === 0 || (your > 0 && (ORDER.test(first) || words.slice(your).some(isSlotNoun)))) return true;
  if (last === 'here' && (ORDER.test(first) || words.some(isSlotNoun))) return true;
  if (/^(replace|change|fill)$/.test(first) && /^(me|this|with|in)$/.test(second ?? '')) return true;
  if (/^(insert|replace|paste|enter|put)$/.test(first) && SECRET_NOUN.test(last ?? '')) return true;
  return words.some((word) => STAND_IN.test(word)) && words.length <= 4;
}

/** Whether a setting's value is by nature the name of something else, as in `AUTH_TYPE=API_KEY`. */
export function holdsAName(setting: string): boolean {
  const last = wordsOf(setting).at(-1) ?? '';
  return /^(e|env|envs|var|vars|variable|type|mode|method|scheme|strategy|flow|provider|source|header|param|field|column|tools?|toolsets?|scopes?|prefix|by)$/.test(
    last,
  );
}

/** Whether a setting's value has brackets and stars of its own. */
export function holdsAPattern(setting: string): boolean {
  return wordsOf(setting).some((word) => /^(format|fmt|template|pattern|regex|regexp|glob|mask|prompt)$/.test(word));
}
