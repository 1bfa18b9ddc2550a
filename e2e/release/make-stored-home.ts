// Has a built command line fill a home with every kind of thing that it stores, and saves that home for later builds.
//   npx tsx e2e/release/make-stored-home.ts path/to/dist/cli/patchbay.cjs NAME
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startMirror } from '../mirror/mirror.ts';
import { createSandbox, runProcess } from '../support/sandbox.ts';
import { bundleOf, manifestOf, tinyServer } from '../support/zips.ts';
import { HOME_MARK, releasedPath } from './releases.ts';
import { HASH_PATTERN, layNode, type StoredFile, type StoredHome, type StoredStep } from './stored-home.ts';

/** With bytes that a rewrite would lose: tabs, CRLF, odd spacing and comments. */
const FILES = {
  '.claude.json': '{"numStartups":3,"mcpServers":{}}',
  '.cursor/mcp.json':
    '{\r\n\t"mcpServers": {\r\n\t\t"paused": { "command":   "paused-mcp", "env": {"PAUSED_KEY": "made-up-key-1"} },\r\n\t\t"theirs": { "command": "their-mcp" }\r\n\t}\r\n}\r\n',
  '.codex/config.toml': '# Mine\nmodel   = "large"\n\n[mcp_servers.search]\ncommand = \'their-search\' # keep\n',
  'vendor/setup.json': JSON.stringify({
    version: 2,
    id: 'com.example.tips',
    servers: { tips: { command: 'tips-mcp', env: { TIPS_KEY: '${input:key}' } } },
    inputs: [{ id: 'key', label: 'Key', type: 'secret', required: true }],
    skills: ['./tips'],
  }),
  'vendor/tips/SKILL.md': '---\nname: tips\ndescription: Finds a tip.\n---\nAsk the tips server.\n',
};

const COMMANDS = [
  'add search --agent codex --replace --no-resolve --yes -- our-search',
  'add --from vendor/setup.json --agent claude-code --no-resolve --yes',
  'add notes --agent claude-code --agent codex --install --yes -- npx -y notes-mcp',
  'add --from vendor/diary.mcpb --agent claude-code --yes',
  'disable paused --agent cursor --yes',
];

const SERVER = `${tinyServer()}require('node:fs').writeFileSync(__dirname + '/notes.db', 'The only copy.\\n');\n`;

/** Notes the input of each hash, so that the hashes of paths can be worked out again in another home. */
const HASH_LOGGER = `const { Hash } = require('node:crypto');
const { update } = Hash.prototype;
Hash.prototype.update = function (data, ...rest) {
  const text = Buffer.from(data).toString();
  const hash = require('node:crypto').hash('sha256', text);
  require('node:fs').appendFileSync(__dirname + '/hashes', JSON.stringify([hash, text]) + '\\n');
  return update.call(this, data, ...rest);
};`;

const [cli, name] = process.argv.slice(2);
const mirror = await startMirror();
const box = createSandbox(FILES, {
  npm_config_registry: mirror.env.npm_config_registry,
  PATCHBAY_INPUT_KEY: 'made-up-key-2',
});

async function run(command: string): Promise<string> {
  const args = ['--require', box.at('../logger.cjs'), path.resolve(cli), ...command.split(' ')];
  const { code, stdout, stderr } = await runProcess(process.execPath, args, { env: box.env, cwd: box.home });
  // `doctor` finds that the made-up commands are missing, and `export` leaves the bundle out.
  if (code !== (/^(doctor|export)/.test(command) ? 1 : 0)) throw new Error(`${command} failed: ${stdout}${stderr}`);
  return stdout;
}

function readHome(): Record<string, StoredFile> {
  const names = fs.readdirSync(box.home, { recursive: true, encoding: 'utf8' }).sort();
  const files = names
    .filter((file) => !/^(bin|\.npm|\.cache|vendor\/diary\.mcpb)(\/|$)/.test(file))
    .map((file) => {
      const stat = fs.lstatSync(box.at(file));
      const text = stat.isFile() ? box.read(file) : undefined;
      const link = stat.isSymbolicLink() ? fs.readlinkSync(box.at(file)) : undefined;
      return [file, { text, link, mode: stat.mode & 0o777, modified: new Date(stat.mtimeMs).toISOString() }];
    });
  return Object.fromEntries(files);
}

async function runStep(command: string): Promise<StoredStep> {
  const was = readHome();
  const { history_id: id } = JSON.parse(await run(`--output json ${command}`));
  const changed = Object.entries(readHome()).filter(
    ([file, { text }]) => !file.startsWith('.local/') && text !== was[file]?.text,
  );
  return { command, id, before: Object.fromEntries(changed.map(([file]) => [file, was[file]?.text ?? null])) };
}

function hashesOfPaths(stored: string): StoredHome['hashed'] {
  const lines = box.read('../hashes').trim().split('\n');
  const inputs = lines.map((line): [string, string] => JSON.parse(line)).filter(([, text]) => text.includes(box.home));
  const found = [...new Set(stored.match(HASH_PATTERN))].flatMap((short) =>
    inputs.filter(([hash]) => hash.startsWith(short)).map(([, text]) => [short, text]),
  );
  return Object.fromEntries(found);
}

function save(file: string, text: string): void {
  fs.mkdirSync(releasedPath(name), { recursive: true });
  const portable = text.replaceAll(box.home, HOME_MARK).replaceAll(box.env.PATCHBAY_SYSTEM_ROOT, '');
  fs.writeFileSync(releasedPath(name, file), portable, { flag: 'wx' });
}

try {
  box.write('../logger.cjs', HASH_LOGGER);
  layNode(box);
  for (const tool of ['npm', 'npx'])
    fs.symlinkSync(path.join(path.dirname(process.execPath), tool), box.at(`bin/${tool}`));
  mirror.publishNpm({ name: 'notes-mcp', version: '1.0.0', bin: 'index.js', files: { 'index.js': SERVER } });
  const diary = manifestOf({ name: 'diary', version: '2.1.0' });
  box.write('vendor/diary.mcpb', await bundleOf(diary, { 'server/index.js': SERVER }));

  const steps: StoredStep[] = [];
  for (const command of COMMANDS) steps.push(await runStep(command));
  // The servers write their data when `doctor` starts them, which must be clearly later than their installs.
  await sleep(65_000);
  await run('doctor --start-servers --report ../report.json');
  const files = readHome();
  const home: StoredHome = { steps, hashed: hashesOfPaths(JSON.stringify({ steps, files })), files };
  save('home.json', `${JSON.stringify(home, null, 2)}\n`);
  save('setup.json', await run('export'));
  save('report.json', box.read('../report.json'));
} finally {
  box.dispose();
  await mirror.close();
}
