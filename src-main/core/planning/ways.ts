// The way that each agent reaches a server: by its command resolved for that agent, an install, or a bridge.
import { cached } from '../cached.ts';
import type { AgentDefinition } from '../catalog/definition.ts';
import { launchFactsOf } from '../catalog/launch-facts.ts';
import { installIdsInData } from '../host/data-folder.ts';
import { type CommandFinder, createCommandFinder } from '../host/find-command.ts';
import type { ReadHost } from '../host/host.ts';
import { entriesNamed } from '../inventory/entry-ref.ts';
import type { Inventory } from '../inventory/inventory.ts';
import { fail, type Outcome, type Problem, succeed } from '../problem.ts';
import { bridged } from '../runtimes/bridge.ts';
import { type ChosenProgram, chooseProgram } from '../runtimes/choose.ts';
import type { InstallStep } from '../runtimes/install-job.ts';
import { portableLaunch, type ResolvedCommand, resolveChosen } from '../runtimes/launch.ts';
import type { Provision, ProvisionRequest } from '../runtimes/provision.ts';
import type { Server, StdioServer } from '../servers/server.ts';
import type { WantedServer } from '../servers/wanted.ts';
import { listInstalls } from '../store/installs.ts';

/** What may be downloaded. By default nothing is, and earlier installs are still used. */
export interface Downloads {
  /** A Node.js, uv or Python that this computer lacks. */
  getRuntime?: boolean;
  /** An `npx` or `uvx` server's package, which is then started directly. False goes back to the runner. */
  installPackage?: boolean;
  /** mcp-remote, for an agent that cannot be given this server's address. A list has those agents' ids. */
  bridge?: boolean | readonly string[];
  /** With a package's install: also the install scripts that npm 12 and later would skip. */
  allowScripts?: boolean;
  /** The names of the Python servers that uv is to start with version 1 of the SDK. */
  olderSdk?: readonly string[];
}

export interface WayRequest extends Downloads, Pick<WantedServer<Server>, 'server' | 'bundle' | 'limits'> {
  /** Set for a project's files. */
  project?: string;
  /** With `project`: for the agent's private settings, which may name a runtime that Patchbay downloads. */
  isPrivate?: boolean;
  /** Writes the command so that each agent finds it. */
  resolveCommand?: boolean;
  /** Shared by the servers of one task, so that PATH is listed once. */
  finder?: CommandFinder;
}

export interface Way {
  /** The server as it was given, or the bridge to it. */
  given: Server;
  launch?: ResolvedCommand;
  installs: readonly InstallStep[];
  /** The command starts something that Patchbay installs. */
  isProvided?: boolean;
}

/** With `byRunner`, a package is left to `npx` or `uvx`. */
export type WayFinder = (agent: AgentDefinition, byRunner?: boolean) => Promise<Outcome<Way>>;

function takesTransport({ mcp }: AgentDefinition, transport: Server['transport']): boolean {
  return mcp?.file.forms.some((form) => form.transport === transport) === true;
}

/** Whether the agent can reach this server through a bridge, and in no other way that its file can hold. */
export function needsBridge(agent: AgentDefinition, { server, project }: WayRequest): boolean {
  return project === undefined && takesTransport(agent, 'stdio') && !takesTransport(agent, server.transport);
}

const NOT_FOR_PROJECT = fail(
  'scope-unsupported',
  'A bundle’s files are in your own folder, where others who use the project do not have them.',
  'Set it up for all projects instead.',
);

function once<T>(make: () => Promise<T>): () => Promise<T> {
  let made: Promise<T> | undefined;
  return () => (made ??= make());
}

/** Most agents get the same form of a server. Sharing one object means that it is searched for secrets only once. */
function withSharedServers(launch: ResolvedCommand, seen: Map<string, StdioServer>): ResolvedCommand {
  const shared = (server: StdioServer): StdioServer => cached(seen, JSON.stringify(server), () => server);
  return { ...launch, server: shared(launch.server), alike: launch.alike.map(shared) };
}

