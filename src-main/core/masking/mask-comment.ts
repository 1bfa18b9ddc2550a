import { MASK, maskText } from './mask-text.ts';

// Strings, because a regex literal with Unicode classes would slow the start of every command.
const WORD = String.raw`[\p{L}\p{N}][\p{L}\p{N}_.'\u2019+=@$%!~^&-]*`;
const ORDINARY_WORD = [
  String.raw`\p{Lu}?[\p{Ll}\p{Lo}]{0,20}([-'\u2019_.]\p{Ll}{1,20})?`,
  String.raw`\p{Lu}{1,5}`,
  String.raw`\p{Lu}?\p{Ll}{1,12}\p{Lu}\p{Ll}{2,12}`,
  String.raw`v?[\d.]{1,7}`,
].join('|');
const LONGEST_WORD = 60;

/** A comment can hold anything, so only what reads as ordinary words is shown. */
export function maskComment(comment: string, known: readonly string[]): string {
  const ordinary = new RegExp(`^(${ORDINARY_WORD})[.]*$`, 'u');
  return maskText(comment, known)
    .replace(/\b((?:password|passphrase|token|key|secret)s?(?: is| was)) \S+/gi, `$1 ${MASK}`)
    .replace(new RegExp(WORD, 'gu'), (word) =>
      word.length <= LONGEST_WORD && ordinary.test(word.replace(/['!=]+$/, '')) ? word : MASK,
    );
}
