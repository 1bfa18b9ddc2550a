import { expect, test } from 'vitest';
import { describeServer } from '../masking/secrets.ts';
import { keysInLine, patchForLineKey } from './line-keys.ts';

const local = (...args) => ({ name: 'notes', transport: 'stdio', command: 'notes', args, env: {} });

test.each([
  [
    ['--token', '__keychain.notes.token.a1__'],
    ['--token', 'new$&key'],
  ],
  [
    ['--api-key=made-up-key-123', '-v'],
    ['--api-key=new$&key', '-v'],
  ],
  [['postgres://sam:__keychain.notes.argument.a1__@db/main'], ['postgres://sam:new$&key@db/main']],
])('only the key changes in %j', (before, after) => {
  const server = local(...before);
  expect(keysInLine(server)).toHaveLength(1);
  expect(patchForLineKey(server, keysInLine(server)[0], 'new$&key').args).toEqual(after);
  expect(describeServer(server)).not.toMatch(/keychain|made-up/);
});
