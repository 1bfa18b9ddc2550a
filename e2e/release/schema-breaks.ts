// Compares a released JSON Schema with today's. A change that it cannot show to be harmless counts as a break.
import { isDeepStrictEqual } from 'node:util';
import { Ajv2020 } from 'ajv/dist/2020.js';

// biome-ignore lint/suspicious/noExplicitAny: each keyword has a type of its own
export type Schema = Record<string, any>;

interface Rules {
  /** The outer schema must list each field of the inner one, even where it would let any field through. */
  listsFields: boolean;
  /** The outer schema may require only what the inner one does. */
  checksRequired: boolean;
}

const NOTES = ['$schema', '$id', 'title', 'description', 'default', 'examples', 'deprecated'];
const STRUCTURE = ['type', 'properties', 'required', 'additionalProperties', 'items'];
const LOWER_LIMITS = ['minimum', 'minLength', 'minItems'];
const UPPER_LIMITS = ['maximum', 'maxLength', 'maxItems'];

const ajv = new Ajv2020({ strict: false, validateFormats: false });

/** Unions, lists of types and enums, as one schema for each case. */
function casesOf(schema: Schema): Schema[] {
  const { anyOf, oneOf, enum: values, ...rest } = schema;
  const branches = anyOf ?? oneOf;
  if (branches) {
    const hasOwnRules = Object.keys(schema).filter((keyword) => !NOTES.includes(keyword)).length > 1;
    if (hasOwnRules) throw new Error(`A union with rules beside it cannot be compared: ${JSON.stringify(schema)}`);
    return branches.flatMap(casesOf);
  }
  if (values) return values.map((value) => ({ ...rest, const: value }));
  return Array.isArray(schema.type) ? schema.type.map((type) => ({ ...schema, type })) : [schema];
}

/** True when no value fits both, which their types or a required tag such as `version` show. */
function excludes(inner: Schema, outer: Schema): boolean {
  if ('const' in inner) return !ajv.validate(outer, inner.const);
  const kindOf = ({ type }: Schema) => (type === 'integer' ? 'number' : type);
  if (inner.type && outer.type && kindOf(inner) !== kindOf(outer)) return true;
  return (inner.required ?? []).some(
    (name) =>
      inner.properties?.[name] && outer.properties?.[name] && excludes(inner.properties[name], outer.properties[name]),
  );
}

function limitMisfits(inner: Schema, outer: Schema, at: string): string[] {
  const holds = (keyword: string) => {
    if (LOWER_LIMITS.includes(keyword)) return inner[keyword] >= outer[keyword];
    if (UPPER_LIMITS.includes(keyword)) return inner[keyword] <= outer[keyword];
    // Equal references say nothing about what they lead to.
    return keyword !== '$ref' && isDeepStrictEqual(inner[keyword], outer[keyword]);
  };
  return Object.keys(outer)
    .filter((keyword) => !NOTES.includes(keyword) && !STRUCTURE.includes(keyword) && !holds(keyword))
    .map((keyword) => `${at} against ${keyword} ${JSON.stringify(outer[keyword])}`);
}

function fieldMisfits(inner: Schema, outer: Schema, at: string, rules: Rules): string[] {
  const othersOf = ({ additionalProperties = true }: Schema) =>
    additionalProperties === true ? {} : additionalProperties;
  const [innerOthers, outerOthers] = [othersOf(inner), othersOf(outer)];
  const found = Object.entries<Schema>(inner.properties ?? {}).flatMap(([name, field]) => {
    const counterpart = outer.properties?.[name] ?? (rules.listsFields ? false : outerOthers);
    return counterpart ? misfits(field, counterpart, `${at}.${name}`, rules) : [`${at}.${name}`];
  });
  if (innerOthers) found.push(...(outerOthers ? misfits(innerOthers, outerOthers, `${at}.*`, rules) : [`${at}.*`]));
  const required: string[] = rules.checksRequired ? (outer.required ?? []) : [];
  return [
    ...found,
    ...required.filter((name) => !inner.required?.includes(name)).map((name) => `${at} without ${name}`),
  ];
}

function caseMisfits(inner: Schema, outer: Schema, at: string, rules: Rules): string[] {
  if ('const' in inner) return ajv.validate(outer, inner.const) ? [] : [`${at} = ${JSON.stringify(inner.const)}`];
  const typeFits = !outer.type || outer.type === inner.type || (outer.type === 'number' && inner.type === 'integer');
  if (!typeFits) return [`${at} as ${inner.type ?? 'anything'}`];
  return [
    ...limitMisfits(inner, outer, at),
    ...(inner.type === 'object' ? fieldMisfits(inner, outer, at, rules) : []),
    ...(inner.type === 'array' ? misfits(inner.items ?? {}, outer.items ?? {}, `${at}[]`, rules) : []),
  ];
}

/** What the inner schema allows and the outer one does not. */
function misfits(inner: Schema, outer: Schema, at: string, rules: Rules): string[] {
  const outerCases = casesOf(outer);
  return casesOf(inner).flatMap((innerCase) => {
    const candidates = outerCases.filter((outerCase) => !excludes(innerCase, outerCase));
    if (outer.oneOf && candidates.length > 1) return [`${at}, which may fit several of oneOf`];
    const attempts = (candidates.length > 0 ? candidates : outerCases).map((outerCase) =>
      caseMisfits(innerCase, outerCase, at, rules),
    );
    const [closest] = attempts.sort((left, right) => left.length - right.length);
    return closest;
  });
}

/** For what Patchbay reads: all that was valid stays valid. */
export function inputBreaks(was: Schema, now: Schema): string[] {
  return misfits(was, now, '$', { listsFields: true, checksRequired: true }).map((text) => `refuses ${text}`);
}

/** For what Patchbay writes: it may gain fields where the released schema is open to them, and nothing else changes. */
export function outputBreaks(was: Schema, now: Schema): string[] {
  return [
    ...misfits(now, was, '$', { listsFields: false, checksRequired: true }).map((text) => `may give ${text}`),
    ...misfits(was, now, '$', { listsFields: true, checksRequired: false }).map((text) => `has lost ${text}`),
  ];
}
