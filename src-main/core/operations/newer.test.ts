import { expect, test } from 'vitest';
import { hostOf } from '../../../e2e/support/changes.ts';
import { serversFile } from '../../../e2e/support/commands.ts';
import { FILES } from '../../../e2e/support/home.ts';
import { sandbox } from '../../../e2e/support/test-sandbox.ts';
import { listVersions } from './newer.ts';

test.each([
  ['npx -y @acme/notes', '@acme/notes unpinned'],
  ['cmd /c npx notes@latest', 'notes unpinned'],
  ['bunx notes@^1.2.0', 'notes unpinned'],
  ['/opt/bin/npx -p @acme/notes@1.2.3 serve', '@acme/notes pinned 1.2.3 the npm registry'],
  ['npx --registry https://sam:made-up@npm.example.com notes@1.0.0', 'notes pinned 1.0.0 npm.example.com'],
  ['uvx --with mcp<2 notes', 'notes unpinned'],
  ['uvx --from notes==1.1 serve', 'notes pinned 1.1 the Python package index'],
  ['docker run -i --rm -e KEY localhost:5000/notes', 'localhost:5000/notes unpinned'],
  ['podman run -i acme/notes:latest', 'acme/notes unpinned'],
  ['docker run -i acme/notes:1.4', ''],
  ['docker run -i acme/notes@sha256:0a1b', ''],
  ['uvx --from /srv/notes serve', ''],
  ['node /srv/notes.js', ''],
])('%s is listed as “%s”', async (line, expected) => {
  const [command, ...args] = line.split(' ');
  const box = sandbox({ [FILES.cursor]: serversFile({ notes: { command, args } }) });
  const rows = await listVersions(hostOf(box), { agents: ['cursor'] });
  expect(rows.map((row) => [row.package, row.kind, row.version, row.origin].join(' ').trim()).join()).toBe(expected);
});
