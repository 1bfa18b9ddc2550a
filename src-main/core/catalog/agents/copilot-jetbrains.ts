import { jetbrainsPlugin } from '../apps.ts';
import { COPILOT_EDITOR_FILE, COPILOT_EDITOR_SKILLS } from '../copilot-family.ts';
import type { AgentDefinition } from '../definition.ts';

export const copilotJetbrains: AgentDefinition = {
  id: 'copilot-jetbrains',
  name: 'Copilot in JetBrains IDEs',
  sources: [
    '@github/copilot-language-server 1.539.0, read for its entries',
    'JetBrains/intellij-community: GitHubCopilotIdePluginClient.kt, for its file',
    'Users’ logs, for the plugin’s folder and its state',
  ],
  home: { win32: '{local}/github-copilot', otherwise: '{config}/github-copilot' },
  apps: jetbrainsPlugin('github-copilot-intellij'),
  state: ['{home}/copilot-intellij.db'],
  process: { path: /github-copilot-intellij[\\/]copilot-agent/ },
  skills: COPILOT_EDITOR_SKILLS,
  mcp: {
    // The file that the plugin creates has a comment in it.
    file: { ...COPILOT_EDITOR_FILE, accepts: { comments: true } },
    user: {
      files: [{ path: '{home}/intellij/mcp.json', why: 'All JetBrains IDEs share this file.' }],
      reload: 'Restart the IDE, and use Copilot Chat in agent mode.',
    },
    limitKeys: { folder: 'cwd' },
  },
};
