// What each oddity does in an agent is held by e2e/clients/tools.test.ts. These are the words, and the rules that no agent here runs.
import { expect, test } from 'vitest';
import { examineTools } from './tool-oddities.ts';

const GOOD = { name: 'good', inputSchema: { type: 'object' } };
const holding = (a, more = {}) => ({ type: 'object', properties: { a }, ...more });
const odditiesOf = (fields) =>
  JSON.parse(JSON.stringify(examineTools([{ tools: [GOOD, { ...GOOD, ...fields }] }])[1].oddities));

test.each([
  [{}, {}],
  [{ description: null }, { 'null-field': 'has null for its “description”' }],
  [{ annotations: { readOnlyHint: 'yes' } }, { 'wrong-field': 'has a wrong “readOnlyHint”' }],
  [{ outputSchema: holding({ type: 'int' }) }, { 'invalid-output': 'has an output schema that is not valid' }],
  [
    { inputSchema: holding({ exclusiveMinimum: true }) },
    { 'invalid-schema': 'has an input schema with a wrong “exclusiveMinimum”' },
  ],
])('the field at fault is named in %j', (fields, expected) => {
  expect(odditiesOf(fields)).toEqual(expected);
});

test.each([
  [holding({ type: 'int' }), ['invalid-draft-7']],
  [holding({ type: 'array', items: [{ type: 'string' }] }), []],
  [holding({ anyOf: [{ type: 'array' }] }), ['array-without-items']],
  [holding({}, { $defs: { unchecked: { type: 'array' } } }), []],
  [holding({ type: 'object', default: { type: 'array' }, properties: { type: { type: 'string' } } }), []],
])('by draft 7, %j has %j', (inputSchema, expected) => {
  const found = Object.keys(odditiesOf({ inputSchema }));
  expect(found.filter((oddity) => ['invalid-draft-7', 'array-without-items'].includes(oddity))).toEqual(expected);
});

test('a schema that refers to itself, or has keywords named as an object’s methods, is sound', () => {
  const $defs = { node: holding({ $ref: '#/$defs/node' }) };
  expect(
    odditiesOf({ inputSchema: holding({ $ref: '#/$defs/node', constructor: 1, toString: 1 }, { $defs }) }),
  ).toEqual({});
});

test('a schema of any depth is read, and what is kept of it can be written', () => {
  const inputSchema = JSON.parse(`${'{"type":"object","not":'.repeat(20_000)}{}${'}'.repeat(20_000)}`);
  const [{ definition, oddities }] = examineTools([{ tools: [{ name: 'deep', inputSchema }] }]);
  expect([JSON.stringify(definition), oddities['too-deep']]).toEqual([
    '{"name":"deep"}',
    'is nested over 124 levels deep',
  ]);
});
