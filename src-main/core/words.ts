export function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? '' : 's'}`;
}

/** Every `add` prints a list, and making an `Intl.ListFormat` would add about 20 ms to it. */
export function listOf(words: readonly string[], type: 'conjunction' | 'disjunction' = 'conjunction'): string {
  if (words.length < 2) return words.join('');
  return `${words.slice(0, -1).join(', ')} ${type === 'conjunction' ? 'and' : 'or'} ${words.at(-1)}`;
}

/** The first few words, and how many more there are. A single one more is named too. */
export function firstFew(words: readonly string[], most: number, more = 'more'): readonly string[] {
  return words.length > most + 1 ? [...words.slice(0, most), `${words.length - most} ${more}`] : words;
}

export function toSnakeCase(key: string): string {
  return key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}

/** How many letters must be added, removed or changed. */
export function editDistance(left: string, right: string): number {
  let row = Array.from({ length: right.length + 1 }, (_, index) => index);
  for (const [line, character] of [...left].entries()) {
    const next = [line + 1];
    for (const [column, other] of [...right].entries()) {
      const swap = (row[column] ?? 0) + (character === other ? 0 : 1);
      next.push(Math.min(swap, (row[column + 1] ?? 0) + 1, (next[column] ?? 0) + 1));
    }
    row = next;
  }
  return row.at(-1) ?? 0;
}
