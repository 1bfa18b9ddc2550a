// Finds what is wrong with the agents and their servers. It changes no file, and starts no server unless told to.

import { selectAgents } from '../catalog/catalog.ts';
import { type DetectOptions, detectAgents } from '../detect/detect.ts';
import type { Detection } from '../detect/detection.ts';
import { findRunning, type Running } from '../detect/running.ts';
import { agentsOnWindows } from '../detect/wsl.ts';
import { groupBy } from '../group-by.ts';
import { createCommandFinder } from '../host/find-command.ts';
import type { Platform, ReadHost } from '../host/host.ts';
import type { Entry } from '../inventory/entry.ts';
import { type EntryList, isLive } from '../inventory/entry-list.ts';
import { type Inventory, type InventoryOptions, type InventoryQuery, takeInventory } from '../inventory/inventory.ts';
import { asLoaded } from '../inventory/layers.ts';
import { checkProject } from '../inventory/project-folder.ts';
import { describeEntries, type ListedFile, type ListedServer } from '../inventory/server-list.ts';
import type { Problem } from '../problem.ts';
import { SEVERITIES } from '../problem-codes.ts';
import { readRecords } from '../store/history-store.ts';
import { VERSION } from '../version.ts';
import { afterStarts } from './after-start.ts';
import { agentFindings, logFindings, restartFindings } from './agent-findings.ts';
import { readLastSeen } from './agent-log.ts';
import { permissionFor, type TrustOptions } from './approval.ts';
import { borrowedKeyFindings } from './borrowed-keys.ts';
import { entryFindings } from './entry-findings.ts';
import { fileFindings, ruleFileFindings, vanishedEntries, vanishedFindings } from './file-findings.ts';
import { type Diagnosis, diagnosis, entryKey, type Finding } from './finding.ts';
import { createLaunchCheck } from './launch-check.ts';
import { pluginIndexFindings } from './plugin-findings.ts';
import type { ServerTest } from './server-test.ts';
import { recall, type TestMemory } from './test-memory.ts';
import type { TestOptions } from './test-one.ts';
import { testEach } from './test-servers.ts';

/** Masked throughout. */
export interface Checkup {
  time: string;
  patchbay: string;
  platform: Platform;
  project?: string;
  /** What the person who made a report called it. */
  label?: string;
  agents: Detection[];
  /** The ids of the agents that are running. */
  running?: string[];
  files: ListedFile[];
  servers: ListedServer[];
  /** Only of servers that were started. */
  tests: ServerTest[];
  /** Worst first. */
  findings: Finding[];
}

/** A checkup, with the unmasked data behind it, which never leaves the core. */
export interface Examination {
  checkup: Checkup;
  inventory: Inventory;
  isShellUnknown?: boolean;
  /** In the order of the checkup's servers. */
  entries: Entry[];
  /** In the order of its findings. */
  diagnoses: Diagnosis[];
  tests: ReadonlyMap<Entry, ServerTest>;
}

export interface CheckupOptions extends DetectOptions, InventoryOptions, TrustOptions {
  /** Starts every server that is switched on. A project's needs an agent's approval, or `trustProject`. */
  startServers?: boolean;
  /** With `startServers`: only the server of this name. */
  server?: string;
  /** For each server's start. */
  startTimeoutMs?: number;
  onStart?: TestOptions['onStart'];
  onOutput?: TestOptions['onOutput'];
}

function testFindings([{ block }, test]: [Entry, ServerTest]): Diagnosis[] {
  const { problem, state, agent, name, path, local, project, cause } = test;
  // The files' findings have the agent's objection to the entry, and a start proves nothing about that.
  const warnings = test.warnings.filter(({ code }) => code !== block?.problem.code);
  const about = { agent, server: name, path, local, project };
  const severity = state === 'failed' ? 'error' : undefined;
  const failure = problem && state !== 'untested' ? [diagnosis(problem, { ...about, cause, severity })] : [];
  const asFinding = (warning: Problem): Diagnosis => {
    const found = diagnosis(warning, about);
    // A server that started has disproved the doubt, which must not become an error.
    const isDisproved = state === 'working' && found.finding.severity === 'error';
    return isDisproved ? diagnosis(warning, { ...about, severity: 'warning' }) : found;
  };
  return [...failure, ...warnings.map(asFinding)];
}

