// This computer's servers as a setup.json that has no secret in it.
import { hostname } from 'node:os';
import { showInvisible } from '../formats/invisible.ts';
import { groupBy } from '../group-by.ts';
import { hashOf } from '../hash.ts';
import type { ReadHost } from '../host/host.ts';
import { type Entry, keyCheckOf } from '../inventory/entry.ts';
import { isLive } from '../inventory/entry-list.ts';
import { type InventoryOptions, takeInventory, unreadProblems } from '../inventory/inventory.ts';
import { originalEntry, patternWarnings } from '../inventory/portable.ts';
import { checkProject } from '../inventory/project-folder.ts';
import { isOverrideEntry } from '../inventory/project-switch.ts';
import { describeLocation } from '../planning/edit-targets.ts';
import { fail, type Outcome, type Problem, succeed } from '../problem.ts';
import { withBareCommand } from '../runtimes/bare-command.ts';
import { keyIdsOf, withKeysFilled } from '../servers/key-reference.ts';
import type { Server } from '../servers/server.ts';
import type { WantedServer } from '../servers/wanted.ts';
import type { ManifestV2 } from '../sources/manifest/schema.ts';
import { writeManifest } from '../sources/manifest/write.ts';
import { SETUP_ID } from '../sources/recipe.ts';
import { EXPORT_ID_PREFIX } from '../store/owned-entry.ts';

export interface ExportOptions extends InventoryOptions {
  /** The id by which a later import recognises the file. By default, the same for every export from this home. */
  id?: string;
}

export interface Exported {
  /** The setup.json. */
  text: string;
  /** The variables that its secrets are read from. */
  variables: string[];
  /** Servers and files that could not be exported. */
  leftOut: Problem[];
  warnings: Problem[];
}

function withAgentAndPath({ ref, file }: Entry, problem: Problem): Problem {
  return { ...problem, message: `${ref.name} in ${file.location.agent.name}: ${problem.message}`, path: ref.path };
}

/** An agent may keep one server in several of its files. Only the entry that it uses is exported. */
function entriesInUse(servers: readonly Entry[]): Entry[] {
  const groups = groupBy(servers, ({ ref }) => `${ref.agent} ${ref.name}`);
  return [...groups.values()].flatMap(
    (entries) => entries.find((entry) => !entries.some(({ ref }) => ref === entry.overriddenBy?.ref)) ?? [],
  );
}

/** Whether a value is secret is a guess, so the user is told which values to check. */
function keptValues({ servers }: ManifestV2): Problem[] {
  const all = Object.values(servers);
  const named = all.flatMap(({ env, headers }) => Object.entries({ ...env, ...headers }));
  const names = named.flatMap(([name, value]) => (/\$\{(input|env):/.test(value) ? [] : [name]));
  const kept = [...(all.some(({ args }) => args) ? ['the arguments'] : []), ...new Set(names)];
  if (kept.length === 0) return [];
  const message = `These values look harmless, so they are in the file as they are: ${kept.join(', ')}.`;
  return [{ code: 'values-kept', message, hint: 'Read the file before you share it.' }];
}

function privateLeftOut({ ref, file }: Entry): Problem {
  return {
    code: 'private-server',
    message: `${showInvisible(ref.name)} in ${describeLocation(file)} is for that project alone, and is not in the file.`,
    hint: 'Export that project to include it.',
    path: file.project,
  };
}

/** A key in the keychain becomes an input like any other. Its value only tells which entries share it. */
function withStandIns(server: Server, { keys }: Entry): Server {
  return withKeysFilled(server, new Map(keyIdsOf(server).map((id) => [id, keys?.get(id) ?? hashOf(id)])));
}

/** With `project`, that project's servers instead of the user's. */
export async function exportSetup(host: ReadHost, options: ExportOptions = {}): Promise<Outcome<Exported>> {
  if (options.id !== undefined && !SETUP_ID.test(options.id))
    return fail('invalid-id', 'The id cannot be used.', 'Use up to 200 letters, digits and . _ - @ /');
  const project = await checkProject(host, options.project);
  const inventory = await takeInventory(host, {
    ...options,
    project,
    readsKeys: true,
    privateNames: project === undefined ? 'all' : [],
  });
  const leftOut = unreadProblems(inventory).map((problem) => ({
    ...problem,
    message: `${problem.path}: ${problem.message}`,
  }));
  const warnings = inventory.privateServers.map(privateLeftOut);
  const wanted: WantedServer<Server>[] = [];
  for (const entry of entriesInUse(
    inventory.servers
      .filter(({ file }) => isLive(file) && file.project === project && !file.location.isManaged)
      .filter((entry) => !isOverrideEntry(entry)),
  )) {
    const portable = originalEntry(entry);
    if (!portable.ok) {
      leftOut.push(withAgentAndPath(entry, portable.problem));
      continue;
    }
    const { server, limits, ownKeys, patterns } = portable.value;
    wanted.push({
      server: await withBareCommand(host, withStandIns(server, entry)),
      agents: [entry.ref.agent],
      limits,
      isOff: entry.disabled,
      verify: keyCheckOf(entry),
    });
    warnings.push(...patternWarnings(entry, patterns, 'where the file is imported'));
    const message = `These settings are the agent’s own, and are not in the file: ${ownKeys.join(', ')}.`;
    if (ownKeys.length > 0)
      warnings.push(withAgentAndPath(entry, { code: 'settings-not-copied', message, hint: 'Set them again by hand.' }));
  }
  const [firstProblem] = [...leftOut, ...warnings];
  if (wanted.length === 0)
    return firstProblem
      ? { ok: false, problem: firstProblem }
      : fail('no-server', 'No agent has a server to export.', 'Add one first.');

  // Two people's set-ups must not share an id, or importing one would remove the other's servers.
  const id =
    options.id ?? EXPORT_ID_PREFIX + hashOf([hostname(), host.home, project, options.agents].join()).slice(0, 8);
  const { manifest, merged } = writeManifest({ ...host, cwd: project ?? host.home }, id, wanted);
  const differing = merged.map(
    (variable): Problem => ({
      code: 'keys-differ',
      message: `${variable} is not the same in every agent here, and is one input in the file.`,
      hint: 'On the other computer, every agent gets the same value.',
    }),
  );
  const variables = (manifest.inputs ?? []).map((input) => input.id);
  return succeed({
    text: `${JSON.stringify(manifest, null, 2)}\n`,
    variables,
    leftOut,
    warnings: [...warnings, ...differing, ...keptValues(manifest)],
  });
}
