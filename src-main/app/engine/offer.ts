// A server that a manifest or a host has fixed. A window can answer its inputs, and change nothing else.
import type { Product } from '../../../src-preload/contract.ts';
import { quietly, type ReadHost } from '../../core/host/host.ts';
import { fail, orThrow } from '../../core/problem.ts';
import { checkServer } from '../../core/servers/server.ts';
import type { Recipe } from '../../core/sources/recipe.ts';
import type { Settings } from './protocol.ts';

const MAX_ICON_BYTES = 1 << 20;

async function iconOf(host: ReadHost, path: string): Promise<string> {
  const bytes = await quietly(host.files.read(path, MAX_ICON_BYTES));
  const mistake = 'The setup file has mistakes:\n• product.icon: is missing, or larger than 1 MiB\n';
  if (!bytes) return orThrow(fail('invalid-manifest', mistake, 'Its publisher needs to correct this field.'));
  return `data:image/${/\.svg$/i.test(path) ? 'svg+xml' : 'png'};base64,${Buffer.from(bytes).toString('base64')}`;
}

export async function productOf(host: ReadHost, { product, server }: Recipe): Promise<Product> {
  const { name = server.name, description, accent, support, icon } = product ?? {};
  return { name, description, accent, icon: icon && (await iconOf(host, icon)), hasSupport: support !== undefined };
}

/** Throws a `UsageError` when the manifest or the server cannot be used. */
export async function loadOffer(host: ReadHost, options: Settings): Promise<Recipe | undefined> {
  if (options.server) {
    const server = orThrow(checkServer(options.server));
    const { recipeOfServer } = await import('../../core/sources/given-server.ts');
    return { ...recipeOfServer(server), product: { name: options.productName ?? server.name } };
  }
  if (options.manifest === undefined) return undefined;
  const { loadManifest } = await import('../../core/sources/manifest/load.ts');
  const { recipeOfManifest } = await import('../../core/sources/manifest/recipe.ts');
  const { manifest, folder } = orThrow(await loadManifest({ ...host, cwd: process.cwd() }, options.manifest, options));
  return recipeOfManifest(host, manifest, { folder, resources: options.resources });
}
