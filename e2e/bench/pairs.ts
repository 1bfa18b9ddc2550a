import { spawnSync } from 'node:child_process';

export const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The two sides take turns, so that a change in the machine's load meets both. The first round only warms up. */
export async function takeTurns<T>(rounds: number, ours: () => T | Promise<T>, theirs: () => T | Promise<T>) {
  const results: [T[], T[]] = [[], []];
  for (let round = 0; round <= rounds; round++) {
    for (const side of round % 2 ? [0, 1] : [1, 0]) results[side].push(await [ours, theirs][side]());
  }
  return results.map((side) => side.slice(1));
}

export function report(work: string, against: string, sides: number[][], unit: string, limit: number) {
  const [ours, theirs] = sides.map(median);
  const ratio = `${(ours / theirs).toFixed(2)}x${ours / theirs > limit ? ' (over)' : ''}`;
  console.log(
    `| ${work} | ${against} | ${Math.round(ours)} ${unit} | ${Math.round(theirs)} ${unit} | ${ratio} | ${limit}x |`,
  );
}

/** A whole process, from start to exit. It must succeed. */
export function timed(box, file: string, args: string[], input = '') {
  const started = performance.now();
  const { status, stdout, stderr } = spawnSync(file, args, {
    env: box.env,
    cwd: box.home,
    input,
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  const ms = performance.now() - started;
  if (status !== 0) throw new Error(`${args.join(' ')} failed:\n${stdout}${stderr}`);
  return { ms, stdout, stderr };
}

/** Loaded into a process, to print its peak memory in KiB. */
export const PRINT_PEAK = `process.on('exit', () => console.error(/VmHWM:\\s*(\\d+)/.exec(require('fs').readFileSync('/proc/self/status', 'utf8'))[1]));`;
