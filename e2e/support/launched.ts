// Starts an entry as its agent would, with a server that prints what it was given.
import fs from 'node:fs';
import path from 'node:path';
import { runProcess, type Sandbox } from './sandbox.ts';

/** Each is easily damaged by a shell or a store. */
export const AWKWARD_KEYS = [
  `made-up-'single' "double"`,
  'made-up-$HOME $(id) `id` $1 $',
  'made-up-\\n \\\\ %s \\',
  'made-up-two\nlines\r\n\tand a tab',
  'made-up-final-line-breaks\n\n',
  'made-up-Zoë-日本語-🙂',
  'made-up-* ? [a] & ; ~ # !.',
  'made-up-__keychain.not an id__',
];

const PRINTING = `printf '%s\\0' "$NOTES_TOKEN" "$@"`;

/** It has the key in a variable, as an argument and inside one. `givenTo` is what it then prints. */
export const entryWith = (key: string) => ({
  command: '/bin/sh',
  args: ['-c', PRINTING, 'server', '--token', key, `<${key}>`],
  env: { NOTES_TOKEN: key },
});
export const givenTo = (key: string) => ({ code: 0, stdout: `${key}\0--token\0${key}\0<${key}>\0`, stderr: '' });

export const settingsWith = (keys: string[], entryOf: (key: string) => object = entryWith) =>
  JSON.stringify({ mcpServers: Object.fromEntries(keys.map((key, at) => [`notes-${at}`, entryOf(key)])) }, null, 2);

export const entriesIn = (box: Sandbox, file: string) =>
  Object.values(JSON.parse(box.read(file)).mcpServers) as ReturnType<typeof entryWith>[];

/** The shell under the name `sh`, which makes bash behave as macOS's /bin/sh does. */
export function asSh(box: Sandbox, shell: 'dash' | 'bash'): string {
  const link = path.join(box.write(path.join(box.root, shell), null), 'sh');
  if (!fs.existsSync(link)) fs.symlinkSync(`/bin/${shell}`, link);
  return link;
}

export const startEntry = (box: Sandbox, { command, args, env }, shell = command) =>
  runProcess(shell, args, { env: { ...box.env, ...env }, cwd: box.home });
