import fc from 'fast-check';
import { parse as parseJsonc } from 'jsonc-parser';
import { expect, test } from 'vitest';
import {
  choices,
  foreignData,
  ODD,
  tapes,
  writeJson,
  writeToml,
  writeYaml,
} from '../../../e2e/support/config-texts.ts';
import { orThrow } from '../problem.ts';
import { updateValues } from './batch.ts';
import { documentBytes, editDocument, openDocument, removeWithParents } from './document.ts';
import { skimJson } from './json/skim.ts';

const RUNS = { numRuns: 10 * Number(process.env.PROPERTY_RUNS ?? 60), seed: Number(process.env.PROPERTY_SEED ?? 1) };
const OPTIONS = { accepts: { comments: true, trailingCommas: true }, focus: ['servers'] };
const OURS = { path: ['servers', 'acme'], value: { command: 'x' } };

const open = (format, text) => openDocument(Buffer.from(text), { ...OPTIONS, format });
const textOf = (outcome) => Buffer.from(documentBytes(orThrow(outcome))).toString();
const sample = (choose) => ({
  before: foreignData(choose),
  servers: { files: { a: ODD } },
  after: foreignData(choose),
});

const JUNK = [
  ...'{}[]",:\\/*#\'=.-+0eE_ \t\n\r\0\v\u00a0\u2028\ufeff“&!|>?%',
  '',
  '',
  '//',
  '/*',
  '\\u',
  '---\n',
  '<<: ',
];
const typos = fc.array(fc.tuple(fc.nat(9999), fc.nat(2), fc.constantFrom(...JUNK)), { maxLength: 3 });
const mutated = (text, changes) =>
  changes.reduce((result, [place, length, junk]) => {
    const at = place % (result.length + 1);
    return result.slice(0, at) + junk + result.slice(at + length);
  }, text);

function isStrictJson(text) {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return text.trim() === '';
  }
}

test('skimming agrees with JSON.parse and jsonc-parser', async () => {
  const verdicts = new Set();
  const property = fc.asyncProperty(tapes, fc.boolean(), typos, async (tape, lenient, changes) => {
    const choose = choices(tape);
    const text = mutated(writeJson(sample(choose), choose, lenient), changes);
    const skim = await skimJson(text);
    if (skim.problem?.code === 'duplicate-key') return;
    const errors = [];
    parseJsonc(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    const isStrict = skim.ok && (skim.value.firstComment ?? skim.value.firstTrailingComma) === undefined;
    expect([skim.ok, isStrict], text).toEqual([errors.length === 0, isStrictJson(text)]);
    verdicts.add(`${skim.ok} ${isStrict}`);
  });
  await fc.assert(property, { ...RUNS, includeErrorInReport: true });
  expect(verdicts.size).toBe(3);
});

test.each([
  ['json', (data, choose) => writeJson(data, choose, true)],
  ['toml', writeToml],
  ['yaml', writeYaml],
])('damaged %s gives a problem with a place, and never a crash', (format, write) => {
  const property = fc.asyncProperty(tapes, typos, async (tape, changes) => {
    const choose = choices(tape);
    const opened = await open(format, mutated(write(sample(choose), choose), changes));
    const added = opened.ok ? editDocument(opened.value, [OURS]) : opened;
    const outcome = added.ok ? removeWithParents(added.value, OURS.path, 0) : added;
    expect(outcome.ok || (outcome.problem.line > 0 && outcome.problem.column > 0)).toBe(true);
  });
  return fc.assert(property, { ...RUNS, includeErrorInReport: true });
});

test('a file with folded values is edited like a small one', () => {
  const large = `["$& é🎉\\udfff0",\n${'{"a": "b"},\n'.repeat(2000)}1]`;
  const property = fc.asyncProperty(tapes, async (tape) => {
    const choose = choices(tape);
    const small = writeJson(
      { first: 'LARGE', ...sample(choose), ...(choose.oneIn(2) && { last: 'LARGE' }) },
      choose,
      true,
    );
    const grown = (text) => text.replaceAll('"LARGE"', () => large);
    const [plain, folded] = [orThrow(await open('json', small)), orThrow(await open('json', grown(small)))];
    expect(folded.folds.size).toBeGreaterThan(0);
    const edits = [OURS, { path: ['servers', 'files'] }, { path: ['added'], value: [1] }];
    expect(textOf(editDocument(folded, edits))).toBe(grown(textOf(editDocument(plain, edits))));
  });
  return fc.assert(property, { ...RUNS, numRuns: RUNS.numRuns / 10 });
});

const append = (index) => (document) =>
  editDocument(document, [{ path: ['s', index], value: { a: 1 }, anyPlace: true }]);
const drop = (index) => (document) => removeWithParents(document, ['s', index], 0);
const update = (value) => (document) => updateValues(document, [{ path: ['s'], value }]);

test.each([
  ['a typed-out null stays as a comment', 'yaml', 's: ~\n', append(0), 's: # ~\n  - a: 1\n'],
  ['so does a null document', 'yaml', 'null\n', append(0), '# null\ns:\n  - a: 1\n'],
  ['an anchor on an empty value stays', 'yaml', 's: &x\n', append(0), 's: &x\n  - a: 1\n'],
  ['a bare flow key gets a value', 'yaml', '{s}', append(0), '{s: [{ a: 1 }]}'],
  ['a last block scalar gains no line break', 'yaml', 'r: |\n  x', append(0), 's:\n  - a: 1\nr: |\n  x'],
  ['nor does one in the list', 'yaml', 's:\n- |\n  x', append(1), 's:\n- a: 1\n- |\n  x'],
  ['nor does it lose one', 'yaml', 'r: |\n  x\ns:\n- a: 1', drop(0), 'r: |\n  x\n'],
  ['nor does it swallow a comment', 'yaml', 'r: |\n  x\ns:\n  - a: 1\n  # c\n', drop(0), 'r: |\n  x\n# c\n'],
  ['an emptied root list stays a list', 'yaml', '- a: 1\n', (document) => removeWithParents(document, [0], 0), '[]\n'],
  ['a tagged list can be emptied', 'yaml', 'r: 1\ns: !!seq\n- a: 1\n', drop(0), 'r: 1\n'],
  [
    'an alias is written out, not edited',
    'yaml',
    'e: &e {a: 1}\ns:\n  e: *e\n',
    update({ e: { a: 2 } }),
    'e: &e {a: 1}\ns:\n  e:\n    a: 2\n',
  ],
  ['mixed line ends stay', 'yaml', 'r: 1\r\ns:\n- x\nz: 1\n', append(1), 'r: 1\r\ns:\n- x\n- a: 1\nz: 1\n'],
  ['an array of tables is started', 'toml', 'r = 1\n', append(0), 'r = 1\n\n[[s]]\na = 1\n'],
  ['and continued', 'toml', '[[s]]\n[s.e]\n[z]\n', append(1), '[[s]]\n[s.e]\n\n[[s]]\na = 1\n[z]\n'],
  ['and replaced', 'toml', '[s]\nb = 1\n[[s.a]]\n', update({ b: 1, a: 'x' }), '[s]\nb = 1\na = "x"\n'],
])('%s', async (_, format, before, edit, after) => {
  expect(textOf(edit(orThrow(await open(format, before))))).toBe(after);
});
