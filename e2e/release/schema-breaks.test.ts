import { expect, test } from 'vitest';
import { inputBreaks, outputBreaks } from './schema-breaks.ts';

const text = { type: 'string' };
const number = { type: 'number' };
const oneOfTexts = (...values: string[]) => ({ type: 'string', enum: values });
const list = (items: object) => ({ type: 'array', items });
const open = (properties: object, ...required: string[]) => ({ type: 'object', properties, required });
const closed = (properties: object, ...required: string[]) => ({
  ...open(properties, ...required),
  additionalProperties: false,
});
const map = (values: object) => ({ type: 'object', additionalProperties: values });
const version = (value: number, fields: object) =>
  closed({ version: { ...number, const: value }, ...fields }, 'version');
const V1 = version(1, { a: text });

test.each([
  ['a description', text, { ...text, description: 'A name.' }, []],
  ['a new optional field', closed({ a: text }), closed({ a: text, b: text }), []],
  ['a field that becomes optional', open({ a: text }, 'a'), open({ a: text }), []],
  ['a new value', oneOfTexts('a'), oneOfTexts('a', 'b'), []],
  ['an enum that opens', oneOfTexts('a'), text, []],
  ['a second type', text, { type: ['string', 'number'] }, []],
  ['a looser limit', { ...text, minLength: 2, maxLength: 5 }, { ...text, minLength: 1, maxLength: 6 }, []],
  ['a second version in anyOf', V1, { anyOf: [version(2, { b: text }), V1] }, []],
  ['a second version in oneOf', V1, { oneOf: [version(2, { b: text }), V1] }, []],
  ['a replaced version', V1, version(2, { a: text }), ['refuses $.version = 1']],
  ['a narrowed first version', V1, { oneOf: [version(2, { a: text }), version(1, {})] }, ['refuses $.a']],
  ['branches that overlap', V1, { oneOf: [V1, open({})] }, ['refuses $, which may fit several of oneOf']],
  ['a lost branch', { anyOf: [text, number] }, text, ['refuses $ as number']],
  ['a lost field', open({ a: text }), open({}), ['refuses $.a']],
  ['a required field', open({ a: text }), open({ a: text }, 'a'), ['refuses $ without a']],
  ['an object that closes', open({}), closed({}), ['refuses $.*']],
  ['a lost value', list(oneOfTexts('a', 'b')), list(oneOfTexts('a')), ['refuses $[] = "b"']],
  ['a text that becomes an enum', text, oneOfTexts('a'), ['refuses $ against const "a"']],
  ['whole numbers only', map(number), map({ type: 'integer' }), ['refuses $.* as number']],
  ['a new limit', text, { ...text, minLength: 1 }, ['refuses $ against minLength 1']],
  ['a tighter limit', { ...text, maxLength: 5 }, { ...text, maxLength: 4 }, ['refuses $ against maxLength 4']],
  ['another pattern', { ...text, pattern: 'a' }, { ...text, pattern: 'b' }, ['refuses $ against pattern "b"']],
  ['a reference', { $ref: '#/$defs/a' }, { $ref: '#/$defs/a' }, ['refuses $ against $ref "#/$defs/a"']],
])('in an input: %s', (_change, was, now, breaks) => {
  expect(inputBreaks(was, now)).toEqual(breaks);
});

test.each([
  ['a new optional field', open({ a: text }), open({ a: text, b: list(text) }), []],
  ['a new required field', open({ a: text }), open({ a: text, b: open({}) }, 'b'), []],
  ['a field that becomes required', open({ a: text }), open({ a: text }, 'a'), []],
  ['a new field in a closed object', closed({}), closed({ a: text }), ['may give $.a']],
  ['a field that becomes optional', open({ a: text }, 'a'), open({ a: text }), ['may give $ without a']],
  ['a lost optional field', list(open({ a: text })), list(open({})), ['has lost $[].a']],
  ['another type', text, number, ['may give $ as number', 'has lost $ as string']],
  ['null', text, { anyOf: [text, { type: 'null' }] }, ['may give $ as null']],
  ['a new value', oneOfTexts('a'), oneOfTexts('a', 'b'), ['may give $ = "b"']],
  ['a lost value', oneOfTexts('a', 'b'), oneOfTexts('a'), ['has lost $ = "b"']],
  ['an enum that opens', oneOfTexts('a'), text, ['may give $ against const "a"']],
])('in an output: %s', (_change, was, now, breaks) => {
  expect(outputBreaks(was, now)).toEqual(breaks);
});

test('rules beside a union are not passed over', () => {
  expect(() => inputBreaks(text, { anyOf: [text], maxLength: 1 })).toThrow(/cannot be compared/);
});
