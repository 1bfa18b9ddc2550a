import { parse as parseToml } from 'smol-toml';
import { expect, test } from 'vitest';
import { config } from '../../../e2e/servers/servers.ts';
import { hostOf } from '../../../e2e/support/changes.ts';
import { FILES } from '../../../e2e/support/home.ts';
import { entry, host, recipesIn } from '../../../e2e/support/recipes.ts';
import { perform, warningsOf } from '../../../e2e/support/tasks.ts';
import { sandbox } from '../../../e2e/support/test-sandbox.ts';
import { exportSetup } from '../operations/export.ts';
import { orThrow } from '../problem.ts';
import { describeRecipe } from '../sources/describe.ts';
import { fillRecipe } from '../sources/fill.ts';

const url = 'https://notes.acme.dev/mcp';
const clientId = '1601185624273.8899143856786';
const redirectUri = 'http://localhost:47900/callback';
const scopes = ['read', 'write'];
const WHOLE = { clientId, redirectUri, scopes };
const SECRET = 'made-up-secret-4711';

const clientOf = (recipe, answers = {}) => orThrow(fillRecipe(host, recipe, answers))[0].limits.oauth;
const adding = (agent: string, oauth: object) => ({
  kind: 'add',
  agents: [agent],
  servers: [{ server: { name: 'notes', url }, limits: { oauth } }],
});

function entryIn(box, agent: string) {
  const data = agent === 'codex' ? parseToml(box.read(FILES.codex)) : JSON.parse(box.read(FILES[agent]));
  return (data.mcpServers ?? data.mcp_servers ?? data.mcp ?? data.servers ?? data.context_servers).notes;
}

test.each([
  ['Claude Code’s entry', entry({ url, oauth: { clientId, callbackPort: 47900, scopes: 'read write' } }), WHOLE],
  ['Gemini CLI’s entry', entry({ httpUrl: url, oauth: { enabled: true, ...WHOLE } }), WHOLE],
  ['OpenCode’s entry', entry({ url, oauth: { clientId, redirectUri, scope: 'read write' } }), WHOLE],
  ['Cursor’s entry', entry({ url, auth: { CLIENT_ID: clientId, scopes } }), { clientId, scopes }],
  ['Copilot’s entry', entry({ url, oauthClientId: clientId }), { clientId }],
  [
    'Codex’s table',
    `[mcp_servers.notes]\nurl = "${url}"\nscopes = ["read", "write"]\noauth = { client_id = "${clientId}", callback_port = 47900 }`,
    WHOLE,
  ],
  [
    'a command',
    `claude mcp add --transport http --client-id ${clientId} --callback-port 47900 notes ${url}`,
    { clientId, redirectUri },
  ],
  ['a setup.json', JSON.stringify({ version: 2, id: 'acme', servers: { notes: { url, oauth: WHOLE } } }), WHOLE],
])('the client is read from %s, with nothing left over', async (_, text, client) => {
  const [recipe] = await recipesIn(text);
  expect([clientOf(recipe), recipe.warnings, recipe.inputs]).toEqual([client, [], []]);
});

test('a return address is kept as it is written, beside a port', async () => {
  const oauth = { clientId, redirectUri: 'http://127.0.0.1:47900/done', callbackPort: 47900 };
  const [recipe] = await recipesIn(entry({ url, oauth }));
  expect(clientOf(recipe)).toEqual({ clientId, redirectUri: oauth.redirectUri });
});

test.each([
  [entry({ url, oauth: { clientId, clientSecret: SECRET } }), 'oauth.clientSecret'],
  [entry({ url, oauth: { clientId, tokenUrl: `${url}/token`, clientSecret: SECRET } }), 'oauth.clientSecret'],
  [entry({ url, auth: { CLIENT_ID: clientId, CLIENT_SECRET: SECRET } }), 'auth.CLIENT_SECRET'],
  [`claude mcp add --transport http --client-id ${clientId} --client-secret notes ${url}`, '--client-secret'],
  [`qwen mcp add -t http --oauth-client-id ${clientId} --oauth-client-secret ${SECRET} notes ${url}`, 'client-secret'],
])('the secret in %s is never shown, and is said to be left out', async (text, key) => {
  const [recipe] = await recipesIn(text);
  expect(clientOf(recipe)).toEqual({ clientId });
  expect(recipe.warnings.map(({ message }) => message).join()).toContain(key);
  expect(JSON.stringify([describeRecipe(recipe), fillRecipe(host, recipe, {})])).not.toContain(SECRET);
});

