// This computer with 200 known projects, against the same computer with none.
import { spawnSync } from 'node:child_process';
import { fillSampleHome } from '../../scripts/sample-home.ts';
import { createService } from '../../src-main/app/engine/service.ts';
import { CLI, createSandbox, type Sandbox } from '../support/sandbox.ts';
import { report, takeTurns } from './pairs.ts';

const COUNT = 200;
const USUAL_FILES = [
  '.git/HEAD',
  '.gitignore',
  'README.md',
  'package.json',
  'src/index.ts',
  '.github/workflows/ci.yml',
];

const servers = (name: string) =>
  JSON.stringify({ mcpServers: { [name]: { command: 'npx', args: ['-y', `${name}-mcp`] } } });

/** Each is in one of so many projects. About 40 of the 200 have a server of their own, or a switch for one. */
const SETTINGS: [every: number, path: string, text: (name: string) => string][] = [
  [3, '.vscode/settings.json', () => '{ "editor.tabSize": 2 }'],
  [4, '.claude/settings.local.json', () => '{ "permissions": { "allow": ["Bash(npm test)"] } }'],
  [10, '.mcp.json', servers],
  [25, '.cursor/mcp.json', servers],
  [50, '.codex/config.toml', (name) => `[mcp_servers.${name}]\ncommand = "${name}-mcp"\n`],
];

/** Claude Code knows all of them, and Codex every fourth. One in twenty has been deleted. */
function addProjects(box: Sandbox) {
  const state = JSON.parse(box.exists('.claude.json') ? box.read('.claude.json') : '{}');
  let codex = box.exists('.codex/config.toml') ? box.read('.codex/config.toml') : '';
  state.projects = {};
  for (let index = 0; index < COUNT; index++) {
    const folder = box.at(`code/project-${index}`);
    state.projects[folder] = {
      allowedTools: [],
      hasTrustDialogAccepted: true,
      mcpServers: index % 40 === 7 ? JSON.parse(servers(`private-${index}`)).mcpServers : {},
      disabledMcpServers: index % 40 === 9 ? Object.keys(state.mcpServers ?? {}).slice(0, 1) : [],
      lastSessionId: crypto.randomUUID(),
      exampleFiles: USUAL_FILES,
    };
    if (index % 4 === 0) codex += `\n[projects."${folder}"]\ntrust_level = "trusted"\n`;
    if (index % 20 === 13) continue;
    for (const path of USUAL_FILES) box.write(`${folder}/${path}`, 'text');
    for (const [at, [every, path, text]] of SETTINGS.entries())
      if ((index + at) % every === 0) box.write(`${folder}/${path}`, text(`server-${index}`));
  }
  box.write('.claude.json', JSON.stringify(state, null, 2));
  box.write('.codex/config.toml', codex);
}

export async function measureProjects() {
  const boxes = [createSandbox(), createSandbox()];
  for (const box of boxes) fillSampleHome(box.host());
  addProjects(boxes[0]);

  const doctor = (box: Sandbox) => () => {
    const started = performance.now();
    spawnSync(process.execPath, [CLI, 'doctor', '--everywhere', '--no-version-probe'], { env: box.env, cwd: box.home });
    return performance.now() - started;
  };
  const [many, none] = boxes.map(doctor);
  report(`\`patchbay doctor --everywhere\`, ${COUNT} projects`, 'none', await takeTurns(15, many, none), 'ms', 2);

  const engines = boxes.map(({ env }) => {
    const engine = createService({ env, versionProbe: false, asksInMain: false }, { log: console.error });
    return async (method: string, given?: object) => {
      const started = performance.now();
      const answer = JSON.parse(await engine.answer(method, given, ''));
      if (!answer.ok) throw new Error(answer.problem.message);
      return performance.now() - started;
    };
  });
  const choices = { versionProbe: false, statusCommands: false, withProject: false, everywhere: true };
  const both = (method: string, given?: object) => takeTurns(21, ...engines.map((ask) => () => ask(method, given)));
  report(`The window’s overview, ${COUNT} projects`, 'none', await both('overview', choices), 'ms', 2);
  report(`The window’s look for changed files, ${COUNT} projects`, 'none', await both('hasChanged'), 'ms', 2);
  for (const box of boxes) box.dispose();
}
