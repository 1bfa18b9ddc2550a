import { COPILOT_EDITOR_SKILLS } from '../copilot-family.ts';
import type { AgentDefinition } from '../definition.ts';
import { alsoRead, remote, TYPED_STDIO } from '../forms.ts';
import type { FileFacts } from '../mcp-facts.ts';
import { EVERY_FIELD } from '../variables.ts';

/** Claude Code reads any `.mcp.json` above its folder, and reports an error if it lacks `mcpServers`. */
const ALSO_READ_BY_CLAUDE_CODE: Partial<FileFacts> = { container: { at: ['servers'], othersKey: 'mcpServers' } };

const RELOAD = 'In Visual Studio, open Copilot Chat in agent mode, and switch the server’s tools on.';

export const visualStudio: AgentDefinition = {
  id: 'visual-studio',
  name: 'Visual Studio',
  sources: [
    'MicrosoftDocs/visualstudio-docs: docs/ide/mcp-servers.md and copilot-agent-skills.md',
    'Server makers’ setup guides, for headers',
    'Users’ logs, for its folder',
  ],
  // Versions before 2022 have no MCP, and are in the folder for 32-bit programs.
  apps: [{ path: { win32: '$ProgramFiles/Microsoft Visual Studio/*/*/Common7/IDE/devenv.exe' } }],
  process: { path: /[\\/]devenv\.exe$/i },
  skills: COPILOT_EDITOR_SKILLS,
  mcp: {
    file: {
      format: 'json',
      container: { at: ['servers'] },
      forms: [TYPED_STDIO, remote('http', 'http', undefined), remote('sse', 'sse')],
    },
    afterRemoval: 'Visual Studio picks up the change by itself.',
    user: {
      files: [
        { path: '~/.mcp.json', why: 'Its file for all solutions, from version 17.14.', file: ALSO_READ_BY_CLAUDE_CODE },
      ],
      reload: RELOAD,
    },
    project: {
      files: [
        { path: '{project}/.vs/mcp.json', why: 'Your own file for this solution, which no other agent reads.' },
        alsoRead({ win32: '{project}/.mcp.json' }, 'The solution’s shared file.', { file: ALSO_READ_BY_CLAUDE_CODE }),
      ],
      trustGate: false,
      reload: RELOAD,
    },
    variables: { fields: EVERY_FIELD, patterns: [/\$\{input:[^}]+\}/] },
    signIn: { step: 'Open the .mcp.json file in Visual Studio, and choose Manage Authentication above {name}.' },
    watchesFiles: true,
  },
};
