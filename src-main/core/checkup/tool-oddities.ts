// Finds what is unusual about the tools that a server lists. What follows from that is each agent's own matter.
import { Ajv } from '@modelcontextprotocol/client/validators/ajv';
import * as z from 'zod/mini';
import { type Oddity, UNUSABLE } from '../catalog/tool-facts.ts';
import { type Data, type DataMap, isMap, membersOf, nestsDeeperThan, scalarText, valueAt } from '../formats/data.ts';
import { CHOICES, DRAFT_7, DRAFT_2020, schemasIn, TYPED, wrongKeywordIn } from './schema-faults.ts';

/** The oddities that a tool has, each with a phrase that continues “The tool …”. No phrase quotes the server. */
export type Oddities = Partial<Record<Oddity, string>>;

export interface ListedTool {
  definition: DataMap;
  oddities: Oddities;
  /** Of the list, from 1. */
  page: number;
}

const text = z.optional(z.string());
const hint = z.optional(z.boolean());
const texts = z.optional(z.array(z.string()));
const objectSchema = z.object({
  type: z.literal('object'),
  properties: z.optional(
    z.record(
      z.string(),
      z.custom((value) => typeof value === 'object' && value !== null),
    ),
  ),
  required: texts,
});

/** A tool as version 1 of the official TypeScript client wants it, which is the strictest reading. */
const TOOL = z.object({
  name: z.string(),
  title: text,
  description: text,
  inputSchema: objectSchema,
  outputSchema: z.optional(objectSchema),
  annotations: z.optional(
    z.object({ title: text, readOnlyHint: hint, destructiveHint: hint, idempotentHint: hint, openWorldHint: hint }),
  ),
  icons: z.optional(
    z.array(z.object({ src: z.string(), mimeType: text, sizes: texts, theme: z.optional(z.enum(['light', 'dark'])) })),
  ),
  execution: z.optional(z.object({ taskSupport: z.optional(z.enum(['required', 'optional', 'forbidden'])) })),
  _meta: z.optional(z.record(z.string(), z.unknown())),
});

/** For a place where the tool departs from `TOOL`. */
function oddityAt(tool: DataMap, path: (string | number)[]): Oddities {
  const [field, part] = path;
  const isNull = valueAt(tool, path) === null;
  if (field === 'name')
    return { 'no-name': (tool.name ?? null) === null ? 'has no name' : 'has a name that is not text' };
  if (field === 'outputSchema') {
    if (!part && !isNull) return { 'output-not-schema': 'has an output schema that is not a schema' };
    return { 'output-not-object': 'has an output schema that does not describe an object' };
  }
  if (field === 'inputSchema') {
    if (!part) return { 'no-input-schema': 'has no input schema' };
    if (part === 'type') return { 'input-not-object': 'has an input schema whose type is not “object”' };
    if (part === 'properties' && path.length > 2)
      return { 'property-not-schema': 'has an input whose schema is not an object' };
    if (!isNull || path.length > 2) return { 'wrong-inputs': `has an input schema with a wrong “${part}”` };
  }
  const name = path.findLast((step) => typeof step === 'string');
  if (isNull) return { 'null-field': `has null for its “${name}”` };
  return { [field === 'execution' ? 'wrong-execution' : 'wrong-field']: `has a wrong “${name}”` };
}

const URI_OF_2020 = 'https://json-schema.org/draft/2020-12/schema';
const PROPERTY_NAME = /^[\w.-]{1,64}$/;
const KEPT_BESIDE_CHOICE = ['$defs', 'definitions', 'additionalProperties', 'title', 'description'];

/** For an API that takes no choice at the top, the branches' inputs are merged, less those that it would refuse. */
function flattened(input: DataMap): DataMap {
  const branches = CHOICES.flatMap((key) => input[key] ?? []);
  const properties = [input, ...branches]
    .flatMap((branch) => membersOf(valueAt(branch, ['properties'])))
    .filter(([name, schema]) => PROPERTY_NAME.test(name) && isMap(schema));
  const kept = Object.entries(input).filter(([key]) => KEPT_BESIDE_CHOICE.includes(key));
  return { ...Object.fromEntries(kept), properties: Object.fromEntries(properties.toReversed()) };
}

function withWrong(keyword: string | undefined): string | undefined {
  return keyword && `has an input schema with a wrong “${keyword}”`;
}

