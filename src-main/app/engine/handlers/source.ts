// From what a person pastes, drops or types, through its questions, to a server.
import type { ChosenServer, RecipeView } from '../../../../src-preload/contract.ts';
import { orThrow } from '../../../core/operations/outcome.ts';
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
import { type Context, type Handlers, requireOwnServer } from '../context.ts';
import { formOf, isKeptInMain } from '../form.ts';
import { createHeld } from '../held.ts';
import { fromDraft, toDraft } from './draft.ts';

type Own = 'readSource' | 'readDraft' | 'chooseAnswers';

export function sourceHandlers(context: Context): Handlers<Own> {
  const host = context.machine.launched;
  // One paste gives up to 50, and each edit one more.
  const recipes = createHeld<Recipe>(200);
  const kept = createHeld<string>(50_000);

  function viewOf(recipe: Recipe): RecipeView {
    const descriptions = describeRecipe(recipe);
    const draft = recipe.sketch && descriptions[0] && toDraft(recipe.sketch.server, descriptions[0], kept);
    const { warnings, obstacle } = recipe;
    const form = formOf(recipes.add(recipe), recipe);
    return {
      ...form,
      summary: summaryOf(recipe),
      descriptions,
      draft,
      warnings: obstacle ? [obstacle] : [...warnings],
    };
  }

  function choose(recipe: Recipe, answers: Answers): ChosenServer {
    const id = context.servers.add({ servers: orThrow(fillRecipe(host, recipe, answers)), recipe });
    const names = namesIn(recipe);
    const title = recipe.product?.name ?? (names.length > 1 ? `these ${names.length} servers` : recipe.servers[0].name);
    return { id, name: names.join(', '), names, title, agents: agentsOf(recipe) };
  }

  return {
    async readSource({ source, asGiven }) {
      await requireOwnServer(context);
      const { joinRecipes, readSource } = await import('../../../core/operations/read-source.ts');
      const text =
        typeof source === 'string'
          ? source
          : (await import('../../../core/operations/source-text.ts')).decodeText(source);
      const found = orThrow(await readSource(host, text, { asGiven }));
      const all = joinRecipes(found as [Recipe]);
      const views = found.map(viewOf);
      return found.length > 1 && all.servers.length > 1 ? [...views, { ...viewOf(all), isAll: true }] : views;
    },
    async readDraft({ draft, formId }) {
      await requireOwnServer(context);
      const { readSketch } = await import('../../../core/operations/read-source.ts');
      const original = formId === undefined ? undefined : recipes.get(formId).sketch;
      return viewOf(orThrow(await readSketch(host, { warnings: [], ...original, server: fromDraft(draft, kept) })));
    },
    async chooseAnswers({ formId, answers: given, asGiven }) {
      const recipe = (await context.offer()) ?? recipes.get(formId);
      const { savedAnswers } = context;
      const saved = recipe.inputs
        .filter((input) => isKeptInMain(input, savedAnswers) && !given[input.id])
        .map(({ id }) => [id, given[id] === false ? '' : savedAnswers[id]]);
      const all = { ...given, ...Object.fromEntries(saved) };
      const { answers, mistakes } = await checkAnswers(host, recipe.inputs, all, asGiven);
      if (Object.keys(mistakes).length > 0) return { mistakes };
      return { mistakes, server: choose(recipe, answers) };
    },
  };
}
