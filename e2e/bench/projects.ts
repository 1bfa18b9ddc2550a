// This computer with 200 known projects, against the same computer with none.
import { spawnSync } from 'node:child_process';
import { _electron } from '@playwright/test';
import { fillSampleHome } from '../../scripts/sample-home.ts';
import { CLI, createSandbox, ROOT, type Sandbox } from '../support/sandbox.ts';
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
  [50, '.codex/config.toml', (name) => `[mcp_servers.${name}]\ncommand = "npx"\nargs = ["-y", "${name}-mcp"]\n`],
];

/** Five servers, each in Claude Code and Cursor, besides the sample home's four entries. */
function addUserServers(box: Sandbox) {
  const own = ['notes', 'browser', 'github', 'database', 'search'].map((name) => JSON.parse(servers(name)).mcpServers);
  for (const path of ['.claude.json', '.cursor/mcp.json']) {
    const settings = JSON.parse(box.read(path));
    box.write(
      path,
      JSON.stringify({ ...settings, mcpServers: Object.assign({}, settings.mcpServers, ...own) }, null, 2),
    );
  }
}

/** Claude Code knows all of them, and Codex every fourth. One in twenty has been deleted. */
function addProjects(box: Sandbox) {
  const state = JSON.parse(box.read('.claude.json'));
  let codex = box.read('.codex/config.toml');
  state.projects = {};
  for (let index = 0; index < COUNT; index++) {
    const folder = box.at(`code/project-${index}`);
    state.projects[folder] = {
      allowedTools: [],
      hasTrustDialogAccepted: true,
      mcpServers: index % 40 === 7 ? JSON.parse(servers(`private-${index}`)).mcpServers : {},
      disabledMcpServers: index % 40 === 9 ? ['notes'] : [],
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

/** `ms` is the time until This computer was drawn. `ask` times one request, from the page and back. */
async function openWindow(box: Sandbox, electron) {
  const launched = performance.now();
  const app = await _electron.launch({
    executablePath: electron.file,
    args: [ROOT, ...electron.flags, `--user-data-dir=${box.root}/window`],
    env: { ...box.env, ...electron.env },
  });
  const page = await app.firstWindow();
  await page.getByText('Up to date with the files.').waitFor();
  const ms = performance.now() - launched;
  const hasProjects = (await page.getByText('private-7', { exact: true }).count()) > 0;
  // This computer would keep asking for itself.
  await page.getByRole('navigation').getByRole('button', { name: 'History' }).click();
  const ask = (method: string, given?: object) =>
    page.evaluate(
      async (request) => {
        const started = performance.now();
        const answer = await window.patchbay[request.method](request.given);
        if (!answer.ok) throw new Error(answer.problem.message);
        return performance.now() - started;
      },
      { method, given },
    );
  return { app, ask, ms, hasProjects };
}

export async function measureProjects({ electron }) {
  const boxes = [createSandbox(), createSandbox()];
  for (const box of boxes) {
    fillSampleHome(box.host());
    box.command('npx', 'exit 1');
    addUserServers(box);
  }
  addProjects(boxes[0]);

  const doctor = (box: Sandbox) => () => {
    const started = performance.now();
    const { stdout, stderr } = spawnSync(process.execPath, [CLI, 'doctor', '--everywhere', '--no-version-probe'], {
      env: box.env,
      cwd: box.home,
      encoding: 'utf8',
    });
    // It exits with 1 when it has findings.
    if (stdout.includes('project-98') !== (box === boxes[0])) throw new Error(stdout + stderr);
    return performance.now() - started;
  };
  const [many, none] = boxes.map(doctor);
  report(`\`patchbay doctor --everywhere\`, ${COUNT} projects`, 'none', await takeTurns(15, many, none), 'ms', 2);

  const launch = (box: Sandbox) => async () => {
    const { app, ms, hasProjects } = await openWindow(box, electron);
    await app.close();
    if (hasProjects !== (box === boxes[0])) throw new Error('The window shows other servers than the home has.');
    return ms;
  };
  const launches = await takeTurns(9, launch(boxes[0]), launch(boxes[1]));
  report(`Launch, until This computer shows ${COUNT} projects’ servers`, 'none', launches, 'ms', 2);

  const windows = await Promise.all(boxes.map((box) => openWindow(box, electron)));
  const both = (method: string, given?: object) =>
    takeTurns(
      31,
      ...windows.map(
        ({ ask }) =>
          () =>
            ask(method, given),
      ),
    );
  const choices = { versionProbe: true, statusCommands: false, withProject: false, everywhere: true };
  report(`The open window’s overview read again, ${COUNT} projects`, 'none', await both('overview', choices), 'ms', 2);
  for (const { app } of windows) await app.close();
  for (const box of boxes) box.dispose();
}
