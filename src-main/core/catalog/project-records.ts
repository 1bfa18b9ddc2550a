// Where agents record the folders that they have been used in.
import { unescape as decodeLeniently } from 'node:querystring';
import { type Data, membersOf, valueAt } from '../formats/data.ts';
import type { Format } from '../formats/syntax.ts';
import { type PathSpec, under } from '../host/path-template.ts';

export interface ProjectRecord {
  path: PathSpec;
  /** By default JSON. */
  format?: Format;
  /** The keys that lead to a list of folders, or to a map whose keys are folders. A folder may be a `file:` address. */
  at: readonly string[];
}

/** VS Code and its forks note the profile of each folder that has been opened. `user` is the editor's `User` folder. */
export function editorProjects(user: PathSpec): ProjectRecord {
  return { path: under(user, 'globalStorage/storage.json'), at: ['profileAssociations', 'workspaces'] };
}

/** A text that is not the address of a local folder stays as it is. */
export function folderOfAddress(address: string): string {
  return address.startsWith('file:///') ? decodeLeniently(address).replace(/^file:\/\/(\/(?=\w:))?/, '') : address;
}

export function foldersIn(data: Data | undefined, { at }: ProjectRecord): string[] {
  const found = valueAt(data, at);
  const folders = Array.isArray(found) ? found : membersOf(found).map(([folder]) => folder);
  return folders.filter((folder) => typeof folder === 'string').map(folderOfAddress);
}
