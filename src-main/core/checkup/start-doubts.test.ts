import { expect, test } from 'vitest';
import { hostOf, undo } from '../../../e2e/support/changes.ts';
import { codesIn, examined, faultsIn, planFirstRepair } from '../../../e2e/support/checkups.ts';
import { serversFile, serversIn } from '../../../e2e/support/commands.ts';
import { FILES } from '../../../e2e/support/home.ts';
import { adding, perform, warningsOf } from '../../../e2e/support/tasks.ts';
import { sandbox } from '../../../e2e/support/test-sandbox.ts';
import { tinyServer } from '../../../e2e/support/zips.ts';
import { applyPlan } from '../operations/apply.ts';
import { olderSdkCause, withOlderSdk } from '../runtimes/older-sdk.ts';
import { relativeScriptOf } from '../runtimes/relative-script.ts';

const CLAUDE = FILES['claude-code'];
const START = { startServers: true };
const repair = async (box, options = {}) => applyPlan(hostOf(box), await planFirstRepair(box, options));
const codesOf = (result) => warningsOf(result).map(({ code }) => code);

function local(line: string) {
  const [command, ...args] = line.split(' ');
  return { name: 'notes', transport: 'stdio', command, args, env: {} };
}

test('a name that Codex refuses is not called working, and its repair keeps the rest of the entry', async () => {
  const before = '[mcp_servers."Team Notes"]\ncommand = "/bin/sh"\ntool_timeout_sec = 9\ndisabled_tools = ["drop"]\n';
  const box = sandbox({ [FILES.codex]: before, [FILES.cursor]: serversFile({ 'Team Notes': { command: '/bin/sh' } }) });
  expect(await faultsIn(box)).toMatchObject([
    { finding: { code: 'name-refused', severity: 'error', agent: 'codex', fix: 'Rename it to Team-Notes' } },
  ]);
  expect((await examined(box, { ...START, agents: ['codex'] })).checkup.tests).toMatchObject([{ state: 'untested' }]);
  await repair(box);
  expect(box.read(FILES.codex).trim()).toBe(before.replace('"Team Notes"', 'Team-Notes').trim());
  expect(await codesIn(box)).toEqual([]);
  await undo(box);
  expect(box.read(FILES.codex)).toBe(before);

  box.write(FILES.codex, `${before}[mcp_servers.Team-Notes]\ncommand = "/bin/ls"\n`);
  expect(await faultsIn(box)).toMatchObject([{ finding: { code: 'name-refused', fix: undefined } }]);
});

test('a rule for names that is only documented gives a warning', async () => {
  const box = sandbox({ '.pi/agent/mcp.json': serversFile({ 'team.notes': { command: '/bin/sh' } }) });
  expect(await faultsIn(box)).toMatchObject([
    { finding: { code: 'name-refused', severity: 'warning', isFixOptional: true } },
  ]);
  box.write('.pi/agent/mcp.json', serversFile({ 'team.notes': { command: '/bin/false' } }));
  const afterCrash = (await faultsIn(box, START)).map(({ finding }) => `${finding.severity} ${finding.code}`);
  expect(afterCrash).toEqual(['error server-exited', 'warning name-refused']);
});

test('an SSE address is doubted only in an agent without SSE, when it is written and afterwards', async () => {
  const box = sandbox({ [FILES.cursor]: serversFile({ editor: { url: 'http://127.0.0.1:4100/sse' } }) });
  expect(await codesIn(box)).toEqual([]);
  const copied = await perform(box, { kind: 'copy', name: 'editor', agents: ['codex', 'claude-code'] });
  expect(copied.states).toEqual({ codex: 'skipped', 'claude-code': 'applied' });
  expect(serversIn(box, CLAUDE).editor.type).toBe('sse');
  const added = await perform(box, adding(['codex'], { name: 'editor', url: 'http://127.0.0.1:4100/sse' }));
  expect(codesOf(added)).toEqual(['sse-not-spoken']);
  expect(await faultsIn(box)).toMatchObject([
    { finding: { code: 'sse-not-spoken', agent: 'codex', severity: 'warning', isFixOptional: true } },
  ]);
  const moveTo = (path) =>
    perform(box, { kind: 'edit', name: 'editor', patch: { url: `http://127.0.0.1:4100/${path}` } });
  expect(codesOf(await moveTo('mcp'))).toEqual([]);
  expect(await codesIn(box)).toEqual([]);
  expect(codesOf(await moveTo('sse?a=1'))).toEqual(['sse-not-spoken']);
});

test.each([
  ['node server.cjs', 'server.cjs'],
  ['/usr/bin/node --no-warnings dist/index.js --fast', 'dist/index.js'],
  ['uv run --with rich main.py', 'main.py'],
  ['npx -y tsx src/index.ts', 'src/index.ts'],
  ['java -jar build/notes.jar', 'build/notes.jar'],
  ['bash ./start.sh', './start.sh'],
  ['./bin/notes serve', './bin/notes'],
  ['node /srv/server.js data.js', undefined],
  ['node ${HOME}/server.js', undefined],
  ['uv --directory /srv/notes run main.py', undefined],
  ['npx -y notes.js', undefined],
  ['python -m notes.py', undefined],
  ['docker run -i node server.js', undefined],
])('the relative script of %s is %s', (line, script) => {
  const { command, args } = local(line);
  expect(relativeScriptOf(command, args)).toBe(script);
});

