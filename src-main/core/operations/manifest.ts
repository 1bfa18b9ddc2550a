// A setup.json that a host or a vendor names.
import type { CatalogOptions } from '../catalog/catalog.ts';
import type { ReadHost } from '../host/host.ts';
import { type Outcome, succeed } from '../problem.ts';
import { loadManifest } from '../sources/manifest/load.ts';
import { recipeOfManifest } from '../sources/manifest/recipe.ts';
import type { Recipe } from '../sources/recipe.ts';

export interface SetupFileOptions extends CatalogOptions {
  /** What `${resources}` stands for. By default, the file's folder. */
  resources?: string;
}

export async function readSetupFile(
  host: ReadHost,
  file: string,
  options: SetupFileOptions = {},
): Promise<Outcome<Recipe>> {
  const loaded = await loadManifest(host, file, options);
  if (!loaded.ok) return loaded;
  const { manifest, folder } = loaded.value;
  return succeed(recipeOfManifest(host, manifest, { folder, resources: options.resources }));
}