/** Worst first. A fault that both the files and a test show is listed once, with the worse severity. */
function withTestFindings(fromFiles: readonly Diagnosis[], tests: ReadonlyMap<Entry, ServerTest>): Diagnosis[] {
  const keyOf = ({ finding }: Diagnosis): string => finding.code + entryKey(finding, finding.server);
  const fromTests = [...tests].flatMap(testFindings);
  const known = new Set(fromFiles.map(keyOf));
  const proven = new Set(fromTests.filter(({ finding }) => finding.severity === 'error').map(keyOf));
  const rankOf = ({ finding }: Diagnosis): number => SEVERITIES.indexOf(finding.severity);
  return [
    ...fromFiles.map(
      (found): Diagnosis =>
        proven.has(keyOf(found)) ? { ...found, finding: { ...found.finding, severity: 'error' } } : found,
    ),
    ...fromTests.filter((found) => !known.has(keyOf(found))),
  ].sort((a, b) => rankOf(a) - rankOf(b));
}

/** Whether the agent would try to start this entry. */
export function isStartable(entry: Entry): boolean {
  return isLive(entry.file) && !entry.disabled && !entry.overriddenBy && asLoaded(entry).server !== undefined;
}

async function unreadableFolders(host: ReadHost): Promise<Problem[]> {
  const finder = createCommandFinder(host);
  await finder.find('node');
  return [...finder.unreadable].map((path) => ({
    code: 'folder-unreadable',
    message: `The folder ${path} could not be searched for commands.`,
    hint: 'Check its permissions, or take it off your PATH.',
    path,
  }));
}

/** Skips a shared file for agents that are not installed. */
function filesOfAbsentReaders(files: readonly EntryList[], agents: readonly Detection[]): Set<EntryList> {
  const missing = new Set(agents.filter(({ status }) => status === 'missing').map(({ id }) => id));
  const isAbsent = ({ location }: EntryList): boolean => missing.has(location.agent.id);
  const byPath = [...groupBy(files, ({ location }) => location.path).values()];
  const withPresentReader = byPath.filter((readers) => !readers.every(isAbsent)).flat();
  const ofOtherProgram = files.filter(
    ({ location, read }) => location.facts.container.othersKey && !(read.ok && read.value.entries.length > 0),
  );
  return new Set([...withPresentReader, ...ofOtherProgram].filter(isAbsent));
}

/** Only Linux shows its processes without a program being run, so elsewhere `versionProbe: false` gives none. */
export async function runningAgents(host: ReadHost, options: DetectOptions): Promise<Map<string, Running>> {
  const mayList = options.versionProbe !== false || host.platform === 'linux';
  return mayList ? findRunning(host, selectAgents(options)) : new Map();
}

async function startServers(
  host: ReadHost,
  entries: readonly Entry[],
  options: CheckupOptions,
): Promise<Map<Entry, ServerTest>> {
  const { signal, onStart, onOutput, startTimeoutMs: timeoutMs } = options;
  const targets = entries.filter(
    (entry) => isStartable(entry) && (options.server ?? entry.raw.name) === entry.raw.name,
  );
  const permission = await permissionFor(host, targets, entries, options);
  return testEach(host, targets, permission, { signal, onStart, onOutput, timeoutMs });
}

function describeFile({ location: { agent, path, why, role }, read, project }: EntryList): ListedFile {
  const exists = !read.ok || read.value.bytes !== undefined;
  return { agent: agent.id, scope: project === undefined ? 'user' : 'project', path, why, role, exists };
}

/** What the caller has already found out. */
export interface Known {
  agents?: Detection[];
  running?: ReadonlyMap<string, Running>;
  /** Problems with the machine itself, such as a login shell that did not answer. */
  problems?: Problem[];
  /** The host has not got the login shell's environment. */
  isShellUnknown?: boolean;
  tests?: TestMemory;
  /** The files to take as repaired. */
  repair?: InventoryQuery['repair'];
}

