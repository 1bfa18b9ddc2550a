// Removes all that Patchbay added, or all of one product, in one plan.
import { selectAgents } from '../catalog/catalog.ts';
import { installIdsInData } from '../host/data-folder.ts';
import { appNameOf, type Host, isInside, type ReadHost } from '../host/host.ts';
import type { EntryList } from '../inventory/entry-list.ts';
import type { Inventory } from '../inventory/inventory.ts';
import { type OwnedPlaces, readOwnedPlaces } from '../inventory/owned-lists.ts';
import { checkProject } from '../inventory/project-folder.ts';
import { listKeyIds } from '../keychain/folder.ts';
import type { ChangeSet } from '../planning/change-set.ts';
import { changesToLeave, isInProject, type Part } from '../planning/leaving.ts';
import { planSkillRemoval } from '../planning/leaving-skills.ts';
import { planAgent } from '../planning/plan-agent.ts';
import { planChanges } from '../planning/plan-changes.ts';
import { withPluginsConsidered } from '../planning/plugins.ts';
import { bareSkillStep } from '../planning/skill-step.ts';
import { stillUsed, usersOf } from '../planning/skills.ts';
import { type Plan, privateDataOf, type SkillStep, type Step } from '../planning/step.ts';
import { changesToRemove } from '../planning/switch-and-remove.ts';
import type { Problem } from '../problem.ts';
import { keyIdsIn, keyIdsInData, keyOwnerOf, ownerFor } from '../servers/key-reference.ts';
import type { Recipe } from '../sources/recipe.ts';
import { editsIn } from '../store/history.ts';
import { readRecords } from '../store/history-store.ts';
import { listInstalls } from '../store/installs.ts';
import { type OwnedEntry, wasAddedByUs } from '../store/owned-entry.ts';
import { listOwnedSkills, type OwnedSkill } from '../store/owned-skill.ts';
import { count, listOf } from '../words.ts';
import { namesIn } from './recipes.ts';
import type { TaskOptions } from './tasks.ts';
import {
  cleanUpAfterRemoval,
  describeInstalls,
  isCopyOf,
  type RemoveUnusedOptions,
  type UnusedInstall,
} from './unused.ts';
import { removeUnusedKeys } from './unused-keys.ts';

export interface LeaveOptions extends Omit<TaskOptions, 'test'>, Pick<Part, 'restore'> {
  /** Ids or aliases. By default, all agents. */
  agents?: readonly string[];
  /** Only what this product set up. */
  recipe?: Recipe;
  /** Only the skill of this name. */
  skill?: string;
}

export interface LeavePlan extends Plan {
  /** What no entry starts once the plan is applied. */
  installs: UnusedInstall[];
  /** The ids of the keys in the keychain that no entry refers to then. */
  keys: string[];
}

export function productOf(recipe: Recipe): NonNullable<Part['product']> {
  return { id: recipe.id, names: namesIn(recipe) };
}

/** An entry of the product's name that we did not write is a conflict, so that the user hears of it. */
function namesakesOf(inventory: Inventory, { agents, project, product, restore = true }: Part): ChangeSet[] {
  return (product?.names ?? []).map((name) => {
    const chosen = selectAgents({ ...inventory.query, agents });
    const selection = { name, agents: chosen, areNamed: agents !== undefined, project };
    const { changes, leftOut } = changesToRemove(inventory, selection, {
      restores: restore && 'if-any',
      recipe: product?.id,
    });
    return withPluginsConsidered(inventory, { kind: 'remove', name, agents }, { changes, leftOut });
  });
}

async function skillSteps(
  host: ReadHost,
  places: OwnedPlaces,
  skills: readonly OwnedSkill[],
  part: Part,
  options: LeaveOptions,
): Promise<SkillStep[]> {
  const { inventory, unreachable } = places;
  const isChosen = (id: string): boolean => part.agents?.includes(id) ?? true;
  const meant = skills.filter(
    ({ name, recipe, project }) =>
      name === (options.skill ?? name) &&
      (!part.product || (recipe !== undefined && recipe === part.product.id)) &&
      isInProject(places, part, project) &&
      !unreachable.includes(project ?? ''),
  );
  const records = meant.length > 0 && part.restore !== false ? (await readRecords(host, options)).records : [];
  const each = meant.map(async (owned): Promise<SkillStep[]> => {
    const users = await usersOf(host, inventory.ledger, owned, options);
    const agents = [...new Set([...owned.agents, ...users.map(({ id }) => id)])].filter(isChosen);
    const staying = users.filter(({ id }) => !isChosen(id));
    if (agents.length === 0) return [];
    if (staying.length > 0)
      return [stillUsed(bareSkillStep({ path: owned.path, agents, about: { name: owned.name } }), staying)];
    return [await planSkillRemoval(host, owned, { moves: places, records, given: options })];
  });
  return (await Promise.all(each)).flat();
}

