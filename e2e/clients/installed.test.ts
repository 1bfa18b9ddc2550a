// The real agents judge what `add --install` leaves on a computer that had no Node.js, uv or Python.
import fs from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { prepareRuntimes, type Runtimes } from '../mirror/runtimes.ts';
import { packReal } from '../mirror/tarballs.ts';
import { CLI, type Sandbox } from '../support/sandbox.ts';
import { sandbox } from '../support/test-sandbox.ts';
import { connectOffline } from './connects.ts';
import { installClients } from './install.ts';
import { sealedNetwork } from './sealed-network.ts';

const INSTRUCTIONS = `Add this to your client's settings:

{
  "mcpServers": {
    "everything": { "command": "npx", "args": ["-y", "@modelcontextprotocol/server-everything"] }
  }
}
`;

let runtimes: Runtimes;
beforeAll(async () => {
  runtimes = await prepareRuntimes();
  await packReal();
  await installClients(['claude-code', 'codex']);
});

/** Gives the command that was written. The mirror is gone afterwards, and so is whatever was cached. */
async function install(box: Sandbox, name: string, ...args: string[]): Promise<string> {
  const { inside, close } = sealedNetwork(box);
  const mirror = await inside.startMirror(runtimes, [{ name: 'hello-mcp', version: '1.0.0' }]);
  const flags = ['--agent', 'claude-code', '--agent', 'codex', '--install', '--test', '--yes'];
  const { code, stdout, stderr } = await inside.run([process.execPath, CLI, 'add', ...flags, ...args], {
    env: { ...box.env, ...mirror },
    cwd: box.home,
  });
  expect(code, stdout + stderr).toBe(0);
  await close();
  for (const cache of ['.npm', '.cache']) fs.rmSync(box.at(cache), { recursive: true, force: true });
  return JSON.parse(box.read('.claude.json')).mcpServers[name].command;
}

test('a pasted npx server starts offline, on the Node.js that was got for it', async () => {
  const box = sandbox({ 'README.md': INSTRUCTIONS });
  const command = await install(box, 'everything', '--from', 'README.md');
  expect(fs.realpathSync(command)).toContain(box.at('.local/share/patchbay/'));
  expect(await connectOffline(box.home, 'everything')).toEqual({
    claudeCode: 'Connected',
    codex: expect.arrayContaining(['echo', 'get-sum']),
  });
});

test('a uvx server starts offline, on the Python that was got for it', async () => {
  const box = sandbox();
  const command = await install(box, 'hello', 'hello', '--', 'uvx', 'hello-mcp');
  expect(fs.realpathSync(command)).toContain(box.at('.local/share/patchbay/'));
  expect(await connectOffline(box.home, 'hello')).toEqual({ claudeCode: 'Connected', codex: ['hello'] });
});

test('the agents have no Node.js of their own that could hide a fault', async () => {
  const box = sandbox();
  const script = new URL('../servers/stdio.mjs', import.meta.url).pathname;
  const flags = ['--agent', 'claude-code', '--agent', 'codex', '--no-resolve', '--yes'];
  expect((await box.cli(['add', 'bare', ...flags, '--', 'node', script, 'legacy'])).code).toBe(0);
  expect(await connectOffline(box.home, 'bare')).toEqual({
    claudeCode: expect.stringMatching(/^Failed to connect/),
    codex: expect.stringContaining('No such file or directory'),
  });
});
