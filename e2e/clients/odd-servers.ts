// Servers that each have one oddity, by their names. No outcome is written here: the real agents give it.

/** A message's `result` or `error`, an HTTP status, or no answer. */
type Answer = object | number | 'silence' | 'exit';

export interface OddServer {
  /** Most are served over HTTP, since one process then does for all. */
  isLocal?: boolean;
  tools?: unknown[];
  pages?: unknown[][];
  /** More fields for the last page. */
  lastPage?: object;
  /** More fields for the result of `initialize`, and one to leave out. */
  greeting?: object;
  without?: string;
  /** By method. */
  answers?: Record<string, Answer>;
  stopsAfterDiscovery?: boolean;
}

type Table = Record<string, OddServer>;

const tool = (name: string, more = {}) => ({ name, description: 'A tool', inputSchema: { type: 'object' }, ...more });
const tools = [tool('good'), tool('odd')];
const named = (...names: string[]) => ({ tools: names.map((name) => tool(name)) });
const numbered = (length: number) => Array.from({ length }, (_, index) => tool(`t${index}`));
const withFields = (fields: object) => ({ tools: [tool('good'), tool('odd', fields)] });
const withInput = (inputSchema: unknown) => withFields({ inputSchema });
const withOutput = (outputSchema: unknown) => withFields({ outputSchema });
const object = (keywords: object) => ({ type: 'object', ...keywords });
const holding = (a: unknown, more = {}) => object({ properties: { a }, ...more });
const nested = (levels: number): object => (levels === 0 ? { type: 'string' } : holding(nested(levels - 1)));

function table<T>(prefix: string, values: Record<string, T>, serverOf: (value: T) => OddServer): Table {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [`${prefix}-${name}`, serverOf(value)]));
}

const INT = { type: 'int' };
const TUPLE = { type: 'array', items: [{ type: 'string' }] };
const REQUIRED_FLAG = { type: 'string', required: true };
const OLD_MINIMUM = { type: 'number', minimum: 0, exclusiveMinimum: true };
const DRAFT_7 = 'http://json-schema.org/draft-07/schema#';

const COMMON: Table = {
  plain: { tools },
  'no-schema': withInput(undefined),
  'empty-schema': withInput({}),
  'true-property': withInput(holding(true)),
  'choice-at-top': withInput(object({ anyOf: [holding({ type: 'string' }), holding({ type: 'number' })] })),
  brackets: withInput(object({ properties: { 'a[b]': {} } })),
  int: withInput(holding(INT)),
  'old-minimum': withInput(holding(OLD_MINIMUM)),
  'no-items': withInput(holding({ type: 'array' })),
  'dangling-ref': withInput(holding({ $ref: '#/$defs/nothing' })),
  'long-name': named('good', 'long'.repeat(40)),
  'dot-and-underscore': named('a.b', 'a_b'),
  'long-description': withFields({ description: 'word '.repeat(1800) }),
  'untyped-output': withOutput({ description: 'Anything' }),
  'array-output': withOutput({ type: 'array' }),
  paged: { pages: [[tool('good')], [tool('odd')]] },
  'no-tools': { tools: [] },
};

