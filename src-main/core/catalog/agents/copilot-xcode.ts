import { macApp } from '../apps.ts';
import { COPILOT_EDITOR_FILE } from '../copilot-family.ts';
import type { AgentDefinition } from '../definition.ts';
import { usualFile } from '../forms.ts';
import { FROM_TERMINAL_REDUCED } from '../launch-facts.ts';

// The app uses a copy of the file, which it refreshes only if the file changes while this tab is open.
const RELOAD = 'In Copilot for Xcode, open Tools, then MCP. With that tab open, choose Edit Config and save the file.';

export const copilotXcode: AgentDefinition = {
  id: 'copilot-xcode',
  name: 'Copilot for Xcode',
  sources: [
    'github/CopilotForXcode 0.47.0: ToolsConfigView.swift, MCPConfigConstants.swift and GitHubCopilotService.swift',
    '@github/copilot-language-server 1.539.0, read for its entries',
  ],
  apps: macApp('GitHub Copilot for Xcode'),
  state: [{ darwin: '{app}/com.github.CopilotForXcode' }],
  process: { path: /GitHub Copilot for Xcode\.app\/Contents\// },
  mcp: {
    file: { ...COPILOT_EDITOR_FILE, accepts: { comments: false } },
    afterRemoval: RELOAD,
    user: { files: [usualFile('~/.config/github-copilot/xcode/mcp.json')], reload: RELOAD },
    launch: FROM_TERMINAL_REDUCED,
    limitKeys: { folder: 'cwd' },
  },
};
