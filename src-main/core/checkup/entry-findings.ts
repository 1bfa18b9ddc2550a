// What is wrong with one configured server, found without starting it.

import { showInvisible } from '../formats/invisible.ts';
import type { ReadHost } from '../host/host.ts';
import type { Configured } from '../inventory/configured.ts';
import { portableCopy } from '../inventory/portable.ts';
import { isLive } from '../inventory/seen-file.ts';
import { maskText } from '../masking/mask-text.ts';
import { dialectOf } from '../servers/read-entry.ts';
import { type Server, valuesOf } from '../servers/server.ts';
import { piecesOf } from '../servers/values.ts';
import { writeEntry } from '../servers/write-entry.ts';
import type { Place } from '../sources/examples/example.ts';
import { examplesLeftIn, placesOf } from '../sources/examples/find.ts';
import { prepareConnection } from './connection.ts';
import { type Diagnosis, diagnosis, type Finding } from './finding.ts';
import { canSpellOut, checkValues, type Fix } from './fixes.ts';
import type { CheckLaunch } from './launch-check.ts';
import { meantServer } from './meant-server.ts';
import { unsetVariable } from './test-servers.ts';

const LOOKS_LIKE_VARIABLE = /\$\{(env:)?[A-Z_][A-Z\d_]*\}|^\$[A-Z_][A-Z\d_]{2,}$|\{env:\w+\}/;

const FIELDS = { command: 'command', argument: 'args', variable: 'env', address: 'url', header: 'headers' } as const;

function unreadFinding(target: Configured, about: Partial<Finding>, namesakes: readonly Configured[]): Diagnosis[] {
  const { agent, role, why } = target.file.location;
  const isAlsoLive = namesakes.some(({ file }) => file.location.agent === agent && isLive(file));
  if (isAlsoLive) return [];
  const reason = role === 'ignored' ? why : 'Another file has taken its place.';
  const problem = {
    code: 'config-not-read',
    message: `${agent.name} does not read the file that this server is in. ${reason}`,
    hint: 'Add it to the file that is in use.',
  };
  const copy = portableCopy(target);
  return [
    diagnosis(
      problem,
      about,
      copy.ok
        ? {
            label: 'Add it to the right file',
            fix: { kind: 'add', at: target.ref, server: copy.value.server, limits: copy.value.limits },
          }
        : undefined,
    ),
  ];
}

function shapeFinding(target: Configured, about: Partial<Finding>): Diagnosis {
  const { agent, facts } = target.file.location;
  const meant = meantServer(target.entry.name, target.entry.value);
  const checked = meant && checkValues(meant);
  const rewritten = checked?.ok ? writeEntry(agent, facts, checked.value) : undefined;
  const message = `The entry is not in a form that ${agent.name} takes. That can stop its other servers too.`;
  const hint = rewritten && !rewritten.ok ? rewritten.problem.hint : 'Rewrite it in this agent’s form, or remove it.';
  const fix =
    checked?.ok && rewritten?.ok
      ? { label: 'Rewrite it', fix: { kind: 'rewrite', at: target.ref, server: checked.value } satisfies Fix }
      : undefined;
  return diagnosis({ code: 'wrong-shape', message, hint }, about, fix);
}

/** Some agents accept a key of another agent's form, and silently do nothing with it. */
function losesValues({ entry, server }: Configured): boolean {
  const meant = meantServer(entry.name, entry.value);
  if (!meant || !server || (meant.transport === 'stdio') !== (server.transport === 'stdio')) return false;
  const named = (of: typeof server): number => Object.keys(of.transport === 'stdio' ? of.env : of.headers).length;
  return named(server) === 0 && named(meant) > 0;
}

/** A shell fills in its own script, and a bridge such as mcp-remote fills in arguments from its own variables. */
function isFilledInLater(server: Server, { kind, text }: Place): boolean {
  if (server.transport !== 'stdio' || kind !== 'argument') return false;
  const names = [...text.matchAll(/\$\{?(\w+)/g)].map(([, name = '']) => name);
  const isOwn = names.length > 0 && names.every((name) => Object.hasOwn(server.env, name));
  return isOwn || /(^|[\\/])(ba|z|da)?sh$/.test(server.command);
}

/** A value that only names what belongs there, such as `password`, may be real, and so is no error. */
function exampleFinding({ label }: Place, isMarked: boolean, about: Partial<Finding>): Diagnosis {
  const message = isMarked ? `An example was never replaced in ${label}.` : `An example may still stand in ${label}.`;
  const problem = { code: 'placeholder-unfilled', message, hint: 'Put your own value there.' };
  return diagnosis(problem, isMarked ? about : { ...about, severity: 'warning' });
}

export async function entryFindings(
  host: ReadHost,
  check: CheckLaunch,
  target: Configured,
  namesakes: readonly Configured[],
): Promise<Diagnosis[]> {
  const { file, entry, server } = target;
  const { agent, path } = file.location;
  const about = { agent: agent.id, server: showInvisible(entry.name), path, local: file.location.isLocal };
  if (target.isAside) return [];
  if (!isLive(file)) return unreadFinding(target, about, namesakes);
  const prepared = prepareConnection(host, target);
  // An entry that only switches another off needs no command.
  if (target.disabled && !meantServer(entry.name, entry.value)) return [];
  if (!server || !prepared || losesValues(target)) return [shapeFinding(target, about)];
  if (target.disabled) return [];

  // What the agent itself fills in, such as VS Code's ${input:…}, is no example.
  const isLiteral = ({ kind, text }: Place): boolean =>
    /user_config/.test(text) ||
    (piecesOf(dialectOf(file.location).variables, FIELDS[kind], text) ?? []).every((piece) => piece.kind === 'text');
  const values = valuesOf(server);
  const unexpanded = placesOf(server).filter(
    (place, index) =>
      typeof values[index] === 'string' &&
      isLiteral(place) &&
      LOOKS_LIKE_VARIABLE.test(place.text) &&
      !isFilledInLater(server, place),
  );
  const examples = examplesLeftIn(server, host.home).filter(({ place }) => isLiteral(place));
  const problems = [
    ...unexpanded.map(({ label }) => ({
      code: 'variable-not-expanded',
      message: `${agent.name} does not fill in the variable in ${label}, so the server gets it as text.`,
      hint: 'Unless the server fills it in itself, set the server up again with the value or a reference.',
    })),
    ...prepared.unset.map(unsetVariable),
  ];
  const found = [
    ...examples.map(({ place, isMarked }) => exampleFinding(place, isMarked, about)),
    ...problems.map((problem) => diagnosis(problem, about)),
  ];

  const { connection } = prepared;
  if (
    connection.transport !== 'stdio' ||
    (prepared.needsAgent && /[${]/.test(connection.command + (connection.args[0] ?? '')))
  )
    return found;
  const { problem, isCurable } = await check(connection);
  if (!problem || (examples.length > 0 && /not-found$/.test(problem.code))) return found;
  const fix: Fix | undefined =
    isCurable && canSpellOut(target) ? { kind: 'spell-out-command', at: target.ref } : undefined;
  const masked = { ...problem, message: showInvisible(maskText(problem.message, prepared.secrets)) };
  return [diagnosis(masked, about, fix && { label: 'Use the full path', fix }), ...found];
}