const INPUTS = {
  null: null,
  string: 'object',
  list: [],
  untyped: { properties: { a: { type: 'string' } } },
  array: { type: 'array', items: {} },
  'type-list': { type: ['object', 'null'] },
  'type-null': { type: 'null' },
  'only-choice': { oneOf: [holding({})] },
  'only-ref': { $ref: '#/$defs/a', $defs: { a: holding({}) } },
  ref: object({ $ref: '#/$defs/a', $defs: { a: holding({}) } }),
  'choice-no-list': object({ anyOf: 'a' }),
  'choice-empty': object({ anyOf: [] }),
  'choice-brackets': object({ allOf: [{ properties: { 'a[b]': {} } }] }),
  'choice-int': object({ oneOf: [holding(INT)] }),
  'choice-of-int': object({ anyOf: [INT] }),
  'choice-hidden-int': holding({}, { anyOf: [holding(INT)] }),
  'choice-defs': object({ anyOf: [{}], $defs: { a: INT } }),
  'choice-ref': object({ anyOf: [{ $ref: '#/$defs/a' }], $defs: { a: holding({}) } }),
  'used-defs': holding({ $ref: '#/$defs/b' }, { $defs: { b: REQUIRED_FLAG } }),
  'unused-defs': object({ $defs: { b: REQUIRED_FLAG } }),
  'used-definitions': holding({ $ref: '#/definitions/b' }, { definitions: { b: TUPLE } }),
  large: holding(nested(5), {
    description: 'word '.repeat(2000),
    additionalProperties: holding(holding(holding(TUPLE))),
  }),
  deep: nested(61),
  'too-deep': nested(62),
};

/** Each is tried at the top of an input schema, and one level down. */
const OBJECT_KEYWORDS = {
  'required-text': { required: 'a' },
  'required-null': { required: null },
  'required-number': { required: [1] },
  'required-twice': { required: ['a', 'a'] },
  'required-unknown': { required: ['b'] },
  'properties-null': { properties: null },
  'properties-list': { properties: [] },
  false: { properties: { a: false } },
  text: { properties: { a: 'string' } },
  null: { properties: { a: null } },
  list: { properties: { a: [] } },
  dollar: { properties: { $filter: {} } },
  accent: { properties: { é: {} } },
  'key-64': { properties: { ['a'.repeat(64)]: {} } },
  'key-65': { properties: { ['a'.repeat(65)]: {} } },
  'additional-text': { additionalProperties: 'no' },
  'description-null': { description: null },
  'description-number': { description: 1 },
  'id-fragment': { $id: '#a' },
  'own-keyword': { 'x-own': INT },
};

const PROPERTIES = {
  'type-null': { type: null },
  'type-list': { type: ['string', 'null'] },
  'type-twice': { type: ['string', 'string'] },
  'required-flag': REQUIRED_FLAG,
  'minimum-text': { type: 'number', minimum: '1' },
  'negative-length': { type: 'string', minLength: -1 },
  'negative-items': { type: 'array', items: {}, minItems: -1 },
  'multiple-of-0': { type: 'number', multipleOf: 0 },
  tuple: TUPLE,
  'prefix-items': { type: 'array', prefixItems: [{ type: 'string' }] },
  'items-text': { type: 'array', items: 'string' },
  'items-null': { type: 'array', items: null },
  'items-int': { type: 'array', items: INT },
  'choice-int': { anyOf: [INT] },
  'int-beside-choice': { ...INT, anyOf: [{}] },
  encrypted: { type: 'string', encrypted: 'yes' },
  'choice-flag': { oneOf: [REQUIRED_FLAG] },
  'choice-empty': { anyOf: [] },
  'not-flag': { type: 'string', not: REQUIRED_FLAG },
  'enum-empty': { type: 'string', enum: [] },
  'enum-text': { type: 'string', enum: 'a' },
  'ref-to-top': { $ref: '#' },
  'ref-number': { $ref: 1 },
  'bad-pattern': { type: 'string', pattern: '(' },
  'python-pattern': { type: 'string', pattern: '(?P<a>b)' },
  'own-format': { type: 'string', format: 'own' },
  nullable: { nullable: true },
  'examples-text': { examples: 'a' },
  'untyped-description': { description: 1 },
  'odd-default': { type: 'string', default: INT },
};

const DIALECTS = {
  4: 'http://json-schema.org/draft-04/schema#',
  7: DRAFT_7,
  2019: 'https://json-schema.org/draft/2019-09/schema',
  2020: 'https://json-schema.org/draft/2020-12/schema',
};

