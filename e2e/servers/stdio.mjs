// A stdio server that behaves as its first argument says. It notes each start and each request in the home.
import { spawn } from 'node:child_process';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

const [behaviour, detail] = process.argv.slice(2);
const note = (file, value) => appendFileSync(join(process.env.HOME, file), `${JSON.stringify(value)}\n`);
const stayAlive = () => setInterval(() => undefined, 1000);

note('starts.log', { pid: process.pid, args: process.argv.slice(2), env: process.env, cwd: process.cwd() });

/** By hand, as a server from before `server/discover`. It lists its tools in two pages. */
function legacy() {
  createInterface({ input: process.stdin }).on('line', (line) => {
    const { id, method, params } = JSON.parse(line);
    note('requests.log', method);
    const answer = (result) => console.log(JSON.stringify({ jsonrpc: '2.0', id, result }));
    const tool = (name) => ({ name, inputSchema: { type: 'object' } });
    if (method === 'initialize') {
      const protocolVersion = behaviour === 'unknown-version' ? '1999-01-01' : '2024-11-05';
      answer({ protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'legacy', version: '1.0.0' } });
    } else if (method === 'tools/list') {
      answer(params?.cursor ? { tools: [tool('second')] } : { tools: [tool('first')], nextCursor: 'more' });
    } else if (behaviour === 'exits-on-unknown' && id !== undefined) process.exit(1);
    else if (id !== undefined)
      console.log(JSON.stringify({ jsonrpc: '2.0', id, error: { code: -32601, message: 'No' } }));
  });
}

async function official(options) {
  const { serveStdio } = await import('@modelcontextprotocol/server/stdio');
  const { createServer } = await import('./official.mjs');
  serveStdio(createServer, options);
}

function startGrandchild() {
  const { pid } = spawn('/bin/sleep', ['600'], { stdio: 'inherit', detached: detail === 'detached' });
  writeFileSync(join(process.env.HOME, 'grandchild.pid'), String(pid));
}

const everythingGiven = () => [...process.argv.slice(3), ...Object.values(process.env)].join(' ');

const behaviours = {
  legacy,
  'unknown-version': legacy,
  'exits-on-unknown': legacy,
  both: () => official(),
  modern: () => official({ legacy: 'reject' }),
  slow: () => setTimeout(legacy, Number(detail)),
  noisy() {
    console.log('Loaded 3 settings');
    legacy();
  },
  chatty() {
    console.error('Loaded 3 settings\n'.repeat(50_000));
    legacy();
  },
  crash() {
    // An argument that a server repeats is masked, so its last words may also come from a file.
    console.error(detail ?? readFileSync(join(process.env.HOME, 'last-words'), 'utf8'));
    process.exitCode = 3;
  },
  prompt() {
    process.stdout.write('Ok to proceed? (y) ');
    process.exitCode = 1;
  },
  'needs-key': () => (process.env.ACME_KEY ? legacy() : process.exit(1)),
  hang() {
    process.on('SIGTERM', () => undefined);
    startGrandchild();
    stayAlive();
  },
  careless() {
    startGrandchild();
    process.stdin.on('end', () => process.exit(0));
    legacy();
  },
  'wants-sign-in'() {
    console.error('Please authorize this client by visiting:\nhttps://auth.example.com/authorize?state=made-up-state');
    stayAlive();
  },
  rejects() {
    createInterface({ input: process.stdin }).on('line', (line) => {
      const error = { code: -32000, message: 'API key rejected' };
      console.log(JSON.stringify({ jsonrpc: '2.0', id: JSON.parse(line).id, error }));
    });
  },
  stubborn() {
    process.on('SIGTERM', () => undefined);
    startGrandchild();
    stayAlive();
    legacy();
  },
  flood() {
    const more = () => process.stdout.write('spam '.repeat(20_000) + (detail === 'lines' ? '\n' : ''), more);
    more();
  },
  'tell-stderr'() {
    console.error(everythingGiven());
    console.error(JSON.stringify(everythingGiven()));
    process.exitCode = 1;
  },
  'tell-stdout'() {
    console.log(everythingGiven());
    legacy();
  },
};

await behaviours[behaviour]();
