import { exists, pathsOf, variable } from '../../host/host.ts';
import type { AgentDefinition } from '../definition.ts';
import { MCP_SERVERS, projectFile, remote, STDIO, STRICT_JSON, usualFile } from '../forms.ts';
import { FROM_TERMINAL } from '../launch-facts.ts';
import { SHARED_SKILLS } from '../skills.ts';

export const forgeCode: AgentDefinition = {
  id: 'forge-code',
  name: 'ForgeCode',
  sources: [
    'tailcallhq/forgecode, August 2026: forge_config/src/reader.rs, forge_domain and forge_infra/src/mcp_client.rs',
  ],
  home: { firstOf: ['$FORGE_CONFIG', '~/.forge'] },
  async movedHome(host) {
    const hasOlderFolder =
      !variable(host, 'FORGE_CONFIG') && (await exists(host, pathsOf(host).join(host.home, 'forge')));
    return hasOlderFolder ? '~/forge' : undefined;
  },
  // Foundry and others have a `forge` too.
  commands: [
    { name: 'forge', version: { args: ['--version'] }, shared: { realPath: /forgecode/ }, except: /foundry/i },
  ],
  state: ['{home}/.forge.db', '{home}/.forge_history'],
  skills: { user: SHARED_SKILLS.user, project: '{project}/.forge/skills', alsoReads: ['{home}/skills'] },
  mcp: {
    file: {
      format: 'json',
      accepts: STRICT_JSON,
      container: MCP_SERVERS,
      forms: [STDIO, remote('http')],
      olderForms: [{ ...remote('http'), url: 'serverUrl' }],
      disabled: ['disable', true],
    },
    user: {
      files: [
        usualFile('{home}/.mcp.json'),
        { path: '{home}/mcp.json', when: 'never', why: 'Its file is .mcp.json, with a dot in front.' },
      ],
      reload: 'Start a new Forge session.',
    },
    project: {
      // Claude Code reads the same file. Claude Code needs a `type`, which Forge ignores, and would not obey Forge's
      // switch.
      files: [
        projectFile('{project}/.mcp.json', { forms: [STDIO, remote('http', 'http', undefined)], disabled: undefined }),
      ],
      trustGate: true,
      reload: 'Start Forge in this project and trust its servers.',
    },
    variables: { fields: ['headers'], patterns: [/\{\{\.env\.(\w+)\}\}/, /\{\{[^}]*\}\}/], reference: '{{.env.NAME}}' },
    signIn: { step: 'In a terminal, run: forge mcp login {name}' },
    launch: FROM_TERMINAL,
  },
};
