import type { AgentDefinition } from '../definition.ts';
import { extensionFiles, inEditorStorage } from '../editors.ts';
import { MCP_SERVERS, projectFile, remote, STDIO, STRICT_JSON, TEXT_FIELDS } from '../forms.ts';
import { FROM_TERMINAL_REDUCED } from '../launch-facts.ts';
import { ownSkills } from '../skills.ts';
import { ENV_VARIABLE, EVERY_FIELD } from '../variables.ts';

const ZOO = 'zoocodeorganization.zoo-code';
const ROO = 'rooveterinaryinc.roo-cline';
const file = 'settings/mcp_settings.json';

export const zooCode: AgentDefinition = {
  id: 'zoo-code',
  name: 'Zoo Code',
  aliases: ['roo-code'],
  sources: [
    'Zoo-Code-Org/Zoo-Code: src/utils/storage.ts and src/services/mcp/McpHub.ts',
    'RooCodeInc/Roo-Code: McpHub.ts, for the start limit',
  ],
  extensions: [ZOO, ROO],
  state: [...inEditorStorage(`${ZOO}/tasks`), ...inEditorStorage(`${ROO}/tasks`)],
  skills: ownSkills('.roo', '~/.roo/skills'),
  mcp: {
    file: {
      format: 'json',
      accepts: STRICT_JSON,
      rejectsBom: true,
      container: MCP_SERVERS,
      forms: [STDIO, remote('http', 'streamable-http'), remote('sse', 'sse')],
      disabled: ['disabled', true],
      rules: { textOnly: TEXT_FIELDS, notOnLocal: ['url', 'headers'] },
    },
    user: {
      async files(host) {
        const zoo = await extensionFiles(host, { id: ZOO, file, storageSetting: 'zoo-code.customStoragePath' });
        // Roo Code, which Zoo Code continues, is a separate extension with its own storage.
        const roo = await extensionFiles(host, { id: ROO, file, storageSetting: 'roo-cline.customStoragePath' });
        return [
          ...zoo.filter((rule) => rule.also),
          ...roo.filter((rule) => rule.also),
          ...zoo.filter((rule) => !rule.also),
        ];
      },
      reload: 'Zoo Code picks up the change by itself.',
    },
    project: {
      files: [projectFile('{project}/.roo/mcp.json')],
      trustGate: false,
      reload: 'Zoo Code picks up the change by itself.',
    },
    variables: { fields: EVERY_FIELD, patterns: [ENV_VARIABLE, /\$\{workspaceFolder\}/], reference: '${env:NAME}' },
    launch: { ...FROM_TERMINAL_REDUCED, windows: 'cmd' },
    watchesFiles: true,
    // The MCP SDK's default. An entry's `timeout` limits only calls.
    startLimit: { seconds: 60 },
    limitKeys: { folder: 'cwd', blockedTools: ['disabledTools'] },
  },
};
