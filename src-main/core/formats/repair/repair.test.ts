import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { documentBytes, openDocument } from '../document.ts';
import { renderInline } from '../toml/render.ts';
import { repairText } from './repair.ts';

const STRICT = { format: 'json', accepts: {} } as const;
const plain = (data) => JSON.parse(JSON.stringify(data));
const textOf = (repaired) => repaired && Buffer.from(documentBytes(repaired.document)).toString();

const WORDS = [
  'npx',
  '-y',
  '',
  'a b',
  'a, b',
  'say "hi"',
  '"a": "b"',
  'the “best” one',
  'it’s',
  'https://a.test/#b',
  '// no',
  '\\d+',
  'a\nb',
  'größe',
  '{"a":1}',
  ']',
];
const PATHS = [
  'C:\\Users\\sam\\new',
  'C:\\temp\\new',
  'D:\\',
  'C:\\Program Files\\nodejs\\node.exe',
  '\\\\nas\\team\\x',
  '.\\build\\run.js',
  '--dir=C:\\data',
  'build\\new',
];
const word = fc.constantFrom(...WORDS, ...PATHS);
const entry = fc.record(
  {
    command: word,
    args: fc.array(word, { maxLength: 4 }),
    env: fc.dictionary(fc.constantFrom('A', 'B'), word),
    timeout: fc.nat(99),
    on: fc.boolean(),
  },
  { requiredKeys: ['command'] },
);
const servers = fc.dictionary(fc.constantFrom('a', 'b', 'c'), entry, { minKeys: 1 }).map(plain);

function asToml(data) {
  const value = (item) => (typeof item === 'object' ? renderInline(item) : JSON.stringify(item));
  const lines = ([name, fields]) => [
    `[servers.${name}]`,
    ...Object.entries(fields).map(([key, item]) => `${key} = ${value(item)}`),
  ];
  return `${Object.entries(data).flatMap(lines).join('\n')}\n`;
}

