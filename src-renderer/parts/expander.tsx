import { ChevronRight } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';

interface ExpandButtonProps {
  label: string;
  isOpen: boolean;
  onToggle(isOpen: boolean): void;
}

/** For a row that has other controls, where `<summary>` would swallow them. */
export function ExpandButton({ label, isOpen, onToggle }: ExpandButtonProps): ReactElement {
  return (
    <button type="button" className="bare" aria-label={label} aria-expanded={isOpen} onClick={() => onToggle(!isOpen)}>
      <ChevronRight aria-hidden className="icon chevron" />
    </button>
  );
}

interface DisclosureProps {
  title: ReactNode;
  startsOpen?: boolean;
  children: ReactNode;
}

/** Its content is built only once it is opened. */
export function Disclosure({ title, startsOpen = false, children }: DisclosureProps): ReactElement {
  const [isOpen, setOpen] = useState(startsOpen);
  return (
    <details open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <ChevronRight aria-hidden className="icon chevron" />
        {title}
      </summary>
      {isOpen && children}
    </details>
  );
}

/** A long list is shown a page at a time, so that the screen stays quick. */
export function usePaged<T>(items: readonly T[], page = 50): { shown: readonly T[]; more: ReactNode } {
  const [limit, setLimit] = useState(page);
  const left = items.length - limit;
  // The button stays after the last page, since it has the focus.
  const more = items.length > page && (
    <button type="button" className="more" onClick={() => setLimit(left > 0 ? limit + 4 * page : page)}>
      {left > 0 ? `Show more (${left} left)` : 'Show fewer'}
    </button>
  );
  return { shown: items.slice(0, limit), more };
}
