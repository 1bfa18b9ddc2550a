import fc from 'fast-check';
import { expect, test } from 'vitest';
import { listAgents, selectAgents } from '../catalog/catalog.ts';
import { planAdd } from '../operations/one-task.ts';
import { renderConfig } from '../planning/render.ts';
import { createMemoryHost } from '../testing/memory-host.ts';
import { literalOrReference, piecesOf, reference, spellValue } from './values.ts';

const syntaxOf = (id) => selectAgents({ agents: [id] })[0].mcp.variables;
const withEnv = (env, name = 'demo') => ({ name, command: 'serve', env });

test.each([
  ['pi', 'env', 'pa$word', 'pa$$word'],
  ['pi', 'headers', '!echo!', '$!echo!'],
  ['pi', 'args', '!pa$word', '!pa$word'],
  ['crush', 'args', '`date` $HOME', '\\`date\\` \\$HOME'],
  ['crush', 'command', 'C:\\bin\\serve.exe', 'C:\\bin\\serve.exe'],
  ['crush', 'args', '\\\\host\\$share\\', '\\\\\\host\\\\\\$share\\\\'],
  ['openclaw', 'env', '${TOKEN} ${lower} $BARE', '$${TOKEN} ${lower} $BARE'],
  ['claude-code', 'env', 'pa$word', 'pa$word'],
  ['codex', 'env', '${TOKEN} $(date)', '${TOKEN} $(date)'],
  ['gemini-cli', 'args', '\\$5', '\\$5'],
  ['droid', 'args', '${TOKEN}', '${TOKEN}'],
] as const)('%s gets the %s value %j as %j', (id, field, literal, data) => {
  expect(spellValue(syntaxOf(id), field, literal)).toEqual({ data });
});

test.each([
  ['gemini-cli', 'env', 'pa$word'],
  ['gemini-cli', 'headers', '\\$5'],
  ['qwen-code', 'args', '$HOME'],
  ['qoder', 'env', 'pa$word'],
  ['github-copilot', 'env', '${A:-b}'],
  ['grok', 'env', '5$$'],
  ['claude-code', 'args', '${HOME}'],
  ['droid', 'env', '${HOME}'],
  ['opencode', 'env', '{file:/notes}'],
  ['vscode', 'args', '${workspaceFolder}'],
  ['vscode', 'args', '~/notes'],
  ['pi', 'args', '~'],
  ['cline', 'env', '${env:HOME}'],
  ['continue', 'env', '${{ inputs.a }}'],
] as const)('%s would change the %s value %j', (id, field, literal) => {
  expect(spellValue(syntaxOf(id), field, literal)).toEqual({ fault: 'would-expand' });
});

test('a stopped value is named but not quoted, and stops no other agent', async () => {
  const plan = await planAdd(createMemoryHost(), withEnv({ PASS: 'pa$word' }), { agents: ['gemini-cli', 'codex'] });
  expect(plan.files).toMatchObject([{ agents: ['codex'], state: 'ready' }]);
  const problem = { code: 'value-would-change', message: expect.stringContaining('the value of PASS') };
  expect(plan.leftOut).toMatchObject([{ agent: 'gemini-cli', state: 'refused', problem }]);
  expect(JSON.stringify(plan)).not.toContain('pa$word');
});

test.each([
  ['linux', []],
  ['win32', ['value-would-change']],
] as const)('Gemini CLI on %s, given a percent-encoded value, has the problems %j', async (platform, codes) => {
  const plan = await planAdd(createMemoryHost({ platform }), withEnv({ DB: 'p%40ss%21' }), { agents: ['gemini-cli'] });
  expect(plan.leftOut.map(({ problem }) => problem.code)).toEqual(codes);
});

test.each([
  ['gemini-cli', 'PYTHONPATH', false],
  ['goose', 'Node_Options', false],
  ['gemini-cli', 'NODE_ENV', true],
  ['goose', 'PATH', true],
])('%s takes an entry that sets %s: %s', async (id, name, ok) => {
  const stopped = { problem: { code: 'value-would-change', message: expect.stringContaining(name) } };
  expect(await renderConfig(id, withEnv({ [name]: 'x' }))).toMatchObject(ok ? { ok } : stopped);
});

