import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { applyPlan } from '../../src-main/core/index.ts';
import { hostOf, undo } from '../support/changes.ts';
import { codesIn, planFirstRepair } from '../support/checkups.ts';
import { FILES } from '../support/home.ts';
import { machine } from './machine.ts';

const RECORDER = fileURLToPath(new URL('../clients/recording-server.mjs', import.meta.url));

/** Gives the address of a server that speaks only SSE there. */
async function serveSse(log: string) {
  const free = createServer().listen(0, '127.0.0.1');
  await once(free, 'listening');
  const { port } = free.address();
  await once(free.close(), 'close');
  const untilInputEnds = [process.execPath, '--eval', 'console.log(); process.stdin.resume()'];
  const child = spawn(process.execPath, [RECORDER, log, 'listen', String(port), ...untilInputEnds], { env: {} });
  onTestFinished(() => void child.stdin.end());
  await once(child.stdout, 'data');
  return `http://127.0.0.1:${port}/sse`;
}

test('an SSE address in Codex is repaired with the real bridge, which is tested first', async () => {
  const { box } = await machine('node');
  const before = `[mcp_servers.notes]\nurl = "${await serveSse(box.at('log'))}"\ntool_timeout_sec = 9\n`;
  box.write(FILES.codex, before);
  expect(await codesIn(box, { startServers: true })).toEqual(['not-an-mcp-server', 'sse-not-spoken']);
  const applied = await applyPlan(hostOf(box), await planFirstRepair(box));
  expect(applied).toMatchObject({ results: [{ state: 'applied' }], tests: [{ state: 'working' }] });
  expect(box.read(FILES.codex)).toMatch(/sse-only/);
  expect(box.read(FILES.codex)).toContain('tool_timeout_sec = 9');
  expect(await codesIn(box)).toEqual([]);
  await undo(box);
  expect(box.read(FILES.codex)).toBe(before);
});
