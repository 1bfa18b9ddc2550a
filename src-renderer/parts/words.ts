export const PLATFORMS = { darwin: 'macOS', linux: 'Linux', win32: 'Windows' };

export function count(number: number, noun: string, plural = `${noun}s`): string {
  return `${number} ${number === 1 ? noun : plural}`;
}

/** A long list is cut short. The first frame has lists, and would wait for `Intl.ListFormat` to load. */
export function listOf(names: readonly string[]): string {
  const shown = names.length > 5 ? [...names.slice(0, 4), `${names.length - 4} more`] : names;
  return shown.length > 1 ? `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}` : shown.join('');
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

/** A number of tokens is an estimate, so it gets two digits. */
export function formatTokens(tokens: number): string {
  return tokens.toLocaleString('en', { maximumSignificantDigits: 2 });
}

/** The last step of a path, which is what people call a project. */
export function folderName(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path;
}
