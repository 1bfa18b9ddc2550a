// The moves that happen without Patchbay: servers run, people edit files and rename folders, and disks fail.
import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { readServers } from '../../../src-main/core/operations/servers.ts';
import { LEDGER } from '../../support/home.ts';
import { runProcess } from '../../support/sandbox.ts';
import { writeDatum } from './servers.ts';
import type { Turn } from './turn.ts';
import { AGENTS, SETTINGS } from './world.ts';

/** The agent is restarted, and really starts the entry. */
async function start({ world, state, data }: Turn, _, entry) {
  if (!entry?.isOn || !entry.canStart) return;
  const input = '{"jsonrpc":"2.0","id":1,"method":"tools/list"}\n';
  const { stdout, stderr } = await runProcess(entry.server.command, entry.server.args, { env: world.env(), input });
  expect(stdout, stderr).toContain('"tools"');
  world.running.set(entry.place, entry);
  if (entry.kind === 'npm') data.expectLateWrites([entry]);
  data.check(state, state);
}

function editText({ world, state }: Turn, pick: number, entry, edit: (text: string, isToml: boolean) => string) {
  const file = entry?.file ?? SETTINGS[pick % SETTINGS.length];
  const { text } = state.files[file] ?? {};
  if (text && !state.broken.includes(file)) fs.writeFileSync(world.pathOf(file), edit(text, file.endsWith('codex')));
}

/** Only the ledger has some of them, so they are the ones that a mishap could lose. */
async function expectStillListed({ world, state }: Turn) {
  const { servers } = await readServers(world.host(), { agents: AGENTS, project: world.project });
  const listed = servers.map(({ name, agent }) => `${name} ${agent}`);
  // Claude Code itself loses a project's private settings when the folder is renamed.
  const off = state.entries.filter(({ isOn, place }) => !isOn && !place.includes(' for '));
  expect(listed, 'switched-off servers').toEqual(
    expect.arrayContaining(off.map(({ name, agent }) => `${name} ${agent}`)),
  );
}

async function rename(turn: Turn, which: 'home' | 'project') {
  const { world } = turn;
  const [old, fresh] = [world[which], path.join(path.dirname(world[which]), `${which}-${turn.step}`)];
  fs.renameSync(old, fresh);
  world.formerFolders.push(old);
  if (world.project.startsWith(`${old}/`)) world.project = world.project.replace(old, fresh);
  world[which] = fresh;
  world.running.clear();
  await expectStillListed(turn);
}

export const EVENTS = {
  start,
  /** Through the process that is running, which may be of the version before. */
  async store(turn: Turn, move, entry) {
    const { world, state, data, step, log } = turn;
    if (!entry?.isOn || !entry.canStart) return;
    if (world.running.get(entry.place)?.program !== entry.program || move.rare) await start(turn, move, entry);
    const server = world.running.get(entry.place);
    const text = `${server.program}-datum-${step}`;
    log.push(`  in ${path.relative(world.home, server.folder)}`);
    data.noteWrite(state, entry.place, server, move.dataFile, text);
    writeDatum(server.folder, move.dataFile, text);
  },
  editByHand: (turn: Turn, { pick }, entry) =>
    editText(turn, pick, entry, (text, isToml) =>
      isToml
        ? `${text}# note ${turn.step}\n`
        : text.replace('{', `{"note${turn.step}":1,`).replace(/,(?=\s*}\s*$)/, ''),
    ),
  breakFile: (turn: Turn, { pick, flag }, entry) =>
    editText(turn, pick, entry, (text, isToml) => {
      if (isToml) return `\`\`\`toml\n${text}\`\`\`\n`;
      return flag ? `// mine\n${text}` : text.replace(/}\s*$/, '');
    }),
  async harmLedger(turn: Turn, { pick, flag }) {
    const folder = path.join(turn.world.home, LEDGER);
    const pages = (fs.existsSync(folder) ? fs.readdirSync(folder) : []).filter((name) => name.endsWith('.json'));
    // The names are hashes of a random path, so the order of writing is what a seed can repeat.
    const [page] = pages
      .map((name) => path.join(folder, name))
      .sort((a, b) => fs.statSync(b).mtimeMs - fs.statSync(a).mtimeMs)
      .slice(pick % pages.length);
    if (!page) return;
    if (flag) fs.truncateSync(page, 20);
    else fs.rmSync(page);
    await expectStillListed(turn);
  },
  renameProject: (turn: Turn) => rename(turn, 'project'),
  renameHome: (turn: Turn) => rename(turn, 'home'),
};
