import fs from 'node:fs';
import { expect, test } from 'vitest';
import { FILES } from '../../../e2e/support/home.ts';
import { sandbox } from '../../../e2e/support/test-sandbox.ts';
import { takeInventory } from './inventory.ts';

test('a file is parsed again only when its bytes have changed, whatever its size and time say', async () => {
  const box = sandbox();
  async function read(command: string) {
    fs.utimesSync(box.write(FILES.cursor, JSON.stringify({ mcpServers: { notes: { command } } })), 1e9, 1e9);
    const [{ server, file }] = (await takeInventory(box.host(), { agents: ['cursor'] })).servers;
    return { command: server.command, document: file.read.value.document };
  }
  const first = await read('one');
  expect((await read('one')).document).toBe(first.document);
  expect((await read('two')).command).toBe('two');
});
