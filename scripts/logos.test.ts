// The renderer may not import the catalog, so the two are compared here.
import { expect, test } from 'vitest';
import { BUILT_IN_AGENTS } from '../src-main/core/catalog/built-in.ts';
import { LOGOS } from '../src-renderer/parts/logos.ts';

test('every logo belongs to an agent in the catalog', () => {
  const ids = BUILT_IN_AGENTS.map(({ id }) => id);
  expect([...LOGOS.keys()].filter((id) => !ids.includes(id))).toEqual([]);
});

test('the logos are small data URLs that can be quoted in a style', () => {
  const urls = [...LOGOS.values()].map(({ url }) => url);
  for (const url of urls) expect(url).toMatch(/^data:image\/svg\+xml[^"\\\n]+$/);
  expect(urls.join('').length).toBeLessThan(60_000);
});
