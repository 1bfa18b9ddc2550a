// Each folder here that is named for a version holds what that release stored or published. Its files never change.
import fs from 'node:fs';
import path from 'node:path';
import { ROOT } from '../support/sandbox.ts';

export const PACKAGE = JSON.parse(fs.readFileSync(path.join(ROOT, 'package.json'), 'utf8'));

export const releasedPath = (release: string, ...names: string[]) => path.join(ROOT, 'e2e/release', release, ...names);

export const readReleased = (release: string, name: string) =>
  JSON.parse(fs.readFileSync(releasedPath(release, name), 'utf8'));

export const RELEASES = fs.readdirSync(path.join(ROOT, 'e2e/release')).filter((name) => /^\d+\.\d+\.\d+$/.test(name));

/** Stands for the home in stored history. */
export const HOME_MARK = '/home/user';

export const HISTORY_FOLDER =
  process.platform === 'darwin' ? 'Library/Application Support/Patchbay/history' : '.local/state/patchbay/history';
