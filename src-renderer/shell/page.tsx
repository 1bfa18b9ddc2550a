import { ChevronLeft } from 'lucide-react';
import { type ReactElement, type ReactNode, useEffect, useRef } from 'react';
import { useFlow } from '../flow/store.ts';
import { Notice } from '../parts/notice.tsx';
import { useSetupProps } from '../state/props.ts';

interface PageProps {
  title: string;
  /** The page that this one is part of. */
  parent?: { label: string; onOpen(): void };
  /** Changes to it are announced. */
  lead: ReactNode;
  /** Controls beside the title. */
  tools?: ReactNode;
  /** The left of the footer. */
  summary?: ReactNode;
  actions?: ReactNode;
  /** Makes Enter, and the submit button among the actions, go on. */
  onSubmit?(): void;
  children?: ReactNode;
}

export function Page({ title, parent, lead, tools, summary, actions, onSubmit, children }: PageProps): ReactElement {
  const props = useSetupProps();
  const heading = useRef<HTMLHeadingElement>(null);
  const { hasMoved } = useFlow().flow;
  // Focus follows the user from step to step, but is not taken from a host when the wizard first appears.
  useEffect(() => {
    if (hasMoved) heading.current?.focus();
  }, [hasMoved]);

  return (
    <main>
      <form
        className="page"
        noValidate
        onSubmit={(event) => {
          event.preventDefault();
          // Enter in a dialog must not move the page behind it on.
          if (!event.currentTarget.querySelector('dialog[open]')) onSubmit?.();
        }}
      >
        <div className="content">
          <div className="stack">
            {!hasMoved && props.notice && <Notice tone="info">{props.notice}</Notice>}
            <div className="page-head">
              <div>
                {parent && (
                  <button
                    type="button"
                    className="link parent"
                    aria-label={`Back to ${parent.label}`}
                    onClick={parent.onOpen}
                  >
                    <ChevronLeft aria-hidden className="icon" />
                    {parent.label}
                  </button>
                )}
                <h1 ref={heading} tabIndex={-1}>
                  {title}
                </h1>
              </div>
              <p className="lead" aria-live="polite">
                {lead}
              </p>
              {tools && <div className="actions">{tools}</div>}
            </div>
            {children}
          </div>
        </div>
        {actions && (
          <div className="footer">
            <div className="summary muted" role="status">
              {summary}
            </div>
            <div className="actions">{actions}</div>
          </div>
        )}
      </form>
    </main>
  );
}
