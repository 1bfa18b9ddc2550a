// A program that runs tasks, and is killed before its nth step: `faulty-tasks TASKS_JSON [N]`.
// A step is a write or the start of a program. COUNTED_STEPS in its environment is a pattern for the kinds that count.
// With RUN_AS in its environment, it first becomes that user.
import { applyPlan, createHost, planTasks } from '../../src-main/core/index.ts';
import { watchedWriter } from './faulty-writer.ts';

const [tasks, fatalStep] = process.argv.slice(2);
if (process.env.RUN_AS) {
  process.setgroups([]);
  process.setgid(Number(process.env.RUN_AS));
  process.setuid(Number(process.env.RUN_AS));
}
const real = createHost({ env: process.env });
let steps = 0;
const counted = new RegExp(process.env.COUNTED_STEPS ?? '');
function before(step: string) {
  if (counted.test(step) && ++steps === Number(fatalStep)) process.kill(process.pid, 'SIGKILL');
}
function run(invocation, limits) {
  before('run');
  return real.run(invocation, limits);
}
const host = { ...real, platform: 'linux', writer: watchedWriter(real.writer, before), run };
const { results } = await applyPlan(host, await planTasks(host, JSON.parse(tasks)));
console.log(JSON.stringify(results[0]));
