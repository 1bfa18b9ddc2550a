import { expect, test } from 'vitest';
import { remote } from '../../../e2e/support/recipes.ts';
import { reference } from '../servers/values.ts';
import { bridged, clientArgumentsIn, clientOfBridge, unbridged } from './bridge.ts';

const URL = 'https://docs.example.com/mcp';
const CLIENT = { clientId: 'acme', redirectUri: 'http://localhost:47900/callback', scopes: ['read', 'write'] };

test('a header’s value is in a variable, and in no argument', () => {
  const { command, args, env } = bridged(remote('docs', URL, { Authorization: 'Bearer made-up', 'X-Team': 'a b' }));
  expect([command, ...args].join(' ')).toBe(
    `npx -y mcp-remote@0.15.1 ${URL} --transport http-only --header Authorization:\${HEADER_1} --header X-Team:\${HEADER_2}`,
  );
  expect(env).toEqual({ HEADER_1: 'Bearer made-up', HEADER_2: 'a b' });
});

test.each([
  ['http://docs.internal/sse', 'sse', ['--transport', 'sse-only', '--allow-http']],
  [URL, 'http', ['--transport', 'http-only']],
])('%s over %s', (url, transport, flags) => {
  expect(bridged(remote('docs', url, {}, transport)).args.slice(2)).toEqual([url, ...flags]);
});

test('a client’s port follows the address, and its words can be found again', () => {
  const { args } = bridged(remote('docs', URL), CLIENT);
  const flags = [
    ...['--static-oauth-client-info', '{"client_id":"acme"}'],
    ...['--static-oauth-client-metadata', '{"scope":"read write"}'],
    ...['--host', 'localhost', '--callback-path', '/callback'],
  ];
  expect(args.slice(2)).toEqual([URL, '47900', '--transport', 'http-only', ...flags]);
  expect(clientArgumentsIn(args)).toEqual({ port: ['47900'], flags });
});

test.each([
  remote('docs', URL),
  remote('docs', 'http://127.0.0.1:8080/sse?team=a:b', { 'X-Place': 'a: b:c', 'X-Empty': '' }, 'sse'),
  remote('docs', URL, { 'X-Key': reference('DOCS_KEY') }),
])('the server behind a bridge is the one that it was made for: %j', (server) => {
  expect(unbridged(bridged(server))).toEqual(server);
  expect(unbridged(bridged(server, CLIENT))).toEqual(server);
});

test.each([CLIENT, { clientId: 'acme' }, { clientId: 'acme', redirectUri: 'http://127.0.0.1/done' }, undefined])(
  'so is the client: %j',
  (client) => {
    expect(clientOfBridge(bridged(remote('docs', URL), client))).toEqual(client);
  },
);

test('a header that was written into the arguments by hand is read too', () => {
  const bridge = bridged(remote('docs', URL));
  expect(unbridged({ ...bridge, args: [...bridge.args, '--header', 'X-Team: blue'] }).headers).toEqual({
    'X-Team': 'blue',
  });
});

test('without an address there is no server behind it', () => {
  expect(unbridged({ ...bridged(remote('docs', URL)), args: ['-y', 'mcp-remote@0.15.1', '--help'] })).toBeUndefined();
});
