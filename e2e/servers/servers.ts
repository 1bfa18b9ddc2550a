// Entries for the test servers, and web servers that listen on loopback until the running test ends.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { ROOT, type Sandbox } from '../support/sandbox.ts';

export const STDIO_SERVER = path.join(ROOT, 'e2e/servers/stdio.mjs');
export const EVERYTHING = path.join(ROOT, 'node_modules/@modelcontextprotocol/server-everything/dist/index.js');

export const stdio = (...args: string[]) => ({ command: process.execPath, args: [STDIO_SERVER, ...args] });

export const tool = (name: string, more = {}) => ({ name, inputSchema: { type: 'object' }, ...more });

/** An entry for a server with these tools. `file` holds them. */
export function listing(box: Sandbox, tools: object[], file = 'tools.json') {
  const args = [path.join(ROOT, 'e2e/servers/listing.mjs'), box.write(file, JSON.stringify(tools))];
  return { command: process.execPath, args };
}

export const config = (servers: object, key = 'mcpServers') => `${JSON.stringify({ [key]: servers }, null, 2)}\n`;

export function logged(box: Sandbox, file: 'starts.log' | 'requests.log' | 'calls.log') {
  const lines = box.exists(file) ? box.read(file).trimEnd().split('\n') : [];
  return lines.map((line) => JSON.parse(line));
}

export async function webServer(handle: http.RequestListener) {
  const requests: http.IncomingMessage[] = [];
  const server = http.createServer((request, response) => {
    requests.push(request);
    handle(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`, requests, close };
}

export async function everythingOverWeb(box: Sandbox, transport: 'streamableHttp' | 'sse') {
  const preload = path.join(ROOT, 'e2e/servers/loopback-only.mjs');
  const child = spawn(process.execPath, ['--import', preload, EVERYTHING, transport], { env: box.env, cwd: box.home });
  onTestFinished(() => void child.kill('SIGKILL'));
  let log = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (text) => {
      log += text;
    });
  }
  const written = await vi.waitUntil(() => box.exists('address.json') && box.read('address.json'), 40_000);
  const { address, port } = JSON.parse(written);
  expect(address).toBe('127.0.0.1');
  return { url: `http://127.0.0.1:${port}/${transport === 'sse' ? 'sse' : 'mcp'}`, log: () => log };
}
