import { macApp } from '../apps.ts';
import type { AgentDefinition } from '../definition.ts';
import { editorState, profileFiles, VSCODE, VSCODE_FLATPAK } from '../editors.ts';
import { editorProjects } from '../project-records.ts';
import { ownSkills } from '../skills.ts';
import { VSCODE_SOURCES, vscodeMcp } from '../vscode-family.ts';

const REMOTE_FILE = '~/.vscode-server/data/User/mcp.json';

export const vscode: AgentDefinition = {
  id: 'vscode',
  name: 'VS Code',
  sources: VSCODE_SOURCES,
  commands: [{ name: 'code' }],
  apps: [
    ...macApp('Visual Studio Code'),
    { path: '{programs}/Microsoft VS Code' },
    { path: { win32: '$ProgramFiles/Microsoft VS Code' } },
    { path: { linux: '/usr/share/code' } },
    { path: { linux: '/snap/code' } },
    { path: { linux: '/var/lib/flatpak/app/com.visualstudio.code' } },
    { path: { linux: '{share}/flatpak/app/com.visualstudio.code' } },
  ],
  state: [editorState(VSCODE), editorState(VSCODE_FLATPAK)],
  process: { path: /[\\/]code(\.exe)?$|Visual Studio Code\.app\/Contents\/MacOS/i },
  skills: ownSkills('.github', '~/.copilot/skills'),
  projects: [VSCODE, VSCODE_FLATPAK].map(({ user }) => editorProjects(user)),
  mcp: vscodeMcp({ command: 'code', builds: [VSCODE, VSCODE_FLATPAK], remoteFile: REMOTE_FILE }, async (host) => {
    const native = await profileFiles(host, VSCODE);
    const flatpak = await profileFiles(host, VSCODE_FLATPAK);
    // Each build that has been run gets the server. If none has, the native build does.
    const ran = [
      ...native.map((rule) => ({ when: [editorState(VSCODE)], ...rule, also: true })),
      ...flatpak.map((rule) => ({ when: [editorState(VSCODE_FLATPAK)], ...rule, also: true })),
    ];
    const why = 'For windows that work on this computer from another, or in WSL.';
    return [...ran, ...native.slice(0, 1), { path: REMOTE_FILE, when: 'exists', also: true, why }];
  }),
};
