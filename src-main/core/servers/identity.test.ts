import { expect, test } from 'vitest';
import { otherNames, sameIdentity } from './identity.ts';

function serverOf(line: string) {
  const [command, ...args] = line.split(' ');
  return /^https?:/.test(line)
    ? { name: 'search', transport: 'http', url: line, headers: {} }
    : { name: 'search', transport: 'stdio', command, args, env: {} };
}

test.each([
  ['npx -y @north/search-mcp', '/usr/bin/npx @north/search-mcp@2.1.0 --api-key a'],
  ['npx -y search-mcp', 'cmd /c npx search-mcp@latest'],
  ['npx -y search-mcp', 'bunx search-mcp'],
  ['npx -p search-mcp@1 search', '/opt/node/bin/node /opt/node/bin/npx search-mcp'],
  ['uvx Search_MCP==1.0', 'uvx --from search-mcp[all] search'],
  ['docker run -i --rm -e KEY ghcr.io/north/search:1.2', 'podman run ghcr.io/north/search@sha256:0123'],
  ['https://mcp.north.test/v1/sse?key=a', 'https://MCP.north.test/v2/mcp/'],
  ['https://mcp.north.test/mcp', 'npx -y mcp-remote@0.15.1 https://mcp.north.test/mcp --header a'],
  ['npx search-mcp --config a.js', 'npx search-mcp --config b.js'],
  ['search serve', '/usr/local/bin/search --verbose'],
  ['node /opt/search-1.2.0/index.js', '/usr/bin/node /opt/search-1.3.0/index.js --port 1'],
  ['python3.11 -m search', 'python3 -m search'],
])('%s is %s', (one, other) => {
  expect(sameIdentity(serverOf(one), serverOf(other))).toBe(true);
});

test.each([
  ['npx -y @north/search-mcp', 'npx -y @south/search-mcp'],
  ['npx search-mcp', 'uvx search-mcp'],
  ['uvx --from north search', 'uvx --from south search'],
  ['uvx --from git+https://git.test/north/search search', 'uvx --from git+https://git.test/south/search search'],
  ['docker run north/search', 'docker run south/search'],
  ['docker run localhost:5000/north', 'docker run localhost:5000/south'],
  ['https://north.test/mcp', 'https://south.test/mcp'],
  ['https://hub.test/north/mcp', 'https://hub.test/south/mcp'],
  ['npx mcp-remote https://north.test/mcp', 'npx mcp-remote https://south.test/mcp'],
  ['npx -y @smithery/cli run @north/search', 'npx -y @smithery/cli run @south/search'],
  ['/opt/one/search', '/opt/two/search'],
  ['node /opt/north/dist/index.js', 'node /opt/south/dist/index.js'],
  ['uv --directory /opt/north run server.py', 'uv --directory /opt/south run server.py'],
  ['java -jar /opt/north.jar', 'java -jar /opt/south.jar'],
  ['npx tsx /opt/north/index.ts', 'npx tsx /opt/south/index.ts'],
  ['uv run --with mcp mcp run /opt/north.py', 'uv run --with mcp mcp run /opt/south.py'],
  ['npm --prefix /opt/north start', 'npm --prefix /opt/south start'],
  ['wsl npx north', 'wsl npx south'],
  ['python -m north', 'python -m south'],
])('%s is not %s', (one, other) => {
  expect(sameIdentity(serverOf(one), serverOf(other))).toBe(false);
});

test.each([
  ['npx @south/search-mcp', ['south-search', 'search-2']],
  ['docker run ghcr.io/south/search', ['south-search', 'search-2']],
  ['uvx search', ['search-2', 'search-3']],
])('other names for %s', (line, expected) => {
  const [first, second] = otherNames(serverOf(line));
  expect([first, second]).toEqual(expected);
});
