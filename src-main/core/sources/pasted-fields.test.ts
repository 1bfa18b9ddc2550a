import { expect, test } from 'vitest';
import { entry, host, npx, recipesIn, serverOf } from '../../../e2e/support/recipes.ts';
import { createMemoryHost } from '../testing/memory-host.ts';
import { checkAnswers } from './answers.ts';
import { describeRecipe } from './describe.ts';
import { joinRecipes } from './join.ts';
import { askingForUnsetKeys, pastedWarnings } from './pasted-fields.ts';
import { allInputsOf, pastedFieldsOf } from './recipe-fields.ts';

const recipeIn = async (text: string) => (await recipesIn(text))[0];
const fieldsIn = async (text: string) =>
  pastedFieldsOf(await recipeIn(text)).map(({ label, pasted }) => `${label} = ${pasted.shown}`.replace(/•+/, '*'));

async function changed(text: string, given: object) {
  const recipe = await recipeIn(text);
  const { answers, mistakes } = await checkAnswers(host, allInputsOf(recipe), given);
  return Object.keys(mistakes).length > 0 ? mistakes : serverOf(recipe, answers);
}

test.each([
  [
    npx(['--team', 'blue', '--port=80', '--slim'], { AC: 'zhangsan', NONE: '' }),
    ['--team = blue', '--port = 80', 'AC = zhangsan', 'NONE = '],
  ],
  [npx(['/srv/notes', 'mydb']), ['Folder = /srv/notes', 'Argument 4 = mydb']],
  ['https://mcp.context7.test/mcp', ['Address = https://mcp.context7.test/mcp']],
  ['https://mcp.notes.test/k8Jx2mQ7zW/mcp', ['Address = https://mcp.notes.test/*/mcp']],
  ['uvx --python 3.12 --from notes-mcp notes', []],
  ['node /opt/notes/index.js', ['File = /opt/notes/index.js']],
  ['uv run --directory here notes.py', ['--directory = here']],
  ['docker run -i --rm --pull always -e AC=blue -v /srv/a:/data mcp/notes', ['AC = blue', '-v = /srv/a']],
  [
    'https://mcp.notes.test/mcp?team=a%20b&key=plumtree',
    ['Address = https://mcp.notes.test/mcp', 'team = a b', 'Key · key = *'],
  ],
  [
    npx(['--header', 'Authorization: Bearer plumtree', '--again', 'plumtree']),
    ['Token · Authorization = *', '--again = *'],
  ],
  [npx([], { DB: 'db://sam:hunter2@db.test/notes' }), ['DB = db://sam:*@db.test/notes']],
  [npx([], { DB: 'db://<user>:<pass>@localhost:5432/shop' }), ['Host name · DB = localhost:5432', 'Path · DB = shop']],
  [npx([], { H: '{"Authorization": "Bearer <key>", "Version": "2"}' }), ['Version · H = 2']],
  [
    npx(['--user', 'sam:plum', 'Authorization', 'plum', '--max-tokens', '100'], { A: 'Bearer plum' }),
    ['--user = *', 'Argument 5 = Authorization', 'Argument 6 = *', '--max-tokens = 100', 'Key · A = *'],
  ],
  [npx(['$HOME/notes']), ['HOME = ${env:HOME}/notes']],
])('the fields of %s', async (text, fields) => expect(await fieldsIn(text)).toEqual(fields));

test.each([
  [npx([], { SEARCH_API_KEY: 'sua-chave-aqui' }), ['API key · SEARCH_API_KEY']],
  [npx(['--api-key=YOUR_THING', '--team', '<your favourite>']), ['API key · --api-key', '--team']],
  [npx(['db://username:password@<mine>/a']), ['User name', 'Password', 'Host name']],
  ['https://a.test/mcp?token=<anything>', ['Token · token']],
])('a label never comes from the placeholder in %s', async (text, labels) =>
  expect((await recipeIn(text)).inputs.map(({ label }) => label)).toEqual(labels),
);

test('an untouched field keeps its bytes, also when a form sends it back', async () => {
  const env = { PAD: ' a\tb ', NONE: '', KEY: 'k8Jx2mQ7zW', LIKE: '${env:LIKE}' };
  const sentBack = async (text: string) =>
    changed(text, Object.fromEntries(pastedFieldsOf(await recipeIn(text)).map(({ id, pasted }) => [id, pasted.shown])));
  expect(await sentBack(npx(['', '~/a'], env))).toMatchObject({
    args: ['-y', 'notes-mcp', '', '~/a'],
    env: { ...env, LIKE: { fromEnv: 'LIKE' } },
  });
  expect((await sentBack('https://a.test/mcp?a=%7e+b&c=')).url).toBe('https://a.test/mcp?a=%7e+b&c=');
});

test('a changed field replaces only its value, and a cleared one goes with its flag', async () => {
  const text = npx(['--team', 'blue', '--port=80', '--root', '/a', '--slim'], { A: 'a', B: 'b', C: 'Bearer c' });
  const server = await changed(text, { team: '', port: '81', root: '~/notes', A: '', B: '${env:MINE}', C: 'Bearer d' });
  expect([server.args.slice(2), server.env]).toEqual([
    ['--port=81', '--root', '/home/sam/notes', '--slim'],
    { B: { fromEnv: 'MINE' }, C: 'Bearer d' },
  ]);
  const docker = entry({
    command: 'docker',
    args: ['run', '-i', '-e', 'A', '-e', 'B=b', '-v', '/a:/b', 'a'],
    env: { A: 'a' },
  });
  expect((await changed(docker, { A: '', B: '', v: '' })).args).toEqual(['run', '-i', 'a']);
});

