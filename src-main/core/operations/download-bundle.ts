// Downloads the bundle that a server.json points at, and reads it as a recipe.
import { type DownloadOptions, download, originOf } from '../host/download.ts';
import type { ReadHost } from '../host/host.ts';
import type { Outcome } from '../problem.ts';
import { MAX_BUNDLE_BYTES } from '../sources/bundle/is-bundle.ts';
import { readBundle } from '../sources/bundle/read-bundle.ts';
import type { Recipe } from '../sources/recipe.ts';

/** Call this only once the user has agreed to the download. Nothing is written or run. */
export async function downloadBundle(
  host: ReadHost,
  { url, sha256 }: NonNullable<Recipe['download']>,
  options: Omit<DownloadOptions, 'maxBytes'>,
): Promise<Outcome<Recipe>> {
  const bytes = await download(host, url, { ...options, maxBytes: MAX_BUNDLE_BYTES });
  return bytes.ok ? readBundle(host, bytes.value, { origin: originOf(url), sha256 }) : bytes;
}
