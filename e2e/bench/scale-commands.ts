// The command line's part of the `scale` group.
import { CLI, type Sandbox } from '../support/sandbox.ts';
import { PRINT_PEAK, timed } from './pairs.ts';
import { type Sample, TO_AGENTS } from './scale-home.ts';

const ADD = `${TO_AGENTS.join(' ')} --yes`;

/** `printed` shows that the work was done, and LAST in it is the highest number in a server's name. */
const COMMANDS: [work: string, line: string, printed: string, before?: string][] = [
  ['`list`', 'list', 'own-LAST'],
  ['`agents`', 'agents', 'runnable'],
  ['`projects`', 'projects', 'project'],
  ['`history`', 'history', 'added-0'],
  ['`export`', 'export', 'own-LAST'],
  ['`search`', 'search notes', 'notion'],
  ['`render`', 'render one --agent codex -- acme-mcp', 'mcp_servers.one'],
  ['`clean`', 'clean --yes', 'nothing'],
  ['`doctor`', 'doctor', 'own-LAST'],
  ['`doctor --start-servers`', 'doctor --start-servers --no-malware-check', '1 tool'],
  ['`upgrade --dry-run`', 'upgrade --dry-run', '2.0.0'],
  ['`tools`', 'tools own-1', 'find'],
  ['`tools --off`', 'tools own-1 --off find --yes', 'written'],
  ['`add`, a command', `add one ${ADD} -- acme-mcp`, 'written'],
  ['`add`, a listed name', `add playwright ${ADD}`, 'written'],
  ['`set`', 'set own-0 --env ACME_KEY=k3y-new-0123456789 --yes', 'written'],
  ['`copy`', 'copy own-0 --agent gemini-cli --yes', 'written'],
  ['`disable`', 'disable own-0 --yes', 'written'],
  ['`enable`', 'enable own-0 --yes', 'written', 'disable own-0 --yes'],
  ['`remove`', 'remove added-0 --yes', 'written'],
  ['`copy --all`', 'copy --all --agent gemini-cli --yes', 'own-LAST'],
  ['`add --from`, many', `add --from more.json ${ADD}`, 'more-LAST'],
  ['`add --from`, updating many', `add --from update.json ${ADD}`, '@2.0.0'],
  ['`remove --from`, many', 'remove --from setup.json --yes', 'added-LAST'],
  ['`undo`, many', 'undo --yes', 'added-LAST'],
];

export function timeCommands(box: Sandbox, restore: () => void, count: number): Sample[] {
  const gauge = box.write(`${box.root}/gauge.cjs`, PRINT_PEAK);
  const run = (line: string) => timed(box, process.execPath, ['-r', gauge, CLI, ...line.split(' ')]);
  return COMMANDS.map(([work, line, printed, before]) => {
    restore();
    if (before) run(before);
    const { ms, stdout, stderr } = run(line);
    if (!stdout.includes(printed.replace('LAST', String(count / 2 - 1))))
      throw new Error(`${line} printed:\n${stdout}`);
    return { work, ms, mebibytes: Number(stderr.trim().split('\n').at(-1)) / 1024 };
  });
}
