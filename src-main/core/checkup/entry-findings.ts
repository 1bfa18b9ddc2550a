// What is wrong with one entry, found without starting it.

import { type Data, sameData } from '../formats/data.ts';
import type { ReadHost } from '../host/host.ts';
import type { Entry } from '../inventory/entry.ts';
import { hasServer, isLive, isShared } from '../inventory/entry-list.ts';
import { asLoaded } from '../inventory/layers.ts';
import { alsoStops, rejectionOf } from '../inventory/neighbours.ts';
import { portableEntry } from '../inventory/portable.ts';
import { acceptedName } from '../inventory/refused-name.ts';
import { isShadowed } from '../inventory/server-list.ts';
import { wouldChangeInMoving } from '../inventory/stray-servers.ts';
import { keysOf } from '../masking/keys.ts';
import { intendedServer, lostValues, repairEntry } from '../planning/repair-entry.ts';
import { sseDoubt } from '../planning/start-doubts.ts';
import type { Problem } from '../problem.ts';
import { protectedFolderWarning } from '../runtimes/protected-folder.ts';
import { sameServer } from '../servers/compare.ts';
import { dialectOf, readEntry } from '../servers/read-entry.ts';
import { isBareSwitch } from '../servers/rejection.ts';
import { writeEntry } from '../servers/write-entry.ts';
import { type LocalConnection, prepareConnection, wordsOfConnection } from './connection.ts';
import { aboutEntry, type Diagnosis, diagnosis } from './finding.ts';
import type { CheckLaunch } from './launch-check.ts';
import { commandFault, type LaunchFault, launchFaultsOf, ownFilesOf } from './launch-findings.ts';
import { pluginEntryFindings, skippedAsDuplicate } from './plugin-findings.ts';
import type { RepairOffer } from './repairs.ts';
import { keyFindings, unsetVariable, valueFindings } from './value-findings.ts';

function unreadFindings(entry: Entry, namesakes: readonly Entry[]): Diagnosis[] {
  const { agent, role, why, isReadElsewhere } = entry.file.location;
  const own = namesakes.filter(({ file }) => file.location.agent === agent);
  if (own.some(({ file }) => isLive(file))) return [];
  const reason = role === 'ignored' ? why : 'Another file has taken its place.';
  const problem: Problem = {
    code: 'config-not-read',
    message: `${agent.name} does not read the file that this server is in. ${reason}`,
    hint: 'Add it to the file that is in use.',
  };
  const portable = portableEntry(entry);
  const { read, location } = entry.file;
  const path = [...location.facts.container.at, entry.raw.name];
  const isAtRisk =
    read.ok && wouldChangeInMoving(read.value.document, location.facts, { path, value: entry.raw.value });
  if (!portable.ok || isAtRisk) return [diagnosis(problem, aboutEntry(entry))];
  const isMoved = role === 'ignored' && !isReadElsewhere;
  const offer: RepairOffer = {
    label: `${isMoved ? 'Move' : 'Add'} it to the right file`,
    repair: { kind: 'move', at: entry.ref },
    // Left out of “Repair all” if the entry may have been left on purpose, its name is taken, or it would put a secret
    // into a shared file.
    isOptional: !isMoved || own.length > 1 || (isShared(entry.file) && keysOf(portable.value.server).length > 0),
  };
  return [diagnosis(problem, aboutEntry(entry), offer)];
}

function reshaped({ file, raw }: Entry): Data | undefined {
  const value = repairEntry(file, raw.name, raw.value, { kind: 'shape' });
  return sameData(value, raw.value) ? undefined : value;
}

function shapeOffer(entry: Entry): RepairOffer | undefined {
  const repair = { kind: 'repair-entry', at: entry.ref, fault: { kind: 'shape' } } as const;
  return reshaped(entry) === undefined ? undefined : { label: 'Correct it', repair };
}

function rejectedFinding(entry: Entry, why: string): Diagnosis {
  const { agent, facts } = entry.file.location;
  const meant = intendedServer(entry.raw.name, entry.raw.value);
  const written = meant && writeEntry(agent, facts, meant);
  // The agent does not read a project's file until the folder is trusted.
  const isUnread = isShared(entry.file) && entry.block?.kind === 'trust';
  const isAssumed = isUnread || (entry.server !== undefined && facts.rules?.isAssumed);
  const reach = alsoStops(entry);
  const others = reach === 'agent' ? `all of ${agent.name}’s servers` : 'the other servers of this file too';
  const subject =
    entry.loaded && !facts.rules?.takesBareSwitch
      ? 'Merged with the other entries of its name, the entry'
      : 'The entry';
  const stops = reach ? ` That ${facts.rules?.isAssumed ? 'may stop' : 'stops'} ${others}.` : '';
  const isNestedList = entry.raw.name === facts.container.at.at(-1) && !meant;
  const usual = isNestedList ? 'Move those servers out of it, one level up.' : 'Correct the entry, or remove it.';
  const ofShape = written && !written.ok ? written.problem.hint : usual;
  const hint = entry.breakingVariable ? 'Put the value in the entry, or use forward slashes in the path.' : ofShape;
  const problem: Problem = { code: 'wrong-shape', message: `${subject} ${why}.${stops}`, hint };
  return diagnosis(problem, { ...aboutEntry(entry), severity: isAssumed ? 'warning' : 'error' }, shapeOffer(entry));
}

