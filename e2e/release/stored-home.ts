// Lays out a home as the build of commit 74855b7 left it. `make-stored-home.ts` says what is in it.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import type { Sandbox } from '../support/sandbox.ts';
import { HOME_MARK, readReleased } from './releases.ts';

/** A file with `text`, a symbolic link with `link`, or else a folder. */
export interface StoredFile {
  text?: string;
  link?: string;
  mode: number;
  modified: string;
}

export interface StoredStep {
  command: string;
  /** In history. */
  id: string;
  /** The agents' files that it changed, as they were. Null where there was none. */
  before: Record<string, string | null>;
}

export interface StoredHome {
  /** Oldest first. */
  steps: StoredStep[];
  /** For each stored hash that depends on the home's path, the text that was hashed. */
  hashed: Record<string, string>;
  /** Kept in one JSON file, since git holds no times and ignores `node_modules`. */
  files: Record<string, StoredFile>;
}

export const STORED = '74855b7';

/** Names of ledger pages and of installs have only the start of a hash. */
export const HASH_PATTERN = /\b[0-9a-f]{8,64}\b/g;

/** Puts the home's real path in place of its mark, also inside each hash. */
function forHome(json: string, hashed: StoredHome['hashed'], home: string): string {
  return json
    .replace(HASH_PATTERN, (hash) => {
      const text = hashed[hash];
      if (text === undefined) return hash;
      return createHash('sha256')
        .update(forHome(text, hashed, home))
        .digest('hex')
        .slice(0, hash.length);
    })
    .replaceAll(HOME_MARK, home);
}

/**
 * Files get their real times back: an install's own files are no later than its receipt's `time`, and the data that
 * its server wrote, `notes.db`, is later. The paths are those of Linux.
 */
export function layStoredHome(box: Sandbox): StoredHome {
  const { hashed, ...rest }: StoredHome = readReleased(STORED, 'home.json');
  const stored: StoredHome = { hashed, ...JSON.parse(forHome(JSON.stringify(rest), hashed, box.home)) };
  for (const [name, { text, link, mode }] of Object.entries(stored.files)) {
    if (link === undefined) box.write(name, text ?? null, mode);
    else fs.symlinkSync(link, path.join(box.write(path.dirname(name), null), path.basename(name)));
  }
  // Only now, since a new file changes its folder's time.
  for (const [name, { modified }] of Object.entries(stored.files))
    fs.lutimesSync(box.at(name), new Date(modified), new Date(modified));
  layNode(box);
  return stored;
}

/** The Node.js that the stored entries start. */
export function layNode(box: Sandbox): void {
  box.command('node', `exec '${process.execPath}' "$@"`);
}
