// Real servers get no false finding, and the real agents send the tools that the command line says.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { createSandbox } from '../support/sandbox.ts';
import { installClients } from './install.ts';
import { installRealServers } from './real-servers.ts';
import { isFromServer, runDoctor, toolsPromised, writeServers } from './tools-bench.ts';
import { TOOL_AGENTS, toolsSent } from './tools-sent.ts';

const box = createSandbox();

let names: string[];
let report: Awaited<ReturnType<typeof runDoctor>>;
beforeAll(async () => {
  await installClients(TOOL_AGENTS);
  const servers = await installRealServers(box.write('documents', null));
  names = Object.keys(servers).sort();
  writeServers(box, servers);
  box.write('.config/Code/User/mcp.json', JSON.stringify({ servers }));
  report = await runDoctor(box);
});
afterAll(box.dispose);

const testsIn = (agent: string) => report.tests.filter((test) => test.agent === agent);

test('every server works in every agent, and the only warning is that together they have over 128 tools', () => {
  expect(names.length).toBeGreaterThanOrEqual(10);
  for (const agent of [...TOOL_AGENTS, 'vscode']) {
    const working = testsIn(agent).filter(({ state, tools }) => state === 'working' && tools.length > 0);
    expect(working.map(({ name }) => name).sort()).toEqual(names);
  }
  // The agents are not on this PATH.
  const findings = report.findings.filter(({ code }) => code !== 'agent-leftovers');
  expect(findings.map(({ agent, code }) => `${agent} ${code}`)).toEqual([
    'opencode too-many-tools',
    'vscode too-many-tools',
  ]);
  expect(toolsPromised(report, 'opencode').length).toBeGreaterThan(128);
});

test('no made-up key counts as accepted', () => {
  const withKey = testsIn('gemini-cli').filter(({ key }) => key);
  expect(withKey.map(({ name, key }) => `${name} ${key}`).sort()).toEqual(
    ['figma', 'firecrawl', 'notion', 'sentry', 'supabase'].map((name) => `${name} untried`),
  );
});

test('Notion’s 24 tools cost about four times as much as Playwright’s 25', () => {
  const [notion, playwright] = ['notion', 'playwright'].map(
    (server) => testsIn('gemini-cli').find(({ name }) => name === server).tool_list,
  );
  const cost = (tools) => tools.reduce((sum, { tokens }) => sum + tokens, 0);
  expect([notion.length, playwright.length, Math.round(cost(notion) / cost(playwright))]).toEqual([24, 25, 4]);
});

test.each(TOOL_AGENTS)('%s sends the tools that doctor says', async (agent) => {
  const sent = (await toolsSent(box, agent)).filter(isFromServer[agent]);
  const promised = toolsPromised(report, agent).map(({ name }) => name);
  expect(sent.length).toBeGreaterThan(names.length);
  expect(promised.sort()).toEqual(sent.sort());
});