test.each([
  ['claude-code', '"TOKEN": "${TOKEN}"'],
  ['cursor', '"TOKEN": "${env:TOKEN}"'],
  ['opencode', '"TOKEN": "{env:TOKEN}"'],
  ['continue', '${{ secrets.TOKEN }}'],
  ['codex', 'env_vars = ["TOKEN"]'],
  ['goose', 'env_keys:'],
  ['deepseek-harness', 'TOKEN: !!js process.env.TOKEN'],
])('%s refers to a variable as %s', async (id, text) => {
  const rendered = await renderConfig(id, withEnv({ TOKEN: reference('TOKEN') }));
  expect(rendered).toMatchObject({ value: { text: expect.stringContaining(text) } });
});

test.each([
  ['claude-code', '"Authorization": "Bearer ${TOKEN}"'],
  ['codex', 'bearer_token_env_var = "TOKEN"'],
  ['kimi-code-cli', '"bearerTokenEnvVar": "TOKEN"'],
  ['deepseek-harness', '`Bearer ${process.env.TOKEN}`'],
])('%s takes a bearer token as %s', async (id, text) => {
  const headers = { Authorization: reference('TOKEN', 'Bearer ') };
  const rendered = await renderConfig(id, { name: 'demo', url: 'https://example.com/mcp', headers });
  expect(rendered).toMatchObject({ value: { text: expect.stringContaining(text) } });
});

test.each([
  ['claude-desktop', reference('TOKEN'), 'reference-unsupported'],
  ['cline', reference('TOKEN'), 'reference-unsupported'],
  ['codex', reference('ANOTHER'), 'reference-unsupported'],
  ['openclaw', reference('lower'), 'reference-unsupported'],
  ['openclaw', reference('TOKEN', '$'), 'value-would-change'],
  ['deepseek-harness', reference('TOKEN', '${process.exit()}'), 'value-would-change'],
])('%s cannot be given %j', async (id, value, code) => {
  expect(await renderConfig(id, withEnv({ TOKEN: value }))).toMatchObject({ problem: { code } });
});

test('Continue’s JSON block files take no reference, since they are no templates', async () => {
  const host = createMemoryHost({ files: { '.continue/config.json': '{}' } });
  const plan = await planAdd(host, withEnv({ TOKEN: reference('TOKEN') }), { agents: ['continue'] });
  expect(plan.leftOut).toMatchObject([{ problem: { code: 'reference-unsupported' } }]);
});

test.each(listAgents().filter(({ mcp }) => mcp.variables))('whatever $id is given reads back the same', ({ mcp }) => {
  const unit = fc.constantFrom(...'$${}()\\`!~ "', 'A', 'b', 'env:', '${A}', ':-');
  const text = fc.string({ unit, maxLength: 8 });
  const value = fc.oneof(
    text,
    fc.tuple(text, text).map(([prefix, suffix]) => reference('NAME', prefix, suffix)),
  );
  const property = fc.property(fc.constantFrom('args', 'env', 'headers'), value, (field, given) => {
    const spelling = spellValue(mcp.variables, field, given);
    fc.pre('data' in spelling);
    expect(literalOrReference(piecesOf(mcp.variables, field, spelling.data))).toEqual(given);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([
  ['gemini-cli', 'my_server', ['name-may-not-work']],
  ['claude-code', 'workspace', ['name-may-not-work']],
  ['pi', 'my.server', ['name-may-not-work']],
  ['deepseek-harness', 'a'.repeat(33), ['name-may-not-work']],
  ['claude-code', 'my_server', []],
])('%s, given the name %s, warns of %j', async (id, name, codes) => {
  const { files } = await planAdd(createMemoryHost(), withEnv({}, name), { agents: [id] });
  expect(files.map(({ state, warnings }) => [state, warnings.map(({ code }) => code)])).toEqual([['ready', codes]]);
});

test.each([
  ['made-up-secret-value', ['secret-in-project']],
  [reference('API_TOKEN'), []],
])('a project’s file that gets %j warns of %j', async (value, codes) => {
  const options = { agents: ['claude-code'], project: '/work/app' };
  const { warnings } = await planAdd(
    createMemoryHost({ files: { '/work/app': null } }),
    withEnv({ API_TOKEN: value }),
    options,
  );
  expect(warnings.map(({ code }) => code)).toEqual(codes);
});
