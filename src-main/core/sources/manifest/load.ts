import type { CatalogOptions } from '../../catalog/catalog.ts';
import { openDocument } from '../../formats/document.ts';
import { readGivenFile } from '../../host/given-file.ts';
import { pathsOf, type ReadHost } from '../../host/host.ts';
import { type Outcome, succeed, withPath } from '../../problem.ts';
import { decodeText, MAX_SOURCE_BYTES } from '../text.ts';
import { checkManifest } from './check.ts';
import type { Manifest } from './schema.ts';

export interface LoadedManifest {
  manifest: Manifest;
  folder: string;
}

export async function loadManifest(
  host: ReadHost,
  file: string,
  options?: CatalogOptions,
): Promise<Outcome<LoadedManifest>> {
  const { resolve, dirname } = pathsOf(host);
  const path = resolve(host.cwd, file);
  const bytes = await readGivenFile(host, path, MAX_SOURCE_BYTES);
  if (!bytes.ok) return bytes;
  const accepts = { comments: true, trailingCommas: true };
  const document = await openDocument(Buffer.from(decodeText(bytes.value)), { format: 'json', accepts });
  const manifest = document.ok ? checkManifest(document.value.parsed.data, options) : document;
  return manifest.ok ? succeed({ manifest: manifest.value, folder: dirname(path) }) : withPath(path, manifest);
}
