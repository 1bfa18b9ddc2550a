const PLURALS = new Intl.PluralRules('en');
const LISTS = new Intl.ListFormat('en-GB');

export const PLATFORMS = { darwin: 'macOS', linux: 'Linux', win32: 'Windows' };

export function count(number: number, noun: string, plural = `${noun}s`): string {
  return `${number} ${PLURALS.select(number) === 'one' ? noun : plural}`;
}

/** A long list is cut short. */
export function listOf(names: readonly string[]): string {
  return LISTS.format(names.length > 5 ? [...names.slice(0, 4), `${names.length - 4} more`] : names);
}

export function formatTime(iso: string): string {
  return new Date(iso).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
}

/** Such as “Starts, 10:42”. The date is added unless it is today's. */
export function withTime(label: string, iso: string | undefined): string {
  if (iso === undefined) return label;
  const time = new Date(iso);
  const day = time.toDateString() === new Date().toDateString() ? {} : ({ day: 'numeric', month: 'short' } as const);
  return `${label}, ${time.toLocaleString(undefined, { ...day, hour: 'numeric', minute: '2-digit' })}`;
}

export function formatSize(bytes: number): string {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} KB` : `${Math.ceil(bytes / 1e6)} MB`;
}

/** Whether the engine has hidden a part of this text. */
export function isMasked(text: string): boolean {
  return text.includes('•');
}

const ROUGHLY = new Intl.NumberFormat('en', { maximumSignificantDigits: 2 });

/** A number of tokens is an estimate, so it gets two digits. */
export function formatTokens(tokens: number): string {
  return ROUGHLY.format(tokens);
}

/** The last step of a path, which is what people call a project. */
export function folderName(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path;
}
