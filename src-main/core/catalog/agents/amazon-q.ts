import type { AgentDefinition } from '../definition.ts';
import { projectFile, remote, STDIO, STRICT_JSON } from '../forms.ts';
import { FROM_TERMINAL } from '../launch-facts.ts';
import { awsWhoami } from '../logins.ts';
import { ENV_VARIABLE } from '../variables.ts';

// Kiro's command line installs both of these commands too.
const version = { args: ['--version'], reject: /kiro/i };

export const amazonQ: AgentDefinition = {
  id: 'amazon-q',
  name: 'Amazon Q Developer CLI',
  sources: ['aws/amazon-q-developer-cli: crates/chat-cli/src'],
  commands: [
    { name: 'q', version, shared: { realPath: /amazon[ -]?q/i } },
    { name: 'qchat', version, shared: { realPath: /amazon[ -]?q/i } },
  ],
  extensions: ['amazonwebservices.amazon-q-vscode'],
  state: ['{local}/amazon-q/data.sqlite3', '~/.aws/amazonq/.cli_bash_history'],
  login: { status: awsWhoami('q') },
  mcp: {
    file: {
      format: 'json',
      accepts: STRICT_JSON,
      rejectsBom: true,
      container: { at: ['mcpServers'], required: true },
      forms: [{ ...STDIO, tag: { key: 'type', value: undefined, also: ['stdio'] } }, remote('http', 'http')],
      disabled: ['disabled', true],
    },
    user: {
      files: [{ path: '~/.aws/amazonq/mcp.json', why: 'Its default agent reads this file.' }],
      reload: 'Start a new Amazon Q session.',
    },
    project: {
      files: [projectFile('{project}/.amazonq/mcp.json')],
      trustGate: false,
      reload: 'Start a new Amazon Q session in this project.',
    },
    variables: { fields: ['env', 'headers'], patterns: [ENV_VARIABLE], reference: '${env:NAME}' },
    launch: FROM_TERMINAL,
  },
};
