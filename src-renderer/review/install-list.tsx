import type { ReactElement } from 'react';
import type { PlanView } from '../../src-preload/contract.ts';
import { PathText } from '../parts/path-text.tsx';
import { formatSize } from '../parts/words.ts';

/** The runtimes, packages and bundles that go with a removal. */
export function InstallList({ installs = [] }: Pick<PlanView, 'installs'>): ReactElement | null {
  if (installs.length === 0) return null;
  return (
    <section aria-label="Installed files">
      <div className="section-head">
        <h2 className="group grow">Installed files</h2>
      </div>
      <ul className="card rows">
        {installs.map(({ id, name, version, folder, bytes, data }) => (
          <li key={id} className="row top">
            <div className="grow">
              <span className="name">
                {name} {version}
              </span>
              <p className="code muted">
                <PathText path={folder} />
              </p>
              {data.length > 0 && (
                <div className="stack tight">
                  <p>It stays, because it has the only copy of this data:</p>
                  <pre className="output">{data.map((path) => path.slice(folder.length + 1)).join('\n')}</pre>
                </div>
              )}
            </div>
            <span className="whole muted">{data.length > 0 ? 'Stays' : `To be deleted, ${formatSize(bytes)}`}</span>
          </li>
        ))}
      </ul>
    </section>
  );
}