const OUTPUTS = {
  null: null,
  text: 'object',
  'required-text': object({ required: 'a' }),
  true: holding(true),
  int: holding(INT),
  'untyped-int': { properties: { a: INT } },
  'old-minimum': holding(OLD_MINIMUM),
  'old-id': object({ id: 'a' }),
  'bad-pattern': holding({ type: 'string', pattern: '\\_' }),
  'enum-empty': holding({ enum: [] }),
  'dangling-ref': holding({ $ref: '#/$defs/nothing' }),
  'unused-defs': object({ $defs: { a: INT } }),
  'own-format': holding({ type: 'string', format: 'own' }),
  'draft-4': object({ $schema: DIALECTS[4] }),
};

const FIELDS = {
  'no-description': { description: undefined },
  'description-null': { description: null },
  'description-number': { description: 1 },
  'title-null': { title: null },
  'annotations-null': { annotations: null },
  'annotations-list': { annotations: [] },
  'hint-text': { annotations: { readOnlyHint: 'true' } },
  'hint-null': { annotations: { readOnlyHint: null } },
  'own-hint': { annotations: { own: 1 } },
  'meta-text': { _meta: 'a' },
  'for-app': { _meta: { ui: { visibility: ['app'] } } },
  'for-both': { _meta: { ui: { visibility: ['app', 'model'] } } },
  'icon-sizes': { icons: [{ src: 'data:,', sizes: '48x48' }] },
  'icon-null': { icons: [{ src: 'data:,', mimeType: null }] },
  'execution-null': { execution: null },
  'execution-unknown': { execution: { taskSupport: 'sometimes' } },
  'only-as-task': { execution: { taskSupport: 'required' } },
  'no-name': { name: undefined },
  'name-number': { name: 1 },
  'name-empty': { name: '' },
};

const NAMES: Table = {
  signs: named('a.b', 'c/d', 'e f', 'g-h', 'i:j', '1k', '_l__m_'),
  'not-ascii': named('é', '天气', '搜索', 'x😀'),
  twice: { tools: [tool('a', { description: 'First' }), tool('a', { description: 'Second' })] },
  alike: { tools: ['a b', 'a_b', 'a-b', 'A_b'].map((name) => tool(name, { description: name })) },
  'faulty-twin': { tools: [tool('a', { description: 'First', inputSchema: holding(INT) }), tool('a')] },
  // With this server's name, the lengths lie around the limits of 63, 64 and 128.
  lengths: named(...[51, 52, 56, 57, 114, 115].map((length) => `${length}`.padEnd(length, 'x'))),
  middle: named(...['1', '2'].map((own) => 'a'.repeat(40) + own + 'b'.repeat(40))),
  ...Object.fromEntries(
    [
      's.dot',
      '@s/slash',
      's space',
      's:colon',
      'sé',
      's__twice',
      '1s',
      'mcp_s',
      'mcp__own',
      'S'.repeat(60),
      'L'.repeat(125),
    ].map((server) => [server, named('t')]),
  ),
  'twin.server': named('one', 'both'),
  twin_server: named('two', 'both'),
  split: named('here_now'),
  split_here: named('now'),
};

const LISTS: Table = {
  'null-tool': { tools: [tool('good'), null] },
  'output-excused': { tools: [tool('good', { outputSchema: {} }), tool('odd', { outputSchema: holding(INT) })] },
  'faulty-second-page': { pages: [[tool('good')], [{ name: 'odd' }]] },
  'pages-21': { pages: numbered(21).map((own) => [own]) },
  'pages-101': { pages: numbered(101).map((own) => [own]) },
  'tools-2049': { tools: numbered(2049) },
  'cursor-null': { tools, lastPage: { nextCursor: null } },
  'cursor-empty': { tools, lastPage: { nextCursor: '' } },
  'cursor-again': { tools, lastPage: { nextCursor: '0' } },
  'no-list': { answers: { 'tools/list': { result: {} } } },
};

