// Shows a bundle before its questions are asked. A bundle that a server.json points at is downloaded first.
import { type BundleInfo, orThrow, type Recipe, UsageError } from '../core/operations/index.ts';
import { type SourceFlags, wrongUse } from './server-arguments.ts';
import { ask, type CommandContext, canAsk, paint, plain, print, table } from './terminal.ts';

function bundleLines(context: CommandContext, info: BundleInfo): string[] {
  const { title, version, author, website, tools, origin, sha256, isHashChecked, hasSignature } = info;
  const rows = [
    ['Author', `${author ?? 'Not named'}${website ? `, ${website}` : ''}, as the bundle itself says`],
    ['From', origin],
    ['SHA-256', `${sha256}${isHashChecked ? ', as its server.json lists' : ''}`],
    ['Signature', hasSignature ? 'It has one, which is not checked' : 'None'],
    ['Tools', tools.map(({ name }) => name).join(', ') || 'It lists none'],
  ];
  const cells = rows.map((row) => row.map((cell) => plain(context, cell)));
  return [paint('bold', plain(context, `${title} ${version}`)), ...table([], cells).map((line) => `  ${line}`), ''];
}

async function downloaded(context: CommandContext, recipe: Recipe, flags: SourceFlags): Promise<Recipe> {
  const { download, obstacle } = recipe;
  if (!download) return recipe;
  const message = obstacle?.message ?? '';
  const isAllowed =
    flags.install || (canAsk(context) && !flags.yes && (await ask(context, `${plain(context, message)} Download it?`)));
  if (!isAllowed)
    wrongUse(message, `To allow that, ${context.app.hasFixedServer ? 'leave out --no-install' : 'add --install'}.`);
  const { downloadBundle } = await import('../core/operations/download-bundle.ts');
  const bundle = orThrow(await downloadBundle(context.host, download, { signal: context.signal }));
  return { ...bundle, warnings: recipe.warnings };
}

/** Refuses a recipe that cannot be set up here, before any question is asked. */
export async function openRecipe(context: CommandContext, given: Recipe, flags: SourceFlags): Promise<Recipe> {
  const recipe = await downloaded(context, given, flags);
  if (!context.json && recipe.bundle?.info) print(...bundleLines(context, recipe.bundle.info));
  if (recipe.obstacle) throw new UsageError(recipe.obstacle);
  return recipe;
}
