import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { hostOf } from '../../../e2e/support/changes.ts';
import { sandbox } from '../../../e2e/support/test-sandbox.ts';
import { gitTakes } from './git.ts';

const FILE = 'p/app/.cursor/mcp.json';

// Git itself is the judge of each case.
test.each([
  ['no rule', {}, [], true],
  ['its name is ignored', { 'p/.gitignore': 'mcp.json\r\n' }, [], false],
  ['its folder is ignored', { 'p/.gitignore': '.cursor/\n' }, [], false],
  ['a rule for another folder', { 'p/.gitignore': '/.cursor/\n' }, [], true],
  ['a nearer rule takes it back', { 'p/.gitignore': '*.json\n', 'p/app/.gitignore': '!mcp.json\n' }, [], true],
  ['nothing comes back from an ignored folder', { 'p/.gitignore': 'app/\n', 'p/app/.gitignore': '!*\n' }, [], false],
  [
    'a nearer rule takes its folder back',
    { 'p/.gitignore': '.cursor/\n', 'p/app/.gitignore': '!.cursor/\n' },
    [],
    true,
  ],
  ['the repository’s own list', { 'p/.git/info/exclude': '.cursor\n' }, [], false],
  ['the user’s own list', { '.config/git/ignore': '.cursor\n' }, [], false],
  ['a list that the user names', { '.gitconfig': '[core]\n\texcludesFile = ~/skip\n', skip: '.cursor\n' }, [], false],
  ['ignored, but tracked already', { 'p/.gitignore': '.cursor\n' }, [['add', '-f', '.']], true],
  ['only a namesake is tracked', { 'p/.gitignore': '/app\n', 'p/x/app/.cursor/mcp.json': '' }, [['add', '.']], false],
  [
    'tracked in a version 4 index',
    { 'p/.gitignore': '.cursor\n' },
    [
      ['add', '-f', '.'],
      ['update-index', '--index-version', '4'],
    ],
    true,
  ],
])('%s', async (_, files, commands, isTaken) => {
  const box = sandbox({ [FILE]: '{}' });
  const git = (args: string[]) =>
    execFileSync('git', args, {
      cwd: box.at('p'),
      env: { HOME: box.home, PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' },
    }).toString();
  git(['init', '-q']);
  for (const [name, text] of Object.entries(files)) box.write(name, text);
  for (const command of commands) git(command);
  expect(await gitTakes(hostOf(box), box.at(FILE), true)).toBe(isTaken);
  git(['add', '--all']);
  expect(git(['ls-files']).split('\n').includes('app/.cursor/mcp.json')).toBe(isTaken);
});

test('a file outside any repository is not taken', async () => {
  const box = sandbox({ [FILE]: '{}' });
  expect(await gitTakes(hostOf(box), box.at(FILE), true)).toBe(false);
});
