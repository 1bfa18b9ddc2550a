import fc from 'fast-check';
import { parse as parseJsonc } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { describe, expect, test, vi } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { isSubsequence } from '../../../e2e/support/changes.ts';
import {
  choices,
  foreignData,
  ODD,
  saved,
  tapes,
  writeJson,
  writeToml,
  writeYaml,
} from '../../../e2e/support/config-texts.ts';
import { isEmpty, valueAt } from '../formats/data.ts';
import { documentBytes } from '../formats/document.ts';
import { orThrow } from '../problem.ts';
import {
  addEntries,
  entryNamed,
  listEntries,
  openConfig,
  removeEntries,
  removeEntry,
  setEntry,
  updateEntries,
} from './entries.ts';

// To hunt: PROPERTY_RUNS=5000 PROPERTY_SEED=2 npx vitest run entries --testTimeout 0
const RUNS = { numRuns: Number(process.env.PROPERTY_RUNS ?? 40), seed: Number(process.env.PROPERTY_SEED ?? 1) };

const FORMATS = {
  JSON: { format: 'json', write: (data, choose) => writeJson(data, choose, false), read: JSON.parse },
  JSONC: {
    format: 'json',
    accepts: { comments: true, trailingCommas: true },
    write: (data, choose) => writeJson(data, choose, true),
    read: parseJsonc,
  },
  TOML: { format: 'toml', write: writeToml, read: (text) => parseToml(text, { integersAsBigInt: 'asNeeded' }) },
  YAML: { format: 'yaml', write: writeYaml, read: parseYaml },
};

const CONTAINERS = {
  map: { at: ['servers'] },
  'nested map': { at: ['tools', 'servers'] },
  list: { at: ['servers'], nameAt: ['name'] },
  'grouped list': { at: ['servers'], nameAt: ['name'], groupKey: 'insert' },
  'grouped root list': { at: [], nameAt: ['name'], groupKey: 'insert' },
};

const CASES = Object.keys(FORMATS)
  .flatMap((format) => Object.keys(CONTAINERS).map((container) => [format, container]))
  .filter(([format, container]) => format !== 'TOML' || container !== 'grouped root list');

const AWKWARD = ['yes', 'No', 'null', '~', '1_000', '0x1F', '1e3', '1:30', '2001-01-01', '', ' a ', '<<', '=', 'a: b'];
const texts = fc.oneof(
  fc.constantFrom(
    ...AWKWARD,
    'C:\\Users\\new',
    '"""',
    "'''",
    'a\r\nb\n',
    '# x',
    '*/ //',
    '$&',
    '\u0085\u2028\ufeff\x7f',
  ),
  fc.string({ unit: 'binary', maxLength: 8 }),
  fc.string({ maxLength: 8 }),
);
const servers = fc.record(
  {
    name: fc.constant('acme'),
    command: texts,
    args: fc.array(texts, { maxLength: 3 }),
    env: fc.dictionary(texts, texts, { maxKeys: 3, noNullPrototype: true }),
  },
  { requiredKeys: ['name', 'command'], noNullPrototype: true },
);

const OLD = { name: 'acme', command: 'old-command', args: ['one', 'two'], env: { A: 'a', B: 'b' }, timeout: 7654 };

const notesIn = (text) => text.match(/note-\d+;/g) ?? [];

