import type { ReactElement } from 'react';
import type { Problem } from '../../src-preload/contract.ts';
import { Notice } from './notice.tsx';

const MOST_SHOWN = 8;

/** Who keeps a key in plain text although the keychain is used, in one notice. */
export function PlainCopies({ problems = [] }: { problems?: readonly Problem[] }): ReactElement | null {
  const lines = [...new Set(problems.filter(({ code }) => code === 'key-stays-plain').map(({ message }) => message))];
  if (lines.length === 0) return null;
  return (
    <Notice tone="warning">
      <strong>Not every file can do without the key.</strong> Do not share these files.
      {lines.slice(0, MOST_SHOWN).map((line) => (
        <span key={line} className="own-line">
          {line}
        </span>
      ))}
      {lines.length > MOST_SHOWN && `And ${lines.length - MOST_SHOWN} more. Each server’s page names its own.`}
    </Notice>
  );
}
