// A server that a manifest or a host has fixed. A window can answer its inputs, and change nothing else.
import type { Product } from '../../../src-preload/contract.ts';
import { checkServer } from '../../core/operations/given-server.ts';
import { quietly, type ReadHost } from '../../core/operations/machine.ts';
import { fail, orThrow } from '../../core/operations/outcome.ts';
import { namesIn, type Recipe } from '../../core/operations/recipes.ts';
import type { Settings } from './protocol.ts';

const MAX_ICON_BYTES = 1 << 20;

async function iconOf(host: ReadHost, path: string): Promise<string> {
  const bytes = await quietly(host.files.read(path, MAX_ICON_BYTES));
  const mistake = 'The setup file has mistakes:\n• product.icon: is missing, or larger than 1 MiB\n';
  if (!bytes) return orThrow(fail('invalid-manifest', mistake, 'Its publisher needs to correct this field.'));
  return `data:image/${/\.svg$/i.test(path) ? 'svg+xml' : 'png'};base64,${Buffer.from(bytes).toString('base64')}`;
}

export async function productOf(host: ReadHost, recipe: Recipe): Promise<Product> {
  const names = namesIn(recipe);
  const unbranded = names.length > 1 ? (recipe.id ?? names.join(', ')) : recipe.servers[0].name;
  const { name = unbranded, description, accent, support, icon } = recipe.product ?? {};
  return { name, description, accent, icon: icon && (await iconOf(host, icon)), hasSupport: support !== undefined };
}

/** Throws a `UsageError` when the manifest or the server cannot be used. */
export async function loadOffer(host: ReadHost, options: Settings): Promise<Recipe | undefined> {
  if (options.server) {
    const server = orThrow(checkServer(options.server));
    const { recipeOfServer } = await import('../../core/operations/judge-server.ts');
    return { ...recipeOfServer(server), product: { name: options.productName ?? server.name } };
  }
  if (options.manifest === undefined) return undefined;
  const { readSetupFile } = await import('../../core/operations/manifest.ts');
  return orThrow(await readSetupFile({ ...host, cwd: process.cwd() }, options.manifest, options));
}
