import type { ReactElement } from 'react';

const FILTER_FROM = 10;

interface FilterBoxProps {
  /** What the list holds, in the plural. */
  of: string;
  total: number;
  filter: string;
  onChange(filter: string): void;
}

export function fitsFilter(text: string, filter: string): boolean {
  return text.toLowerCase().includes(filter.trim().toLowerCase());
}

/** Shown for a long list. It stays while it has text, so that a list which has shrunk can still be seen whole. */
export function FilterBox({ of, total, filter, onChange }: FilterBoxProps): ReactElement | undefined {
  if (total <= FILTER_FROM && filter === '') return undefined;
  return (
    <input
      type="search"
      aria-label={`Filter ${of}`}
      placeholder={`Filter ${total} ${of}`}
      value={filter}
      onChange={({ target }) => onChange(target.value)}
    />
  );
}
