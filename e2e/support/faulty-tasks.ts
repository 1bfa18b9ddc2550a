// A program that runs tasks, and is killed before its nth step: `faulty-tasks TASKS_JSON [N]`.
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
const writer = watchedWriter(real.writer, () => ++steps === Number(fatalStep) && process.kill(process.pid, 'SIGKILL'));
const host = { ...real, platform: 'linux', writer };
const { results } = await applyPlan(host, await planTasks(host, JSON.parse(tasks)));
console.log(JSON.stringify(results[0]));
