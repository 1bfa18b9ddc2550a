import fs from 'node:fs';
import path from 'node:path';
import type { Sandbox } from '../support/sandbox.ts';
import { HISTORY_FOLDER } from './releases.ts';

/** The text of every file in the home, apart from history. */
export function homeFiles(box: Sandbox): Record<string, string> {
  const names = fs.readdirSync(box.home, { recursive: true, encoding: 'utf8' }).sort();
  const files = names.filter(
    (name) => !name.startsWith(path.dirname(HISTORY_FOLDER)) && fs.statSync(box.at(name)).isFile(),
  );
  return Object.fromEntries(files.map((name) => [name, box.read(name)]));
}