const GREETINGS = {
  oldest: { protocolVersion: '2024-10-07' },
  old: { protocolVersion: '2024-11-05' },
  newest: { protocolVersion: '2026-07-28' },
  unknown: { protocolVersion: '1999-01-01' },
  'no-tools': { capabilities: {} },
  'tools-true': { capabilities: { tools: true } },
  'tools-null': { capabilities: { tools: null } },
  'instructions-null': { instructions: null },
  'no-version': { serverInfo: { name: 'odd' } },
};

const error = (code: number, data?: object) => ({ error: { code, message: 'No', data } });
const MODERN = {
  resultType: 'complete',
  supportedVersions: ['2026-07-28'],
  capabilities: { tools: {} },
  ttlMs: 0,
  cacheScope: 'private',
};
const discovering = (answer: Answer, more = {}) => ({ tools, answers: { 'server/discover': answer, ...more } });
const ONLY_MODERN = { initialize: error(-32022, { supported: ['2026-07-28'], requested: '2025-06-18' }) };

/** Each is tried over stdio and over HTTP. */
const OPENINGS: Table = {
  error: discovering(error(-32000)),
  silence: discovering('silence'),
  exit: discovering('exit'),
  empty: discovering({ result: {} }),
  null: discovering({ result: null }),
  'tool-list': discovering({ result: { tools } }),
  greeting: discovering({
    result: { protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo: { name: 'odd', version: '1' } },
  }),
  'old-error': discovering(error(-32022, { supported: ['2025-06-18'], requested: '2026-07-28' })),
  'future-error': discovering(error(-32022, { supported: ['2099-01-01'], requested: '2026-07-28' })),
  'modern-error': discovering(error(-32021)),
  old: discovering({ result: { ...MODERN, supportedVersions: ['2025-06-18'] } }),
  future: discovering({ result: { ...MODERN, supportedVersions: ['2099-01-01'] } }),
  'error-without-id': discovering({ ...error(-32601), id: null }),
  incomplete: discovering({ result: { ...MODERN, ttlMs: undefined } }),
  both: discovering({ result: MODERN }),
  modern: discovering({ result: MODERN }, ONLY_MODERN),
  'modern-no-schema': { ...discovering({ result: MODERN }, ONLY_MODERN), ...withInput(undefined) },
};

const local = (server: OddServer) => ({ ...server, isLocal: true });

export const ODD_SERVERS: Table = {
  ...table('local', COMMON, local),
  ...table('input', INPUTS, withInput),
  ...table('top', OBJECT_KEYWORDS, (keywords) => withInput(object(keywords))),
  ...table('inner', OBJECT_KEYWORDS, (keywords) => withInput(holding(object(keywords)))),
  ...table('property', PROPERTIES, (schema) => withInput(holding(schema))),
  ...table('draft-int', DIALECTS, ($schema) => withInput(holding(INT, { $schema }))),
  ...table('draft-tuple', DIALECTS, ($schema) => withInput(holding(TUPLE, { $schema }))),
  'draft-brackets': withInput(object({ $schema: DRAFT_7, properties: { 'a[b]': {} } })),
  'draft-required': withInput(object({ $schema: DRAFT_7, required: 'a' })),
  ...table('output', OUTPUTS, withOutput),
  ...table('field', FIELDS, withFields),
  ...NAMES,
  ...LISTS,
  ...table('greeting', GREETINGS, (greeting) => ({ tools, greeting })),
  'greeting-no-info': { tools, without: 'serverInfo' },
  'greeting-no-capabilities': { tools, without: 'capabilities' },
  ...table('stdio', OPENINGS, local),
  'stdio-stops': local({ tools, stopsAfterDiscovery: true }),
  ...table('http', OPENINGS, (server) => server),
  ...table('http', { 400: 400, 401: 401, 404: 404, 500: 500 }, (status) => discovering(status)),
};
