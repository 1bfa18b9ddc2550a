// What is planned on a Windows with no Node.js. e2e/windows/keychain.test.ts carries such plans out.
import { expect, test } from 'vitest';
import { adding, warningsOf } from '../../../../e2e/support/tasks.ts';
import { planTasks } from '../../index.ts';
import { createMemoryHost } from '../../testing/memory-host.ts';

const KEY = 'made-up-4f9a1c77e2';
const LOCAL = { name: 'acme', transport: 'stdio', command: 'C:\\acme.exe', args: [], env: { API_KEY: KEY } };
const remote = (Authorization) => ({
  name: 'acme',
  transport: 'http',
  url: 'https://acme.example/mcp',
  headers: { Authorization },
});

async function planned(agent, server, { home = 'C:\\Users\\Ann Marie', ...choices } = {}) {
  const host = createMemoryHost({ platform: 'win32', home, files: { 'C:\\acme.exe': '' } });
  const plan = await planTasks(host, [{ ...adding([agent], server), keychain: true, ...choices }]);
  const plain = warningsOf({ plan }).find(({ code }) => code === 'key-stays-plain');
  return { steps: plan.preparations.map(({ title, state }) => `${title}: ${state}`), why: plain?.message };
}

test('the review lists the launcher’s downloads, and none is made against the user’s choice', async () => {
  expect(await planned('cursor', LOCAL)).toEqual({
    steps: ['Get Node.js: ready', 'Install @napi-rs/keyring 2.1.3: ready', 'Put API_KEY into the keychain: ready'],
  });
  expect(await planned('cursor', LOCAL, { getRuntime: false })).toEqual({
    steps: ['Get Node.js: declined', 'Install @napi-rs/keyring 2.1.3: declined'],
    why: expect.stringContaining('a download that was not allowed'),
  });
});

test('a script that is the command keeps its key, since the launcher could not start it', async () => {
  expect((await planned('cursor', { ...LOCAL, command: 'C:\\acme.js' })).why).toContain('its command is a script');
});

test.each([
  ['cline', LOCAL, 'C:\\Users\\Ann Marie', 'would cut the path of your user folder'],
  ['zoo-code', LOCAL, 'C:\\Users\\R&D', 'would cut the path of your user folder'],
  ['zoo-code', LOCAL, 'C:\\Users\\Ann Marie', 'needs Node.js on PATH'],
  ['claude-code', remote(`Bearer ${KEY}`), 'C:\\Users\\100%', 'would change the command for its headers'],
])('%s keeps a plain copy that cmd.exe would lose, case %#', async (agent, server, home, why) => {
  expect(await planned(agent, server, { home })).toEqual({ steps: [], why: expect.stringContaining(why) });
  expect((await planned(agent, server, { home: 'C:\\Users\\ann' })).why).toBeUndefined();
});