function localWays(host: ReadHost, inventory: Inventory, request: WayRequest, server: StdioServer): WayFinder {
  const { bundle, project, resolveCommand, getRuntime, installPackage, allowScripts, limits } = request;
  const isBridge = server !== request.server;
  const finder = request.finder ?? createCommandFinder(host);
  const namesakes = entriesNamed(inventory.servers, server.name);
  const inUse = namesakes.flatMap(({ install }) => install ?? []);
  const usual = once(
    async (): Promise<ChosenProgram | undefined> => (resolveCommand ? chooseProgram(host, server, finder) : undefined),
  );
  const portable = once(async () => (resolveCommand ? portableLaunch(host, server, project ?? '', finder) : undefined));

  async function provide(packages: ProvisionRequest['packages']): Promise<Provision> {
    const lacksRuntime = (await usual())?.warnings.some(({ code }) => /^(command-not-found|old-node)$/.test(code));
    const isOffered = installPackage !== undefined || getRuntime !== undefined;
    const isKept = resolveCommand && inUse.length > 0;
    // Most additions need no download, so they skip loading the code for it.
    if (!bundle && !isBridge && !isOffered && !lacksRuntime && !isKept) return { steps: [] };
    const { provision } = await import('../runtimes/provision.ts');
    const search = { host, finder, installs: await listInstalls(host), mayDownload: getRuntime === true };
    return provision(search, { server, bundle, isBridge, allowScripts, packages, inUse });
  }
  const wanted = isBridge ? request.bridge || undefined : installPackage;
  const asAsked = once(() => provide(wanted === undefined ? 'keep' : wanted ? 'install' : 'leave-to-runner'));
  const throughRunner = once(() => provide('leave-to-runner'));
  const serversByText = new Map([[JSON.stringify(server), server]]);

  /** Setting the server up again must not take the runtime away from such an entry. */
  const hasPrivateRuntime = ({ id }: AgentDefinition): boolean =>
    namesakes.some(
      ({ ref, file, raw, owned }) =>
        ref.agent === id &&
        file.location.isLocal &&
        file.project === project &&
        owned?.fingerprint !== undefined &&
        installIdsInData(raw.value).length > 0,
    );

  return async (agent, isLeftToRunner) => {
    if (project !== undefined && bundle) return NOT_FOR_PROJECT;
    if (project !== undefined && !request.isPrivate && !hasPrivateRuntime(agent))
      return succeed({ given: server, launch: await portable(), installs: [] });
    // No package is installed for a project, since upgrades look at the user's entries.
    const byRunner = isLeftToRunner || project !== undefined;
    const { steps, chosen: provided } = await (byRunner ? throughRunner() : asAsked());
    const chosen = provided ?? (await usual());
    const hasFolder = limits?.folder !== undefined;
    const resolved = chosen && (await resolveChosen(host, { ...chosen, hasFolder }, launchFactsOf(agent.mcp), finder));
    const launch = resolved && withSharedServers(resolved, serversByText);
    const installs = byRunner ? steps.filter(({ job }) => job.kind !== 'package') : steps;
    return succeed({ given: server, launch, installs, isProvided: provided !== undefined });
  };
}

/** A bundle or a bridge is written only when everything that it needs is installed, or will be. */
export function missingDownload({ server, bundle }: WayRequest, { given, installs }: Way): Problem | undefined {
  const isBridge = given !== server;
  const isLacking = installs.some(({ state, job }) => state === 'declined' && (isBridge || job.kind !== 'package'));
  // A vendor's folder has no `info`, and that it is copied does not change when its server may be written.
  if (!isLacking || !(isBridge || bundle?.info)) return undefined;
  const message = `${isBridge ? 'The bridge' : 'This bundle'} cannot start without a download.`;
  return { code: 'needs-download', message, hint: 'Allow the download to set it up.' };
}

/** Each program is looked for once, however many agents ask. */
export function createWayFinder(host: ReadHost, inventory: Inventory, request: WayRequest): WayFinder {
  const { server, project, limits, bridge } = request;
  if (server.transport === 'stdio') return localWays({ ...host, cwd: project ?? host.cwd }, inventory, request, server);
  const overBridge = once(async () => localWays(host, inventory, request, bridged(server, limits?.oauth)));
  return async (agent) => {
    const hasBridge = entriesNamed(inventory.servers, server.name).some(
      ({ ref, install }) => ref.agent === agent.id && install?.isBridge,
    );
    const isWanted = typeof bridge === 'boolean' ? bridge : hasBridge || bridge?.includes(agent.id);
    return isWanted && needsBridge(agent, request)
      ? (await overBridge())(agent)
      : succeed({ given: server, installs: [] });
  };
}
