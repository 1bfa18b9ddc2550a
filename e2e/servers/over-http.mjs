// The official server over HTTP. As a program, `over-http.mjs PORT TOKEN COMMAND…` serves it while COMMAND runs, so
// that an agent in a sealed network can reach it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { createServer } from './official.mjs';

export function officialHandler(options = {}) {
  const handler = createMcpHandler(createServer, options);
  return async (request, response) => {
    const { method, url } = request;
    const body = method === 'POST' ? await buffer(request) : undefined;
    const answer = await handler.fetch(
      new Request(`http://127.0.0.1${url}`, { method, headers: request.headers, body }),
    );
    response.writeHead(answer.status, Object.fromEntries(answer.headers));
    if (answer.body) Readable.fromWeb(answer.body).pipe(response);
    else response.end();
  };
}

/** It answers only to this very bearer token. */
export async function serveWithToken(token, port = 0) {
  const handle = officialHandler();
  const server = http.createServer((request, response) =>
    request.headers.authorization === `Bearer ${token}` ? handle(request, response) : response.writeHead(401).end(),
  );
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}/mcp`, close: () => server.close().closeAllConnections() };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [port, token, command, ...args] = process.argv.slice(2);
  await serveWithToken(token, Number(port));
  const [code] = await once(spawn(command, args, { stdio: 'inherit' }), 'exit');
  process.exit(code);
}
