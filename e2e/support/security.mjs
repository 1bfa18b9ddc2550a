// A stand-in for macOS's `security`, after the behaviour of Apple's published source (Security, SecurityTool).
//
//   node security.mjs FOLDER [-i | COMMAND [OPTION]...]
//
// Each item is a file in FOLDER/items. FOLDER/state may say `locked`, `cancelled` or `asking`.
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';

const [folder, ...words] = process.argv.slice(2);
const state = fs.readFileSync(path.join(folder, 'state'), 'utf8');
const STATUS = { notFound: -25300, duplicate: -25299, locked: -25308, cancelled: -128, usage: 2 };

/** Only an item's secret is behind the lock, so a missing item is still told apart. */
function unlock() {
  if (state === 'asking') Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 60_000);
  return STATUS[state];
}

function execute([command, ...args]) {
  if (command === undefined) return 0;
  const isAdding = command === 'add-generic-password';
  if (!isAdding && !/^(find|delete)-generic-password$/.test(command)) {
    console.error(`security: unknown command "${command}"`);
    return 1;
  }
  const [text, flag] = [{ type: 'string' }, { type: 'boolean' }];
  const options = { s: text, a: text, U: flag, w: isAdding ? text : flag };
  const { s: service, a: account, U: updates, w: secret } = parseArgs({ args, options, strict: false }).values;
  if (!service || !account) return STATUS.usage;
  const file = path.join(folder, 'items', `${service} ${account}`);
  if (isAdding && fs.existsSync(file) && !updates) return STATUS.duplicate;
  if (isAdding) return unlock() ?? fs.writeFileSync(file, secret) ?? 0;
  if (!fs.existsSync(file)) return STATUS.notFound;
  if (command === 'delete-generic-password') return unlock() ?? fs.rmSync(file) ?? 0;
  const stored = fs.readFileSync(file);
  return unlock() ?? console.log(stored.toString(/^[ -~]*$/.test(stored.toString()) ? 'utf8' : 'hex')) ?? 0;
}

let status = 0;
if (words[0] === '-i') {
  // A line ends after 4095 bytes, and its rest is the next command. One that the input ends in is dropped.
  for (const [line] of fs.readFileSync(0, 'latin1').matchAll(/[^\n]{4095}|[^\n]*\n/g)) {
    const command = line.split(/\s+/).filter(Boolean);
    status = execute(command);
    if (status !== 0) console.error(`${command[0]}: returned ${status}`);
  }
} else status = execute(words);
// The last command's status, of which a process keeps the low byte.
process.exitCode = status & 0xff;
