import { expect, onTestFinished, test } from 'vitest';
import { serveWithOAuth } from '../../../e2e/servers/oauth.mjs';
import { config, webServer } from '../../../e2e/servers/servers.ts';
import { hostOf } from '../../../e2e/support/changes.ts';
import { sandbox } from '../../../e2e/support/test-sandbox.ts';
import { testServer } from './test-servers.ts';

async function tried(url: string, headers = {}, type = 'http') {
  const box = sandbox({ '.claude.json': config({ acme: { type, url, headers } }) });
  return (await testServer(hostOf(box), 'acme'))[0];
}

async function behindOAuth() {
  const server = await serveWithOAuth();
  onTestFinished(server.close);
  return server;
}

const asksFor = (signIn: string, message: RegExp) => ({
  state: 'needs-sign-in',
  signIn,
  problem: { message: expect.stringMatching(message) },
});

test.each(['http', 'sse'])('an %s server with OAuth asks for a sign-in, and no client is registered', async (type) => {
  const { url, log } = await behindOAuth();
  expect(await tried(url, {}, type)).toMatchObject(asksFor('oauth', /asks for a sign-in/));
  expect(log).toEqual([]);
});

test.each([
  ['project_ref=abcdefghijklmnopqrst', 'oauth'],
  ['features=database,docs', 'oauth'],
  ['api_key=made-up-1', 'key'],
])('with ?%s, a server with OAuth asks for: %s', async (query, signIn) => {
  expect(await tried(`${(await behindOAuth()).url}?${query}`)).toMatchObject({ signIn });
});

test('a refused key is blamed on the key, though the server has OAuth too', async () => {
  const { url } = await behindOAuth();
  expect(await tried(url, { Authorization: 'Bearer made-up-1' })).toMatchObject(asksFor('key', /did not accept/));
});

test.each([
  ['refuses everything', 401, ''],
  ['has no metadata', 404, ''],
  ['answers every address with a page', 200, '<html>Welcome</html>'],
  ['answers every address with JSON', 200, '{"status":"ok"}'],
])('a server that %s lacks a key, and the search sends none of the entry’s values', async (_, status, body) => {
  const { url, requests } = await webServer((request, response) =>
    request.method === 'POST'
      ? response.writeHead(401, { 'www-authenticate': 'Bearer realm="acme"' }).end()
      : response.writeHead(status).end(body),
  );
  expect(await tried(`${url}?toolsets=all`, { 'X-Team': 'blue' })).toMatchObject(asksFor('key', /does not have/));
  const searches = requests.filter((request) => !request.url.startsWith('/mcp'));
  expect(new Set(searches.map(({ method }) => method))).toEqual(new Set(['GET']));
  expect(JSON.stringify(searches.map(({ url, headers }) => [url, headers]))).not.toMatch(/toolsets|blue/);
});

const METADATA = '/.well-known/oauth-protected-resource/mcp';

test.each([
  ['names its metadata', 'oauth'],
  ['names its authorization server', 'oauth'],
  ['redirects', 'key'],
])('when a server %s on another origin, nothing is sent there', async (how, signIn) => {
  const other = await webServer((_, response) => response.writeHead(404).end());
  const { url } = await webServer((request, response) => {
    if (how === 'names its metadata')
      return response.writeHead(401, { 'www-authenticate': `Bearer resource_metadata="${other.url}"` }).end();
    if (request.url !== METADATA) return response.writeHead(401).end();
    if (how === 'redirects') return response.writeHead(302, { location: other.url }).end();
    return response.end(JSON.stringify({ resource: url, authorization_servers: [other.url] }));
  });
  expect(await tried(url)).toMatchObject({ state: 'needs-sign-in', signIn });
  expect(other.requests).toEqual([]);
});
