// The files that an install came with. Whatever else its folder holds is the server's data.
import { posix } from 'node:path';
import * as z from 'zod/mini';
import { digest } from '../hash.ts';
import { type FileInfo, pathsOf, quietly, type ReadHost, readText } from '../host/host.ts';
import { listTree } from '../host/list-tree.ts';
import { matches, text } from './fields.ts';
import { readEach, readStored } from './state-files.ts';

const LIST_FORMAT = 'patchbay.install-files/v1';
export const FILE_LIST = 'patchbay-files.json';
const MAX_HASHED_BYTES = 256 << 20;

/** Files that Patchbay, a tool or the system creates again when they are missing. */
export const REPRODUCIBLE =
  /^(patchbay-(install|files)\.json|libraries-installed|concurrency\.lock)$|(^|\/)(__pycache__|node_modules\/\.cache|\.DS_Store|Thumbs\.db|uv\.lock)$|\.(egg-info|patchbay-[\w-]+\.tmp)$/;

/** By name, each file's stamp and SHA-256. A link or a very large file has no hash. */
export type ShippedFiles = Record<string, [stamp: string, hash?: string]>;

const listSchema = z.object({ format: z.literal(LIST_FORMAT), files: z.record(text, z.array(text)) });

/** Changes whenever the file is written. */
export function stampOf({ size, modifiedMs }: FileInfo): string {
  return `${size} ${modifiedMs}`;
}

export async function hashOfFile(host: ReadHost, path: string, { kind }: FileInfo): Promise<string | undefined> {
  return kind === 'file' ? digest(await quietly(host.files.read(path, MAX_HASHED_BYTES))) : undefined;
}

/** The folder of the Python environment among these files, with its last slash. */
export function environmentIn(files: ReadonlyMap<string, FileInfo>): string | undefined {
  return ['', 'env/', 'bundle/.venv/'].find((folder) => files.has(`${folder}pyvenv.cfg`));
}

/** Lists the files of a new install. A Python environment is left out, since its packages list their own. */
export async function fileListBytes(host: ReadHost, folder: string): Promise<Uint8Array> {
  const tree = await listTree(host, folder, REPRODUCIBLE);
  const environment = environmentIn(tree);
  const own = [...tree].filter(([name]) => environment === undefined || !name.startsWith(environment));
  const files = await readEach(own, async ([name, info]) => {
    const hash = await hashOfFile(host, pathsOf(host).join(folder, name), info);
    return [name, hash === undefined ? [stampOf(info)] : [stampOf(info), hash]];
  });
  return Buffer.from(JSON.stringify({ format: LIST_FORMAT, files: Object.fromEntries(files) }));
}

export async function readFileList(host: ReadHost, folder: string): Promise<ShippedFiles | undefined> {
  const data = await readStored(host, pathsOf(host).join(folder, FILE_LIST));
  return matches(listSchema, data) ? (data.files as ShippedFiles) : undefined;
}

/** The files that Python packages' RECORDs name, each with its size and its SHA-256 where the RECORD gives them. */
export async function readPythonRecords(
  host: ReadHost,
  folder: string,
  files: ReadonlyMap<string, FileInfo>,
): Promise<Map<string, { size: number; hash: string } | undefined>> {
  const records = [...files.keys()].filter((name) => name.endsWith('.dist-info/RECORD'));
  const rows = await readEach(records, async (record) => {
    const lines = (await readText(host, pathsOf(host).join(folder, record), MAX_HASHED_BYTES)) ?? '';
    return [...lines.matchAll(/^"?(.+?)"?,(?:sha256=([\w-]+)|[^,\n]*),(\d*)\r?$/gm)].map(
      ([, name = '', hash, size]) => {
        const known = hash ? { size: Number(size), hash: Buffer.from(hash, 'base64url').toString('hex') } : undefined;
        return [posix.join(record, '../..', name), known] as const;
      },
    );
  });
  return new Map(rows.flat());
}
