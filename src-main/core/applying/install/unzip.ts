import type { ZipEntry } from '../../formats/zip.ts';
import { CANCELLED } from '../../host/download.ts';
import { type Host, pathsOf } from '../../host/host.ts';
import { createFolders } from '../../host/write-files.ts';
import { type Outcome, succeed } from '../../problem.ts';
import type { InstallOptions } from './stage.ts';

async function writeEntry(host: Host, path: string, entry: ZipEntry): Promise<Outcome<undefined>> {
  const file = await host.writer.create(path);
  try {
    await file.setMode(entry.isExecutable ? 0o755 : 0o644);
    return await entry.read((piece) => file.write(piece));
  } finally {
    await file.close();
  }
}

/** Only the executable bit of each entry's mode is kept. */
export async function unzip(
  host: Host,
  entries: readonly ZipEntry[],
  folder: string,
  { signal, onProgress }: InstallOptions,
): Promise<Outcome<undefined>> {
  const { join, dirname } = pathsOf(host);
  const made = new Set<string>();
  for (const [index, entry] of entries.entries()) {
    if (signal?.aborted) return CANCELLED;
    onProgress({ text: 'Unpacking', fraction: index / entries.length });
    const path = join(folder, entry.name);
    const parent = entry.isFolder ? path : dirname(path);
    if (!made.has(parent)) await createFolders(host, parent);
    made.add(parent);
    const written = entry.isFolder ? undefined : await writeEntry(host, path, entry);
    if (written && !written.ok) return written;
  }
  return succeed(undefined);
}