/** What all entries hold now that the plan changes, and what all entries hold once it is applied. */
function valuesAround(
  { servers, privateServers }: Inventory,
  steps: readonly Step[],
): { before: unknown[]; after: unknown[] } {
  const written = steps.flatMap((step) => (step.state === 'ready' && privateDataOf(step).entries) || []);
  const placeOf = ({ target, ref }: EntryList, name: string): string => JSON.stringify([target, ref.container, name]);
  const edits = new Map(written.map(({ file, edit }) => [placeOf(file, edit.name), edit]));
  const after = [...servers, ...privateServers].map(({ file, ref, raw, owned }) => {
    const edit = edits.get(placeOf(file, ref.name));
    return edit ? edit.after.value : [raw.value, owned?.replaced];
  });
  return { before: written.map(({ edit }) => edit.before.value), after };
}

function isWhole({ agents, project, product }: Part): boolean {
  return !product && !agents && project === undefined;
}

async function installsThatGo(
  host: ReadHost,
  values: ReturnType<typeof valuesAround>,
  part: Part,
  recipe?: Recipe,
): Promise<UnusedInstall[]> {
  const [freed, used] = [installIdsInData(values.before), new Set(installIdsInData(values.after))];
  const all = await listInstalls(host);
  for (const { id, needs } of all) if (needs !== undefined && used.has(id)) used.add(needs);
  const going = all.filter(
    (install) =>
      !used.has(install.id) && (isWhole(part) || freed.includes(install.id) || (recipe && isCopyOf(recipe, install))),
  );
  return describeInstalls(host, going, recipe);
}

/** The user's own entries in the projects that were not found. The keychain has the only copy of their keys. */
function strandedWithKeys(host: ReadHost, { inventory, gone }: OwnedPlaces): OwnedEntry[] {
  return inventory.ledger.files
    .flatMap(({ path, ownedEntries }) => ownedEntries.filter(({ project }) => project && isInside(host, project, path)))
    .filter((owned) => gone.includes(owned.project ?? '') && owned.keyIds && !wasAddedByUs(owned));
}

function strandedKeyWarning({ name, project }: OwnedEntry): Problem {
  return {
    code: 'keys-kept',
    message: `The key of your own server ${name} stays in the keychain, since its project ${project} may only have moved.`,
    hint: 'If that project is gone for good, remove everything once more after history is deleted.',
  };
}

/** The keys of a product's servers that it has since renamed or dropped. */
async function earlierKeysOf(host: ReadHost, recipe: string | undefined): Promise<string[]> {
  const edits = recipe === undefined ? [] : editsIn((await readRecords(host)).records);
  return edits.flatMap(({ before }) => (before.owned?.recipe === recipe ? keyIdsInData(before.value) : []));
}

/** The keychain is not asked, so a locked one does not hold up the review. */
async function keysThatGo(
  host: ReadHost,
  places: OwnedPlaces,
  values: ReturnType<typeof valuesAround>,
  part: Part,
): Promise<string[]> {
  const noted = await listKeyIds(host);
  if (noted.length === 0) return [];
  const unread = places.inventory.lists.filter(({ read }) => !read.ok);
  const used = new Set([
    ...keyIdsInData(values.after),
    ...unread.flatMap(({ bytes = [] }) => keyIdsIn(Buffer.from(bytes).toString())),
    ...strandedWithKeys(host, places).flatMap(({ keyIds = [] }) => keyIds),
  ]);
  // A server's earlier keys are kept for an undo, and go with its present one.
  const freed = [...keyIdsInData(values.before), ...(await earlierKeysOf(host, part.product?.id))];
  const owners = new Set([...freed.map(keyOwnerOf), ...(part.product?.names.map(ownerFor) ?? [])]);
  return noted.filter((id) => !used.has(id) && (isWhole(part) || owners.has(keyOwnerOf(id))));
}

