// Short ways to install into a sandbox, and to see what that leaves.
import fs from 'node:fs';
import { onTestFinished } from 'vitest';
import { findExistingSetup } from '../../src-main/core/operations/installed.ts';
import { orThrow } from '../../src-main/core/problem.ts';
import { checkAnswers } from '../../src-main/core/sources/answers.ts';
import { readBundle } from '../../src-main/core/sources/bundle/read-bundle.ts';
import { fillRecipe } from '../../src-main/core/sources/fill.ts';
import { startMirror } from '../mirror/mirror.ts';
import { hostOf } from './changes.ts';
import { FILES } from './home.ts';
import { runProcess, type Sandbox } from './sandbox.ts';

export const DATA = '.local/share/patchbay/installed';

/** With the folders of runs that are under way. */
export const installsIn = (box: Sandbox) => (box.exists(DATA) ? fs.readdirSync(box.at(DATA)).sort() : []);

export const entryIn = (box: Sandbox, agent: keyof typeof FILES = 'cursor', name = 'notes') =>
  JSON.parse(box.read(FILES[agent])).mcpServers[name];

/** A mirror that closes when the running test ends. */
export async function testMirror(...args: Parameters<typeof startMirror>) {
  const mirror = await startMirror(...args);
  onTestFinished(mirror.close);
  return mirror;
}

/** Gives the person a Node.js that is good enough, and only ever says so. */
export const withNode = (box: Sandbox) => box.command('node', 'echo v22.11.0');

/** The task that a door makes of a bundle, with the answers that were saved under those that are given. */
export async function addingBundle(box: Sandbox, bytes: Buffer, given = {}) {
  const host = hostOf(box);
  const recipe = orThrow(await readBundle(host, bytes, { origin: 'notes.mcpb' }));
  const saved = (await findExistingSetup(host, recipe, {})).answers;
  const { answers, mistakes } = await checkAnswers(host, recipe.inputs, { ...saved, ...given });
  if (Object.keys(mistakes).length > 0) throw new Error(`Wrong answers: ${JSON.stringify(mistakes)}`);
  const servers = orThrow(fillRecipe(host, recipe, answers));
  return { kind: 'add', agents: ['cursor'], servers, recipe: recipe.id, resolveCommand: true } as const;
}

/** Starts an entry as an agent from the desktop would, with no PATH of the person's, and gives its first answer. */
export async function answerOf(box: Sandbox, { command, args = [], env } = entryIn(box)) {
  const request = { jsonrpc: '2.0', id: 1, method: 'initialize', params: { protocolVersion: '2025-06-18' } };
  const { stdout, stderr } = await runProcess(command, args, {
    env: { HOME: box.home, PATH: box.at('nowhere'), ...env },
    cwd: box.root,
    input: `${JSON.stringify(request)}\n`,
  });
  if (stdout === '') throw new Error(`The server did not answer: ${stderr}`);
  const { serverInfo, instructions = '{}' } = JSON.parse(stdout).result;
  return { version: serverInfo.version, ...JSON.parse(instructions) };
}

/** Has a `diaryServer` keep a note, if one is given, and gives its version and all its notes. */
export async function diaryOf(box: Sandbox, note?: string, entry = entryIn(box)): Promise<string> {
  const { version, notes } = await answerOf(box, { ...entry, env: { ...entry.env, ...(note && { NOTE: note }) } });
  return `${version} ${notes}`;
}
