import { expect, test } from 'vitest';
import { atVersion, packageRequestOf } from './package-request.ts';

function requestOf(line: string) {
  const [command, ...args] = line.split(' ');
  return packageRequestOf({ command, args });
}

test.each([
  ['npx -y notes --port 1', { command: ['npx', '-y', 'notes'], name: 'notes', version: undefined }],
  ['npx.cmd --yes @acme/notes@1.2.3', { runner: 'npx', name: '@acme/notes', version: '1.2.3' }],
  ['npx notes@^1', { spec: 'notes@^1', version: undefined }],
  ['npx -p notes --package=other serve', { name: 'notes', extras: ['other'], program: 'serve' }],
  ['npx --registry https://a.test notes', { options: ['--registry=https://a.test'] }],
  ['uvx notes@latest', { spec: 'notes', program: 'notes' }],
  ['uvx notes[all]@1.2', { spec: 'notes[all]==1.2', version: '1.2' }],
  ['uvx -p 3.12 --with a --from notes>=1 serve', { spec: 'notes>=1', python: '3.12', extras: ['a'], program: 'serve' }],
  ['uvx -i https://a.test notes', { options: ['--index-url=https://a.test'] }],
])('%s is understood', (line, request) => {
  expect(requestOf(line)).toMatchObject(request);
});

test.each([
  'npx -y',
  'npx -y github:acme/notes',
  'npx -y acme/notes',
  'npx ./notes',
  'npx notes.tgz',
  'npx notes@npm:other',
  'npx -c notes',
  'npx --unknown notes',
  'uvx --from git+https://a.test/notes notes',
  'uvx --from notes ../serve',
  'uvx python3.12',
  'bunx notes',
])('%s is left to its runner', (line) => {
  expect(requestOf(line)).toBeUndefined();
});

test.each([
  ['npx -y notes', 'npx -y notes', 'notes@2.0.0'],
  ['npx notes@latest', 'npx notes@latest', 'notes@2.0.0'],
  ['npx --package=@acme/notes@1.0.0 serve', 'npx --package=@acme/notes@2.0.0 serve', '@acme/notes@2.0.0'],
  ['uvx --from notes[all]==1 notes', 'uvx --from notes[all]==2.0.0 notes', 'notes[all]==2.0.0'],
])('at another version, %s becomes %s', (line, command, spec) => {
  expect(atVersion(requestOf(line), '2.0.0')).toMatchObject({ command: command.split(' '), spec, version: '2.0.0' });
});
