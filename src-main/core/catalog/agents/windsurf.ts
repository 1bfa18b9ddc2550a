import { macApp } from '../apps.ts';
import type { AgentDefinition } from '../definition.ts';
import { editorState } from '../editors.ts';
import { MCP_SERVERS, remote, STDIO } from '../forms.ts';
import { LIKELY_AS_VSCODE } from '../launch-facts.ts';
import type { EntryForm } from '../mcp-facts.ts';
import { editorProjects } from '../project-records.ts';
import { ownSkills } from '../skills.ts';
import { HUNDRED_TOOLS } from '../tool-facts.ts';
import { ENV_VARIABLE, EVERY_FIELD } from '../variables.ts';

const CLASSIC: EntryForm[] = [
  STDIO,
  { ...remote('http'), url: 'serverUrl' },
  { ...remote('sse'), url: 'serverUrl' },
  remote('http'),
];

const DEVIN: EntryForm[] = [
  STDIO,
  { ...remote('http'), tag: { key: 'transport', value: 'http', also: [undefined] } },
  { ...remote('sse'), tag: { key: 'transport', value: 'sse' } },
];

export const windsurf: AgentDefinition = {
  id: 'windsurf',
  name: 'Windsurf',
  aliases: ['devin-desktop'],
  sources: ['docs.windsurf.com and docs.devin.ai, on MCP and on importing settings', 'Users’ reports on Devin’s file'],
  commands: [{ name: 'windsurf' }, { name: 'devin-desktop' }],
  apps: [
    ...macApp('Windsurf'),
    ...macApp('Devin'),
    { path: '{programs}/Windsurf' },
    { path: '{programs}/Devin' },
    { path: { linux: '/usr/share/windsurf' } },
  ],
  state: [
    editorState({ user: '{app}/Windsurf/User' }),
    editorState({ user: '{app}/Devin/User' }),
    '~/.codeium/windsurf/cascade',
  ],
  process: { path: /[\\/](windsurf|devin-desktop|Devin)(\.exe)?$|(Windsurf|Devin)\.app\/Contents\/MacOS/i },
  skills: ownSkills('.windsurf', '~/.codeium/windsurf/skills'),
  projects: [editorProjects('{app}/Windsurf/User')],
  mcp: {
    file: { format: 'json', container: MCP_SERVERS, forms: CLASSIC, disabled: ['disabled', true] },
    toolStep: 'Open the server in Windsurf’s MCP settings, and use the tool’s switch.',
    user: {
      files: [
        {
          path: { win32: '{app}/devin/mcp_config.json', otherwise: '~/.config/devin/mcp_config.json' },
          when: 'exists',
          why: 'Windsurf is now Devin Desktop, and this is its current file.',
          file: { forms: DEVIN },
        },
        {
          path: '~/.codeium/windsurf/mcp_config.json',
          merged: true,
          why: 'Windsurf’s usual file, which Devin Desktop also imports.',
        },
      ],
      reload: 'Press refresh in Windsurf’s MCP panel.',
    },
    variables: {
      fields: EVERY_FIELD,
      patterns: [ENV_VARIABLE, /\$\{file:[^}]+\}/],
      reference: '${env:NAME}',
      unset: 'empty',
    },
    tools: HUNDRED_TOOLS,
    launch: LIKELY_AS_VSCODE,
  },
};
