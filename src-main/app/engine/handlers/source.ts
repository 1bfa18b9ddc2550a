// From what a person pastes, drops or types, through its questions, to a server.
import type { ChosenServer, RecipeView } from '../../../../src-preload/contract.ts';
import { findInstalled, type Installed } from '../../../core/operations/installed.ts';
import { type Host, pathsOf, quietly, readGivenFile, withTilde } from '../../../core/operations/machine.ts';
import { type Outcome, orThrow } from '../../../core/operations/outcome.ts';
import {
  type Answers,
  agentsOf,
  checkAnswers,
  describeRecipe,
  fillRecipe,
  namesIn,
  type Recipe,
  summaryOf,
} from '../../../core/operations/recipes.ts';
import { mapDeep } from '../../../core/operations/safe-text.ts';
import {
  type Context,
  forDisplay,
  type Handlers,
  progressReporter,
  refuse,
  requireOwnServer,
  restartWork,
} from '../context.ts';
import { formOf, isKeptInMain } from '../form.ts';
import { createHeld } from '../held.ts';
import { fromDraft, toDraft } from './draft.ts';

type Own = 'readSource' | 'readFile' | 'downloadBundle' | 'readDraft' | 'chooseAnswers';

interface HeldRecipe {
  recipe: Recipe;
  /** Where an earlier version of a bundle is, and its answers. */
  earlier?: Installed;
}

type Bundles = typeof import('../../../core/operations/bundles.ts');

const loadSourceText = (): Promise<typeof import('../../../core/operations/source-text.ts')> =>
  import('../../../core/operations/source-text.ts');

const FILTERS = [
  { name: 'Bundles and settings', extensions: ['mcpb', 'dxt', 'json', 'md', 'toml', 'yaml', 'txt'] },
  { name: 'All files', extensions: ['*'] },
];

export function sourceHandlers(context: Context): Handlers<Own> {
  const { desktop, machine, options } = context;
  const host = machine.launched;
  // One paste gives up to 50, and each edit one more.
  const recipes = createHeld<HeldRecipe>(200);
  const kept = createHeld<string>(50_000);

  function viewOf(recipe: Recipe, earlier?: Installed): RecipeView {
    const descriptions = describeRecipe(recipe);
    const draft = recipe.sketch && descriptions[0] && toDraft(recipe.sketch.server, descriptions[0], kept);
    const { warnings, obstacle, bundle, download } = recipe;
    const form = formOf(recipes.add({ recipe, earlier }), recipe, earlier?.answers);
    return {
      ...form,
      summary: summaryOf(recipe),
      descriptions: bundle ? forDisplayInFull(descriptions) : descriptions,
      draft,
      warnings: obstacle ? [obstacle] : [...warnings],
      bundle: forDisplay(context, bundle?.info),
      setUp: earlier?.agents.length ? { version: earlier.version, agents: earlier.agents } : undefined,
      needsDownload: download !== undefined,
    };
  }

  /** A bundle's paths are long, and none of them is the user's own text. */
  function forDisplayInFull<T>(value: T): T {
    return mapDeep(value, { text: (text) => withTilde(host, text) });
  }

  /** The login shell may say where the data folder is, so a bundle waits for it. */
  async function viewOfBundle(
    read: (bundles: Bundles, current: Host) => Promise<Outcome<Recipe>>,
  ): Promise<RecipeView> {
    const current = await machine.current();
    const recipe = orThrow(await read(await import('../../../core/operations/bundles.ts'), current));
    return viewOf(recipe, await findInstalled(current, recipe, { definitions: options.definitions }));
  }

  async function viewsOfText(
    source: string | Uint8Array,
    how: { asGiven?: boolean; folder?: string },
  ): Promise<RecipeView[]> {
    const { joinRecipes, readSource } = await import('../../../core/operations/read-source.ts');
    const text = typeof source === 'string' ? source : (await loadSourceText()).decodeText(source);
    const found = orThrow(await readSource(host, text, how));
    const all = joinRecipes(found as [Recipe]);
    const views = found.map((recipe) => viewOf(recipe));
    return found.length > 1 && all.servers.length > 1 ? [...views, { ...viewOf(all), isAll: true }] : views;
  }

  function choose({ recipe, earlier }: HeldRecipe, answers: Answers): ChosenServer {
    const id = context.servers.add({ servers: orThrow(fillRecipe(host, recipe, answers)), recipe });
    const names = namesIn(recipe);
    const title = recipe.product?.name ?? (names.length > 1 ? `these ${names.length} servers` : recipe.servers[0].name);
    // An update goes to the agents that have the server.
    const agents = earlier?.agents.length ? earlier.agents.map((agent) => agent.id) : agentsOf(recipe);
    const transports = [...new Set(recipe.servers.map(({ transport }) => transport))];
    return { id, name: names.join(', '), names, title, agents, transports, scopes: recipe.scopes };
  }

  return {
    async readSource({ source, fileName = 'a dropped file', asGiven }) {
      await requireOwnServer(context);
      if (typeof source === 'string' || !(await loadSourceText()).isBundle(fileName, source))
        return viewsOfText(source, { asGiven });
      return [await viewOfBundle(({ readBundle }, current) => readBundle(current, source, { origin: fileName }))];
    },
    async readFile({ from }) {
      await requireOwnServer(context);
      const path = await (from === 'system'
        ? desktop.openedFile(true)
        : desktop.pickPath({ kind: 'file', filters: FILTERS }));
      if (path === undefined) return undefined;
      const { isBundle, MAX_SOURCE_BYTES } = await loadSourceText();
      if (isBundle(path, await quietly(host.files.readStart(path, 4))))
        return [await viewOfBundle(({ readBundleFile }, current) => readBundleFile(current, path))];
      return viewsOfText(orThrow(await readGivenFile(host, path, MAX_SOURCE_BYTES)), {
        folder: pathsOf(host).dirname(path),
      });
    },
    async downloadBundle({ formId }) {
      const address = recipes.get(formId).recipe.download ?? refuse('There is nothing to download.');
      const [signal, report] = [restartWork(context), progressReporter(context)];
      const onProgress = (received: number, total?: number): void =>
        report({ step: 'download', fraction: total && received / total });
      return viewOfBundle(({ downloadBundle }, current) => downloadBundle(current, address, { signal, onProgress }));
    },
    async readDraft({ draft, formId }) {
      await requireOwnServer(context);
      const { readSketch } = await import('../../../core/operations/read-source.ts');
      const original = formId === undefined ? undefined : recipes.get(formId).recipe.sketch;
      return viewOf(orThrow(await readSketch(host, { warnings: [], ...original, server: fromDraft(draft, kept) })));
    },
    async chooseAnswers({ formId, answers: given, asGiven }) {
      const offer = await context.offer();
      const held: HeldRecipe = offer ? { recipe: offer } : recipes.get(formId);
      const { inputs } = held.recipe;
      const savedAnswers = offer ? context.savedAnswers : (held.earlier?.answers ?? {});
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
      return { mistakes, server: choose(held, answers) };
    },
  };
}
