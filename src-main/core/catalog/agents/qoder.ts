import type { AgentDefinition } from '../definition.ts';
import { CLAUDE_PROJECT_FILE, MCP_SERVERS, remote, STDIO } from '../forms.ts';
import { FROM_TERMINAL } from '../launch-facts.ts';
import { ownSkills } from '../skills.ts';
import { BARE_VARIABLE, EVERY_FIELD, VARIABLE_WITH_DEFAULT } from '../variables.ts';

export const qoder: AgentDefinition = {
  id: 'qoder',
  name: 'Qoder CLI',
  sources: [
    'Qoder CLI 1.1.52, run on Linux',
    'docs.qoder.com/cli/mcp-reference',
    'Other tools’ detection rules, for its state',
  ],
  home: { firstOf: ['$QODER_CONFIG_DIR', '~/.qoder'] },
  commands: [
    { name: 'qodercli', version: { args: ['--version'], sample: '1.1.52', sideEffects: ['Creates ~/.qoder/logs.'] } },
  ],
  state: ['{home}/projects', '{home}/oauth_creds.json'],
  login: { files: [{ path: '{home}/oauth_creds.json' }], variables: ['QODER_PERSONAL_ACCESS_TOKEN'] },
  skills: ownSkills('.qoder'),
  mcp: {
    file: {
      format: 'json',
      accepts: { comments: true },
      container: MCP_SERVERS,
      forms: [STDIO, remote('http', 'http'), remote('sse', 'sse')],
    },
    user: {
      files: [{ path: '{home}/settings.json', why: 'The command line’s settings file. The editor has its own.' }],
      reload: 'Type /mcp reload in Qoder CLI.',
    },
    project: {
      files: [CLAUDE_PROJECT_FILE],
      trustGate: true,
      reload: 'Start Qoder CLI in this project, and approve the server if it asks.',
    },
    variables: { fields: EVERY_FIELD, patterns: [VARIABLE_WITH_DEFAULT, BARE_VARIABLE], reference: '${NAME}' },
    signIn: { step: 'Open Qoder, and sign in to {name} when it asks.', client: { id: ['oauth', 'clientId'] } },
    launch: FROM_TERMINAL,
    withholds: /TOKEN|SECRET|PASSWORD|PASSWD|KEY|AUTH|CREDENTIAL|CREDS|PRIVATE|CERT/i,
    limitKeys: { folder: 'cwd' },
  },
};