function shapeFindings(entry: Entry): Diagnosis[] {
  const { file, raw, server, disabled } = entry;
  // An entry that only switches another needs no command.
  const isOnlySwitch = (isBareSwitch(file.location, raw.value) || disabled) && !intendedServer(raw.name, raw.value);
  const why = isOnlySwitch && !alsoStops(entry) ? undefined : rejectionOf(entry);
  if (why) return [rejectedFinding(entry, why)];
  const lost = lostValues(raw.name, raw.value, server);
  if (!lost) return [];
  const message = `The entry has its ${lost} under a key that ${file.location.agent.name} ignores, so the server does not get them.`;
  const problem: Problem = { code: 'wrong-shape', message, hint: 'Put them where this agent looks.' };
  return [diagnosis(problem, aboutEntry(entry), shapeOffer(entry))];
}

function renameOffer(entry: Entry): RepairOffer | undefined {
  const { block, file, server } = entry;
  const name = block?.kind === 'name' && server ? acceptedName(entry) : undefined;
  if (name === undefined || hasServer(file, name)) return undefined;
  // An agent that only may refuse the name may also be using the server, with rules that name it.
  return { label: `Rename it to ${name}`, repair: { kind: 'rename', at: entry.ref }, isOptional: block?.isAssumed };
}

function shadowedProblem({ file }: Entry, winner: Entry): Problem {
  const subject = `${winner.file.project === undefined ? '' : 'In this project, '}${file.location.agent.name}`;
  const other = `the server of this name in ${winner.ref.path}${winner.file.location.isLocal ? ' (the private one)' : ''}`;
  const [message, hint] = winner.loaded
    ? [
        `${subject} merges this entry with ${other}.`,
        'Where both have a setting, that one wins. The rest of this one still counts.',
      ]
    : [`${subject} uses ${other}, and not this one.`, 'A change to this entry has no effect there.'];
  return { code: 'server-shadowed', message, hint };
}

/** Why a valid entry is not used: it is blocked, or another one wins. A fault in a neighbour is reported elsewhere. */
function notInUseFindings(entry: Entry): Diagnosis[] {
  const { block, overriddenBy, file } = entry;
  const about = aboutEntry(entry);
  const found: Diagnosis[] = [];
  if (block && block.kind !== 'neighbour' && !entry.disabled)
    found.push(
      diagnosis(block.problem, { ...about, severity: block.isAssumed ? 'warning' : undefined }, renameOffer(entry)),
    );
  // In a successor, the same server is usually there for the other agents that read it.
  const isForOthers = file.location.successor && sameServer(entry.server, overriddenBy?.server);
  if (overriddenBy && isShadowed(entry) && !isForOthers)
    found.push(diagnosis(shadowedProblem(entry, overriddenBy), about));
  return found;
}

/** Only information where the server can start without the folder, as one that is given it to work on. */
function protectedFolderFindings(host: ReadHost, entry: Entry, connection: LocalConnection): Diagnosis[] {
  if (host.platform !== 'darwin') return [];
  const ofOwnFiles = protectedFolderWarning(host, ownFilesOf(connection), entry.file.project);
  const problem = ofOwnFiles ?? protectedFolderWarning(host, wordsOfConnection(entry, connection), entry.file.project);
  return problem ? [diagnosis(problem, { ...aboutEntry(entry), severity: ofOwnFiles ? 'warning' : 'info' })] : [];
}

/** The bridge is a download, and a Streamable HTTP address is the better cure, so “Repair all” leaves it out. */
function sseFindings(entry: Entry): Diagnosis[] {
  const { file, raw, ref } = asLoaded(entry);
  const problem = sseDoubt(file, raw.name, raw.value);
  if (!problem) return [];
  const canBridge = file.project === undefined && !entry.loaded && portableEntry(entry).ok;
  const offer: RepairOffer = {
    label: 'Connect through a bridge',
    repair: { kind: 'bridge', at: ref },
    isOptional: true,
  };
  return [diagnosis(problem, aboutEntry(entry), canBridge ? offer : undefined)];
}

function keychainFindings(entry: Entry, severity?: 'info'): Diagnosis[] {
  const { keyProblem, ref } = entry;
  const offer: RepairOffer = { label: 'Put the launcher back', repair: { kind: 'key-launcher', at: ref } };
  return keyProblem
    ? [
        diagnosis(
          keyProblem,
          { ...aboutEntry(entry), severity },
          keyProblem.code === 'launcher-missing' ? offer : undefined,
        ),
      ]
    : [];
}

