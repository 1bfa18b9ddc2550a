import type { ReactElement, ReactNode } from 'react';

/** One row of a `<dl>`. */
export function Fact({ term, children }: { term: ReactNode; children: ReactNode }): ReactElement {
  return (
    <>
      <dt>{term}</dt>
      <dd>{children}</dd>
    </>
  );
}
