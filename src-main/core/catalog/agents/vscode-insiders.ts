import { macApp } from '../apps.ts';
import type { AgentDefinition } from '../definition.ts';
import { editorState, profileFiles, VSCODE_INSIDERS } from '../editors.ts';
import { editorProjects } from '../project-records.ts';
import { ownSkills } from '../skills.ts';
import { VSCODE_SOURCES, vscodeMcp } from '../vscode-family.ts';

export const vscodeInsiders: AgentDefinition = {
  id: 'vscode-insiders',
  name: 'VS Code Insiders',
  sources: VSCODE_SOURCES,
  commands: [{ name: 'code-insiders' }],
  apps: [
    ...macApp('Visual Studio Code - Insiders'),
    { path: '{programs}/Microsoft VS Code Insiders' },
    { path: { win32: '$ProgramFiles/Microsoft VS Code Insiders' } },
    { path: { linux: '/usr/share/code-insiders' } },
    { path: { linux: '/snap/code-insiders' } },
  ],
  state: [editorState(VSCODE_INSIDERS)],
  skills: ownSkills('.github', '~/.copilot/skills'),
  projects: [editorProjects(VSCODE_INSIDERS.user)],
  mcp: vscodeMcp({ command: 'code-insiders', builds: [VSCODE_INSIDERS] }, (host) =>
    profileFiles(host, VSCODE_INSIDERS),
  ),
};
