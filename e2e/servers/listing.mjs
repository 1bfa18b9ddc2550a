// A stdio server that lists the tools in the JSON file that its first argument names, and notes each call in the home.
// A call fails unless NOTES_KEY is the made-up right key.
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

const tools = JSON.parse(readFileSync(process.argv[2], 'utf8'));

const answers = {
  initialize: () => ({
    protocolVersion: '2025-06-18',
    capabilities: { tools: {} },
    serverInfo: { name: 'notes', version: '1' },
  }),
  'tools/list': () => ({ tools }),
  'tools/call'({ name, arguments: given }) {
    appendFileSync(join(process.env.HOME, 'calls.log'), `${JSON.stringify([name, given])}\n`);
    if (given?.crashes) process.exit(3);
    const isError = process.env.NOTES_KEY !== 'q8Zr41xKp0Lm7vTw2Hs9';
    return {
      isError,
      content: [{ type: 'text', text: isError ? `No such key: ${process.env.NOTES_KEY}` : 'Sam Private' }],
    };
  },
};

createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  const answer = answers[method] ? { result: answers[method](params) } : { error: { code: -32601, message: 'No' } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
});
