import { expect, test } from 'vitest';
import { sandbox } from '../support/test-sandbox.ts';
import { type Direction, typeBreaks } from './type-breaks.ts';

type Change = [name: string, direction: Direction, was: string, now: string];

const HARMLESS: Change[] = [
  ['a new optional field', 'both', '{ a: string }', '{ a: string; b?: number }'],
  ['a new field of a result', 'got', '() => Promise<{ a: 1 }[]>', '() => Promise<{ a: 1; b: 2 }[]>'],
  ['a new optional parameter', 'got', '(a: string) => void', '(a: string, b?: number) => void'],
  ['a parameter that becomes optional', 'got', '(a: { b: 1 }) => void', '(a?: { b: 1 }) => void'],
  ['a wider option', 'given', '{ a?: "x" }', '{ a?: string }'],
  ['more for a callback', 'given', '{ on?(a: { b: 1 }): void }', '{ on?(a: { b: 1; c: 2 }, d: 3): void }'],
];

const BREAKING: Change[] = [
  ['a narrower parameter', 'got', '(a: string | RegExp) => void', '(a: string) => void'],
  ['a narrower parameter of a method', 'got', '{ run(a?: string): void }', '{ run(a: string): void }'],
  ['a narrower parameter of a constructor', 'got', 'new (a?: string) => object', 'new (a: string) => object'],
  ['a lost parameter', 'got', '(a?: AbortSignal) => void', '() => void'],
  ['a list that must be writable', 'given', '{ a: readonly string[] }', '{ a: string[] }'],
  ['a required option', 'given', '{ a?: string }', '{ a: string }'],
  ['a lost option', 'given', '{ a?: string; b?: RegExp }', '{ a?: string }'],
  ['a lost optional field of a result', 'got', '() => Promise<{ a: 1; b?: 2 }[]>', '() => Promise<{ a: 1 }[]>'],
  ['a field lost by one case', 'both', '{ a: 1 } | { b: 2; c?: 3 }', '{ a: 1 } | { b: 2 }'],
  ['a result that may be missing', 'got', '{ a: string }', '{ a?: string }'],
  ['a new state', 'got', '"x" | "y"', '"x" | "y" | "z"'],
  ['a lost state', 'got', '"x" | "y"', '"x"'],
  ['less for a callback', 'given', '{ on?(a: string): void }', '{ on?(a?: string): void }'],
  ['a missing export', 'got', '{ a: 1 }', 'import("patchbay").NoSuchType'],
];

test('breaking changes to a type are found, and harmless ones pass', async () => {
  const comparisons = [...HARMLESS, ...BREAKING].map(([name, direction, was, now]) => ({ name, direction, was, now }));
  const breaks = await typeBreaks(sandbox(), comparisons);
  expect(Object.keys(breaks).sort()).toEqual(BREAKING.map(([name]) => name).sort());
});
