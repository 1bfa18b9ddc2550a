import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { webServer } from '../../../e2e/servers/servers.ts';
import { createMemoryHost } from '../testing/memory-host.ts';
import { download } from './download.ts';

const host = createMemoryHost();
const get = (url: string, options = {}) => download(host, url, { maxBytes: 1000, ...options });
const failure = (code: string) => ({ ok: false, problem: { code } });

test('a file arrives whole through a redirect, and its progress is told', async () => {
  const { url } = await webServer((request, response) =>
    request.url === '/mcp' ? response.writeHead(302, { location: '/file' }).end() : response.end('content'),
  );
  const progress: unknown[] = [];
  const got = await get(url, { onProgress: (...numbers) => progress.push(numbers) });
  expect(got).toEqual({ ok: true, value: Buffer.from('content') });
  expect(progress.at(-1)).toEqual([7, 7]);
});

test('an answer that was compressed on the way is not taken for a cut one', async () => {
  const body = gzipSync('a');
  const headers = { 'content-encoding': 'gzip', 'content-length': body.length };
  const { url } = await webServer((_, response) => response.writeHead(200, headers).end(body));
  expect(await get(url)).toEqual({ ok: true, value: Buffer.from('a') });
});

test.each([
  ['download-not-found', 'it is missing', (response) => response.writeHead(404).end()],
  ['download-failed', 'the server fails', (response) => response.writeHead(503).end()],
  ['download-failed', 'it leads in a circle', (response) => response.writeHead(302, { location: '/mcp' }).end()],
  ['download-failed', 'it leads to a file', (response) => response.writeHead(302, { location: 'file:///a' }).end()],
  ['too-large', 'it is said to be large', (response) => response.writeHead(200, { 'content-length': 1001 }).write('a')],
  ['too-large', 'it never ends', (response) => response.write('a'.repeat(1001))],
  [
    'download-cut',
    'it ends early',
    (response) => response.writeHead(200, { 'content-length': 9 }).write('a', () => response.socket.end()),
  ],
])('%s when %s', async (code, _, answer) => {
  const { url } = await webServer((_, response) => answer(response));
  expect(await get(url)).toMatchObject(failure(code));
});

test.each([
  ['before its answer', () => undefined],
  ['halfway', (response) => response.write('a')],
])('a server that falls silent %s is given up', async (_, answer) => {
  const { url } = await webServer((_, response) => answer(response));
  expect(await get(url, { stallMs: 100 })).toMatchObject(failure('download-stalled'));
});

test('a cancel is not told as a fault of the network', async () => {
  const { url } = await webServer((_, response) => response.write('a'));
  const cancel = new AbortController();
  expect(await get(url, { signal: cancel.signal, onProgress: () => cancel.abort() })).toMatchObject(
    failure('cancelled'),
  );
});

test('a secure address never leads to a plain one', async () => {
  const asked: string[] = [];
  async function fetch({ url }: Request) {
    asked.push(url);
    return Response.redirect('http://example.invalid/a');
  }
  const got = await download({ ...host, fetch }, 'https://example.invalid/a', { maxBytes: 10 });
  expect(got).toMatchObject(failure('download-failed'));
  expect(asked).toEqual(['https://example.invalid/a']);
});

test.each([
  ['made-up%40word', 'made-up@word'],
  ['made-up-100%', 'made-up-100%'],
  ['made-up-€', 'made-up-€'],
])('the password %s goes to its own server alone, and into no message', async (written, meant) => {
  const other = await webServer((_, response) => response.writeHead(404).end());
  const own = await webServer((_, response) => response.writeHead(302, { location: other.url }).end());
  const got = await get(own.url.replace('//', `//sam:${written}@`));
  expect(own.requests[0]?.headers.authorization).toBe(`Basic ${Buffer.from(`sam:${meant}`).toString('base64')}`);
  expect(other.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
  expect(JSON.stringify(got)).not.toContain('made-up');
});

test('a key in the path of a mirror is in no message', async () => {
  const { url } = await webServer((_, response) => response.writeHead(404).end());
  const got = await get(`${url}/made-up-key/index.json?key=made-up-key`);
  expect(got).toMatchObject({ problem: { message: expect.stringContaining('index.json') } });
  expect(JSON.stringify(got)).not.toContain('made-up');
});
