// A literal with Unicode classes costs milliseconds whenever its file loads, so this is built on first use.
const INVISIBLE = String.raw`(?![\t\n\u200c\u200d])[\p{Cc}\p{Cf}\u2028\u2029]`;

function spellOut(character: string): string {
  return `⟨U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}⟩`;
}

/** Spells out characters that would hide text, reorder it or control a terminal. */
export function showInvisible(text: string): string {
  if (!/[^\t\n -~•‘’“”…]/.test(text)) return text;
  return text.replace(new RegExp(INVISIBLE, 'gu'), spellOut);
}

/** Also spells out line breaks, with which a name could fake lines of our output. */
export function showOnOneLine(text: string): string {
  return showInvisible(text).replaceAll('\n', spellOut);
}