test.each([
  [{ a: '' }, '?b=2&c=3'],
  [{ b: '', c: '' }, '?a=1'],
  [{ a: '', b: '', c: '' }, ''],
  [{ a: '', b: 'x&y', c: '' }, '?b=x%26y'],
  [{ b: '', c: '4' }, '?a=1&c=4'],
])('an address’s parameters after %j', async (given, query) =>
  expect((await changed('https://a.test/mcp?a=1&b=2&c=3', given)).url).toBe(`https://a.test/mcp${query}`),
);

test('the address cannot be cleared, and a half-edited mask is never written', async () => {
  const text = entry({ url: 'https://a.test/mcp', headers: { 'X-Key': 'k8Jx2mQ7zW' } });
  expect(Object.keys(await changed(text, { address: ' ', X_Key: '•••a' }))).toEqual(['address', 'X_Key']);
});

test('pasted values are no questions, so a thousand of them are within the limit', async () => {
  const recipe = await recipeIn(npx(Array(990).fill('a')));
  expect([recipe.inputs, new Set(pastedFieldsOf(recipe).map(({ id }) => id)).size]).toEqual([[], 990]);
  expect((await pastedWarnings(host, recipe, {}))[0].message).toMatch(/ and 978 more\.$/);
});

test('among several servers, a question keeps its id and each value is changed by itself', async () => {
  const servers = { a: { command: 'a', env: { K: 'one' } }, b: { command: 'b', env: { K: '<k>' } } };
  const all = joinRecipes(await recipesIn(JSON.stringify(servers)));
  expect(allInputsOf(all).map(({ id, label }) => [id, label])).toEqual([
    ['K', 'b: K'],
    ['a_K', 'a: K'],
  ]);
  expect(serverOf(all, { K: 'k', a_K: 'two' }).env).toEqual({ K: 'two' });
});

test('what is kept is named without its value, and a path only when it is not on this computer', async () => {
  const own = createMemoryHost({ files: { '/srv/notes/a.txt': '' } });
  const recipe = await recipeIn(
    'KEY=plum-tree-key a-mcp /srv/notes --log /srv/notes/new.log --root /srv/other --team a',
  );
  expect((await pastedWarnings(own, recipe, { team: 'b' })).map(({ message }) => message)).toEqual([
    'Kept as pasted: argument 1 (folder), --log, --root and KEY.',
    'The folder in --root is not on this computer.',
  ]);
  expect(JSON.stringify(describeRecipe(recipe))).not.toContain('plum');
  const inContainer = await recipeIn('docker run -i mcp/a /data/a');
  expect((await pastedWarnings(own, inContainer, {})).map(({ code }) => code)).toEqual(['kept-as-pasted']);
});

test('a key that refers to an unset variable is asked for, and the reference can be kept', async () => {
  const headers = { Authorization: 'Bearer ${GITHUB_PAT}', 'X-Team': '${TEAM}' };
  const recipe = await recipeIn(entry({ url: 'https://a.test/mcp', headers }));
  expect(askingForUnsetKeys({ ...host, env: { GITHUB_PAT: 'made-up' } }, recipe).inputs).toEqual([]);
  expect((await pastedWarnings(host, recipe, {})).at(-1).message).toContain('GITHUB_PAT, which is not set');
  const asking = askingForUnsetKeys(host, recipe);
  expect(asking.inputs).toMatchObject([
    { id: 'GITHUB_PAT', label: 'Token · Authorization', type: 'secret', required: true },
  ]);
  expect(serverOf(asking, { GITHUB_PAT: 'made-up' }).headers.Authorization).toBe('Bearer made-up');
  expect(serverOf(recipe, { GITHUB_PAT: 'Bearer made-up' }).headers.Authorization).toBe('Bearer made-up');
  expect(serverOf(asking).headers.Authorization).toEqual({ fromEnv: 'GITHUB_PAT', prefix: 'Bearer ' });
});

test('an encoded placeholder is asked for under its own words', async () => {
  expect((await recipeIn('https://notes.test/%3Cteam%3E/mcp')).inputs).toMatchObject([{ id: 'team' }]);
});

test.each([
  ['npm --prefix notes start', true],
  ['poetry -C notes run notes', true],
  ['bun --cwd=notes start', true],
  ['cargo run --manifest-path notes', true],
  ['java -jar notes', true],
  ['node notes', true],
  ['docker run -i --env-file settings notes', true],
  ['npm --prefix /srv/notes start', false],
  ['uv --directory /srv/notes run --env-file settings notes', false],
  ['python -m notes', false],
  ['npx -y notes-mcp --project blue', false],
])('%s depends on the current folder: %s', async (line, depends) => {
  const [command, ...args] = line.split(' ');
  const { warnings } = await recipeIn(JSON.stringify({ mcpServers: { notes: { command, args } } }));
  expect(warnings.some(({ code }) => code === 'needs-folder')).toBe(depends);
});
