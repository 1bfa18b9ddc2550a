// The MCP facts that VS Code's stable and Insiders builds share.
import type { ReadHost } from '../host/host.ts';
import { under } from '../host/path-template.ts';
import type { Editor } from './editors.ts';
import { alsoRead, JSONC, MCP_SERVERS, projectFile, remote, TYPED_STDIO } from './forms.ts';
import { FROM_TERMINAL } from './launch-facts.ts';
import { vscodeLog } from './logs.ts';
import type { FileRule, McpFacts } from './mcp-facts.ts';
import { vscodeRules } from './policies/github.ts';
import { ANYTHING_BRACED, ENV_VARIABLE, EVERY_FIELD, TILDE_ARGUMENT, VARIABLE_WITH_DEFAULT } from './variables.ts';

export const VSCODE_SOURCES = [
  'microsoft/vscode: userDataPath.ts, userDataProfile.ts, mcpPlatformTypes.ts and mcpResourceScannerService.ts',
  'Its MCP docs',
];

const SHARED_FILE = alsoRead('{project}/.mcp.json', 'It also reads the file that other agents share.', {
  file: {
    container: MCP_SERVERS,
    variables: { fields: EVERY_FIELD, patterns: [VARIABLE_WITH_DEFAULT, ANYTHING_BRACED], reference: '${NAME}' },
  },
});

export function vscodeMcp(editor: Editor, profiles: (host: ReadHost) => Promise<FileRule[]>): McpFacts {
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
    user: { files, reload: `In ${name}, run “MCP: List Servers” and start the server.` },
    project: {
      files: [projectFile('{project}/.vscode/mcp.json'), SHARED_FILE],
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
    launch: {
      ...FROM_TERMINAL,
      entryPath: 'appended',
      windows: 'batch-too',
      startsAtHome: true,
      tildeIn: ['command', 'folder'],
    },
    gates: vscodeRules(editor),
    log: vscodeLog(user),
    watchesFiles: true,
    limitKeys: { folder: 'cwd' },
  };
}