test('a relative script in a user’s file is a finding even when it starts, and is written in full', async () => {
  const notes = { command: process.execPath, args: ['server.cjs'] };
  const box = sandbox({ 'server.cjs': tinyServer(), [CLAUDE]: serversFile({ notes }), other: null });
  const { tests, findings } = (await examined(box, START)).checkup;
  expect(tests).toMatchObject([{ state: 'working' }]);
  expect(findings.filter(({ severity }) => severity !== 'info')).toMatchObject([{ code: 'depends-on-folder' }]);
  await repair(box, { project: box.at('other') });
  expect(serversIn(box, CLAUDE).notes.args).toEqual([box.at('server.cjs')]);
  expect(await codesIn(box)).toEqual([]);
});

test('a relative script is in order in a project, with a folder, and in an agent that starts at home', async () => {
  const notes = { command: process.execPath, args: ['server.cjs'] };
  const box = sandbox({ 'server.cjs': '', 'app/server.cjs': '', 'app/.cursor/mcp.json': serversFile({ notes }) });
  box.write(FILES.zed, serversFile({ notes }, 'context_servers'));
  box.write(
    FILES.codex,
    `[mcp_servers.notes]\ncommand = "${notes.command}"\nargs = ["server.cjs"]\ncwd = "${box.home}"\n`,
  );
  expect(await codesIn(box, { project: box.at('app') })).toEqual([]);
});

test('a relative script that is written is made full where it exists, and is warned of where it does not', async () => {
  const box = sandbox({ 'next.cjs': '' });
  const added = await perform(box, adding(['claude-code'], local(`${process.execPath} server.cjs`)));
  expect(codesOf(added)).toEqual(['depends-on-folder']);
  const edit = { kind: 'edit', name: 'notes', patch: { args: ['next.cjs'] }, resolveCommand: true };
  expect(codesOf(await perform(box, edit))).toEqual([]);
  expect(serversIn(box, CLAUDE).notes.args).toEqual([box.at('next.cjs')]);
});

test('an entry below another is said to have no effect only where the agent does not merge them', async () => {
  const cursor = serversFile({ notes: { command: '/bin/sh' } });
  const codex = '[mcp_servers.notes]\ncommand = "/bin/sh"\n';
  const box = sandbox({ [FILES.cursor]: cursor, 'app/.cursor/mcp.json': cursor, 'app/.codex/config.toml': codex });
  box.write(FILES.codex, `${codex}[projects."${box.at('app')}"]\ntrust_level = "trusted"\n`);
  const { findings } = (await examined(box, { project: box.at('app') })).checkup;
  const hints = findings.filter(({ code }) => code === 'server-shadowed').map(({ agent, hint }) => [agent, hint]);
  expect(Object.fromEntries(hints)).toEqual({
    cursor: 'A change to this entry has no effect there.',
    codex: 'Where both have a setting, that one wins. The rest of this one still counts.',
  });
});

test.each([
  ['uvx notes-mcp --fast', '--with mcp<2 notes-mcp --fast'],
  ['/opt/uv tool run --from notes serve', 'tool run --with mcp<2 --from notes serve'],
  ['uv --directory /srv run main.py', '--directory /srv run --with mcp<2 main.py'],
  ['uvx --with mcp==1.9 notes-mcp', undefined],
  ['python -m notes', undefined],
])('with the older SDK, the arguments of %s are %s', (line, args) => {
  expect(withOlderSdk(local(line), 'linux')?.args.join(' ')).toBe(args);
});

const TRACE = "ModuleNotFoundError: No module named 'mcp.server.fastmcp'";

test.each([
  ['python3 -m notes', 'linux', 'python3 -m pip install "mcp<2"'],
  ['pipx run notes', 'linux', '--pip-args="mcp<2"'],
  ['/home/a/.local/bin/notes', 'linux', 'pipx inject --force PACKAGE "mcp<2"'],
  ['uvx notes', 'win32', '--with "mcp==1.*"'],
])('the next step for %s on %s has %s', (line, platform, step) => {
  expect(olderSdkCause(TRACE, local(line), platform).hint).toContain(step);
});

test('a server that needs the older SDK is repaired after a start has shown it', async () => {
  const box = sandbox({
    'server.cjs': tinyServer(),
    [CLAUDE]: serversFile({ notes: { command: 'uvx', args: ['notes'] } }),
  });
  box.command(
    'uvx',
    `test "$2" = 'mcp<2' && exec '${process.execPath}' "$HOME/server.cjs"; echo "${TRACE}" >&2; exit 1`,
  );
  expect(await faultsIn(box, START)).toMatchObject([{ finding: { code: 'needs-older-sdk', cause: TRACE } }]);
  await repair(box, START);
  expect(serversIn(box, CLAUDE).notes).toEqual({ command: 'uvx', args: ['--with', 'mcp<2', 'notes'] });
  expect(await codesIn(box, START)).toEqual([]);
});
