// Every command and every screen's action with 10, 100 and 1,000 servers. It prints the table of docs/speed.md.
import { median } from './pairs.ts';
import { timeCommands } from './scale-commands.ts';
import { type Sample, saveHome, scaleHome } from './scale-home.ts';
import { timeWindow } from './scale-window.ts';

const COUNTS = (process.env.PATCHBAY_COUNTS ?? '10,100,1000').split(',').map(Number);
const ROUNDS = Number(process.env.PATCHBAY_ROUNDS ?? 1);

/** The most that a step to the next count multiplies the cost by. It is bold where that is more than the servers grow. */
function steepestStep(costs: number[]): string {
  const steps = costs.slice(1).map((cost, at) => ({ cost: cost / costs[at], servers: COUNTS[at + 1] / COUNTS[at] }));
  const text = `${Math.max(1, ...steps.map(({ cost }) => cost)).toFixed(1)}x`;
  return steps.some(({ cost, servers }) => cost > servers) ? `**${text}**` : text;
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
  const heads = ['Work', ...COUNTS.map((count) => count.toLocaleString('en')), 'Time', 'Peak MiB', 'Memory', 'Pause'];
  const printRow = (cells: unknown[]) => console.log(`| ${cells.join(' | ')} |`);
  console.log();
  printRow(heads);
  printRow(heads.map((_, at) => (at ? '--:' : '---')));
  for (const work of new Set(byCount[0].map((sample) => sample.work))) {
    const [times, memory, pauses] = ['ms', 'mebibytes', 'pauseMs'].map((key) =>
      byCount.map((samples) => Math.round(median(samples.filter((own) => own.work === work).map((own) => own[key])))),
    );
    printRow([work, ...times, steepestStep(times), memory.at(-1), steepestStep(memory), pauses.at(-1) || '']);
  }
}
