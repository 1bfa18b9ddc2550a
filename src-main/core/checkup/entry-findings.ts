// What is wrong with one configured server, found without starting it.

import { type Data, sameData } from '../formats/data.ts';
import type { ReadHost } from '../host/host.ts';
import type { Configured } from '../inventory/configured.ts';
import { asLoaded } from '../inventory/layers.ts';
import { reachOf, rejectionOf } from '../inventory/neighbours.ts';
import { portableCopy } from '../inventory/portable.ts';
import { isLive, isShared } from '../inventory/seen-file.ts';
import { isShadowed } from '../inventory/server-list.ts';
import { wouldChangeInMoving } from '../inventory/stray-servers.ts';
import { keysOf } from '../masking/keys.ts';
import { lostValues, meantServer, mendEntry } from '../planning/mend-entry.ts';
import { dialectOf, readEntry } from '../servers/read-entry.ts';
import { isBareSwitch } from '../servers/rejection.ts';
import { writeEntry } from '../servers/write-entry.ts';
import { prepareConnection } from './connection.ts';
import { aboutCopy, type Diagnosis, diagnosis } from './finding.ts';
import type { Offer } from './fixes.ts';
import type { CheckLaunch } from './launch-check.ts';
import { type LaunchFault, launchFaultsOf } from './launch-findings.ts';
import { keyFindings, unsetVariable, valueFindings } from './value-findings.ts';

function unreadFindings(copy: Configured, namesakes: readonly Configured[]): Diagnosis[] {
  const { agent, role, why, isReadElsewhere } = copy.file.location;
  const own = namesakes.filter(({ file }) => file.location.agent === agent);
  if (own.some(({ file }) => isLive(file))) return [];
  const reason = role === 'ignored' ? why : 'Another file has taken its place.';
  const problem = {
    code: 'config-not-read',
    message: `${agent.name} does not read the file that this server is in. ${reason}`,
    hint: 'Add it to the file that is in use.',
  };
  const portable = portableCopy(copy);
  const { read, location } = copy.file;
  const path = [...location.facts.container.at, copy.entry.name];
  const isAtRisk =
    read.ok && wouldChangeInMoving(read.value.document, location.facts, { path, value: copy.entry.value });
  if (!portable.ok || isAtRisk) return [diagnosis(problem, aboutCopy(copy))];
  const isMoved = role === 'ignored' && !isReadElsewhere;
  const offer: Offer = {
    label: `${isMoved ? 'Move' : 'Add'} it to the right file`,
    fix: { kind: 'move', at: copy.ref },
    // Left out of “Fix all” if the entry may have been left on purpose, its name is taken, or it would put a secret
    // into a shared file.
    isOptional: !isMoved || own.length > 1 || (isShared(copy.file) && keysOf(portable.value.server).length > 0),
  };
  return [diagnosis(problem, aboutCopy(copy), offer)];
}

function reshaped({ file, entry }: Configured): Data | undefined {
  const value = mendEntry(file, entry.name, entry.value, { kind: 'shape' });
  return sameData(value, entry.value) ? undefined : value;
}

function shapeOffer(copy: Configured): Offer | undefined {
  const fix = { kind: 'mend', at: copy.ref, fault: { kind: 'shape' } } as const;
  return reshaped(copy) === undefined ? undefined : { label: 'Correct it', fix };
}

function rejectedFinding(copy: Configured, why: string): Diagnosis {
  const { agent, facts } = copy.file.location;
  const meant = meantServer(copy.entry.name, copy.entry.value);
  const written = meant && writeEntry(agent, facts, meant);
  // The agent does not read a project's file until the folder is trusted.
  const isUnread = isShared(copy.file) && copy.barrier?.kind === 'trust';
  const isAssumed = isUnread || (copy.server !== undefined && facts.rules?.isAssumed);
  const reach = reachOf(copy);
  const others = reach === 'agent' ? `all of ${agent.name}’s servers` : 'the other servers of this file too';
  const subject =
    copy.loaded && !facts.rules?.takesBareSwitch ? 'Merged with the other entries of its name, the entry' : 'The entry';
  const stops = reach ? ` That ${facts.rules?.isAssumed ? 'may stop' : 'stops'} ${others}.` : '';
  const isNestedList = copy.entry.name === facts.container.at.at(-1) && !meant;
  const usual = isNestedList ? 'Move those servers out of it, one level up.' : 'Correct the entry, or remove it.';
  const hint = written && !written.ok ? written.problem.hint : usual;
  const problem = { code: 'wrong-shape', message: `${subject} ${why}.${stops}`, hint };
  return diagnosis(problem, { ...aboutCopy(copy), severity: isAssumed ? 'warning' : 'error' }, shapeOffer(copy));
}

