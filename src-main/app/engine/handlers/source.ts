// From what a person pastes, drops or types, through its questions, to a server.

import type { ChosenServer, Given, RecipeView } from '../../../../src-preload/contract.ts';
import { fillUpdate } from '../../../core/operations/fill-update.ts';
import type { CatalogOptions } from '../../../core/operations/index.ts';
import {
  type Answers,
  checkAnswers,
  describeRecipe,
  type Host,
  mapDeep,
  type Outcome,
  orThrow,
  pathsOf,
  quietly,
  type Recipe,
  readGivenFile,
  showInvisible,
  succeed,
  summaryOf,
  withTilde,
} from '../../../core/operations/index.ts';
import { findInstalled, type Installed } from '../../../core/operations/installed.ts';
import { agentsOf, namesIn } from '../../../core/operations/recipes.ts';
import {
  type Context,
  forDisplay,
  type Handlers,
  progressReporter,
  refuse,
  requireConfirmation,
  restartWork,
} from '../context.ts';
import { formOf, isKeptInMain } from '../form.ts';
import { createIdCache } from '../id-cache.ts';
import { fromDraft, toDraft } from './draft.ts';

type Own = 'readSource' | 'readFile' | 'downloadBundle' | 'readDraft' | 'chooseAnswers' | 'openInputLink';

interface OpenRecipe {
  recipe: Recipe;
  /** Where an earlier version is, and its answers. */
  earlier?: Installed;
}

type Bundles = typeof import('../../../core/operations/bundles.ts');

const loadSourceText = (): Promise<typeof import('../../../core/operations/source-text.ts')> =>
  import('../../../core/operations/source-text.ts');

async function withFreeNames(host: Host, recipes: readonly Recipe[], options: CatalogOptions): Promise<Recipe[]> {
  return (await import('../../../core/operations/free-names.ts')).withFreeNames(host, recipes, options);
}

const FILTERS = [
  { name: 'Bundles and settings', extensions: ['mcpb', 'dxt', 'json', 'md', 'toml', 'yaml', 'txt'] },
  { name: 'All files', extensions: ['*'] },
];