export async function examine(host: ReadHost, options: CheckupOptions, known: Known = {}): Promise<Examination> {
  const { isShellUnknown, repair, tests: memory = new Map() } = known;
  const { definitions, everywhere } = options;
  const project = await checkProject(host, options.project);
  const [agents, inventory, folders, onWindows] = await Promise.all([
    known.agents ?? detectAgents(host, options),
    takeInventory(host, {
      definitions,
      agents: options.agents,
      project,
      repair,
      everywhere,
      detected: known.agents,
      readsKeys: true,
    }),
    unreadableFolders(host),
    agentsOnWindows(host, options),
  ]);
  const skipped = filesOfAbsentReaders(inventory.files, agents);
  const files = inventory.files.filter((file) => !skipped.has(file));
  const servers = inventory.servers.filter(({ file }) => !skipped.has(file));
  const byName = groupBy(servers, ({ raw }) => raw.name);
  const vanished = vanishedEntries(files);
  const [running, lastSeen] = await Promise.all([
    known.running ?? runningAgents(host, options),
    readLastSeen(
      host,
      servers.filter(({ file, seenFrom }) => seenFrom === project && !file.location.plugin),
    ),
  ]);
  const history = vanished.length + running.size > 0 ? (await readRecords(host)).records : [];
  const records = history.filter((record) => 'edits' in record);
  const check = createLaunchCheck(host, isShellUnknown);
  const fromFiles = [
    ...(await Promise.all(files.map((file) => fileFindings(file, files)))).flat(),
    ...(await Promise.all(inventory.ruleLists.map((list) => ruleFileFindings(list, inventory.files)))).flat(),
    ...(
      await Promise.all(servers.map((server) => entryFindings(host, check, server, byName.get(server.raw.name) ?? [])))
    ).flat(),
    ...(await Promise.all(servers.map((server) => borrowedKeyFindings(host, inventory, server)))).flat(),
    ...vanished.flatMap((entry) => vanishedFindings(entry, records)),
    ...servers.flatMap((entry) => logFindings(host, entry, lastSeen.get(entry))),
    ...files.flatMap((file) => restartFindings(file, running.get(file.ref.agent), records)),
    ...[...onWindows].map(([agent, problem]) => diagnosis(problem, { agent })),
    ...agents.flatMap((agent) => agentFindings(agent, files)),
    ...(await Promise.all(inventory.agents.map((agent) => pluginIndexFindings(host, agent)))).flat(),
    ...[...(known.problems ?? []), ...folders, ...inventory.ledger.problems].map((problem) => diagnosis(problem, {})),
  ];
  const tests = await (options.startServers ? startServers(host, servers, options) : recall(host, memory, servers));
  // A project that was only looked into once waits for trust for ever, which is no problem until the user turns to it.
  const matters = ({ finding: { code } }: Diagnosis): boolean =>
    !everywhere || (code !== 'folder-not-trusted' && code !== 'approval-pending');
  const diagnoses = afterStarts(host, withTestFindings(fromFiles.filter(matters), tests), tests);
  const checkup: Checkup = {
    time: new Date().toISOString(),
    patchbay: VERSION,
    platform: host.platform,
    project,
    agents,
    running: [...running.keys()],
    files: files
      .map(describeFile)
      .filter(({ role, exists, scope }) => exists || (role === 'chosen' && !(everywhere && scope === 'project'))),
    servers: describeEntries(servers).map((listed, index) => ({
      ...listed,
      lastSeen: lastSeen.get(servers[index] as Entry),
    })),
    tests: [...tests.values()],
    findings: diagnoses.map(({ finding }) => finding),
  };
  return { checkup, inventory, isShellUnknown, entries: servers, diagnoses, tests };
}

export async function checkMachine(host: ReadHost, options: CheckupOptions = {}): Promise<Checkup> {
  return (await examine(host, options)).checkup;
}
