import fs from 'node:fs';
import { createRequire } from 'node:module';
import { describe, expect, test } from 'vitest';
import { frozenPath, RELEASES, readFrozen } from './releases.ts';
import { inputBreaks, outputBreaks } from './schema-breaks.ts';

const require = createRequire(import.meta.url);

/** Every other schema describes only an output. A report is written, and later opened. */
const COMPARISONS = {
  // A manifest must fit one of the versions, and the fields that stand beside them.
  'setup.json': [
    (was, { anyOf }) => inputBreaks(was, { anyOf }),
    (was, { anyOf: _, ...fields }) => inputBreaks(was, fields),
  ],
  'companion-request.json': [inputBreaks],
  'report.json': [inputBreaks, outputBreaks],
};

describe.each(RELEASES)('the schemas of %s', (release) => {
  test.each(fs.readdirSync(frozenPath(release, 'schemas')))('%s still holds', (name) => {
    const was = readFrozen(release, `schemas/${name}`);
    const now = require(`patchbay/schemas/${name}`);
    expect((COMPARISONS[name] ?? [outputBreaks]).flatMap((compare) => compare(was, now))).toEqual([]);
  });
});
