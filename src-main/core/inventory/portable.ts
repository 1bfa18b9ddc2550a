// Converts an entry to a server that can be given to other agents.
import type { ValueField } from '../catalog/mcp-facts.ts';
import { type DataPath, isEmpty, isMap, sameData, scalarText, startsWithPath, valueAt } from '../formats/data.ts';
import { showInvisible } from '../formats/invisible.ts';
import { fail, type Outcome, type Problem, succeed } from '../problem.ts';
import { clientOfBridge } from '../runtimes/bridge.ts';
import { INSTALL_IS_GONE } from '../runtimes/runtime.ts';
import { withoutWrapper } from '../servers/launcher.ts';
import { clientKeysOf, LIMIT_NAMES, type Limits, limitPath, readLimits } from '../servers/limits.ts';
import { dialectOf } from '../servers/read-entry.ts';
import { checkServer, type Server, type Value } from '../servers/server.ts';
import { clientPaths } from '../servers/sign-in-client.ts';
import { piecesOf, piecesOfFolder } from '../servers/values.ts';
import { keyHelperPaths, ownedPaths, withName } from '../servers/write-entry.ts';
import { listOf } from '../words.ts';
import type { Entry } from './entry.ts';
import { ruledTools } from './tool-switches.ts';

export interface Portable {
  server: Server;
  limits: Limits;
  /** The entry's other keys, which only its own agent knows. */
  ownKeys: string[];
  /** The agent's rules that block its tools by a wildcard, which no other agent can be given. */
  patterns: string[];
}

/** `where` is the place that the server goes to, such as "in the copy". */
export function patternWarnings({ ref, file }: Entry, patterns: readonly string[], where: string): Problem[] {
  if (patterns.length === 0) return [];
  const message = `${file.location.agent.name} blocks tools of ${ref.name} with ${listOf(patterns)}. Only a tool’s full name can be carried along, so those tools may be on ${where}.`;
  return [{ code: 'settings-not-copied', message: showInvisible(message), hint: 'Switch each of them off there.' }];
}

/** Whether the value still has the agent's variable syntax, because it is more than one plain reference. */
export function isInOwnSyntax({ file, raw }: Entry, field: ValueField, value: Value): boolean {
  if (typeof value !== 'string') return false;
  const pieces = piecesOf(dialectOf(file.location).variables, field, value) ?? [];
  return pieces.some(({ kind }) => kind !== 'text') && JSON.stringify(raw.value).includes(JSON.stringify(value));
}

export function hasOwnSyntax(entry: Entry, server: Server): boolean {
  const fields =
    server.transport === 'stdio'
      ? { command: [server.command], args: server.args, env: Object.values(server.env) }
      : { url: [server.url], headers: Object.values(server.headers) };
  return Object.entries(fields).some(([field, values]) =>
    (values as Value[]).some((value) => isInOwnSyntax(entry, field as ValueField, value)),
  );
}

const TRANSPORT_WORD = /^(stdio|sse|(streamable-?)?http)$/i;

/** An agent that tries both transports ignores an entry's `type`, but others need it. */
function withStatedTransport(server: Server, { raw }: Entry): Server {
  const isSse = server.transport === 'http' && valueAt(raw.value, ['type']) === 'sse';
  return isSse ? { ...server, transport: 'sse' } : server;
}

function ownKeysOf({ file: { location }, raw, form }: Entry, limits: Limits): string[] {
  if (!form) return [];
  const keys = clientKeysOf(location, form);
  const known: DataPath[] = [
    ...ownedPaths(form),
    ...keyHelperPaths(form, raw.value),
    ...LIMIT_NAMES.flatMap((limit) => {
      const path = limitPath(location, form, limit);
      return path && limits[limit] !== undefined ? [path] : [];
    }),
    ...(TRANSPORT_WORD.test(scalarText(valueAt(raw.value, ['type']))) ? [['type']] : []),
    ...(keys && limits.oauth ? clientPaths(keys) : []),
    location.facts.container.nameAt ?? [''],
    location.facts.disabled?.slice(0, 1) as DataPath,
  ].filter((path) => path !== undefined);
  const fixed = withName(form.fixed, raw.name);
  function keysBelow(path: DataPath): string[] {
    const value = valueAt(raw.value, path);
    const isDefault = isEmpty(value) || value === '' || value === false || sameData(value, valueAt(fixed, path));
    if (isDefault || known.some((other) => sameData(other, path))) return [];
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

export function portableEntry(entry: Entry): Outcome<Portable> {
  const { file, raw, server, form } = entry;
  const { agent } = file.location;
  if (!server)
    return fail(
      'wrong-shape',
      `${agent.name} does not understand this entry, so it cannot be copied.`,
      'Fix it first.',
    );
  const hint = 'Set the server up again with the value written out.';
  if (valueAt(raw.value, ['envFile']))
    return fail('agent-specific-value', 'This entry sets “envFile”, which a copy would lose.', hint);
  const oauth = entry.install?.isBridge && server.transport === 'stdio' ? clientOfBridge(server) : undefined;
  const { patterns, ...ruled } = ruledTools(entry);
  const limits = { ...readLimits(file.location, form, raw.value), ...ruled, ...(oauth && { oauth }) };
  const folderPieces = piecesOfFolder(dialectOf(file.location).variables, limits.folder) ?? [];
  if (hasOwnSyntax(entry, server) || folderPieces.some(({ kind }) => kind !== 'text'))
    return fail('agent-specific-value', `This entry uses a variable that only ${agent.name} can fill in.`, hint);
  const checked = checkServer(withOwnVariables(withoutWrapper(withStatedTransport(server, entry))));
  return checked.ok
    ? succeed({
        server: checked.value,
        limits,
        ownKeys: ownKeysOf(entry, limits),
        patterns,
      })
    : checked;
}

/** For another computer or a shared project: uses the original command in place of an installed package. */
export function originalEntry(entry: Entry): Outcome<Portable> {
  if (entry.isInstallGone) return { ok: false, problem: INSTALL_IS_GONE };
  const portable = portableEntry(entry);
  if (!portable.ok || !entry.install) return portable;
  if (entry.original) return succeed({ ...portable.value, server: withOwnVariables(entry.original) });
  const message = 'It comes from a bundle, whose files are only on this computer.';
  return fail('bundle-not-portable', message, 'Open the bundle itself wherever it is wanted.');
}
