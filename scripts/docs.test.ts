import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { exportedNames, PAGES, read, regenerated } from './docs.ts';
import { ROOT } from './electron-runtime.ts';

const unindented = (text: string) => `\n${text.replace(/^ +/gm, '')}`;
const prose = (page: string) => read(page).replace(/^```.*?^```/gms, '');

/** As GitHub makes them from the headings. */
function anchorsOf(page: string) {
  const headings = [...prose(page).matchAll(/^#+ (.+)/gm)].map(([, heading]) => heading.toLowerCase());
  return headings.map((heading) => heading.replace(/[^\w -]/g, '').replaceAll(' ', '-'));
}

test.each(PAGES)('%s is as `npm run docs` leaves it', async (page) => {
  expect(read(page)).toBe(await regenerated(page));
});

test.each(PAGES)('every relative link in %s leads to a file and a heading', (page) => {
  const broken = [...prose(page).matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)/g)].filter(([, path, anchor]) => {
    const target = path ? join(dirname(page), path) : page;
    return !fs.existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

// The package tests build and run the files that these pages quote.
test.each(['docs/vendors.md', 'docs/library.md'])('every snippet in %s is in the file that it names', (page) => {
  const snippets = [...read(page).matchAll(/(?:<!-- from (\S+) -->\n+)?```(?:tsx?|js|json)\n(.*?)```/gs)];
  expect(snippets.length).toBeGreaterThan(2);
  for (const [, file, code] of snippets) {
    expect(file, `no file is named above:\n${code}`).toMatch(/^(examples|e2e\/packages)\//);
    for (const part of code.split(/^ *\/\/ …\n/m)) expect(unindented(read(file))).toContain(unindented(part));
  }
});

test('docs/library.md names every export', () => {
  const names = exportedNames();
  const page = read('docs/library.md');
  expect(names).toEqual(expect.arrayContaining(['planAdd', 'Outcome', 'attach', 'SetupTheme']));
  expect(names.filter((name) => !new RegExp(`\`<?${name}\\b`).test(page))).toEqual([]);
});
