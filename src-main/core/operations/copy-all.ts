// Gives agents all the servers that the others have, as one change.

import { findAgent, selectAgents } from '../catalog/catalog.ts';
import type { AgentDefinition } from '../catalog/definition.ts';
import { showInvisible } from '../formats/invisible.ts';
import { groupBy, lookupBy } from '../group-by.ts';
import type { ReadHost } from '../host/host.ts';
import { withoutAbsentReaders } from '../inventory/absent-readers.ts';
import type { Entry } from '../inventory/entry.ts';
import { isLive } from '../inventory/entry-list.ts';
import { entriesNamed } from '../inventory/entry-ref.ts';
import { originalServer, originalServerWithFolder } from '../inventory/installed-entries.ts';
import { takeInventory } from '../inventory/inventory.ts';
import { findFilledInEntry } from '../inventory/placeholders.ts';
import { originalEntry, portableEntry } from '../inventory/portable.ts';
import { checkProject } from '../inventory/project-folder.ts';
import { isSameServer } from '../inventory/same-server.ts';
import { isShadowed, sizeOf, variantsOf } from '../inventory/server-list.ts';
import { joinChangeSets } from '../planning/change-set.ts';
import type { Plan } from '../planning/step.ts';
import type { Downloads } from '../planning/ways.ts';
import { aboutServer, orThrow, type Problem } from '../problem.ts';
import { unresolvedIdentity } from '../servers/compare.ts';
import { listOf } from '../words.ts';
import type { Task } from './task.ts';
import { planCheckedTasks, type TaskOptions } from './tasks.ts';

export interface CopyAllOptions extends TaskOptions, Pick<Downloads, 'bridge'> {
  /** The agents that get the servers. */
  agents: readonly string[];
  /** Takes only this agent's servers. */
  source?: string;
}

/** What becomes of one server in one agent. */
interface Choice {
  source?: Entry;
  /** The name under which the agent has it already. */
  hasAs?: string;
  warning?: Problem;
  unreached?: Problem;
}

function agentsOf(entries: readonly Entry[]): string {
  return listOf([...new Set(entries.map(({ file }) => file.location.agent.name))]);
}

function switchedOff(entries: readonly Entry[]): Problem {
  const message = `It is switched off in ${agentsOf(entries)}, so it is not copied.`;
  return { code: 'server-disabled', message, hint: 'Copy it by itself if you want it.' };
}

function copiesDiffer(message: string): Problem {
  return { code: 'copies-differ', message, hint: 'Copy it by itself to choose the source.' };
}

const entriesLaunching = lookupBy((entry: Entry) => {
  const server = originalServer(entry);
  return server && unresolvedIdentity(server);
});

/** Under another name, only the very same command counts: one program often serves several folders or accounts. */
function existingCopy(own: readonly Entry[], sources: readonly Entry[]): Entry | undefined {
  const forms = sources.flatMap((entry) => originalServerWithFolder(entry) ?? []);
  const namesakes = entriesNamed(own, sources[0]?.ref.name);
  if (namesakes.length > 0) return namesakes.find((entry) => isSameServer(entry, forms, sources[0]?.owned?.recipe));
  return forms.flatMap((form) => entriesLaunching(own, unresolvedIdentity(form)))[0];
}

/** `entries` are the other agents' entries of one name, and `own` are all of the target's. */
function choose(host: ReadHost, entries: readonly Entry[], own: readonly Entry[], project?: string): Choice {
  const existing = existingCopy(own, entries);
  if (existing) return { hasAs: existing.ref.name };
  const on = entries.filter(({ disabled }) => !disabled);
  if (on.length === 0) return { warning: switchedOff(entries) };
  const filled = on.filter((entry) => !findFilledInEntry(host, entry, on));
  const [commonest = on, second] = variantsOf(filled);
  if (second && sizeOf(second) === sizeOf(commonest))
    return { unreached: copiesDiffer(`Its entries in ${agentsOf(filled)} differ, and none is the commonest.`) };
  const copies = commonest.map((entry) =>
    project !== undefined || entry.install?.isBridge ? originalEntry(entry) : portableEntry(entry),
  );
  const source = commonest.find((_, index) => copies[index]?.ok);
  if (!source) return { unreached: copies.find((copy) => !copy.ok)?.problem };
  return {
    source,
    warning: second && copiesDiffer(`Its entries differ, and the one in ${agentsOf(commonest)} is copied.`),
  };
}

