// A made-up home with agents in every state, and settings in every format. No login in it is real.
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import type { ReadHost } from '../src-main/core/host/host.ts';
import { type PathSpec, resolvePath } from '../src-main/core/host/path-template.ts';

export const SAMPLE_FILES = {
  claude: '{\n  "numStartups": 41,\n  "theme": "dark"\n}\n',
  codex: `model = "big"

[mcp_servers.docs]
url = "https://docs.example.com/mcp"

[mcp_servers.files]
command = "npx"
args = ["-y", "files-mcp@2.1.0"]
# keep this one pinned
env = { TOKEN = "made-up-token-123" }
`,
  cursor: '{\n  "mcpServers": {\n    "acme-notes": { "command": "/opt/acme/old-notes" }\n  }\n}\n',
  zed: '// Zed settings\n{\n  "vim_mode": true\n  "ui_font_size": 16\n}\n',
  vscode:
    '{\n\t// Servers for every workspace\n\t"servers": {\n\t\t"docs": { "type": "http", "url": "https://docs.example.com/mcp" },\n\t},\n}\n',
  continue:
    'name: Local\nversion: 1.0.0\nschema: v1\n\n# Small and quick\nmodels:\n  - name: Small\n    provider: local\n',
};

/** Null makes a folder. */
const CONTENT: [PathSpec, string | null][] = [
  ['~/.claude/projects', null],
  ['~/.claude/.credentials.json', '{"claudeAiOauth":{"accessToken":"made-up"}}'],
  ['~/.claude.json', SAMPLE_FILES.claude],
  ['~/.codex/auth.json', '{"auth_mode":"apikey","OPENAI_API_KEY":"made-up"}'],
  ['~/.codex/config.toml', SAMPLE_FILES.codex],
  [{ darwin: '/Applications/Cursor.app', linux: '/usr/share/cursor', win32: '{programs}/cursor' }, null],
  ['~/.cursor/mcp.json', SAMPLE_FILES.cursor],
  [{ darwin: '/Applications/Zed.app', linux: '~/.local/zed.app', win32: '{programs}/Zed' }, null],
  [{ win32: '{app}/Zed/settings.json', otherwise: '~/.config/zed/settings.json' }, SAMPLE_FILES.zed],
  [
    { darwin: '/Applications/Visual Studio Code.app', linux: '/usr/share/code', win32: '{programs}/Microsoft VS Code' },
    null,
  ],
  ['{app}/Code/User/mcp.json', SAMPLE_FILES.vscode],
  ['~/.vscode/extensions/continue.continue-1.2.9', null],
  ['~/.continue/config.yaml', SAMPLE_FILES.continue],
  ['~/.gemini/tmp', null],
  ['~/projects/notes-app', null],
];

const VERSIONS = { claude: '2.1.358 (Claude Code)', codex: 'codex-cli 0.177.3' };

function write(path: string, content: string | null, mode = 0o644): void {
  fs.mkdirSync(content === null ? path : dirname(path), { recursive: true });
  if (content !== null) fs.writeFileSync(path, content, { mode });
}

/** Commands go into `~/bin`, which must be the host's PATH. Node is where nvm would put it. */
export function fillSampleHome(host: ReadHost): void {
  if (host.systemRoot === '') throw new Error('A sample home needs a system root of its own.');
  for (const [spec, content] of CONTENT) write(resolvePath(host, spec)?.path as string, content);
  const bin = join(host.home, 'bin');
  const nodeFolder = join(host.home, '.nvm/versions/node', process.version, 'bin');
  write(nodeFolder, null);
  if (host.platform === 'win32') fs.copyFileSync(process.execPath, join(nodeFolder, 'node.exe'));
  else write(join(nodeFolder, 'node'), `#!/bin/sh\nexec '${process.execPath}' "$@"\n`, 0o755);

  for (const [name, version] of Object.entries(VERSIONS)) {
    if (host.platform !== 'win32') {
      write(join(bin, name), `#!/bin/sh\necho '${version}'\n`, 0o755);
      continue;
    }
    write(join(bin, 'node_modules', name, 'cli.js'), `console.log('${version}');\n`);
    write(join(bin, `${name}.cmd`), `@"%~dp0\\node.exe" "%~dp0\\node_modules\\${name}\\cli.js" %*\r\n`);
  }
}
