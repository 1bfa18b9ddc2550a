// Scripts depend on the flags that have been released. Add each release's new ones, and take none away.
import path from 'node:path';
import { Command } from 'commander';
import { expect, test } from 'vitest';
import { PATCHBAY } from '../../src-main/cli/program.ts';
import { vendorProgram } from '../../src-main/cli/vendor-program.ts';
import { ROOT } from '../support/sandbox.ts';
import { sandbox } from '../support/test-sandbox.ts';

const WRITE = '--dry-run --yes -y';
const TARGET = '--agent=a --project=p';
const CHANGE = `${WRITE} ${TARGET} --follow-symlinks`;
const VALUES = '--url=u --env=A=b --env-from=A --header=A:b --header-from=A=B --bearer-from=A';
const ANSWERS = '--input=a=b --inputs-stdin';
const SOURCE = `${VALUES} ${ANSWERS} --from=f --pick=1 --as-given --transport=http --transport=sse`;
const ADD = `${CHANGE} --check --update --replace --no-resolve`;
const PROBE = '--no-version-probe --auth-probe=files --auth-probe=commands --timeout=1';

/** Each command with its arguments, and its flags. */
const COMMANDS = {
  'add [name]': `${SOURCE} ${ADD} --all --install --test --client-id=c --callback-port=1 --start-timeout=1`,
  'set <name>': `${VALUES} ${CHANGE} --env-stdin=A --header-stdin=A --unset-env=A --unset-header=A --no-resolve`,
  'enable <name>': CHANGE,
  'disable <name>': CHANGE,
  'copy <name>': `${CHANGE} --source=a --replace --align`,
  'remove [name]': `${CHANGE} --force --from=f --restore`,
  'upgrade <name>': `${WRITE} --agent=a --follow-symlinks --no-test`,
  'render [name]': `${SOURCE} ${TARGET} --show-secrets`,
  list: '--project=p',
  export: `${TARGET} --id=i`,
  agents: PROBE,
  'login <name>': `${TARGET} --force`,
  clean: WRITE,
  doctor: `${PROBE} ${CHANGE} --fix --start-servers --server=s --start-timeout=1 --report=r --label=l --verbose`,
  history: `${WRITE} --clear`,
  'undo [id]': `${WRITE} --force --follow-symlinks`,
};
const VENDOR_COMMANDS = {
  setup: `${ANSWERS} ${ADD} --ask --no-install --no-test`,
  uninstall: `${CHANGE} --force --restore`,
};

/** Each flag is parsed alone, so that one which now needs a value cannot take the next flag for it. */
async function refusals({ commands }, usage: string, flags: string): Promise<string[]> {
  const [name, argument] = usage.split(' ');
  const { define } = await commands[name]();
  const required = argument?.startsWith('<') ? ['a'] : [];
  const lines = [...flags.split(' ').map((flag) => [...required, flag]), argument ? ['a'] : []];
  return lines.flatMap((words) => {
    const command = new Command(name).exitOverride().configureOutput({ outputError: () => undefined });
    define(command);
    try {
      command.parse(words, { from: 'user' });
      return [];
    } catch (error) {
      return error.message;
    }
  });
}

test.each(Object.entries(COMMANDS))('%s still takes its flags', async (usage, flags) => {
  expect(await refusals(PATCHBAY, usage, flags)).toEqual([]);
});

test.each(Object.entries(VENDOR_COMMANDS))('a vendor’s %s still takes its flags', async (usage, flags) => {
  const source = path.join(ROOT, 'examples/acme-notes/setup.json');
  const program = await vendorProgram({ source }, { host: sandbox().host() });
  expect(await refusals(program, usage, flags)).toEqual([]);
});

test('a flag that is gone, or that needs a value, would be noticed', async () => {
  expect(await refusals(PATCHBAY, 'list', '--gone --project')).toEqual([
    "error: unknown option '--gone'",
    "error: option '--project <folder>' argument missing",
  ]);
});

test.each(['-V', '--version', '-h', '--help', '--output text list', 'list --output json'])('patchbay %s', async (line) => {
  expect(await sandbox().cli(line.split(' '))).toMatchObject({ code: 0, stderr: '' });
});
