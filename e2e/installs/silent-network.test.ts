// The command line ends when the network falls silent. It runs on Node 24, as in the packaged app, since `fetch` there
// loses the signal of a `Request` that has been garbage-collected.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { folderOfPrograms, prepareRuntimes } from '../mirror/runtimes.ts';
import { listen } from '../servers/private-web.ts';
import { FILES } from '../support/home.ts';
import { CLI, type Sandbox } from '../support/sandbox.ts';
import { sandbox } from '../support/test-sandbox.ts';
import { ADD } from './machine.ts';

const INSTALL = [...ADD, '--install', '--', 'node', '/srv/notes.js'];
const STALL_MS = 30_000;
const GRACE_MS = 10_000;
/** Left to itself, Node first collects garbage after about 8 idle seconds. */
const COLLECT_OFTEN = ['--expose-gc', '--import', 'data:text/javascript,setInterval(gc, 100).unref()'];
const A_FEW_COLLECTIONS_MS = 500;

const SILENCES = ['before its answer', 'halfway', 'behind a proxy', 'as a proxy'] as const;

/** As a proxy it is itself the server behind the tunnel, and so reaches nothing else. */
async function silentServer(silence: (typeof SILENCES)[number]) {
  const server = http.createServer((_, response) => {
    if (silence !== 'before its answer') response.writeHead(200, { 'content-type': 'text/event-stream' }).write(':\n');
  });
  server.on('connect', (_, socket) => {
    onTestFinished(() => void socket.destroy());
    if (silence === 'behind a proxy') socket.write('HTTP/1.1 200 OK\r\n\r\n', () => server.emit('connection', socket));
  });
  const asked = once(server, silence === 'as a proxy' ? 'connect' : 'request');
  const { port, close } = await listen(server);
  onTestFinished(close);
  const own = `http://127.0.0.1:${port}`;
  const isProxy = silence.endsWith('proxy');
  return { asked, url: isProxy ? 'http://silent.example.invalid' : own, env: isProxy ? { HTTP_PROXY: own } : {} };
}

async function startOnNode24(box: Sandbox, args: string[]) {
  const node = path.join(await folderOfPrograms('node', (await prepareRuntimes()).node), 'node');
  const child = spawn(node, [...COLLECT_OFTEN, CLI, ...args], { env: box.env, cwd: box.home });
  onTestFinished(() => void child.kill('SIGKILL'));
  const ended = Promise.all([once(child, 'exit'), text(child.stdout)]).then(([[code], stdout]) => ({ code, stdout }));
  return { child, endWithin: (ms: number) => Promise.race([ended, delay(ms, 'still running', { ref: false })]) };
}

test('a stalled download times out', async () => {
  const { url, asked } = await silentServer('halfway');
  const { endWithin } = await startOnNode24(sandbox({}, { PATCHBAY_NODE_MIRROR: url }), INSTALL);
  await asked;
  const stdout = expect.stringContaining('sent nothing for 30 seconds');
  expect(await endWithin(STALL_MS + GRACE_MS)).toEqual({ code: 1, stdout });
});

test.each(SILENCES)('Ctrl-C ends a download from a server that falls silent %s', async (silence) => {
  const { url, env, asked } = await silentServer(silence);
  const { child, endWithin } = await startOnNode24(sandbox({}, { PATCHBAY_NODE_MIRROR: url, ...env }), INSTALL);
  await asked;
  await delay(A_FEW_COLLECTIONS_MS);
  child.kill('SIGINT');
  expect(await endWithin(GRACE_MS)).toMatchObject({ code: 130 });
});

test.each(SILENCES)('doctor exits after testing a server that falls silent %s', async (silence) => {
  const { url, env, asked } = await silentServer(silence);
  const box = sandbox({ [FILES.cursor]: JSON.stringify({ mcpServers: { docs: { url } } }) }, env);
  const { endWithin } = await startOnNode24(box, ['doctor', '--start-servers', '--start-timeout', '2']);
  await asked;
  expect(await endWithin(GRACE_MS)).toEqual({ code: 1, stdout: expect.stringContaining('2 seconds') });
});