function odditiesOfInput(given: DataMap): Oddities {
  const input = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null));
  const choices = CHOICES.filter((key) => key in input);
  const flat = choices.length > 0 ? flattened(input) : input;
  const is2020 = [undefined, URI_OF_2020, `${URI_OF_2020}#`].includes(input.$schema as string);
  const hasOddName = membersOf(flat.properties).some(([name]) => !PROPERTY_NAME.test(name));
  const hasBareArray = schemasIn(input, DRAFT_7).some(({ type, items }) => type === 'array' && !items);
  const wrongChoice = choices.find((key) => !Array.isArray(input[key]));
  return {
    'invalid-schema': withWrong(wrongChoice ?? (is2020 ? wrongKeywordIn(flat, DRAFT_2020) : undefined)),
    'invalid-draft-7': withWrong(wrongKeywordIn(given, DRAFT_7)),
    'unreadable-schema': withWrong(input.type === 'null' ? 'type' : wrongKeywordIn(input, TYPED)),
    ...(hasOddName && {
      'odd-property-name':
        'has an input whose name is too long, or has other signs than letters, digits, “_”, “.” and “-”',
    }),
    ...(hasBareArray && { 'array-without-items': 'takes a list without saying of what (“items”)' }),
    ...(choices.length > 0 && { 'choice-at-top': `has “${choices[0]}” at the top of its input schema` }),
  };
}

/** Rust's JSON parser stops at 127 levels, of which the message around a tool takes three. */
const DEEPEST_TOOL = 124;
/** `JSON.stringify` runs out of stack on what `JSON.parse` still reads. */
const DEEPEST_KEPT = 1000;

function odditiesOf(tool: DataMap): Oddities {
  const { name, inputSchema } = tool;
  const issues = TOOL.safeParse(tool).error?.issues ?? [];
  const audience = valueAt(tool, ['_meta', 'ui', 'visibility']);
  return Object.assign(
    isMap(inputSchema) ? odditiesOfInput(inputSchema) : {},
    ...issues.toReversed().map(({ path }) => oddityAt(tool, path as (string | number)[])),
    name === '' && { 'empty-name': 'has an empty name' },
    nestsDeeperThan(tool, DEEPEST_TOOL) && { 'too-deep': `is nested over ${DEEPEST_TOOL} levels deep` },
    Array.isArray(audience) && !audience.includes('model') && { 'not-for-model': 'says that it is not for the model' },
  );
}

/**
 * The official client compiles the output schemas of a list that it has accepted, and stops at the first that fails.
 * A reference to nothing does not count, since agents forgive that.
 */
function firstUncompilable(tools: readonly ListedTool[]): ListedTool | undefined {
  const withOutput = tools.filter(({ definition }) => definition.outputSchema !== undefined);
  const isAccepted = withOutput.every(
    ({ oddities }) => !oddities['output-not-schema'] && !oddities['output-not-object'],
  );
  if (!isAccepted || withOutput.length === 0) return undefined;
  const ajv = new Ajv({ strict: false, validateSchema: false, addUsedSchema: false, logger: false });
  for (const tool of withOutput) {
    try {
      ajv.compile(tool.definition.outputSchema as DataMap);
    } catch (error) {
      return /reference/.test(String(error)) ? undefined : tool;
    }
  }
  return undefined;
}

export interface Page {
  tools: Data[];
  nextCursor?: Data;
}

export function examineTools(pages: readonly Page[]): ListedTool[] {
  return pages.flatMap(({ tools, nextCursor }, index) => {
    // An empty cursor leads back to the first page.
    const isRepeated = nextCursor === '' || pages.slice(0, index).some((earlier) => earlier.nextCursor === nextCursor);
    const ofPage: Oddities = {
      ...(nextCursor === null && { 'null-cursor': 'is in a list whose “nextCursor” is null' }),
      ...(isRepeated && {
        'endless-list': 'is in a list that never ends, as its “nextCursor” is empty or comes again',
      }),
    };
    const listed = tools.map((item): ListedTool => {
      const tool = isMap(item) ? item : {};
      const definition = nestsDeeperThan(tool, DEEPEST_KEPT) ? { name: scalarText(tool.name) } : tool;
      return { definition, oddities: { ...odditiesOf(tool), ...ofPage }, page: index + 1 };
    });
    const faults = listed.map(({ oddities }) => UNUSABLE.map((oddity) => oddities[oddity]).find(Boolean));
    if (listed[0] && faults.every(Boolean))
      listed[0].oddities['no-usable-tool'] = `${faults[0]}, and no usable tool is listed with it`;
    const faulty = firstUncompilable(listed);
    if (faulty) faulty.oddities['invalid-output'] = 'has an output schema that is not valid';
    return listed;
  });
}