/** Changes one match, outside of strings unless it is a whole string. */
function atOne(text, pick, isWanted, change) {
  const found = [...text.matchAll(/"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|[,\]}\n]/g)].filter(([token]) => isWanted(token));
  const { 0: token, index } = found[pick % found.length] ?? { 0: '', index: -1 };
  return index === -1 ? text : text.slice(0, index) + change(token) + text.slice(index + token.length);
}

const isString = (token) => token.startsWith('"');
const isPath = (token) => PATHS.some((path) => token === JSON.stringify(path));
const SLIPS = {
  'a missing comma': (text, pick) =>
    atOne(
      text,
      pick,
      (token) => token === ',',
      () => '',
    ),
  'a doubled comma': (text, pick) =>
    atOne(
      text,
      pick,
      (token) => token === ',',
      () => ',,',
    ),
  'a trailing comma': (text, pick) =>
    atOne(
      text,
      pick,
      (token) => /^[\]}]$/.test(token),
      (token) => `,${token}`,
    ),
  'curly quotes': (text, pick) => atOne(text, pick, isString, (token) => `“${token.slice(1, -1)}”`),
  'one curly quote': (text, pick) => atOne(text, pick, isString, (token) => `${token.slice(0, -1)}”`),
  'curly quotes throughout': (text) => text.replace(/(?<=^|[\s[{:,])"/g, '“').replaceAll('"', '”'),
  'unescaped paths': (text) =>
    text.replace(/"(?:[^"\\\n]|\\.)*"/g, (token) => (isPath(token) ? `"${JSON.parse(token)}"` : token)),
  'a comment': (text, pick) =>
    atOne(
      text,
      pick,
      (token) => token === '\n',
      () => ' // mine, "yes"\n',
    ),
};
const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');

describe.each([
  ['json', (data) => JSON.stringify({ servers: data }, null, 2), 0.55],
  ['json', (data) => JSON.stringify({ servers: data }), 0.4],
  ['toml', asToml, 0.2],
] as const)('%s, layout %#', (format, write, leastShare) => {
  test('a repair gives the original data, or is not offered', async () => {
    const options = { format, accepts: {} };
    const slipsOfAnyOrder = fc.array(fc.tuple(fc.constantFrom(...Object.keys(SLIPS)), fc.nat(500)), {
      minLength: 1,
      maxLength: 2,
    });
    // Once a string has lost its quotes or escapes, the other typos could no longer tell that they are inside it.
    const isOfStrings = ([typo]) => Number(/curly|paths/.test(typo));
    const typos = slipsOfAnyOrder
      .map((chosen) => chosen.toSorted((a, b) => isOfStrings(a) - isOfStrings(b)))
      .filter(([first, second]) => !isOfStrings(first) || !second || second[0] === 'curly quotes throughout');
    const tally = { broken: 0, repaired: 0 };
    const property = fc.asyncProperty(servers, typos, fc.nat(5), async (data, chosen, encoding) => {
      const original = write(data);
      const texts = [original];
      for (const [typo, pick] of chosen) texts.push(SLIPS[typo](texts.at(-1), pick));
      // A typo that leaves other valid data behind cannot be seen by anyone.
      for (const text of [...texts.slice(1), ...chosen.map(([typo, pick]) => SLIPS[typo](original, pick))])
        fc.pre(!(await openDocument(Buffer.from(text), options)).ok);
      const repaired = await repairText(encoding === 0 ? utf16(texts.at(-1)) : Buffer.from(texts.at(-1)), options);
      tally.broken++;
      if (!repaired) return;
      tally.repaired++;
      expect(plain(repaired.document.parsed.data), texts.at(-1)).toEqual({ servers: data });
    });
    await fc.assert(property, {
      seed: Number(process.env.PATCHBAY_SEED ?? 12),
      numRuns: Number(process.env.PATCHBAY_RUNS ?? 600),
    });
    expect(tally.repaired / tally.broken).toBeGreaterThan(leastShare);
  });
});

test.each([
  ['json', '{\n  "a": 1\n  "b": 2\n}', '{\n  "a": 1,\n  "b": 2\n}'],
  ['json', '{\r\n  "a": [1, 2,],\r\n},\r\n', '{\r\n  "a": [1, 2]\r\n}\r\n'],
  ['json', '{\n  // mine\n  "a": 1 /* b */\n  # c\n}', '{\n  "a": 1\n}'],
  ['json', '{“a”: "the “best” one"}', '{"a": "the “best” one"}'],
  ['json', '["C:\\Users\\new\\", "C:\\temp", "C:\\\\done"]', '["C:\\\\Users\\\\new\\\\", "C:\\\\temp", "C:\\\\done"]'],
  ['json', ' \n', '{}\n'],
  ['toml', 'a = “b” # “c”\nd = ["C:\\Users" "e"]\n', 'a = "b" # “c”\nd = ["C:\\\\Users", "e"]\n'],
  ['toml', 'a = [\n  "b"\n  "c",,\n]\n', 'a = [\n  "b",\n  "c",\n]\n'],
  ['yaml', 'a: "C:\\Users\\sam" # mine\n', 'a: "C:\\\\Users\\\\sam" # mine\n'],
])('%s %j is repaired with the smallest splice', async (format, text, wanted) => {
  expect(textOf(await repairText(Buffer.from(text), { format, accepts: {} }))).toBe(wanted);
});

test.each([
  '{"a": {"b": ["c',
  '{"a": {"b": 1}',
  '{"a": 1}{"b": 2}',
  '{"a": "say "hi" there"}',
  '{"a": "\\d+"}',
  '{"a": ["b", , "c"]}',
  '{"a": , "b": 1}',
  '{"a": 1 "a": 2}',
  '{"a": “the “best” one”}',
  '{"a": "C:\\Users", "b": "build\\new"}',
])('%j is not guessed at', async (text) => {
  expect(await repairText(Buffer.from(text), STRICT)).toBeUndefined();
});

test('UTF-16 of either order is read, and one that was cut in half a character is not', async () => {
  const text = '{"a": "größe"}\r\n';
  expect(textOf(await repairText(utf16(text), STRICT))).toBe(text);
  expect(textOf(await repairText(utf16(text).swap16(), STRICT))).toBe(text);
  expect(await repairText(utf16(text).subarray(0, -1), STRICT)).toBeUndefined();
});