async function startFindings(host: ReadHost, check: CheckLaunch, entry: Entry): Promise<Diagnosis[]> {
  const prepared = prepareConnection(host, entry);
  const { server } = asLoaded(entry);
  if (!prepared || !server) return [];
  const about = aboutEntry(entry);
  const found = [
    ...valueFindings(host, entry, server, about),
    ...keychainFindings(entry),
    ...prepared.unset.map((name) => diagnosis(unsetVariable(name), about)),
  ];
  const { connection } = prepared;
  if (connection.transport !== 'stdio') return [...sseFindings(entry), ...found];
  const isOpen = /\$[{A-Z]|\{(env|file):/.test(
    connection.command + (connection.args[0] ?? '') + (connection.folder ?? ''),
  );
  if (isOpen && (prepared.needsAgent || prepared.unset.length > 0)) return found;
  // A path that is still a placeholder is not missing.
  const isPlaceholder = found.some(({ finding }) => finding.code === 'placeholder-unfilled');
  const isOfMissingPath = ({ problem }: LaunchFault): boolean =>
    ['command-not-found', 'script-not-found', 'folder-not-found'].includes(problem.code);
  const faults = (await launchFaultsOf(host, check, entry, Object.assign(prepared, { connection })))
    .filter((fault) => !(isPlaceholder && isOfMissingPath(fault) && !fault.problem.runtime))
    // A private entry has taken the place of this one, and can name a runtime that a shared file cannot.
    .filter(({ problem }) => !(problem.runtime && entry.overriddenBy?.file.location.isLocal && isShared(entry.file)))
    .map(({ problem, severity, offer }) =>
      diagnosis(problem, { ...about, severity }, entry.loaded ? undefined : offer),
    );
  const isTold = faults.some(({ finding }) => finding.code === 'protected-folder');
  return [...faults, ...found, ...(isTold ? [] : protectedFolderFindings(host, entry, connection))];
}

/** Of an entry that is off, only a launcher or a runtime that can be got for it is told, as a note. */
async function findingsWhileOff(host: ReadHost, check: CheckLaunch, entry: Entry): Promise<Diagnosis[]> {
  const mayRepair = isLive(entry.file) && !isShared(entry.file) && !entry.block;
  if (mayRepair && entry.keyProblem?.code === 'launcher-missing') return keychainFindings(entry, 'info');
  const prepared = mayRepair ? prepareConnection(host, entry) : undefined;
  if (prepared?.connection.transport !== 'stdio') return [];
  const { problem, offer } = (await commandFault(check, entry, prepared.connection)) ?? {};
  if (!problem || !offer?.downloads) return [];
  const message = `It is switched off, and will need ${problem.code === 'old-node' ? 'a newer ' : ''}${problem.runtime} once it is on.`;
  return [diagnosis({ ...problem, message }, { ...aboutEntry(entry), severity: 'info' }, offer)];
}

/** The repairable faults that show once the entry has its agent's form, so that one “Repair all” is enough. */
async function findingsOnceReshaped(host: ReadHost, check: CheckLaunch, entry: Entry): Promise<Diagnosis[]> {
  const value = reshaped(entry);
  if (value === undefined) return [];
  const { name } = entry.raw;
  const read = readEntry(dialectOf(entry.file.location), name, value);
  const found = await startFindings(host, check, { ...entry, ...read, raw: { name, value } });
  return found.filter(({ repair }) => repair?.kind === 'repair-entry');
}

export async function entryFindings(
  host: ReadHost,
  check: CheckLaunch,
  entry: Entry,
  namesakes: readonly Entry[],
): Promise<Diagnosis[]> {
  if (entry.isInLedger) return findingsWhileOff(host, check, entry);
  if (!isLive(entry.file)) return [...unreadFindings(entry, namesakes), ...(await keyFindings(host, entry))];
  const { plugin } = entry.file.location;
  if (plugin && entry.overriddenBy)
    return [diagnosis(skippedAsDuplicate(entry, entry.overriddenBy), aboutEntry(entry))];
  const shape = shapeFindings(entry);
  const whileOn = shape[0] ? findingsOnceReshaped : startFindings;
  const start = await (entry.disabled ? findingsWhileOff : whileOn)(host, check, entry);
  if (plugin) return pluginEntryFindings(plugin, entry, [...notInUseFindings(entry), ...shape, ...start]);
  const found = [...notInUseFindings(entry), ...shape, ...start, ...(await keyFindings(host, entry))];
  // An administrator's file is never written, and a repair must not take an entry past their rule.
  const mayNotRepair = entry.file.location.isManaged || (entry.block?.kind === 'policy' && !entry.block.isAssumed);
  return mayNotRepair
    ? found.map(({ finding }) => ({ finding: { ...finding, fix: undefined, fixDownloads: undefined } }))
    : found;
}
