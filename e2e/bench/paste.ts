import { describeRecipe } from '../../src-main/core/sources/describe.ts';
import { readSource } from '../../src-main/core/sources/read-source.ts';
import { HARD_TEXTS } from '../support/hard-texts.ts';
import { host } from '../support/recipes.ts';
import { median, report, takeTurns } from './pairs.ts';

const [SMALL, LARGE] = [100_000, 1 << 20];
/** 10.5 times the text, with room for the collector of a larger heap. Time that grew with the square would be 110 times. */
const LIMIT = 20;

async function timeToRead(text: string) {
  const started = performance.now();
  const outcome = await readSource(host, text);
  if (outcome.ok) outcome.value.forEach(describeRecipe);
  return performance.now() - started;
}

export async function measurePaste() {
  const rows = [];
  for (const [name, make] of Object.entries(HARD_TEXTS)) {
    const [large, small] = [make(LARGE), make(SMALL)];
    const sides = await takeTurns(
      5,
      () => timeToRead(large),
      () => timeToRead(small),
    );
    rows.push({ name, sides, ms: median(sides[0]), ratio: median(sides[0]) / median(sides[1]) });
  }
  // Under a few milliseconds, a ratio is the timer's noise.
  const steepest = rows.filter(({ ms }) => ms > 20).toSorted((a, b) => b.ratio - a.ratio)[0];
  const slowest = rows.toSorted((a, b) => b.ms - a.ms)[0];
  const shown = [
    ['a README', rows[0]],
    [`the steepest of ${rows.length} hard texts (${steepest.name})`, steepest],
    [`the slowest of them (${slowest.name})`, slowest],
  ];
  for (const [title, { sides }] of shown) report(`Reading 1 MiB: ${title}`, '100 KB of it', sides, 'ms', LIMIT);
}
