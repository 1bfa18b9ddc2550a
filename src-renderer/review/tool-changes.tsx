import type { ReactElement, ReactNode } from 'react';
import type { Stop } from '../../src-preload/contract.ts';
import { Badge, type Tone } from '../parts/badge.tsx';
import { usePaged } from '../parts/expander.tsx';
import { FoldedText } from '../parts/folded-text.tsx';
import { count, listOf } from '../parts/words.ts';

type ToolChanges = NonNullable<Stop['toolChanges']>[number];

interface ChangeRowProps {
  name: string;
  tone: Tone;
  label: string;
  children: ReactNode;
}

function ChangeRow({ name, tone, label, children }: ChangeRowProps): ReactElement {
  return (
    <li className="row top" aria-label={name}>
      <div className="grow">
        <span className="name">{name}</span>
        {children}
      </div>
      <Badge tone={tone}>{label}</Badge>
    </li>
  );
}

/** Both descriptions are shown whole, since a model obeys every word and the change may be in the last. */
function Differences({ before, after, hasOtherInputs }: ToolChanges['changed'][number]): ReactElement {
  return (
    <>
      {before.isReadOnly !== after.isReadOnly && (
        <p>It {after.isReadOnly ? 'now' : 'no longer'} says that it only reads.</p>
      )}
      {hasOtherInputs && <p>Its inputs have changed.</p>}
      {before.description !== after.description && (
        <dl className="before-after">
          <dt>Before</dt>
          <dd className="muted">{before.description ?? '(no description)'}</dd>
          <dt>After</dt>
          <dd>{after.description ?? '(no description)'}</dd>
        </dl>
      )}
    </>
  );
}

/** How one server's tools differ in the version that is about to replace it. */
export function ToolChangeList({ server, added, removed, changed }: ToolChanges): ReactElement {
  const plainRows = (tools: typeof added, tone: Tone, label: string): ReactElement[] =>
    tools.map(({ name, description }) => (
      <ChangeRow key={name} name={name} tone={tone} label={label}>
        {description && <FoldedText text={description} subject={name} />}
      </ChangeRow>
    ));
  const { shown, more } = usePaged([
    ...plainRows(added, 'info', 'New'),
    ...plainRows(removed, 'quiet', 'Gone'),
    ...changed.map((change) => (
      <ChangeRow key={change.after.name} name={change.after.name} tone="warning" label="Changed">
        <Differences {...change} />
      </ChangeRow>
    )),
  ]);
  const counts = Object.entries({ new: added, gone: removed, changed }).flatMap(([word, { length }]) =>
    length > 0 ? `${length} ${word}` : [],
  );
  return (
    <section className="stack tight" aria-label={`Tools of ${server}`}>
      <h2 className="group">
        {count(added.length + removed.length + changed.length, 'tool')} of {server}: {listOf(counts)}
      </h2>
      <ul className="card rows">{shown}</ul>
      {more}
    </section>
  );
}
