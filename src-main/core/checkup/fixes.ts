// Fixes are ordinary plans, so they are reviewed, applied and undone like any other change.

import { valueAt } from '../formats/data.ts';
import type { ReadHost } from '../host/host.ts';
import { readConfig } from '../inventory/config-file.ts';
import type { Configured, SeenFile } from '../inventory/configured.ts';
import type { Location } from '../inventory/locate.ts';
import { consents, type FileChange, type Plan, propose, refused, withHidden } from '../planning/change.ts';
import { planAdd, planAgent } from '../planning/plan.ts';
import { dialectOf, planFile } from '../planning/plan-file.ts';
import { fail, type Outcome, succeed } from '../problem.ts';
import { resolveLaunch } from '../runtimes/launch.ts';
import { checkServer, type Server, withoutCmdWrapper } from '../servers/server.ts';
import { piecesOf } from '../servers/values.ts';
import type { PlanFix } from './finding.ts';

function planOf({ location, project }: SeenFile, name: string, change: FileChange, more: Partial<Plan> = {}): Plan {
  return {
    intent: 'repair',
    name,
    project,
    agents: [planAgent(location.agent, project)],
    files: [change],
    leftOut: [],
    warnings: [],
    notes: [],
    ...more,
  };
}

async function withoutBom(host: ReadHost, location: Location, followLink: boolean): Promise<FileChange> {
  const { path, why, facts, agent } = location;
  const base = { path, why, agents: [agent.id], warnings: [], otherServers: 0 };
  const config = await readConfig(host, path, facts);
  if (!config.ok) return refused(base, config);
  const { document, entries: _, ...before } = config.value;
  if (!document.bom) return { ...base, state: 'noop' };
  const write = { before, layout: facts, lockFolder: facts.lockFolder === true };
  const change = propose(base, {
    action: 'repair',
    before: document,
    after: { ...document, bom: false },
    write,
    followLink,
    secrets: [],
  });
  return withHidden(change, { replan: (later) => withoutBom(later, location, followLink) });
}

export function removeBom(file: SeenFile): PlanFix {
  return async (host, { followLinks }) =>
    planOf(file, '', await withoutBom(host, file.location, consents(followLinks, file.location.path)));
}

/** Rewrites one entry where it stands. `adapt` gives what it should become. */
export function rewriteEntry(
  target: Configured,
  adapt: (host: ReadHost) => Promise<{ server: Server; note?: string }>,
): PlanFix {
  const { file, entry, server: current } = target;
  return async (host, { followLinks, replace }) => {
    const { server, note } = await adapt(host);
    const { location } = file;
    const change = await planFile(host, {
      location,
      agents: [location.agent.id],
      name: entry.name,
      server,
      ours: current ? [{ server: current }] : [],
      // An entry in the wrong shape cannot be matched, and replacing it is the fix.
      replace: !current || consents(replace, location.path),
      followLink: consents(followLinks, location.path),
    });
    return planOf(file, entry.name, change, { notes: note ? [note] : [] });
  };
}

export function spellOutCommand(target: Configured): PlanFix | undefined {
  const { server, file } = target;
  // A project's file is shared, and a path from this computer would break it for others.
  const isShared = file.project !== undefined && !file.location.isLocal;
  if (server?.transport !== 'stdio' || isShared || hasOwnSyntax(target, server)) return undefined;
  return rewriteEntry(target, (host) =>
    resolveLaunch(
      { ...host, cwd: file.project ?? host.cwd },
      { ...server, command: server.command.replace(/^.*[\\/](?=(node|npx)$)/, '') },
    ),
  );
}

export function addTo(file: SeenFile, server: Server): PlanFix {
  const { agent } = file.location;
  return (host, given) =>
    planAdd(host, server, { ...given, definitions: [agent], agents: [agent.id], project: file.project });
}

/** An entry that is rewritten where it stands keeps its name, even one that we would not give. */
export function checkValues(server: Server): Outcome<Server> {
  const checked = checkServer({ ...server, name: 'any' });
  return checked.ok ? succeed(server) : checked;
}

/** What is still in the agent's own syntax could not be read as one plain reference. */
function hasOwnSyntax({ file, entry }: Configured, server: Server): boolean {
  const written = JSON.stringify(entry.value);
  const { variables } = dialectOf(file.location);
  const fields =
    server.transport === 'stdio'
      ? { command: [server.command], args: server.args, env: Object.values(server.env) }
      : { url: [server.url], headers: Object.values(server.headers) };
  return Object.entries(fields).some(([field, values]) =>
    (values as unknown[]).some(
      (value) =>
        typeof value === 'string' &&
        piecesOf(variables, field as 'env', value)?.some(({ kind }) => kind !== 'text') &&
        written.includes(JSON.stringify(value)),
    ),
  );
}

/** A configured server as other agents can be given it. */
export function portableCopy(target: Configured): Outcome<Server> {
  const { file, entry, server } = target;
  const { agent } = file.location;
  if (!server) {
    return fail(
      'wrong-shape',
      `${agent.name} does not understand this entry, so it cannot be copied.`,
      'Fix it first.',
    );
  }
  const ownKey = ['cwd', 'envFile'].find((key) => valueAt(entry.value, [key]));
  if (!ownKey && !hasOwnSyntax(target, server)) return checkServer(withoutCmdWrapper(server));
  return fail(
    'agent-specific-value',
    ownKey
      ? `This entry sets “${ownKey}”, which a copy would lose.`
      : `This entry uses a variable that only ${agent.name} can fill in.`,
    'Set the server up again with the value written out.',
  );
}
