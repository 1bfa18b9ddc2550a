// A server that behaves as a row of odd-servers.ts says. TABLE is those rows in a JSON file.
//
//   odd-server.mjs TABLE stdio ROW
//   odd-server.mjs TABLE listen PORT COMMAND...    serves each row at /ROW while the command runs
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const [table, mode, where, file, ...args] = process.argv.slice(2);
const rows = JSON.parse(readFileSync(table, 'utf8'));

const GREETING = {
  protocolVersion: '2025-06-18',
  capabilities: { tools: {} },
  serverInfo: { name: 'odd', version: '1' },
};

function answerOf({ answers = {}, greeting, without, tools, pages = [tools], lastPage }, { method, params }) {
  if (method in answers) return answers[method];
  if (method === 'initialize')
    return { result: { ...GREETING, ...greeting, ...(without && { [without]: undefined }) } };
  if (method !== 'tools/list') return { error: { code: -32601, message: 'No such method' } };
  const page = Number(params?.cursor ?? 0);
  return { result: { tools: pages[page], ...(page + 1 < pages.length ? { nextCursor: `${page + 1}` } : lastPage) } };
}

if (mode === 'stdio') {
  let wasAsked = false;
  createInterface({ input: process.stdin }).on('line', (line) => {
    const request = JSON.parse(line);
    const answer = answerOf(rows[where], request);
    if (answer === 'exit' || (wasAsked && rows[where].stopsAfterDiscovery)) process.exit(1);
    wasAsked ||= request.method === 'server/discover';
    if ('id' in request && answer !== 'silence')
      console.log(JSON.stringify({ jsonrpc: '2.0', id: request.id, ...answer }));
  });
} else {
  const { createServer } = await import('node:http');
  const server = createServer(async (request, response) => {
    if (request.method !== 'POST') return response.writeHead(405).end();
    const message = JSON.parse(Buffer.concat(await request.toArray()).toString());
    if (!('id' in message)) return response.writeHead(202).end();
    const answer = answerOf(rows[request.url.slice(1)], message);
    if (answer === 'silence') return;
    if (answer === 'exit') return request.socket.destroy();
    if (typeof answer === 'number') return response.writeHead(answer).end();
    response.writeHead(200, { 'content-type': 'application/json' });
    response.end(JSON.stringify({ jsonrpc: '2.0', id: message.id, ...answer }));
  });
  // On a busy machine, a connection that is closed for being idle may be the one that a client has just picked.
  server.keepAliveTimeout = 0;
  await once(server.listen(Number(where), '127.0.0.1'), 'listening');
  spawn(file, args, { stdio: 'inherit' }).on('exit', (code) => process.exit(code ?? 1));
}
