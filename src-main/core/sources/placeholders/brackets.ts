// `<token>`, `[your data]`, `{organization}`, and the variables of programs that are not here to fill them in.
import { spanOf } from '../../formats/text.ts';
import { type Placeholder, type ServerText, settingAt } from './placeholder.ts';
import { holdsAPattern, isSlotNoun, SECRET_NOUN, speaksToReader, wordsOf } from './vocabulary.ts';

const BRACKETED =
  /\$\{(?:input:|user_config\.)[^{}]{0,100}\}|\$\([^()]{1,100}\)|<<[^<>]{0,100}>>|<[^<>]{0,100}>|\[[^[\]"<]{1,100}\]|(?<!\$)\{\{[^{}]{1,100}\}\}|(?<![${])\{[^{}"<]{1,100}\}/g;

const DESCRIPTION = /^\p{L}[\p{L}\p{N} _.'’/-]*$/u;

/** Markup, a named group and a mail address have angle brackets of their own. */
function isAnglePlaceholder(inside: string, before: string, hasMarkup: boolean): boolean {
  if (hasMarkup || /(\(\?P?|\\k)$/.test(before)) return false;
  if (/^\S+@\S+$/.test(inside)) return speaksToReader(wordsOf(inside));
  return (inside === '' && !before.endsWith(' ')) || (/^[\p{L}\p{N}$]/u.test(inside) && !/[=&"]|\s$/.test(inside));
}

/** A Python extra, a character class and a log prefix have square brackets of their own. */
function isSquarePlaceholder(inside: string, before: string): boolean {
  const words = wordsOf(inside);
  const describes = speaksToReader(words) || words.some(isSlotNoun) || /^[^\0-\x7f]{2,}$/.test(inside);
  return DESCRIPTION.test(inside) && describes && !/[A-Za-z\d\]]$/.test(before);
}

function signOf(place: ServerText, match: RegExpExecArray, hasMarkup: boolean): Placeholder['sign'] | undefined {
  const [whole] = match;
  if (whole.startsWith('${')) return 'marked';
  const before = place.text.slice(Math.max(0, match.index - 10), match.index);
  const inside = whole.replace(/^\$?[(<[{]+|[)>\]}]+$/g, '');
  const words = wordsOf(inside);
  if (holdsAPattern(settingAt(place, match.index)) && !speaksToReader(words)) return undefined;
  if (whole.startsWith('$(')) return place.isScript ? undefined : 'named';
  if (whole.startsWith('<')) {
    // After a letter, it may be a type such as `List<string>`.
    const sign = /[A-Za-z]$/.test(before) && !speaksToReader(words) ? 'possible' : 'marked';
    return isAnglePlaceholder(inside, before, hasMarkup) ? sign : undefined;
  }
  if (whole.startsWith('[')) {
    const isWholeValue = /(^|=)$/.test(before) && place.text.endsWith(whole) && /^\p{L}{3}[\p{L} _-]*$/u.test(inside);
    return isSquarePlaceholder(inside, before) ? 'marked' : isWholeValue ? 'named' : undefined;
  }

  // JSON, a glob and a repeat count are no description, and `\p{Lu}` is a character class.
  if (!DESCRIPTION.test(inside.trim()) || /\\[pP]$/.test(before)) return undefined;
  if (speaksToReader(words) || words.some((word) => SECRET_NOUN.test(word))) return 'marked';
  // In a sentence, it may be a field that the server fills in.
  return /\s/.test(place.text.replace(whole, '').replace(/^.{0,40}(Bearer|Basic) /, '')) ? 'possible' : 'named';
}

export function bracketedPlaceholders(place: ServerText): Placeholder[] {
  const hasMarkup = /<\/\w+>|<(br|hr) ?\/?>/.test(place.text);
  return [...place.text.matchAll(BRACKETED)].flatMap((match) => {
    const sign = signOf(place, match, hasMarkup);
    return sign ? [{ ...spanOf(match), sign }] : [];
  });
}
