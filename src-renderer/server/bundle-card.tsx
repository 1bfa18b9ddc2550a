import type { ReactElement } from 'react';
import type { BundleInfo } from '../../src-preload/contract.ts';
import { Disclosure } from '../parts/expander.tsx';
import { Fact } from '../parts/fact.tsx';
import { count } from '../parts/words.ts';

/** Who a bundle says it is from, and what Patchbay can and cannot tell of that. */
export function BundleCard({ bundle }: { bundle: BundleInfo }): ReactElement {
  const { version, author, website, tools, origin, sha256, isHashChecked, hasSignature } = bundle;
  return (
    <section className="understood" aria-label="About this bundle">
      <dl className="card padded">
        <Fact term="Author">
          <span className="name">{author ?? 'Not named'}</span> <span className="muted">{website}</span>
          <p className="help">
            {hasSignature ? 'It has a signature, which Patchbay does not check.' : 'It has no signature.'} The name is
            the bundle’s own claim, and it will run with your rights. Go on only if you trust where you got it.
          </p>
        </Fact>
        <Fact term="Version">{version || 'Not given'}</Fact>
        <Fact term="From">
          <code>{origin}</code>
          <Disclosure title={isHashChecked ? 'Its SHA-256 is the one that the server.json lists' : 'Its SHA-256'}>
            <code>{sha256}</code>
          </Disclosure>
        </Fact>
        <Fact term="Tools">
          {tools.length === 0 ? (
            'It lists none.'
          ) : (
            <Disclosure title={`It lists ${count(tools.length, 'tool')}`} startsOpen={tools.length <= 3}>
              <ul className="small">
                {[...new Map(tools.map((tool) => [tool.name, tool])).values()].map(({ name, description }) => (
                  <li key={name}>
                    <code>{name}</code> <span className="muted">{description}</span>
                  </li>
                ))}
              </ul>
            </Disclosure>
          )}
        </Fact>
      </dl>
    </section>
  );
}
