import type { ReactElement } from 'react';

interface RevealButtonProps {
  /** What it shows, for a screen reader. */
  label: string;
  isRevealed: boolean;
  onToggle(isRevealed: boolean): void;
}

export function RevealButton({ label, isRevealed, onToggle }: RevealButtonProps): ReactElement {
  const verb = isRevealed ? 'Hide' : 'Show';
  return (
    <button type="button" className="link beside" aria-label={`${verb} ${label}`} onClick={() => onToggle(!isRevealed)}>
      {verb}
    </button>
  );
}