/** An administrator's or a plugin's servers are not the user's to hand on. */
function isUsersOwn(entry: Entry): boolean {
  return isLive(entry.file) && !entry.file.location.isManaged && !isShadowed(entry);
}

function alreadyHas({ name: agent }: AgentDefinition, choices: readonly (Choice & { name: string })[]): string[] {
  const names = choices.flatMap(({ name, hasAs }) =>
    hasAs === undefined ? [] : [showInvisible(hasAs === name ? name : `${name} (as ${hasAs})`)],
  );
  return names.length > 0 ? [`${agent} already has ${listOf(names)}.`] : [];
}

/** A server that cannot be copied is named in the plan, and stops no other. */
export async function planCopyAll(host: ReadHost, options: CopyAllOptions): Promise<Plan> {
  const { definitions } = options;
  const project = await checkProject(host, options.project);
  const targets = selectAgents(options);
  const only = options.source === undefined ? undefined : orThrow(findAgent(options.source, options));
  const { servers, files } = await withoutAbsentReaders(
    host,
    await takeInventory(host, { definitions, project }),
    targets.map(({ id }) => id),
  );
  const offered = servers.filter((entry) => isUsersOwn(entry) && entry.ref.agent === (only?.id ?? entry.ref.agent));
  const perAgent = targets.map((agent) => {
    const own = servers.filter(
      ({ ref, file, disabled }) =>
        ref.agent === agent.id && isLive(file) && (file.location.isManaged ? !disabled : file.project === project),
    );
    const others = offered.filter((entry) => !entriesNamed(own, entry.ref.name).includes(entry));
    const choices = [...groupBy(others, ({ ref }) => ref.name)].map(([name, entries]) => ({
      name,
      agent: agent.id,
      ...choose(host, entries, own, project),
    }));
    return { choices, notes: alreadyHas(agent, choices) };
  });
  const choices = perAgent.flatMap((own) => own.choices);
  const tasks = [...groupBy(choices, ({ source }) => source)].flatMap(([source, same]): Task[] => {
    if (!source) return [];
    const { name, agent, scope, path } = source.ref;
    const agents = same.map((choice) => choice.agent);
    return [
      {
        kind: 'copy',
        name,
        agents,
        bridge: options.bridge,
        source: { agent, scope, path, includeMatchingCopies: true },
      },
    ];
  });
  const named = (kind: 'warning' | 'unreached'): Problem[] =>
    choices.flatMap(({ name, [kind]: problem }) => (problem ? [aboutServer(showInvisible(name), problem)] : []));
  const unread = files.flatMap((file) =>
    isLive(file) && !file.location.isManaged && !file.read.ok && file.ref.agent === (only?.id ?? file.ref.agent)
      ? [
          {
            ...file.read.problem,
            message: `The servers in ${file.ref.path} are not copied. ${file.read.problem.message}`,
          },
        ]
      : [],
  );
  const plan = await planCheckedTasks(host, tasks, { ...options, project });
  const { warnings, unreached, notes } = joinChangeSets([
    { warnings: plan.warnings, unreached: plan.unreached, notes: plan.notes },
    {
      warnings: [...unread, ...named('warning')],
      unreached: named('unreached'),
      notes: choices.length > 0 ? perAgent.flatMap((own) => own.notes) : ['No other agent has a server to copy.'],
    },
  ]);
  return { ...plan, intent: 'add', warnings, unreached, notes };
}
