export function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? '' : 's'}`;
}

/** Every `add` prints a list, and making an `Intl.ListFormat` would add about 20 ms to it. */
export function listOf(words: readonly string[], type: 'conjunction' | 'disjunction' = 'conjunction'): string {
  if (words.length < 2) return words.join('');
  return `${words.slice(0, -1).join(', ')} ${type === 'conjunction' ? 'and' : 'or'} ${words.at(-1)}`;
}

export function toSnakeCase(key: string): string {
  return key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}
