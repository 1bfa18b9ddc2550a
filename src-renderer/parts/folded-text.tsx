import { type ReactElement, useState } from 'react';

const FOLDED_CHARACTERS = 150;

/** A stranger's text of any length. `subject` tells its button from the others. */
export function FoldedText({ text, subject }: { text: string; subject: string }): ReactElement {
  const [isOpen, setOpen] = useState(false);
  const flat = text.replace(/\s+/g, ' ');
  if (flat.length <= FOLDED_CHARACTERS) return <p className="muted">{flat}</p>;
  const start = flat.slice(0, FOLDED_CHARACTERS).replace(/ \S{0,30}$/, '');
  const verb = isOpen ? 'Less' : 'More';
  return (
    <p className="muted folded">
      {isOpen ? text : `${start}…`}{' '}
      <button
        type="button"
        className="link"
        aria-label={`${verb} about ${subject}`}
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
      >
        {verb}
      </button>
    </p>
  );
}
