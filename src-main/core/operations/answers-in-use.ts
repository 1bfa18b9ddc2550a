// The answers to a recipe's inputs that one entry was set up with.

import { itemsNamed, lookupBy } from '../group-by.ts';
import type { ReadHost } from '../host/host.ts';
import type { Entry } from '../inventory/entry.ts';
import { isFormerEntry } from '../inventory/same-server.ts';
import { serverWithKeys } from '../inventory/stored-keys.ts';
import { unresolvedIdentity } from '../servers/compare.ts';
import { sameIdentity } from '../servers/identity.ts';
import { bareWordsOf } from '../servers/launcher.ts';
import { parseCommand } from '../servers/parse-command.ts';
import type { Server } from '../servers/server.ts';
import type { Answers } from '../sources/answers.ts';
import { fillRecipe } from '../sources/fill.ts';
import { isRegistryId, type Recipe, type RecipeServer } from '../sources/recipe.ts';
import { recoverAnswers } from '../sources/recover.ts';
import { answersByName, answersWithOwnValues, savedAnswersIn } from '../sources/saved-answers.ts';
import { belongsToOtherRecipe, isOurs } from '../store/owned-entry.ts';

const byHasFormer = lookupBy(({ formerly }: RecipeServer) => formerly !== undefined);

/** Uses the manifest of the version that wrote the entry, since a newer one may put an answer elsewhere. */
async function answersInBundle(host: ReadHost, recipe: Recipe, entry: Entry): Promise<Answers | undefined> {
  const { install, owned } = entry;
  const written = serverWithKeys(entry);
  if (!written || owned?.recipe !== recipe.id) return undefined;
  const { readUnpackedBundle } = await import('../sources/bundle/unpacked.ts');
  const earlier = (install?.kind === 'bundle' && (await readUnpackedBundle(host, install.folder))) || recipe;
  const answers = Object.assign(
    {},
    ...earlier.servers.map((form) => recoverAnswers(earlier, form, written)),
  ) as Answers;
  return forInputsOf(recipe, answers);
}

function forInputsOf({ inputs }: Recipe, answers: Answers): Answers {
  return Object.fromEntries(Object.entries(answers).filter(([id]) => inputs.some((input) => input.id === id)));
}

/** `known` is keyed by input id. One input's value is not also given to another by its variable's name. */
function withAnswersByName(recipe: Recipe, form: RecipeServer | undefined, server: Server, known: Answers): Answers {
  const kept = forInputsOf(recipe, known);
  const byName = Object.entries(form ? answersByName(recipe, form, server) : {});
  const free = byName.filter(([, answer]) => typeof answer !== 'string' || !Object.values(kept).includes(answer));
  return { ...Object.fromEntries(free), ...kept };
}

/** The answers, if filling in today's recipe with them gives exactly this server. */
function answersThatFit(host: ReadHost, recipe: Recipe, form: RecipeServer, server: Server): Answers | undefined {
  const answers = recoverAnswers(recipe, form, server);
  const filled = fillRecipe(host, { ...recipe, servers: [form], obstacle: undefined }, answers);
  const [expected] = filled.ok ? filled.value : [];
  return expected && unresolvedIdentity(expected.server) === unresolvedIdentity(server) ? answers : undefined;
}

/** The addresses that a runner is given, such as that of another package registry. */
function registriesOf(server: Server): string {
  const [command = '', ...args] = bareWordsOf(server);
  return parseCommand(command, args)
    .runnerArgs.filter((word) => word.includes('://'))
    .join();
}

/** Whether the form starts the program that `server` does, from the same place. */
function startsSameProgram(host: ReadHost, recipe: Recipe, form: RecipeServer, server: Server): boolean {
  const answers = recoverAnswers(recipe, form, server);
  const filled = fillRecipe(host, { ...recipe, servers: [form], obstacle: undefined }, answers);
  const own = filled.ok ? filled.value[0]?.server : undefined;
  return own !== undefined && sameIdentity(own, server) && registriesOf(own) === registriesOf(server);
}

/** Undefined for somebody else's server, whose key is never taken over, even when it has the same name. */
export async function answersInUse(host: ReadHost, recipe: Recipe, entry: Entry): Promise<Answers | undefined> {
  if (recipe.origin === 'bundle') return answersInBundle(host, recipe, entry);
  const { owned, ref } = entry;
  const server = serverWithKeys(entry);
  if (!server) return undefined;
  const forms = itemsNamed(recipe.servers, ref.name);
  const claims = byHasFormer(recipe.servers, true).flatMap((form) =>
    (form.formerly ?? []).map((former) => ({ form, former })),
  );
  const claim = claims.find(({ former }) => isFormerEntry(entry, former, recipe.id));
  const form = forms[0] ?? claim?.form;
  const isSameProgram = (): boolean => form !== undefined && startsSameProgram(host, recipe, form, server);
  // Neither a registry name nor a name that the user typed proves that the entry is an earlier version.
  const needsProof =
    recipe.origin === 'registry' || isRegistryId(owned?.recipe) || (recipe.isNamedByUser && !recipe.id);
  if (needsProof && !claim && !isSameProgram()) return undefined;
  // An entry of ours with no recipe id may be a paste that merely has the same name.
  const isTakenOnTrust = owned?.saved || recipe.origin === 'host' || (recipe.origin === 'manifest' && !recipe.id);
  const isOwn =
    (recipe.id !== undefined && owned?.recipe === recipe.id) ||
    (form !== undefined &&
      !belongsToOtherRecipe(owned, recipe.id) &&
      isOurs(owned, entry.server) &&
      (claim !== undefined || Boolean(isTakenOnTrust) || isSameProgram()));
  if (isOwn && owned?.saved) return withAnswersByName(recipe, form, server, savedAnswersIn(owned.saved, server));
  if (isOwn && form && owned?.ownValues) return answersWithOwnValues(recipe, form, server, owned.ownValues);
  const matching = forms.map((own) => answersThatFit(host, recipe, own, server)).find(Boolean);
  if (matching) return matching;
  if (claim?.former.form)
    return withAnswersByName(recipe, claim.form, server, recoverAnswers(recipe, claim.former.form, server));
  // An earlier version of the recipe may have written another command.
  return form && isOwn ? recoverAnswers(recipe, form, server) : undefined;
}
