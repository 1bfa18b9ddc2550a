// `model-api.mjs PORT COMMAND...` runs an agent beside a mock model API, and prints the tools of its first request that
// has any, as JSON. Run it sealed: the agent ends when the namespace does.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';

const [port, file, ...args] = process.argv.slice(2);

/** Gemini groups its tools, and Codex puts each server's in a namespace. */
function flatten(tools, prefix = '') {
  return tools.flatMap((tool) => {
    const members = tool.functionDeclarations ?? tool.tools;
    if (members) return flatten(members, tool.name ? `${tool.name}__` : '');
    const definition = tool.function ?? tool;
    return { ...definition, name: prefix + (definition.name ?? tool.type) };
  });
}

const api = createServer(async (request, response) => {
  const body = Buffer.concat(await request.toArray()).toString();
  const { tools = [], input = [] } = body.startsWith('{') ? JSON.parse(body) : {};
  const sent = flatten([...tools, ...input.flatMap((item) => item.tools ?? [])]);
  if (sent.length > 0) return process.stdout.write(JSON.stringify(sent), () => process.exit());
  response.writeHead(400, { 'content-type': 'application/json' });
  response.end(JSON.stringify({ error: { code: 400, message: 'There is no model here.' } }));
});
await once(api.listen(Number(port), '127.0.0.1'), 'listening');
spawn(file, args, { stdio: ['ignore', 2, 2] }).on('exit', () => process.exit(1));
