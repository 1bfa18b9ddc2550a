// The command line's part of the `scale` group.
import { startKeyring } from '../support/keyring.ts';
import { CLI, type Sandbox } from '../support/sandbox.ts';
import { PRINT_PEAK, timed } from './pairs.ts';
import { type Sample, singlesOf, TO_AGENTS } from './scale-home.ts';

const ADD = `${TO_AGENTS.join(' ')} --yes`;

/**
 * `printed` shows that the work was done. LAST in it is the highest number in a server's name, and NEWEST is the first
 * number in the newest change.
 */
type Row = [work: string, line: string, printed: string, before?: string];

const COMMANDS: Row[] = [
  ['`list`', 'list', 'own-LAST'],
  ['`agents`', 'agents', 'runnable'],
  ['`projects`', 'projects', 'project'],
  ['`history`', 'history', 'added-NEWEST'],
  ['`export`', 'export', 'own-LAST'],
  ['`keys`', 'keys', 'own-LAST'],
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
  ['`remove --all`', 'remove --all --yes', 'added-LAST'],
  ['`undo`, many', 'undo --yes', 'added-LAST'],
];

const MOVE_ONE: Row = ['`keys NAME --move`', 'keys own-0 --move --yes', 'written'];

/** Each key costs a few runs of secret-tool, so a thousand take minutes. */
const MOST_KEYS = Number(process.env.PATCHBAY_MOST_KEYS ?? 100);

/** One after the other, on one keyring. */
const ALL_KEYS: Row[] = [
  ['`keys --move`, all', 'keys --move --yes', 'own-LAST'],
  ['`keys`, all in the keychain', 'keys', 'keychain  '],
  ['`doctor`, all in the keychain', 'doctor', 'own-LAST'],
  ['`keys --restore`, all', 'keys --restore --yes', 'own-LAST'],
];

export async function timeCommands(box: Sandbox, restore: () => void, count: number): Promise<Sample[]> {
  const gauge = box.write(`${box.root}/gauge.cjs`, PRINT_PEAK);
  function time([work, line, printed, before]: Row): Sample {
    const run = (words: string) => timed(box, process.execPath, ['-r', gauge, CLI, ...words.split(' ')]);
    if (before) run(before);
    const { ms, stdout, stderr } = run(line);
    const expected = printed.replace('LAST', `${count / 2 - 1}`).replace('NEWEST', `${singlesOf(count)},`);
    if (!stdout.includes(expected)) throw new Error(`${line} printed:\n${stdout}`);
    return { work, ms, mebibytes: Number(stderr.trim().split('\n').at(-1)) / 1024 };
  }
  const samples = COMMANDS.map((row) => {
    restore();
    return time(row);
  });
  restore();
  const keyring = await startKeyring(box);
  try {
    return [...samples, ...[MOVE_ONE, ...(count > MOST_KEYS ? [] : ALL_KEYS)].map(time)];
  } finally {
    keyring.stop();
  }
}
