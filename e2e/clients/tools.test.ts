// Four real agents judge which tools the command line says that their models get from odd servers.
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, test } from 'vitest';
import { createSandbox } from '../support/sandbox.ts';
import { ORIGIN, PORT } from './drivers.ts';
import { installClients } from './install.ts';
import { ODD_SERVERS } from './odd-servers.ts';
import { isFromServer, runDoctor, toolsPromised, writeServers } from './tools-bench.ts';
import { definitionsSent, TOOL_AGENTS } from './tools-sent.ts';

const box = createSandbox();
const table = box.write(path.join(box.root, 'table.json'), JSON.stringify(Object.values(ODD_SERVERS)));
const server = [fileURLToPath(new URL('odd-server.mjs', import.meta.url)), table];
const beside = [process.execPath, ...server, 'listen', String(PORT)];
const servers = Object.fromEntries(
  Object.entries(ODD_SERVERS).map(([name, { isLocal }], row) => [
    name,
    isLocal ? { command: process.execPath, args: [...server, 'stdio', String(row)] } : { url: `${ORIGIN}/${row}` },
  ]),
);

let report: Awaited<ReturnType<typeof runDoctor>>;
beforeAll(async () => {
  await installClients(TOOL_AGENTS);
  writeServers(box, servers);
  report = await runDoctor(box, beside);
});
afterAll(box.dispose);

test.concurrent.for(TOOL_AGENTS)(
  '%s sends the tools that doctor says, from each odd server',
  async (agent, { expect }) => {
    const sent = (await definitionsSent(box, agent, { beside })).filter(({ name }) => isFromServer[agent](name));
    const promised = toolsPromised(report, agent);
    expect(report.tests.filter((test) => test.agent === agent)).toHaveLength(Object.keys(servers).length);
    expect(new Set(promised.map(({ server }) => server)).size).toBeGreaterThan(100);

    const descriptions = new Map(sent.map(({ name, description }) => [name, description]));
    const names = new Set(promised.map(({ name }) => name));
    expect({
      notSent: [...names].filter((name) => !descriptions.has(name)),
      notPromised: [...descriptions.keys()].filter((name) => !names.has(name)),
      // Where two tools have one name, the description tells which of them is sent.
      otherTwin: promised.filter(
        ({ name, description = '' }) => descriptions.get(name)?.startsWith(description.slice(0, 20)) === false,
      ),
    }).toEqual({ notSent: [], notPromised: [], otherTwin: [] });
  },
);

test('a finding names each tool that an agent drops, and the cause of each server that it loses', ({ expect }) => {
  const messageOf = (agent: string, server: string) =>
    report.findings.find((finding) => finding.agent === agent && finding.server === server)?.message;
  expect({
    dropped: messageOf('claude-code', 'local-int'),
    unread: messageOf('gemini-cli', 'local-paged'),
    lost: messageOf('opencode', 'output-int'),
    modern: messageOf('codex', 'http-modern'),
    intended: messageOf('claude-code', 'field-for-app'),
  }).toEqual({
    dropped: 'The tool odd has an input schema with a wrong “type”. Claude Code drops such a tool.',
    unread: 'The tool odd comes after page 1 of the server’s list. Gemini CLI drops such a tool.',
    lost: 'The tool odd has an output schema that is not valid. OpenCode drops all of this server’s tools.',
    modern: 'The server speaks only the newest version of MCP, which Codex CLI does not speak over HTTP yet.',
    intended: undefined,
  });
  const isShort = ({ state, tool_list = [] }) => state !== 'working' || tool_list.some(({ fate }) => fate !== 'sent');
  const unexplained = report.tests.filter((test) => isShort(test) && !messageOf(test.agent, test.name));
  expect(unexplained.map(({ agent, name }) => `${agent} ${name}`).sort()).toEqual([
    'claude-code field-for-app',
    'codex field-for-app',
  ]);
});
