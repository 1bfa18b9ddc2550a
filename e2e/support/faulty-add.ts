// A program that adds a server, and is killed before its nth step: `faulty-add AGENT SERVER_JSON [N]`.
// With RUN_AS in its environment, it first becomes that user.
import { ensure } from '../../src-main/core/compat/plans.ts';
import { createHost } from '../../src-main/core/host/node-host.ts';
import { watchedWriter } from './faulty-writer.ts';

const [agent, server, fatalStep] = process.argv.slice(2);
if (process.env.RUN_AS) {
  process.setgroups([]);
  process.setgid(Number(process.env.RUN_AS));
  process.setuid(Number(process.env.RUN_AS));
}
const host = createHost({ env: process.env });
let steps = 0;
const writer = watchedWriter(host.writer, () => ++steps === Number(fatalStep) && process.kill(process.pid, 'SIGKILL'));
const { results } = await ensure({ ...host, platform: 'linux', writer }, JSON.parse(server), { agents: [agent] });
console.log(JSON.stringify(results[0]));
