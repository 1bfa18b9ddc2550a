// Finds what is unusual about one tool, as the server listed it. What follows from that is each agent's own matter.
import type { Oddity } from '../catalog/tool-facts.ts';
import { type Data, type DataMap, isMap } from '../formats/data.ts';

const TYPES: readonly unknown[] = ['object', 'array', 'string', 'number', 'integer', 'boolean', 'null'];
const CHOICES = ['anyOf', 'oneOf', 'allOf'];
const HOLD_SCHEMAS = [...CHOICES, 'items', 'prefixItems', 'additionalProperties', 'not', 'if', 'then', 'else'];
const HOLD_MAPS = ['properties', 'patternProperties', '$defs', 'definitions'];

function valuesIn(map: Data | undefined): Data[] {
  return isMap(map) ? Object.values(map) : [];
}

/** The schema and all that are nested in it. A loop, since a server chooses how deep they go. */
function schemasIn(root: DataMap): DataMap[] {
  const all = [root];
  for (const schema of all) {
    const inner = [...HOLD_SCHEMAS.flatMap((key) => schema[key]), ...HOLD_MAPS.flatMap((key) => valuesIn(schema[key]))];
    for (const own of inner) if (isMap(own)) all.push(own);
  }
  return all;
}

function isInvalid({ type = [], exclusiveMinimum = 0, exclusiveMaximum = 0, required = [] }: DataMap): boolean {
  const hasNumbers = typeof exclusiveMinimum === 'number' && typeof exclusiveMaximum === 'number';
  return !hasNumbers || !Array.isArray(required) || ![type].flat().every((name) => TYPES.includes(name));
}

interface Parts {
  tool: DataMap;
  /** The input schema, or an empty one. */
  input: DataMap;
  nested: readonly DataMap[];
}

/** Each phrase continues “The tool …”. */
const ODDITIES: Record<Oddity, { phrase: string; isIn(parts: Parts): boolean }> = {
  'no-name': { phrase: 'has no name', isIn: ({ tool }) => typeof tool.name !== 'string' },
  'no-input-schema': { phrase: 'has no input schema', isIn: ({ tool }) => !isMap(tool.inputSchema) },
  'input-not-object': {
    phrase: 'has an input schema whose type is not “object”',
    isIn: ({ tool, input }) => isMap(tool.inputSchema) && input.type !== 'object',
  },
  'property-not-schema': {
    phrase: 'has an input whose schema is not an object',
    isIn: ({ input }) => valuesIn(input.properties).some((own) => typeof own !== 'object' || own === null),
  },
  'odd-property-name': {
    phrase: 'has an input whose name is too long, or has other signs than letters, digits and _ . -',
    isIn: ({ input }) =>
      isMap(input.properties) && Object.keys(input.properties).some((key) => !/^[\w.-]{1,64}$/.test(key)),
  },
  'invalid-schema': { phrase: 'has an input schema that is not valid', isIn: ({ nested }) => nested.some(isInvalid) },
  'array-without-items': {
    phrase: 'takes a list without saying of what (“items”)',
    isIn: ({ nested }) => nested.some(({ type, items }) => type === 'array' && items === undefined),
  },
  'choice-at-top': {
    phrase: 'has “anyOf”, “oneOf” or “allOf” at the top of its input schema',
    isIn: ({ input }) => CHOICES.some((key) => key in input),
  },
};

export function odditiesOf(tool: DataMap): Oddity[] {
  const input = isMap(tool.inputSchema) ? tool.inputSchema : {};
  const parts = { tool, input, nested: schemasIn(input) };
  return (Object.keys(ODDITIES) as Oddity[]).filter((oddity) => ODDITIES[oddity].isIn(parts));
}

export function describeOddity(oddity: Oddity): string {
  return ODDITIES[oddity].phrase;
}