test.each(['YOUR_CLIENT_ID', '<client-id>', 'your-client-id'])(
  'the placeholder %s is asked for',
  async (placeholder) => {
    const [recipe] = await recipesIn(entry({ url, oauth: { clientId: placeholder } }));
    expect(recipe.inputs).toMatchObject([{ type: 'text', required: true }]);
    expect(clientOf(recipe, { [recipe.inputs[0].id]: clientId })).toEqual({ clientId });
  },
);

const NO_ADDRESS = `the sign-in’s return address (${redirectUri})`;
const NO_SCOPES = 'the sign-in’s scopes (read, write)';

test.each([
  ['claude-code', { oauth: { clientId, callbackPort: 47900, scopes: 'read write' } }, []],
  ['codex', { oauth: { client_id: clientId, callback_url: redirectUri, callback_port: 47900 }, scopes }, []],
  ['opencode', { oauth: { clientId, redirectUri, scope: 'read write' } }, []],
  ['gemini-cli', { oauth: { enabled: true, ...WHOLE } }, []],
  ['cursor', { auth: { CLIENT_ID: clientId, scopes } }, [NO_ADDRESS]],
  ['vscode', { oauth: { clientId } }, [NO_ADDRESS, NO_SCOPES]],
  ['zed', { oauth: { client_id: clientId } }, [NO_ADDRESS, NO_SCOPES]],
  ['cline', { oauthClient: { clientId } }, [NO_ADDRESS, NO_SCOPES]],
])('%s gets it in its own fields, and is told what it lacks', async (agent, fields, lacking) => {
  const box = sandbox();
  const added = await perform(box, adding(agent, WHOLE));
  expect(entryIn(box, agent)).toMatchObject(fields);
  expect(leftOutIn(added)).toEqual(lacking);
  expect((await perform(box, adding(agent, WHOLE))).states).toEqual({ [agent]: 'noop' });
});

function leftOutIn(added): string[] {
  return warningsOf(added).flatMap(({ message }) => /does not get (.*) for notes/.exec(message)?.[1] ?? []);
}

test.each([
  ['continue', WHOLE, 'the client id to sign in with'],
  [
    'claude-code',
    { clientId, redirectUri: 'http://127.0.0.1:47900/done' },
    'the sign-in’s return address (http://127.0.0.1:47900/done)',
  ],
])('%s cannot be given %j', async (agent, client, lacking) => {
  expect(leftOutIn(await perform(sandbox(), adding(agent, client)))).toEqual([lacking]);
});

test('a copy and an export keep the client, and not its secret', async () => {
  const notes = { httpUrl: url, oauth: { enabled: true, ...WHOLE, clientSecret: SECRET } };
  const box = sandbox({ [FILES['gemini-cli']]: config({ notes }) });
  const { text, warnings } = orThrow(await exportSetup(hostOf(box)));
  expect(JSON.parse(text).servers.notes.oauth).toEqual(WHOLE);
  expect(clientOf((await recipesIn(text))[0])).toEqual(WHOLE);

  const copied = await perform(box, { kind: 'copy', name: 'notes', agents: ['claude-code'] });
  expect(entryIn(box, 'claude-code').oauth).toEqual({ clientId, callbackPort: 47900, scopes: 'read write' });
  for (const told of [warnings, warningsOf(copied)]) expect(JSON.stringify(told)).toContain('oauth.clientSecret');
  expect(text + JSON.stringify([warnings, warningsOf(copied)])).not.toContain(SECRET);
});
