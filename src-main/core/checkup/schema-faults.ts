// Checks a JSON Schema's own keywords. Agents differ in which they look at, and how deep, so each way is a table.
// A validator would give only the first of these ways, and takes a tenth of a second to compile the meta-schema.
import { type Data, type DataMap, isMap, membersOf, valueAt } from '../formats/data.ts';

type Test = (value: Data) => boolean;

interface Keyword {
  fits(value: Data, schema?: DataMap): boolean;
  /** The schemas that a value which fits holds. */
  inner?(value: Data, root: DataMap): (Data | undefined)[];
}

export type Dialect = Readonly<Record<string, Keyword>>;

export const CHOICES = ['anyOf', 'oneOf', 'allOf'];
const TYPES: readonly Data[] = ['object', 'array', 'string', 'number', 'integer', 'boolean', 'null'];

const isText = (value: Data): boolean => typeof value === 'string';
const isSchema = (value: Data): boolean => isMap(value) || typeof value === 'boolean';
const isListOf = (value: Data, fits: Test): value is Data[] => Array.isArray(value) && value.every(fits);
const isSetOf = (value: Data, fits: Test): boolean => isListOf(value, fits) && new Set(value).size === value.length;
const isFilled = (value: Data): boolean => !Array.isArray(value) || value.length > 0;
const itemsIn = (value: Data): Data[] => [value].flat();
const valuesIn = (value: Data): Data[] => membersOf(value).map(([, own]) => own);

function mapOf(fits: Test): Keyword {
  return { fits: (value) => isMap(value) && valuesIn(value).every(fits), inner: valuesIn };
}

function matching(pattern: RegExp): Keyword {
  return { fits: (value) => typeof value === 'string' && pattern.test(value) };
}

function each(names: readonly string[], keyword: Keyword): Dialect {
  return Object.fromEntries(names.map((name) => [name, keyword]));
}

const TEXT: Keyword = { fits: isText };
const FLAG: Keyword = { fits: (value) => typeof value === 'boolean' };
const COUNT: Keyword = { fits: (value) => Number.isInteger(value) && Number(value) >= 0 };
const LIST: Keyword = { fits: Array.isArray };
const NAMES: Keyword = { fits: (value) => isSetOf(value, isText) };
const SCHEMA: Keyword = { fits: isSchema, inner: itemsIn };
const SCHEMAS: Keyword = { fits: (value) => isListOf(value, isSchema) && isFilled(value), inner: itemsIn };

/** Without the keywords that hold a single value, which a validator that converts types lets pass. */
export const DRAFT_7: Dialect = {
  type: { fits: (value) => isFilled(value) && isSetOf(itemsIn(value), (name) => TYPES.includes(name)) },
  enum: LIST,
  required: NAMES,
  items: { fits: (value) => SCHEMA.fits(value) || SCHEMAS.fits(value), inner: itemsIn },
  dependencies: mapOf((value) => isSchema(value) || NAMES.fits(value)),
  ...each(['properties', 'patternProperties'], mapOf(isSchema)),
  ...each(['additionalProperties', 'contains', 'not', 'if', 'then', 'else'], SCHEMA),
  ...each(CHOICES, SCHEMAS),
};

export const DRAFT_2020: Dialect = {
  ...DRAFT_7,
  $id: matching(/^[^#]*#?$/),
  examples: LIST,
  prefixItems: SCHEMAS,
  multipleOf: { fits: (value) => typeof value === 'number' && value > 0 },
  dependentRequired: mapOf(NAMES.fits),
  ...each(['$anchor', '$dynamicAnchor'], matching(/^[A-Za-z_][\w.-]*$/)),
  ...each(['$defs', 'definitions', 'dependentSchemas'], mapOf(isSchema)),
  ...each(['items', 'propertyNames', 'unevaluatedItems', 'unevaluatedProperties', 'contentSchema'], SCHEMA),
  ...each(['$schema', '$ref', '$dynamicRef', '$comment', 'title', 'description'], TEXT),
  ...each(['format', 'pattern', 'contentEncoding', 'contentMediaType'], TEXT),
  ...each(['deprecated', 'readOnly', 'writeOnly', 'uniqueItems'], FLAG),
  ...each(['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum'], {
    fits: (value) => typeof value === 'number',
  }),
  ...each(
    ['Length', 'Items', 'Properties', 'Contains'].flatMap((what) => [`min${what}`, `max${what}`]),
    COUNT,
  ),
};

function hasType({ type = null }: DataMap = {}): boolean {
  return itemsIn(type).some((name) => TYPES.includes(name));
}

const TELLS_TYPE = /^(properties|required|additionalProperties|items|prefixItems|enum|const|format|.*imum|multipleOf)$/;

function refersOrChooses(schema: DataMap = {}): boolean {
  return ['$ref', ...CHOICES].some((key) => key in schema);
}

/** A schema that tells nothing of its type is replaced whole, with its faults. */
function ifKept({ fits }: Keyword): Keyword {
  const isKept = (schema: DataMap = {}): boolean =>
    hasType(schema) || refersOrChooses(schema) || Object.keys(schema).some((key) => TELLS_TYPE.test(key));
  return { fits: (value, schema) => fits(value) || !isKept(schema) };
}

const TYPED_KEYWORDS: Dialect = {
  // An unknown type is guessed from the other keywords, but not beside a reference or a choice.
  type: { fits: (_, schema) => hasType(schema) || !refersOrChooses(schema) },
  $ref: {
    fits: isText,
    inner: (ref, root) => [valueAt(root, /^#\/(\$defs|definitions)\/([^/]+)/.exec(String(ref))?.slice(1) ?? [])],
  },
  description: ifKept(TEXT),
  encrypted: ifKept(FLAG),
  minItems: ifKept(COUNT),
  enum: { fits: (value, schema) => Array.isArray(value) || schema?.const !== undefined },
  required: { fits: (value) => isListOf(value, isText) },
  properties: mapOf(isSchema),
  ...each(['items', 'additionalProperties'], SCHEMA),
  ...each(CHOICES, { fits: (value) => isListOf(value, isSchema), inner: itemsIn }),
};

/** What an agent needs that reads a schema into a type of its own. It skips other keywords, and definitions that nothing uses. */
export const TYPED: Dialect = Object.fromEntries(
  Object.entries(TYPED_KEYWORDS).map(([name, { fits, inner }]) => [
    name,
    { fits: (value: Data, schema?: DataMap) => value === null || fits(value, schema), inner },
  ]),
);

function keywordsIn(schema: DataMap, dialect: Dialect): [string, Data][] {
  return Object.entries(schema).filter(([name]) => Object.hasOwn(dialect, name));
}

/** The schema and all that the dialect finds in it, each once. */
export function schemasIn(root: DataMap, dialect: Dialect): DataMap[] {
  const all = new Set([root]);
  for (const schema of all) {
    const inner = keywordsIn(schema, dialect).flatMap(([name, value]) => dialect[name]?.inner?.(value, root) ?? []);
    for (const own of inner) if (isMap(own)) all.add(own);
  }
  return [...all];
}

/** The first keyword, at any depth, whose value the dialect does not allow. */
export function wrongKeywordIn(root: DataMap, dialect: Dialect): string | undefined {
  return schemasIn(root, dialect).flatMap((schema) =>
    keywordsIn(schema, dialect).filter(([name, value]) => !dialect[name]?.fits(value, schema)),
  )[0]?.[0];
}
