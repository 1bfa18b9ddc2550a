// From what a person pastes, drops or types, through its questions, to a server.
import type { ChosenServer, RecipeView } from '../../../../src-preload/contract.ts';
import { portableCopy } from '../../../core/checkup/fixes.ts';
import { orThrow } from '../../../core/problem.ts';
import type { Server } from '../../../core/servers/server.ts';
import { checkAnswers } from '../../../core/sources/answers.ts';
import { describeRecipe, summaryOf } from '../../../core/sources/describe.ts';
import { fillRecipe } from '../../../core/sources/fill.ts';
import type { Recipe } from '../../../core/sources/recipe.ts';
import { type Context, type Handlers, refuse } from '../context.ts';
import { formOf, isKeptInMain } from '../form.ts';
import { createHeld } from '../held.ts';
import { fromDraft, toDraft } from './draft.ts';

type Own = 'readSource' | 'readDraft' | 'chooseAnswers' | 'chooseCopy';

export function sourceHandlers(context: Context): Handlers<Own> {
  const host = context.machine.launched;
  // One paste gives up to 50, and each edit one more.
  const recipes = createHeld<Recipe>(200);
  const kept = createHeld<string>(50_000);

  function viewOf(recipe: Recipe): RecipeView {
    const description = describeRecipe(recipe);
    const draft = recipe.sketch && toDraft(recipe.sketch.server, description, kept);
    const { warnings, obstacle } = recipe;
    const form = formOf(recipes.add(recipe), recipe);
    return { ...form, summary: summaryOf(recipe), description, draft, warnings: obstacle ? [obstacle] : [...warnings] };
  }

  function choose(server: Server, recipe?: Recipe): ChosenServer {
    const id = context.servers.add({ server, recipe });
    return {
      id,
      name: server.name,
      title: recipe?.product?.name ?? server.name,
      isLocal: server.transport === 'stdio',
    };
  }

  async function requireOwnServer(): Promise<void> {
    if (await context.offer()) refuse('This setup is for one particular server.');
  }

  return {
    async readSource({ source, asGiven }) {
      await requireOwnServer();
      const { readSource } = await import('../../../core/sources/read-source.ts');
      const text =
        typeof source === 'string' ? source : (await import('../../../core/sources/text.ts')).decodeText(source);
      return orThrow(await readSource(host, text, { asGiven })).map(viewOf);
    },
    async readDraft({ draft, formId }) {
      await requireOwnServer();
      const { readSketch } = await import('../../../core/sources/read-source.ts');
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
      return { mistakes, server: choose(orThrow(fillRecipe(host, recipe, answers)), recipe) };
    },
    async chooseCopy({ checkupId, server }) {
      const configured = context.checkups.get(checkupId).configured[server] ?? refuse('There is no such server.');
      return choose(orThrow(portableCopy(configured)));
    },
  };
}
