// The launcher on Windows: a script for Node.js, since Windows has no command that prints a stored key. Entries name
// its path, so a later version must take the same arguments.
import { SERVICE } from './store.ts';

/** The addon that reaches Credential Manager. It lies beside the launcher. */
export const ADDON_FILE = 'keyring.node';

export const IS_CMD = /(^|[\\/])cmd(\.exe)?$/i;
/** What cmd.exe would read as code in a line that the entry itself writes for it. */
export const CMD_CODE = /["%&|<>^\r\n]/;

export const WINDOWS_LAUNCHER = String.raw`// patchbay.launcher/v1
// Fills in an MCP server's keys from Credential Manager. Your agents' settings name this file.
//   node launch.cjs COMMAND [ARG...]          starts the server, with the keys in its variables and arguments
//   node launch.cjs --headers NAME VALUE...   prints the headers as JSON
const fs = require('node:fs');
const path = require('node:path');
const { env } = process;

function stop(message) {
  fs.writeSync(2, message + '\n');
  process.exit(1);
}

function read(id) {
  try {
    const { Entry } = require('./${ADDON_FILE}');
    return new Entry('${SERVICE}', id).getSecret() ?? stop('The key ' + id + ' is not in the keychain.');
  } catch (error) {
    const cause = /MODULE|DLOPEN/.test(error.code) ? '${ADDON_FILE} does not load.' : 'Credential Manager refused.';
    stop('The key ' + id + ' cannot be read: ' + cause);
  }
}

function fill(text, unsafe) {
  return text.replace(/__keychain\.([\w.-]+?)__/g, (_, id) => {
    const key = Buffer.from(read(id)).toString();
    return unsafe?.test(key) ? stop('The key ' + id + ' has a character that cmd.exe would not pass on.') : key;
  });
}

// The working folder comes last, so that a project's file cannot stand in for a program and get its keys.
function find(command) {
  const folders = /[\\/]/.test(command) ? [] : ((env.PATH ?? '').match(/"[^"]*"|[^;]+/g) ?? []);
  const endings = /\.(com|exe|bat|cmd)$/i.test(command) ? [''] : ['.com', '.exe', '.bat', '.cmd'];
  const name = command.replace(/^~(?=[\\/])/, () => env.USERPROFILE);
  return [...folders, '.']
    .flatMap((folder) => endings.map((ending) => path.resolve(folder.replaceAll('"', ''), name + ending)))
    .find(isFile);
}

// The Store's programs, such as its Python, are links that cannot be followed.
function isFile(file) {
  try {
    return !fs.lstatSync(file).isDirectory();
  } catch {
    return false;
  }
}

function spawn(file, args, options) {
  const child = require('node:child_process').spawn(file, args, { stdio: 'inherit', windowsHide: true, ...options });
  // The server shares this console, and gets these itself. When this process is ended, Windows ends the server too.
  for (const signal of ['SIGINT', 'SIGBREAK']) process.on(signal, () => {});
  child.on('error', (error) => stop(file + ' could not be started (' + error.code + ').'));
  child.on('exit', (code) => process.exit(code ?? 1));
}

// Only cmd.exe runs a batch file. It reads nothing as code inside quotes, and no % in the value of a variable.
function spawnBatch(words) {
  const quoted = (word) => '"' + word.replace(/(\\*)("|$)/g, '$1$1$2$2') + '"';
  const line = words.map((word) => (/^[\w@./:\\+-]+$/.test(word) ? word : quoted(word))).join(' ');
  const options = { windowsVerbatimArguments: true, env: { ...env, PATCHBAY_COMMAND: line } };
  spawn(env.ComSpec ?? 'cmd.exe', ['/d /v:off /s /c "%PATCHBAY_COMMAND%"'], options);
}

function start([command, ...given]) {
  for (const [name, value] of Object.entries(env)) if (value.includes('__keychain.')) env[name] = fill(value);
  const file = find(command) ?? stop('The command ' + command + ' was not found.');
  if (/\.(bat|cmd)$/i.test(file)) return spawnBatch([file, ...given.map((word) => fill(word, /[\r\n]/))]);
  const args = given.map((word) => fill(word, ${IS_CMD}.test(file) ? ${CMD_CODE} : undefined));
  // A script for this Node.js saves a second start, unless Node.js has read the variables before they had their keys.
  const isScript = file.toLowerCase() === process.execPath.toLowerCase() && /^[^-].*\.[cm]?js$/.test(args[0]);
  if (!isScript || env.NODE_OPTIONS || env.NODE_USE_ENV_PROXY) return spawn(file, args, { argv0: command });
  process.argv = [process.execPath, path.resolve(args[0]), ...args.slice(1)];
  require('node:module').runMain();
}

function printHeaders(words) {
  const pairs = words.flatMap((name, at) => (at % 2 === 0 ? [[name, fill(words[at + 1])]] : []));
  console.log(JSON.stringify(Object.fromEntries(pairs)));
}

if (process.argv[2] === '--headers') printHeaders(process.argv.slice(3));
else start(process.argv.slice(2));
`;
