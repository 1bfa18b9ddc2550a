// Runs on Windows in the place of an agent: stores the keys in keys.json, starts the launcher in each way, and prints
// what came of each.
const { spawn, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const path = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');

const folder = process.argv[2];
const launcher = path.join(folder, 'launch.cjs');
const { Entry } = require(path.join(folder, 'keyring.node'));
const keys = Object.entries(require('./keys.json'));
const tools = path.resolve('my tools');

function launch(words, variables) {
  const env = { ...process.env, KEY: 'Bearer __keychain.lines__', ...variables };
  const { status, stdout, stderr } = spawnSync(process.execPath, [launcher, ...words], { env, encoding: 'utf8' });
  return { code: status, out: stdout ? JSON.parse(stdout) : undefined, said: stderr.trim() || undefined };
}

function areBytesUntouched() {
  const input = Buffer.from(Array.from({ length: 100_000 }, (_, at) => at % 256));
  const server = ['node', '-e', 'process.stdin.pipe(process.stdout)'];
  return spawnSync(process.execPath, [launcher, ...server], { input }).stdout.equals(input);
}

async function isServerLeft() {
  const child = spawn(process.execPath, [launcher, 'node', '-e', 'console.log(process.pid); setInterval(Date, 1000)']);
  const [pid] = await once(child.stdout, 'data');
  child.kill();
  try {
    for (let tries = 0; tries < 50; tries++) await sleep(100, process.kill(Number(pid), 0));
    return process.kill(Number(pid));
  } catch {
    return false;
  }
}

async function main() {
  for (const [id, key] of keys) new Entry('patchbay', id).setSecret(Buffer.from(key));
  const results = {
    script: launch(['node', 'my tools/echo.js', '__keychain.lines__', '']),
    program: launch([process.execPath, '--no-warnings', 'my tools/echo.js', '__keychain.lines__', '']),
    shim: launch(['echo-mcp', '__keychain.odd__', '', 'a&b']),
    batchInFull: launch([path.join(tools, 'own.bat'), '__keychain.odd__']),
    ownPath: launch(['own', '__keychain.odd__'], { PATH: `"${tools}";${process.env.PATH}` }),
    cmd: launch(['cmd', '/c', 'echo-mcp', '__keychain.plain__']),
    cmdWithOddKey: launch(['cmd', '/c', 'echo-mcp', '__keychain.odd__']),
    batchWithLines: launch(['echo-mcp', '__keychain.lines__']),
    missingKey: launch(['echo-mcp'], { KEY: '__keychain.gone__' }),
    missingCommand: launch(['no-such-mcp']),
    headers: launch(['--headers', 'Authorization', 'Bearer __keychain.odd__', 'X-Key', '__keychain.plain__']),
    areBytesUntouched: areBytesUntouched(),
    isServerLeft: await isServerLeft(),
  };
  for (const [id] of keys) new Entry('patchbay', id).deleteCredential();
  console.log(JSON.stringify(results));
}

void main();