function keysNote(keys: readonly string[]): string[] {
  const servers = listOf([...new Set(keys.map(keyOwnerOf))]);
  const note = `The keychain loses ${count(keys.length, 'key')}, of ${servers}. Undo cannot bring back a removed server that needs one.`;
  return keys.length > 0 ? [note] : [];
}

function notesOf(
  host: ReadHost,
  steps: readonly Step[],
  installs: readonly UnusedInstall[],
  isForProduct: boolean,
): string[] {
  const edits = steps.flatMap((step) => privateDataOf(step).write?.edits ?? []);
  const hasProducts = !isForProduct && edits.some(({ before, after }) => before.owned?.recipe && !after.owned);
  const loses = installs.some(
    ({ id, data }) => data.length === 0 && installIdsInData(edits.map(({ before }) => before.value)).includes(id),
  );
  return [
    ...(hasProducts
      ? [
          `This includes any server that a product’s own installer set up with ${appNameOf(host)}. That installer can set it up again.`,
        ]
      : []),
    ...(loses
      ? ['An entry whose installed files are deleted cannot come back by undo. To get it back, set it up again.']
      : []),
  ];
}

/** With `project`, only that project's part. Keys and installs are removed by `removeLeftovers`, after the plan is applied. */
export async function planLeave(host: ReadHost, options: LeaveOptions = {}): Promise<LeavePlan> {
  const { definitions, recipe, restore, skill } = options;
  const project = await checkProject(host, options.project, true);
  const agents = options.agents && selectAgents(options).map(({ id }) => id);
  const part: Part = { agents, project, restore, product: recipe && productOf(recipe) };
  const skills = await listOwnedSkills(host);
  const places = await readOwnedPlaces(host, { definitions, project, agents }, skills);
  const { inventory } = places;
  const changeSets = skill === undefined ? [changesToLeave(host, places, part), ...namesakesOf(inventory, part)] : [];
  const request = { ...options, intent: 'remove', names: [], restoresModes: true } as const;
  const ofFiles = await planChanges(host, inventory, changeSets, request);
  // The ledger also has entries that were deleted by hand, or that are the user's and need no change.
  const isWorthShowing = ({ state, agents: own }: Step): boolean =>
    state !== 'noop' || (recipe !== undefined && own.some((id) => agents?.includes(id)));
  const steps = [...ofFiles.steps.filter(isWorthShowing), ...(await skillSteps(host, places, skills, part, options))];
  if (steps.length === 0) await checkProject(host, project);
  const values = valuesAround(inventory, steps);
  const installs = skill === undefined ? await installsThatGo(host, values, part, recipe) : [];
  const keys = skill === undefined ? await keysThatGo(host, places, values, part) : [];
  const stranded = skill === undefined && isWhole(part) ? strandedWithKeys(host, places) : [];
  const servers = steps.flatMap((step) => step.servers.map(({ name }) => name)).filter(Boolean);
  const skillNames = steps.flatMap((step) => (step.kind === 'skill' ? [step.skill.name] : []));
  const involved = [...steps.flatMap((step) => step.agents), ...ofFiles.leftOut.map(({ agent }) => agent)];
  return {
    ...ofFiles,
    names: [...new Set(servers.length > 0 ? servers : skillNames)],
    agents: inventory.agents.filter(({ id }) => involved.includes(id)).map((agent) => planAgent(agent, project, true)),
    steps,
    files: steps,
    warnings: [...ofFiles.warnings, ...stranded.map(strandedKeyWarning)],
    notes: [...notesOf(host, steps, installs, recipe !== undefined), ...keysNote(keys)],
    installs,
    keys,
  };
}

/** Why some of a plan's keys or installs stay. */
export interface Leftovers {
  keys?: Problem;
  installs?: Problem;
}

/** Removes the plan's keys and installs that no entry names. An install with data stays unless `deleteData` has its files. */
export async function removeLeftovers(
  host: Host,
  { installs, keys }: Pick<LeavePlan, 'installs' | 'keys'>,
  options: RemoveUnusedOptions = {},
): Promise<Leftovers> {
  const removed = await removeUnusedKeys(host, {
    definitions: options.definitions,
    servers: [],
    ids: keys,
    isAgreed: true,
  });
  const ids = installs.map(({ id }) => id);
  return {
    keys: removed.ok || keys.length === 0 ? undefined : removed.problem,
    installs: ids.length > 0 ? await cleanUpAfterRemoval(host, ids, options) : undefined,
  };
}
