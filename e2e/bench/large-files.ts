// Homes whose one agent has a settings file that is slow to read. `command` makes the agent count as installed.
import { claudeFile } from './claude-file.ts';

export interface LargeFile {
  title: string;
  path: string;
  command: [name: string, version: string];
  content(): string;
}

function repeatedTo(bytes: number, part: (index: number) => string): string {
  const count = Math.floor(bytes / part(100_000).length);
  return Array.from({ length: count }, (_, index) => part(100_000 + index)).join('');
}

const CLAUDE: LargeFile['command'] = ['claude', '2.1.358 (Claude Code)'];

export const LARGE_FILES: LargeFile[] = [
  {
    title: 'a 4 MB TOML file',
    path: '.codex/config.toml',
    command: ['codex', 'codex-cli 0.177.3'],
    content: () =>
      repeatedTo(4e6, (index) => `[projects."/home/sam/work/project-${index}"]\ntrust_level = "trusted"\n\n`),
  },
  {
    title: 'a 1 MB YAML file',
    path: '.continue/config.yaml',
    command: ['cn', '1.5.47'],
    content: () =>
      `name: Mine\nversion: 1.0.0\nschema: v1\nmodels:\n${repeatedTo(
        1e6,
        (index) => `  - name: model-${index}\n    provider: ollama\n    roles: [chat, edit]\n`,
      )}`,
  },
  {
    title: '5,000 servers in a JSON file',
    path: '.claude.json',
    command: CLAUDE,
    content() {
      const servers = Array.from({ length: 5000 }, (_, index) => [
        `server-${index}`,
        { command: 'npx', args: ['-y', `server-${index}-mcp`], env: { API_KEY: `made-up-key-${index}` } },
      ]);
      return JSON.stringify({ mcpServers: Object.fromEntries(servers) }, null, 2);
    },
  },
  { title: 'a 60 MB JSON file', path: '.claude.json', command: CLAUDE, content: () => claudeFile(60) },
];
