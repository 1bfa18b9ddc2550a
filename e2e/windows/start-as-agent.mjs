// Runs under Wine. Starts entries as agents do, and prints for each what the server said of itself, or why not.
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import { createInterface } from 'node:readline';
import { getDefaultEnvironment, StdioClientTransport } from '@modelcontextprotocol/client/stdio';

const INITIALIZE = {
  jsonrpc: '2.0',
  id: 1,
  method: 'initialize',
  params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'agent', version: '1' } },
};

function answerOf(stderr, listen) {
  return new Promise((resolve) => {
    let output = '';
    stderr.on('data', (text) => {
      output += text;
    });
    listen(
      ({ result }) => resolve(result.serverInfo),
      () => resolve({ failed: output }),
    );
  });
}

async function throughShell({ command, args = [], cwd, env }) {
  const child = spawn(command, args, { cwd, env: { ...process.env, ...env }, shell: true, windowsHide: true });
  child.stdin.on('error', () => undefined).write(`${JSON.stringify(INITIALIZE)}\n`);
  const answer = await answerOf(child.stderr, (onMessage, onClose) => {
    createInterface(child.stdout).on('line', (line) => line.startsWith('{') && onMessage(JSON.parse(line)));
    child.on('close', onClose);
  });
  child.stdin.end();
  return answer;
}

async function throughSdk({ command, args, cwd, env }) {
  const transport = new StdioClientTransport({
    command,
    args,
    cwd,
    env: { ...getDefaultEnvironment(), ...env },
    stderr: 'pipe',
  });
  const answer = answerOf(transport.stderr, (onmessage, onclose) => Object.assign(transport, { onmessage, onclose }));
  await transport.start();
  void transport.send(INITIALIZE);
  await answer;
  await transport.close();
  return answer;
}

const LAUNCHERS = {
  // cline/cline: sdk/packages/core/src/extensions/mcp/client.ts
  clineCli: throughShell,
  // cline/cline: apps/vscode/src/services/mcp/McpHub.ts
  clineExtension: throughSdk,
  // Zoo-Code-Org/Zoo-Code: src/services/mcp/McpHub.ts
  zoo: ({ command, args = [], ...rest }) =>
    throughSdk(
      /^cmd(\.exe)?$/i.test(command)
        ? { ...rest, command, args }
        : { ...rest, command: 'cmd.exe', args: ['/c', command, ...args] },
    ),
};

const entries = Object.entries(JSON.parse(fs.readFileSync(0, 'utf8')));
const answers = entries.map(async ([agent, entry]) => [agent, await LAUNCHERS[agent](entry)]);
console.log(JSON.stringify(Object.fromEntries(await Promise.all(answers))));