describe.each(CASES)('%s with a %s', (formatName, containerName) => {
  const { write, read, ...facts } = FORMATS[formatName];
  const container = CONTAINERS[containerName];
  const layout = { ...facts, container };
  const dataOf = (text) => read(text.replace(/^\ufeff/, ''));

  function generate(tape, ours?, names?) {
    const choose = choices(tape);
    const others = names ?? ['acme-two', 'files'].slice(0, choose.below(3));
    const list = others.map((name) => ({ name, command: 'other', args: [], extra: foreignData(choose, 1) }));
    if (ours) list.splice(choose.below(list.length + 1), 0, ours);
    const groups = choose.oneIn(3) && list.length > 0 ? [list] : list.map((item) => [item]);
    let data = Object.fromEntries(list.map((item) => [item.name, item]));
    if (container.nameAt) data = container.groupKey ? groups.map((insert) => ({ insert })) : list;
    for (const key of container.at.toReversed()) {
      data = {
        ...(choose.oneIn(2) && { before: foreignData(choose) }),
        ...((!isEmpty(data) || choose.oneIn(3)) && { [key]: data }),
        ...(choose.oneIn(2) && { after: foreignData(choose), last: ODD }),
      };
    }
    return saved(write(data, choose), choose);
  }

  async function open(text) {
    const document = await openConfig(Buffer.from(text), layout);
    if (!document.ok) throw new Error(`${document.problem.message}\n${JSON.stringify(text)}\n${text}`);
    const entries = orThrow(listEntries(document.value, layout));
    return { document: document.value, entries, entry: entries.find(({ name }) => name === 'acme') };
  }

  async function set(text, value) {
    const { document } = await open(text);
    const edited = setEntry(document, layout, 'acme', value);
    if (!edited.ok) throw new Error(`${edited.problem.message}\n${JSON.stringify(text)}\n${text}`);
    return Buffer.from(documentBytes(edited.value)).toString();
  }

  async function expectEntry(text, value) {
    const { entry } = await open(text);
    expect(JSON.stringify(valueAt(dataOf(text), entry.path), sortedKeys)).toBe(JSON.stringify(value, sortedKeys));
  }

  const sortedKeys = (_, value) =>
    typeof value === 'object' && !Array.isArray(value)
      ? Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))
      : value;
  const others = async (text) =>
    (await open(text)).entries.flatMap(({ name, value }) => (name === 'acme' ? [] : [value]));
  const check = (...property) => fc.assert(fc.asyncProperty(...property), { ...RUNS, includeErrorInReport: true });

  test('adding only inserts, once, and removing gives the bytes back', () =>
    check(tapes, servers, async (tape, server) => {
      const before = generate(tape);
      const added = await set(before, server);
      expect(isSubsequence(before, added), `${before}\n=>\n${added}`).toBe(true);
      await expectEntry(added, server);
      expect(await others(added)).toEqual(await others(before));
      expect(await set(added, server)).toBe(added);
      if (!/(?<!\r)\n/.test(before) && before.includes('\r\n')) expect(added).not.toMatch(/(?<!\r)\n/);

      const removed = await set(added, undefined);
      expect(notesIn(removed), `${before}\n=>\n${added}`).toEqual(notesIn(before));
      // Only history can tell an empty map or list that was there from one that we made.
      const parents = [[], ...container.at.map((_, index) => container.at.slice(0, index + 1))];
      const found = parents.map((path) => valueAt(dataOf(before), path));
      if (!found.some((value) => value !== undefined && isEmpty(value))) expect(removed, added).toBe(before);
    }));

  test('removing only deletes, and takes no comment from outside the entry', () =>
    check(tapes, async (tape) => {
      const before = generate(tape, OLD);
      const { document, entry } = await open(before);
      const removed = await set(before, undefined);
      const story = `${before}\n=>\n${removed}`;
      expect((await open(removed)).entry).toBeUndefined();
      expect(await others(removed)).toEqual(await others(before));
      // An emptied block or array of tables has no spelling but `[]` or `{}`.
      const spelled = facts.format !== 'json' && !isSubsequence(removed, before);
      const rest = spelled ? removed.replace(/\s*(\w+ = )?(\[\]|\{\})\s*/g, '') : removed;
      expect(isSubsequence(rest, before), story).toBe(true);

      const own = document.parsed.tokens().filter((token) => entry.path.every((step, at) => token.path?.[at] === step));
      const first = Math.min(...own.map(({ start }) => start));
      const last = Math.max(...own.map(({ end }) => end));
      // Around its first and last token, an entry may still have its own dash and brackets.
      const { text } = document;
      const above = text.slice(0, first).replace(/(-|\{)(\s|&unused|!!map|\{|\?|(#|\/\/).*|\/\*[^*]*\*\/)*$/, '');
      const below = text.slice(last).replace(/^((\s|,|(#|\/\/).*|\/\*[^*]*\*\/)*[\]}]){0,2}.*/, '');
      expect(notesIn(removed), story).toEqual(expect.arrayContaining([...notesIn(above), ...notesIn(below)]));
    }));

  test('an update changes only the field that differs', () =>
    check(tapes, texts, async (tape, command) => {
      const before = generate(tape, OLD);
      const updated = await set(before, { ...OLD, command });
      await expectEntry(updated, { ...OLD, command });
      const [head, tail] = before.split(/["']?old-command["']?/);
      expect([updated.slice(0, head.length), updated.slice(updated.length - tail.length)]).toEqual([head, tail]);
    }));

  test('any update keeps the client’s keys and the other servers', () =>
    check(tapes, servers, async (tape, server) => {
      const before = generate(tape, OLD);
      const value = { ...server, timeout: OLD.timeout };
      const updated = await set(before, value);
      await expectEntry(updated, value);
      expect(await others(updated)).toEqual(await others(before));
      expect(updated).toContain(/timeout["']?\s*[:=]\s*7654/.exec(before)?.[0] ?? '7654');
    }));

  const NAMES = ['acme', 'b', 'c', 'd', 'e'];
  const named = (server, names = NAMES) => names.map((name) => ({ name, value: { ...server, name } }));
  const chosen = fc.shuffledSubarray(NAMES, { minLength: 2, maxLength: 4 });

  test('removing several that were added gives the same bytes as if they had never come', () =>
    check(tapes, chosen, async (tape, names) => {
      const { document } = await open(generate(tape));
      const adding = (some) => orThrow(addEntries(document, layout, named(OLD, some)));
      const rest = NAMES.filter((name) => !names.includes(name));
      expect(orThrow(removeEntries(adding(NAMES), layout, names)).text).toBe(adding(rest).text);
    }));

  test('removing several at once gives the same bytes as one by one, in some order', () =>
    check(tapes, chosen, async (tape, names) => {
      const { document } = await open(generate(tape, OLD, NAMES.slice(1)));
      // An entry whose anchor is in use cannot be removed.
      fc.pre(!/\*a\d/.test(document.text));
      const { text } = orThrow(removeEntries(document, layout, names));
      function leadsThere(now, left) {
        const without = (name) => orThrow(removeEntry(now, layout, entryNamed(now, layout, name), container.at.length));
        if (left.length === 0) return now.text === text;
        return left.some((name, at) => leadsThere(without(name), left.toSpliced(at, 1)));
      }
      expect(leadsThere(document, names), `${names}\n${document.text}\n=>\n${text}`).toBe(true);
    }));

  test('updating several at once gives the same bytes as one by one', () =>
    check(tapes, chosen, servers, async (tape, names, server) => {
      const added = orThrow(addEntries((await open(generate(tape))).document, layout, named(OLD)));
      const single = (now, { name, value }) => orThrow(setEntry(now, layout, name, value));
      const expected = named(server, names).reduce(single, added).text;
      expect(orThrow(updateEntries(added, layout, named(server, names))).text).toBe(expected);
    }));

  test('updating or removing 100 entries takes only a few parses', async () => {
    const names = Array.from({ length: 100 }, (_, index) => `server-${index}`);
    const { document } = await open(generate([0], OLD));
    const added = orThrow(addEntries(document, layout, named(OLD, names)));
    const parse = vi.fn(added.parse);
    const updated = orThrow(updateEntries({ ...added, parse }, layout, named({ ...OLD, command: 'new' }, names)));
    expect(orThrow(removeEntries(updated, layout, names)).text).toBe(document.text);
    expect(parse.mock.calls.length).toBeLessThan(12);
  });
});
