// Every command and every screen's action with 10, 100 and 1,000 servers.
import fs from 'node:fs';
import path from 'node:path';
import { ROOT } from '../support/sandbox.ts';
import { median } from './pairs.ts';
import { timeCommands } from './scale-commands.ts';
import { type Sample, saveHome, scaleHome } from './scale-home.ts';
import { timeWindow } from './scale-window.ts';

const COUNTS = (process.env.PATCHBAY_COUNTS ?? '10,100,1000').split(',').map(Number);
const ROUNDS = Number(process.env.PATCHBAY_ROUNDS ?? 1);

const SPEED_PAGE = path.join(ROOT, 'docs/speed.md');
const TABLE = /(?<=<!-- scale -->\n)[\s\S]*?(?=<!-- end of scale -->)/;

/** The most that a step to the next count multiplies the cost by. It is bold where that is more than the servers grow. */
function steepestStep(costs: number[]): string {
  const steps = costs.slice(1).map((cost, at) => ({ cost: cost / costs[at], servers: COUNTS[at + 1] / COUNTS[at] }));
  const text = `${Math.max(1, ...steps.map(({ cost }) => cost)).toFixed(1)}x`;
  return steps.some(({ cost, servers }) => cost > servers) ? `**${text}**` : text;
}

function tableOf(byCount: Sample[][]): string {
  const heads = ['Work', ...COUNTS.map((count) => count.toLocaleString('en')), 'Time', 'Peak MiB', 'Memory', 'Pause'];
  const rows = [...new Set(byCount[0].map(({ work }) => work))].map((work) => {
    const runs = byCount.map((all) => all.filter((own) => own.work === work)).filter(({ length }) => length > 0);
    const [times, memory, pauses] = ['ms', 'mebibytes', 'pauseMs'].map((key) =>
      runs.map((samples) => Math.round(median(samples.map((sample) => sample[key])))),
    );
    const cells = COUNTS.map((_, at) => times[at] ?? '');
    return [work, ...cells, steepestStep(times), memory.at(-1), steepestStep(memory), pauses.at(-1) || ''];
  });
  return [heads, heads.map((_, at) => (at ? '--:' : '---')), ...rows].map((row) => `| ${row.join(' | ')} |\n`).join('');
}

export async function measureScale({ electron }) {
  const byCount: Sample[][] = [];
  for (const count of COUNTS) {
    const box = await scaleHome(count);
    const restore = saveHome(box);
    const samples: Sample[] = [];
    for (let round = 0; round < ROUNDS; round++) {
      samples.push(...(await timeCommands(box, restore, count)));
      restore();
      samples.push(...(await timeWindow(box, electron, count)));
    }
    byCount.push(samples);
    box.dispose();
  }
  const table = `\n${tableOf(byCount)}\n`;
  console.log(table);
  if (process.env.PATCHBAY_INTO_DOCS)
    fs.writeFileSync(SPEED_PAGE, fs.readFileSync(SPEED_PAGE, 'utf8').replace(TABLE, table));
}
