import { type CatalogOptions, findAgent } from '../catalog/catalog.ts';
import type { AgentDefinition } from '../catalog/definition.ts';
import type { FileFacts } from '../catalog/mcp-facts.ts';
import type { ReadHost } from '../host/host.ts';
import { openConfig } from '../inventory/config-file.ts';
import { scopeOf } from '../inventory/locate.ts';
import { secretsOf } from '../masking/secrets.ts';
import { type Outcome, succeed } from '../problem.ts';
import { isBatchCommand, withCmdWrapper } from '../runtimes/launch.ts';
import { setEntry } from '../servers/entries.ts';
import { withOwnVariablesFor } from '../servers/own-variables.ts';
import { checkServer, type Server, type ServerInput } from '../servers/server.ts';
import { writeEntry } from '../servers/write-entry.ts';
import { maskDocument } from './diff.ts';

export interface Rendered {
  /** A whole config file that holds only this server, secrets included. */
  text: string;
  /** The same, for a screen or a log. */
  masked: string;
}

/** The server as this agent must be told to start it. A project's file stays portable. */
export function serverFor(
  host: Pick<ReadHost, 'platform'>,
  agent: AgentDefinition,
  server: Server,
  isProject: boolean,
): Outcome<Server> {
  const own = withOwnVariablesFor(agent, server);
  return agent.mcp?.needsCmdWrapper && !isProject && isBatchCommand(host, own) ? withCmdWrapper(own) : succeed(own);
}

export async function renderFile(agent: AgentDefinition, facts: FileFacts, server: Server): Promise<Outcome<Rendered>> {
  const entry = writeEntry(agent, facts, server);
  if (!entry.ok) return entry;
  const empty = await openConfig(undefined, facts);
  const document = empty.ok ? setEntry(empty.value, facts, server.name, undefined, entry.value) : empty;
  if (!document.ok) return document;
  const masking = { known: secretsOf(server), plain: server.pasted?.plainValues, nameDepth: facts.container.at.length };
  return succeed({ text: document.value.text, masked: maskDocument(document.value, masking) });
}

export interface RenderOptions extends CatalogOptions {
  scope?: 'user' | 'project';
  /** Only Windows differs. */
  platform?: ReadHost['platform'];
}

/** One agent's config for a server. It reads and writes nothing. */
export async function renderConfig(
  agentId: string,
  input: ServerInput,
  options: RenderOptions = {},
): Promise<Outcome<Rendered>> {
  const agent = findAgent(agentId, options);
  if (!agent.ok) return agent;
  const checked = checkServer(input);
  if (!checked.ok) return checked;
  const isProject = options.scope === 'project';
  const scope = scopeOf(agent.value, isProject ? '.' : undefined);
  if (!scope.ok) return scope;
  const server = serverFor({ platform: options.platform ?? 'linux' }, agent.value, checked.value, isProject);
  if (!server.ok) return server;
  const { files } = scope.value;
  const usualRule = typeof files === 'function' ? undefined : files.find((rule) => rule.when === undefined);
  return renderFile(agent.value, { ...(agent.value.mcp?.file as FileFacts), ...usualRule?.file }, server.value);
}
