import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { PLAIN_APP, vendorApp, withAdviceFor } from './wording.ts';

test('a vendor’s user gets other advice, and every other text stays as it is', () => {
  const problem = { code: 'secret-in-plain-text', message: 'Patchbay has a key.', hint: 'Use a reference.' };
  const plan = { names: ['Patchbay'], steps: [{ warnings: [problem, { ...problem, code: 'constructor' }] }] };
  expect(withAdviceFor(PLAIN_APP, plan)).toEqual(plan);
  expect(withAdviceFor(vendorApp('Acme'), plan)).toEqual({
    names: ['Patchbay'],
    steps: [
      {
        warnings: [
          { ...problem, hint: 'Do not share them.' },
          { ...problem, code: 'constructor' },
        ],
      },
    ],
  });
});

test('no message of the core has the app’s name written into it, since a vendor’s installer shows them too', () => {
  const core = path.join(import.meta.dirname, '..');
  const sources = fs.readdirSync(core, { recursive: true }).filter((name) => /(?<!\.test)\.ts$/.test(name));
  const naming = sources.filter((name) =>
    /^(?!\s*(\/\/|\/?\*)).*(?<![/\w])(Patchbay(?![/\w])|`patchbay )/m.test(
      fs.readFileSync(path.join(core, name), 'utf8'),
    ),
  );
  // The default name, a comment in the launcher's own code, and Patchbay's own `App`.
  expect(naming.map((name) => path.basename(name)).sort()).toEqual(['host.ts', 'npm-launcher.ts', 'wording.ts']);
});
