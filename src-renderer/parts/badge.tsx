import { Check, Circle, Info, LoaderCircle, Minus, TriangleAlert, X } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';

export type Tone = 'good' | 'present' | 'info' | 'warning' | 'error' | 'quiet' | 'busy';

/** What a badge says. */
export interface Status {
  tone: Tone;
  label: string;
}

// Each tone has its own symbol, so that colour is never the only sign.
const ICONS = {
  good: Check,
  present: Circle,
  info: Info,
  warning: TriangleAlert,
  error: X,
  quiet: Minus,
  busy: LoaderCircle,
};

export function ToneIcon({ tone }: { tone: Tone }): ReactElement {
  const Icon = ICONS[tone];
  return <Icon aria-hidden className={`icon icon-${tone}`} />;
}

export function Badge({ tone, children }: { tone: Tone; children: ReactNode }): ReactElement {
  return (
    <span className={`badge tone-${tone}`}>
      <ToneIcon tone={tone} />
      {children}
    </span>
  );
}
