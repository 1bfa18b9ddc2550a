// The folder where Patchbay keeps its own records.
import pLimit from 'p-limit';
import { tryParseJson } from '../formats/json-in-text.ts';
import { pathsOf, quietly, type ReadHost, readText } from '../host/host.ts';
import { resolvePath } from '../host/path-template.ts';

const MAX_STORED_BYTES = 64 << 20;
/** To stay under a low limit on open files. */
const READ_AT_ONCE = 50;

export function stateFolder(host: ReadHost): string {
  return resolvePath(host, { linux: '{state}/patchbay', otherwise: '{state}/Patchbay' })?.path ?? host.home;
}

/** `history` has the records of 0.1.0, which reports any other format there as damaged. */
export const STATE_FOLDERS = ['history', 'changes', 'ledger', 'skills', 'links'] as const;
export type StateFolder = (typeof STATE_FOLDERS)[number];
export const HISTORY_FOLDER = 'changes';

export function statePath(host: ReadHost, folder: StateFolder, name = ''): string {
  return pathsOf(host).join(stateFolder(host), folder, name);
}

export async function listState(host: ReadHost, folder: StateFolder): Promise<string[]> {
  return (await quietly(host.files.list(statePath(host, folder)))) ?? [];
}

/** Undefined when the file is missing or is not JSON. */
export async function readStored(host: ReadHost, path: string): Promise<unknown> {
  return tryParseJson((await quietly(readText(host, path, MAX_STORED_BYTES))) ?? '');
}

export function readEach<T, U>(items: readonly T[], read: (item: T) => Promise<U>): Promise<U[]> {
  return pLimit(READ_AT_ONCE).map(items, read);
}

export function storedBytes(value: unknown): Uint8Array {
  return Buffer.from(`${JSON.stringify(value, (_, item) => (typeof item === 'bigint' ? Number(item) : item), 2)}\n`);
}