function shapeFindings(copy: Configured): Diagnosis[] {
  const { file, entry, server, disabled } = copy;
  // An entry that only switches another needs no command.
  const isOnlySwitch = !meantServer(entry.name, entry.value) && (isBareSwitch(file.location, entry.value) || disabled);
  const why = isOnlySwitch && !reachOf(copy) ? undefined : rejectionOf(copy);
  if (why) return [rejectedFinding(copy, why)];
  const lost = lostValues(entry.name, entry.value, server);
  if (!lost) return [];
  const message = `The entry has its ${lost} under a key that ${file.location.agent.name} ignores, so the server does not get them.`;
  const problem = { code: 'wrong-shape', message, hint: 'Put them where this agent looks.' };
  return [diagnosis(problem, aboutCopy(copy), shapeOffer(copy))];
}

/** Why a valid entry is not used: it is blocked, or another one wins. A fault in a neighbour is reported elsewhere. */
function notInUseFindings(copy: Configured): Diagnosis[] {
  const { barrier, beatenBy, file } = copy;
  const about = aboutCopy(copy);
  const found: Diagnosis[] = [];
  if (barrier && barrier.kind !== 'neighbour' && !copy.disabled)
    found.push(diagnosis(barrier.problem, barrier.isAssumed ? { ...about, severity: 'warning' } : about));
  if (beatenBy && isShadowed(copy)) {
    const where = beatenBy.file.project === undefined ? '' : 'In this project, ';
    const message = `${where}${file.location.agent.name} uses the server of this name in ${beatenBy.ref.path}${beatenBy.file.location.isLocal ? ' (the private one)' : ''}, and not this one.`;
    found.push(
      diagnosis({ code: 'server-shadowed', message, hint: 'A change to this copy has no effect there.' }, about),
    );
  }
  return found;
}

async function startFindings(host: ReadHost, check: CheckLaunch, copy: Configured): Promise<Diagnosis[]> {
  const prepared = prepareConnection(host, copy);
  const { server } = asLoaded(copy);
  if (!prepared || !server) return [];
  const about = aboutCopy(copy);
  const found = [
    ...valueFindings(host, copy, server, about),
    ...prepared.unset.map((name) => diagnosis(unsetVariable(name), about)),
  ];
  const { connection } = prepared;
  if (connection.transport !== 'stdio') return found;
  const isOpen = /\$[{A-Z]|\{(env|file):/.test(
    connection.command + (connection.args[0] ?? '') + (connection.folder ?? ''),
  );
  if (isOpen && (prepared.needsAgent || prepared.unset.length > 0)) return found;
  // A path that is still an example is not missing.
  const isExample = found.some(({ finding }) => finding.code === 'placeholder-unfilled');
  const isOfMissingPath = ({ problem }: LaunchFault): boolean =>
    ['command-not-found', 'script-not-found', 'folder-not-found'].includes(problem.code);
  const faults = (await launchFaultsOf(host, check, copy, { ...prepared, connection }))
    .filter((fault) => !(isExample && isOfMissingPath(fault)))
    .map(({ problem, severity, offer }) =>
      diagnosis(problem, severity ? { ...about, severity } : about, copy.loaded ? undefined : offer),
    );
  return [...faults, ...found];
}

/**
 * The further faults that the entry has once it is in its agent's form. Only those with a fix, so that one “Fix all” is
 * enough.
 */
async function findingsOnceReshaped(host: ReadHost, check: CheckLaunch, copy: Configured): Promise<Diagnosis[]> {
  const value = reshaped(copy);
  if (value === undefined) return [];
  const { name } = copy.entry;
  const read = readEntry(dialectOf(copy.file.location), name, value);
  const found = await startFindings(host, check, { ...copy, ...read, entry: { name, value } });
  return found.filter(({ fix }) => fix?.kind === 'mend');
}

export async function entryFindings(
  host: ReadHost,
  check: CheckLaunch,
  copy: Configured,
  namesakes: readonly Configured[],
): Promise<Diagnosis[]> {
  if (copy.isAside) return [];
  if (!isLive(copy.file)) return [...unreadFindings(copy, namesakes), ...(await keyFindings(host, copy))];
  const shape = shapeFindings(copy);
  const start = copy.disabled ? [] : await (shape[0] ? findingsOnceReshaped : startFindings)(host, check, copy);
  const found = [...notInUseFindings(copy), ...shape, ...start, ...(await keyFindings(host, copy))];
  // An administrator's file is never written, and a fix must not take an entry past their rule.
  const isOffLimits = copy.file.location.isManaged || (copy.barrier?.kind === 'policy' && !copy.barrier.isAssumed);
  return isOffLimits ? found.map(({ finding }) => ({ finding: { ...finding, fix: undefined } })) : found;
}
