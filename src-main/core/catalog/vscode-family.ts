// The MCP facts that VS Code's stable and Insiders builds share.

import type { ReadHost } from '../host/host.ts';
import { under } from '../host/path-template.ts';
import { JSONC, projectFile, remote, TYPED_STDIO } from './forms.ts';
import { FROM_TERMINAL } from './launch-facts.ts';
import { vscodeLog } from './logs.ts';
import type { FileRule, McpFacts } from './mcp-facts.ts';
import { vscodeRules } from './policies/github.ts';
import { VSCODE_TOOLS } from './tool-facts.ts';
import { ANYTHING_BRACED, ENV_VARIABLE, EVERY_FIELD, TILDE_ARGUMENT } from './variables.ts';
import { type Edition, projectSuccessor, userSuccessor } from './vscode-files.ts';

export const VSCODE_SOURCES = [
  'microsoft/vscode: userDataPath.ts, userDataProfile.ts, mcpPlatformTypes.ts and mcpResourceScannerService.ts',
  'Its MCP docs, and its release notes of 1.140',
  'code-server’s builds of 1.117, 1.133 and 1.139, read, and of 1.151, run on Linux, for the files that it shares',
];

export function vscodeMcp(edition: Edition, profiles: (host: ReadHost) => Promise<FileRule[]>): McpFacts {
  const [editor] = edition.builds;
  const { name, user } = editor;
  const legacyFile: FileRule = {
    path: under(user, 'settings.json'),
    when: 'never',
    why: 'It once kept servers in settings.json, and now keeps them in mcp.json.',
    file: { container: { at: ['mcp', 'servers'] } },
  };
  const files = async (host: ReadHost): Promise<FileRule[]> => [...(await profiles(host)), legacyFile];
  return {
    file: {
      format: 'json',
      accepts: { ...JSONC, empty: true },
      container: { at: ['servers'] },
      // When VS Code saves the file it turns "sse" into "http", and it detects the transport by trying both.
      forms: [TYPED_STDIO, remote('http', 'http', 'sse', undefined), remote('sse', 'sse')],
      takesNull: true,
    },
    afterRemoval: `Restart ${name}.`,
    user: {
      files,
      successor: userSuccessor(edition),
      reload: `In ${name}, run “MCP: List Servers” and start the server.`,
    },
    project: {
      files: [projectFile('{project}/.vscode/mcp.json')],
      successor: projectSuccessor(edition),
      trustGate: true,
      reload: `In ${name}, run “MCP: List Servers”, start the server and trust it.`,
    },
    variables: {
      fields: EVERY_FIELD,
      patterns: [ENV_VARIABLE, ANYTHING_BRACED],
      further: TILDE_ARGUMENT,
      reference: '${env:NAME}',
      unset: 'empty',
    },
    signIn: {
      step: 'Start {name} in the editor. It opens the browser at the first connection.',
      client: { id: ['oauth', 'clientId'] },
    },
    tools: VSCODE_TOOLS,
    launch: {
      ...FROM_TERMINAL,
      entryPath: 'appended',
      windows: 'batch-too',
      startsAtHome: true,
      tildeIn: ['command', 'folder'],
    },
    gates: vscodeRules(editor),
    projectSwitchStep: `Open the project in ${name}, run “MCP: List Servers”, and disable the server for the workspace.`,
    log: vscodeLog(user),
    watchesFiles: true,
    limitKeys: { folder: 'cwd' },
    toolStep: 'Choose Configure Tools in the chat view, and use the tool’s check box.',
  };
}
