import { type KeyboardEvent, type ReactElement, type ReactNode, useId } from 'react';

export interface Tab<Id extends string> {
  id: Id;
  title: string;
  /** Follows the title, as in “Tools 3 of 5”. */
  count?: number | string;
  panel: ReactNode;
}

interface TabsProps<Id extends string> {
  label: string;
  tabs: readonly Tab<Id>[];
  /** The first tab stands in for one that is not there. */
  chosen: Id | undefined;
  onChoose(id: Id): void;
}

/** The list is one stop for the Tab key, and the arrow keys move within it. Only the chosen panel is built. */
export function Tabs<Id extends string>({ label, tabs, chosen, onChoose }: TabsProps<Id>): ReactElement {
  const prefix = useId();
  const current = tabs.find(({ id }) => id === chosen) ?? tabs[0];

  function move(event: KeyboardEvent<HTMLElement>): void {
    const at = current ? tabs.indexOf(current) : 0;
    const next = { ArrowLeft: at - 1, ArrowRight: (at + 1) % tabs.length, Home: 0, End: -1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    const button = [...event.currentTarget.querySelectorAll('button')].at(next);
    button?.focus();
    button?.click();
  }

  return (
    <div className="stack close">
      <div className="tabs" role="tablist" aria-label={label} onKeyDown={move}>
        {tabs.map((tab) => (
          <button
            key={tab.id}
            id={prefix + tab.id}
            type="button"
            role="tab"
            aria-selected={tab === current}
            aria-controls={tab === current ? `${prefix}panel` : undefined}
            tabIndex={tab === current ? 0 : -1}
            onClick={() => onChoose(tab.id)}
          >
            {tab.count === undefined ? tab.title : `${tab.title} ${tab.count}`}
          </button>
        ))}
      </div>
      {current && (
        <div key={current.id} id={`${prefix}panel`} role="tabpanel" aria-labelledby={prefix + current.id}>
          {current.panel}
        </div>
      )}
    </div>
  );
}
