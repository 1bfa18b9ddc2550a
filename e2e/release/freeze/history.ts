// Has the built command line make a history of every kind of change, in every format.
import fs from 'node:fs';
import type { Sandbox } from '../../support/sandbox.ts';
import { homeFiles } from '../home-files.ts';
import { HISTORY_FOLDER, HOME_MARK } from '../releases.ts';

/** With bytes that a rewrite would lose: comments, tabs, CRLF, a byte order mark and no last newline. */
const FILES = {
  '.claude.json': '{"numStartups":3,"mcpServers":{}}',
  '.cursor/mcp.json': '{\r\n\t"mcpServers": {\r\n\t\t"theirs": { "command": "their-mcp" }\r\n\t}\r\n}\r\n',
  '.config/zed/settings.json': '\ufeff// Café settings\n{\n  "theme": "One Dark", // for now\n}\n',
  '.codex/config.toml': '# Mine\nmodel   = "large"\n\n[mcp_servers.theirs]\ncommand = \'their-mcp\' # keep\n',
  '.continue/config.yaml':
    'name: Mine # keep\nversion: 1.0.0\nschema: v1\nmcpServers:\n  - name: theirs\n    command: their-mcp\n',
  'shop/README.md': 'A project.\n',
};

const agents = (...ids: string[]) => ids.map((id) => `--agent ${id}`).join(' ');
const COMMANDS = [
  `add notes ${agents('claude-code', 'cursor', 'zed', 'codex', 'continue', 'gemini-cli')} --env NOTES_KEY=made-up-key --no-resolve --yes -- notes-mcp`,
  `add notes ${agents('cursor', 'codex', 'continue')} --env NOTES_KEY=made-up-key-2 --no-resolve --yes -- notes-mcp --verbose`,
  `add docs ${agents('cursor', 'vscode')} --project shop --url https://example.com/mcp --bearer-from DOCS_TOKEN --yes`,
  `add theirs ${agents('cursor')} --replace --no-resolve --yes -- our-mcp`,
  `remove notes ${agents('zed', 'continue')} --yes`,
  `add time ${agents('claude-code')} --no-resolve --yes -- time-mcp`,
  'undo --yes',
];

async function run(box: Sandbox, command: string) {
  const { code, stdout, stderr } = await box.cli(['--output', 'json', ...command.split(' ')]);
  if (code !== 0) throw new Error(`patchbay ${command} failed: ${stdout}${stderr}`);
  return JSON.parse(stdout.replaceAll(box.home, HOME_MARK));
}

/** `folder` is the history folder's content, and `expected` what a later release must make of it. */
export async function makeHistory(box: Sandbox) {
  for (const [name, text] of Object.entries(FILES)) box.write(name, text);
  const steps = [];
  for (const command of COMMANDS) {
    const filesBefore = homeFiles(box);
    steps.push({ command, id: (await run(box, command)).history_id, filesBefore });
  }
  const folder = fs.readdirSync(box.at(HISTORY_FOLDER)).map((name) => {
    const text = box.read(`${HISTORY_FOLDER}/${name}`);
    return { name, text: name.endsWith('.json') ? text.replaceAll(box.home, HOME_MARK) : text };
  });
  return { folder, expected: { steps, files: homeFiles(box), listing: await run(box, 'history') } };
}
