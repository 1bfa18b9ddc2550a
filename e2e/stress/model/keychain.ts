// Keys go into the keychain and out again between other changes, through the command line. Then everything is removed.
import fs from 'node:fs';
import fc from 'fast-check';
import { expect } from 'vitest';
import { homeOf } from '../../support/home.ts';
import { filesWith, startKeyring } from '../../support/keyring.ts';
import type { Sandbox } from '../../support/sandbox.ts';
import { OWN, WITH_OWN_ENTRY } from './own-entries.ts';
import { STARTS } from './table.ts';

const adding = ({ name, key }, flag: string) => `add ${name} --env API_KEY=${key} ${flag} -- /opt/notes other`;

/** Each gives a command. None edits or removes the user's own server, so that must come back as it was. */
const COMMANDS = {
  move: ({ name }) => `keys ${name} --move`,
  moveAll: () => 'keys --move',
  restore: ({ name }) => `keys ${name} --restore`,
  add: (move) => adding(move, '--replace'),
  addToKeychain: (move) => adding(move, '--replace --keychain'),
  setKey: ({ key }) => `set ours --env API_KEY=${key}`,
  disable: ({ name }) => `disable ${name}`,
  enable: ({ name }) => `enable ${name}`,
  tools: ({ name }) => `tools ${name} --off erase`,
  remove: () => 'remove ours',
  undo: () => 'undo',
};

export const keychainScenarios = fc
  .uniqueArray(fc.constantFrom(...Object.keys(STARTS).filter((agent) => agent !== 'vscode')), {
    minLength: 3,
    maxLength: 3,
  })
  .chain((agents) => {
    const move = fc.record({
      kind: fc.constantFrom(...Object.keys(COMMANDS), 'moveAll'),
      name: fc.constantFrom(OWN.name, 'ours'),
      agents: fc.shuffledSubarray(agents, { minLength: 1 }),
    });
    return fc.record({ agents: fc.constant(agents), moves: fc.array(move, { minLength: 6, maxLength: 9 }) });
  });

export async function playKeychain(box: Sandbox, { agents, moves }) {
  const files = agents.map((agent) => box.write(STARTS[agent][0], WITH_OWN_ENTRY[agent], 0o644));
  const keyring = await startKeyring(box);
  const home = () => Object.entries(homeOf(box)).filter(([name]) => !/^\.local\/share($|\/keyrings)/.test(name));
  const [first, log] = [home(), []];
  try {
    for (const [number, move] of moves.entries()) {
      const [command, ...rest] = COMMANDS[move.kind]({ ...move, key: `made-up-key-${number}-of` }).split(' ');
      const named = command === 'undo' ? [] : move.agents.flatMap((agent) => ['--agent', agent]);
      const { code, stdout } = await box.cli([command, '--yes', ...named, ...rest]);
      log.push(`${[command, ...named, ...rest].join(' ')}: ${code}, with ${keyring.ids().length} keys stored`);
      expect(stdout).not.toMatch(/made-up|users-own/);
    }
    const { code, stdout, stderr } = await box.cli(['remove', '--all', '--yes', '--clear-history']);
    expect(code, stdout + stderr).toBe(0);
    expect(home()).toEqual(first);
    expect(files.map((file) => fs.statSync(file).mode & 0o777)).toEqual(files.map(() => 0o644));
    expect([keyring.ids(), filesWith(box.home, 'made-up-key'), box.exists('.local/state/patchbay')]).toEqual([
      [],
      [],
      false,
    ]);
  } catch (cause) {
    throw new Error(log.join('\n'), { cause });
  } finally {
    keyring.stop();
  }
}
