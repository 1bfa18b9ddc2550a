// A configured server as other agents can be given it.

import type { ValueField } from '../catalog/mcp-facts.ts';
import { type DataPath, isEmpty, isMap, sameData, scalarText, startsWithPath, valueAt } from '../formats/data.ts';
import { fail, type Outcome, succeed } from '../problem.ts';
import { clientOfBridge } from '../runtimes/bridge.ts';
import { INSTALL_IS_GONE } from '../runtimes/runtime.ts';
import { clientKeysOf, LIMIT_NAMES, type Limits, limitPath, readLimits } from '../servers/limits.ts';
import { dialectOf } from '../servers/read-entry.ts';
import type { Value } from '../servers/server.ts';
import { checkServer, type Server, withoutCmdWrapper } from '../servers/server.ts';
import { clientPaths } from '../servers/sign-in-client.ts';
import { piecesOf, piecesOfFolder } from '../servers/values.ts';
import { ownedPaths, withName } from '../servers/write-entry.ts';
import type { Configured } from './configured.ts';

export interface Portable {
  server: Server;
  limits: Limits;
  /** The entry's other keys, which only its own agent knows. */
  ownKeys: string[];
}

/** What is still in the agent's own syntax could not be read as one plain reference. */
export function isInOwnSyntax({ file, entry }: Configured, field: ValueField, value: Value): boolean {
  if (typeof value !== 'string') return false;
  const pieces = piecesOf(dialectOf(file.location).variables, field, value) ?? [];
  return pieces.some(({ kind }) => kind !== 'text') && JSON.stringify(entry.value).includes(JSON.stringify(value));
}

export function hasOwnSyntax(copy: Configured, server: Server): boolean {
  const fields =
    server.transport === 'stdio'
      ? { command: [server.command], args: server.args, env: Object.values(server.env) }
      : { url: [server.url], headers: Object.values(server.headers) };
  return Object.entries(fields).some(([field, values]) =>
    (values as Value[]).some((value) => isInOwnSyntax(copy, field as ValueField, value)),
  );
}

const TRANSPORT_WORD = /^(stdio|sse|(streamable-?)?http)$/i;

/** An agent that tries both transports ignores an entry's `type`, but others need it. */
function withStatedTransport(server: Server, { entry }: Configured): Server {
  return server.transport === 'http' && valueAt(entry.value, ['type']) === 'sse'
    ? { ...server, transport: 'sse' }
    : server;
}

function ownKeysOf({ file: { location }, entry, form }: Configured, limits: Limits): string[] {
  if (!form) return [];
  const keys = clientKeysOf(location, form);
  const known: DataPath[] = [
    ...ownedPaths(form),
    ...LIMIT_NAMES.flatMap((limit) => {
      const path = limitPath(location, form, limit);
      return path && limits[limit] !== undefined ? [path] : [];
    }),
    ...(TRANSPORT_WORD.test(scalarText(valueAt(entry.value, ['type']))) ? [['type']] : []),
    ...(keys && limits.oauth ? clientPaths(keys) : []),
    location.facts.container.nameAt ?? [''],
    location.facts.disabled?.slice(0, 1) as DataPath,
  ].filter((path) => path !== undefined);
  const fixed = withName(form.fixed, entry.name);
  function keysBelow(path: DataPath): string[] {
    const value = valueAt(entry.value, path);
    const saysNothing = isEmpty(value) || value === '' || value === false || sameData(value, valueAt(fixed, path));
    if (saysNothing || known.some((other) => sameData(other, path))) return [];
    const leadsToKnown = isMap(value) && known.some((other) => startsWithPath(other, path));
    return leadsToKnown ? Object.keys(value).flatMap((key) => keysBelow([...path, key])) : [path.join('.')];
  }
  return keysBelow([]);
}

/** A bridge such as mcp-remote fills in `${NAME}` in its arguments from its own variables. */
function withOwnVariables(server: Server): Server {
  if (server.transport !== 'stdio') return server;
  const isUsed = (name: string): boolean =>
    server.args.some((word) => typeof word === 'string' && word.includes(`\${${name}}`));
  const ownVariables = Object.keys(server.env).filter(isUsed);
  return ownVariables.length > 0 ? { ...server, pasted: { ownVariables } } : server;
}

export function portableCopy(copy: Configured): Outcome<Portable> {
  const { file, entry, server, form } = copy;
  const { agent } = file.location;
  if (!server)
    return fail(
      'wrong-shape',
      `${agent.name} does not understand this entry, so it cannot be copied.`,
      'Fix it first.',
    );
  const hint = 'Set the server up again with the value written out.';
  if (valueAt(entry.value, ['envFile']))
    return fail('agent-specific-value', 'This entry sets “envFile”, which a copy would lose.', hint);
  const oauth = copy.install?.isBridge && server.transport === 'stdio' ? clientOfBridge(server) : undefined;
  const limits = { ...readLimits(file.location, form, entry.value), ...(oauth && { oauth }) };
  const folderPieces = piecesOfFolder(dialectOf(file.location).variables, limits.folder) ?? [];
  if (hasOwnSyntax(copy, server) || folderPieces.some(({ kind }) => kind !== 'text'))
    return fail('agent-specific-value', `This entry uses a variable that only ${agent.name} can fill in.`, hint);
  const checked = checkServer(withOwnVariables(withoutCmdWrapper(withStatedTransport(server, copy))));
  return checked.ok ? succeed({ server: checked.value, limits, ownKeys: ownKeysOf(copy, limits) }) : checked;
}

/** For another computer, or a project that others share: with the command that an installed package stands in for. */
export function originalCopy(copy: Configured): Outcome<Portable> {
  if (copy.isInstallGone) return { ok: false, problem: INSTALL_IS_GONE };
  const portable = portableCopy(copy);
  if (!portable.ok || !copy.install) return portable;
  if (copy.original) return succeed({ ...portable.value, server: withOwnVariables(copy.original) });
  const message = 'It comes from a bundle, whose files are only on this computer.';
  return fail('bundle-not-portable', message, 'Open the bundle itself wherever it is wanted.');
}