export function sourceHandlers(context: Context): Handlers<Own> {
  const { desktop, machine, options } = context;
  const host = machine.launched;
  // One paste gives up to 50, and each edit one more.
  const recipes = createIdCache<OpenRecipe>(200);
  const kept = createIdCache<string>(50_000);

  function viewOf(recipe: Recipe, earlier?: Installed): RecipeView {
    const descriptions = describeRecipe(recipe);
    const draft = recipe.parsed && descriptions[0] && toDraft(recipe.parsed.server, descriptions[0], kept);
    const { warnings, obstacle, bundle, download } = recipe;
    const form = formOf(recipes.add({ recipe, earlier }), recipe, earlier?.answers);
    return {
      ...form,
      summary: summaryOf(recipe),
      descriptions: bundle || recipe.origin === 'plugin' ? forDisplayInFull(descriptions) : descriptions,
      draft,
      warnings: forDisplay(context, obstacle ? [obstacle] : [...warnings]),
      skills: (recipe.skills ?? []).map(({ name, description }) => ({ name, description: showInvisible(description) })),
      bundle: forDisplay(context, bundle?.info),
      setUp: earlier?.agents.length ? { version: earlier.version, agents: earlier.agents } : undefined,
      needsDownload: download !== undefined,
    };
  }

  /** Writes the home folder as `~` in every field. Safe for a bundle or a plugin, where no text is the user's own. */
  function forDisplayInFull<T>(value: T): T {
    return mapDeep(value, { text: (text) => withTilde(host, text) });
  }

  /** The login shell may say where the data folder and the agents' files are, so this waits for it. */
  async function viewOfUpdatable(read: (current: Host) => Promise<Outcome<Recipe>>): Promise<RecipeView> {
    const current = await machine.current();
    const [recipe] = (await withFreeNames(current, [orThrow(await read(current))], options)) as [Recipe];
    return viewOf(recipe, await findInstalled(current, recipe, { definitions: options.definitions }));
  }

  function viewOfBundle(read: (bundles: Bundles, current: Host) => Promise<Outcome<Recipe>>): Promise<RecipeView> {
    return viewOfUpdatable(async (current) => read(await import('../../../core/operations/bundles.ts'), current));
  }

  function pickSource(from: Given<'readFile'>['from']): Promise<string | undefined> {
    if (from === 'system') return desktop.openedFile(true);
    return desktop.pickPath(
      from === 'dialog' ? { kind: 'file', filters: FILTERS } : { kind: 'folder', title: 'Choose the plugin’s folder' },
    );
  }

  async function recipeFor(formId: string): Promise<OpenRecipe> {
    const offer = await context.offer();
    return offer ? { recipe: offer, earlier: context.installed } : recipes.get(formId);
  }

  async function viewsOfText(
    source: string | Uint8Array,
    how: { asGiven?: boolean; folder?: string },
  ): Promise<RecipeView[]> {
    const { joinRecipes, readSource } = await import('../../../core/operations/read-source.ts');
    const text = typeof source === 'string' ? source : (await loadSourceText()).decodeText(source);
    const read = orThrow(await readSource(host, text, how));
    const [first] = read;
    if (read.length === 1 && first?.id !== undefined) return [await viewOfUpdatable(async () => succeed(first))];
    const found = await withFreeNames(host, read, options);
    const all = joinRecipes(found as [Recipe]);
    const views = found.map((recipe) => viewOf(recipe));
    return found.length > 1 && all.servers.length > 1 ? [...views, { ...viewOf(all), isAll: true }] : views;
  }

  async function choose({ recipe, earlier }: OpenRecipe, answers: Answers, fresh: string[]): Promise<ChosenServer> {
    const servers = orThrow(
      await fillUpdate(host, recipe, { definitions: options.definitions, answers, fresh, installed: earlier }),
    );
    const id = context.servers.add({ servers, recipe });
    const names = namesIn(recipe);
    const title = recipe.product?.name ?? (names.length > 1 ? `these ${names.length} servers` : names.join());
    // An update goes to the agents that have the server.
    const agents = earlier?.agents.length ? earlier.agents.map((agent) => agent.id) : agentsOf(recipe);
    const transports = [...new Set(recipe.servers.map(({ transport }) => transport))];
    return { id, name: names.join(', '), names, title, agents, transports, scopes: recipe.scopes };
  }

  return {
    async readSource({ source, fileName = 'a dropped file', asGiven }) {
      if (typeof source === 'string' || !(await loadSourceText()).isBundle(fileName, source))
        return viewsOfText(source, { asGiven });
      return [await viewOfBundle(({ readBundle }, current) => readBundle(current, source, { origin: fileName }))];
    },
    async readFile({ from }) {
      const path = await pickSource(from);
      if (path === undefined) return undefined;
      const { leadsToFolder, readRecipe } = await import('../../../core/operations/read-recipe.ts');
      if (await leadsToFolder(host, path))
        return [await viewOfUpdatable((current) => readRecipe(current, path, options))];
      const { isBundle, MAX_SOURCE_BYTES } = await loadSourceText();
      if (isBundle(path, await quietly(host.files.readStart(path, 4))))
        return [await viewOfBundle(({ readBundleFile }, current) => readBundleFile(current, path))];
      return viewsOfText(orThrow(await readGivenFile(host, path, MAX_SOURCE_BYTES)), {
        folder: pathsOf(host).dirname(path),
      });
    },
    async downloadBundle({ formId }) {
      const address = recipes.get(formId).recipe.download ?? refuse('There is nothing to download.');
      await requireConfirmation(context, 'Download this bundle?', () => [address.url]);
      const [signal, report] = [restartWork(context), progressReporter(context)];
      const onProgress = (received: number, total?: number): void =>
        report({ step: 'download', fraction: total && received / total });
      return viewOfBundle(({ downloadBundle }, current) => downloadBundle(current, address, { signal, onProgress }));
    },
    async readDraft({ draft, formId }) {
      const { readParsedServer } = await import('../../../core/operations/read-source.ts');
      const original = formId === undefined ? undefined : recipes.get(formId).recipe;
      const server = fromDraft(draft, kept);
      const isNamedByUser = original?.isNamedByUser || server.name !== original?.parsed?.server.name;
      return viewOf({
        ...orThrow(await readParsedServer(host, { warnings: [], ...original?.parsed, server })),
        isNamedByUser,
      });
    },
    async openInputLink({ formId, inputId }) {
      const input = (await recipeFor(formId)).recipe.inputs.find(({ id }) => id === inputId);
      const link = input?.link ?? refuse('There is no such page.');
      await requireConfirmation(context, 'Open this page in your browser?', () => [link]);
      await desktop.openInBrowser(link);
      return undefined;
    },
    async chooseAnswers({ formId, answers: given, asGiven }) {
      const opened = await recipeFor(formId);
      const { inputs } = opened.recipe;
      const savedAnswers = opened.earlier?.answers ?? {};
      const saved = inputs
        .filter((input) => isKeptInMain(input, savedAnswers) && !given[input.id])
        .map(({ id }) => [id, given[id] === false ? '' : savedAnswers[id]]);
      const { answers, mistakes } = await checkAnswers(
        host,
        inputs,
        { ...given, ...Object.fromEntries(saved) },
        asGiven,
      );
      if (Object.keys(mistakes).length > 0) return { mistakes };
      // Saved secrets are never sent to the window, so any secret that it sends was typed by the user.
      const typed = inputs.filter((input) => isKeptInMain(input, savedAnswers) && given[input.id]).map(({ id }) => id);
      return { mistakes, server: await choose(opened, answers, typed) };
    },
  };
}
