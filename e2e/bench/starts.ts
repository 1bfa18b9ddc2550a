// Testing many servers against testing one.
import path from 'node:path';
import { FILES } from '../support/home.ts';
import { CLI, createSandbox, ROOT } from '../support/sandbox.ts';
import { report, takeTurns, timed } from './pairs.ts';

const SLOW = [path.join(ROOT, 'e2e/servers/stdio.mjs'), 'slow', '2000'];

function testing(count: number) {
  return () => {
    const servers = Array.from({ length: count }, (_, index) => [
      `server-${index}`,
      { command: process.execPath, args: SLOW, env: { NUMBER: String(index) } },
    ]);
    const box = createSandbox();
    box.write(FILES['claude-code'], JSON.stringify({ mcpServers: Object.fromEntries(servers) }));
    const { ms, stdout } = timed(box, process.execPath, [CLI, 'doctor', '--start-servers']);
    const counts = [stdout.match(/^working /gm)?.length, box.read('starts.log').trimEnd().split('\n').length];
    if (counts.some((own) => own !== count)) throw new Error(`Not each was started once and worked:\n${stdout}`);
    box.dispose();
    return ms;
  };
}

export async function measureStarts() {
  const sides = await takeTurns(5, testing(12), testing(1));
  report('`doctor --start-servers`, twelve that each wait 2 s', 'one of them', sides, 'ms', 1.5);
}
