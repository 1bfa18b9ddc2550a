// "Check this machine". It changes no file, and starts no server unless told to.

import { type DetectOptions, detectAgents } from '../detect/detect.ts';
import type { Detection } from '../detect/detection.ts';
import { agentsOnWindows } from '../detect/other-side.ts';
import { findRunning, type Running } from '../detect/running.ts';
import { groupBy } from '../group-by.ts';
import { createCommandFinder } from '../host/find-command.ts';
import type { Platform, ReadHost } from '../host/host.ts';
import type { Entry } from '../inventory/entry.ts';
import { checkProject, type InventoryExtent, type InventoryOptions, takeInventory } from '../inventory/inventory.ts';
import { asLoaded } from '../inventory/layers.ts';
import { isLive, type SeenFile } from '../inventory/seen-file.ts';
import { describeEntries, type ListedFile, type ListedServer } from '../inventory/server-list.ts';
import type { Problem } from '../problem.ts';
import { readRecords } from '../store/history-store.ts';
import { VERSION } from '../version.ts';
import { agentFindings, logFindings, restartFindings } from './agent-findings.ts';
import { readLastSeen } from './agent-log.ts';
import { permissionFor, type TrustOptions } from './approval.ts';
import { entryFindings } from './entry-findings.ts';
import { fileFindings, vanishedEntries, vanishedFindings } from './file-findings.ts';
import { type Diagnosis, diagnosis, type Finding, SEVERITIES } from './finding.ts';
import { createLaunchCheck } from './launch-check.ts';
import { recall, remember, type TestMemory } from './test-memory.ts';
import type { TestOptions } from './test-one.ts';
import { type ServerTest, testEach } from './test-servers.ts';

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

/**
 * A checkup, with the unmasked data that never leaves the core. `configured` runs parallel to its servers, and
 * `diagnoses` to its findings.
 */
export interface Examination {
  checkup: Checkup;
  extent: InventoryOptions;
  isShellUnknown?: boolean;
  entries: Entry[];
  diagnoses: Diagnosis[];
  /** The diagnoses that were made without starting a server. */
  staticDiagnoses: Diagnosis[];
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

function testFindings({ problem, state, warnings, agent, name, path, local, cause }: ServerTest): Diagnosis[] {
  const about = { agent, server: name, path, local };
  const failure =
    problem && state !== 'untested'
      ? [diagnosis(problem, state === 'failed' ? { ...about, cause, severity: 'error' } : { ...about, cause })]
      : [];
  return [...failure, ...warnings.map((warning) => diagnosis(warning, about))];
}

/** Adds the remembered test results of its entries to an examination. */
export function withTests(examination: Examination, memory: TestMemory): Examination {
  const tests = examination.entries.flatMap((entry) => recall(memory, entry) ?? []);
  const placeOf = ({ finding }: Diagnosis): string =>
    JSON.stringify([finding.code, finding.agent, finding.server, finding.path, finding.local]);
  const known = new Set(examination.staticDiagnoses.map(placeOf));
  const all = [
    ...examination.staticDiagnoses,
    ...tests.flatMap(testFindings).filter((found) => !known.has(placeOf(found))),
  ];
  const diagnoses = all.sort((a, b) => SEVERITIES.indexOf(a.finding.severity) - SEVERITIES.indexOf(b.finding.severity));
  return {
    ...examination,
    diagnoses,
    checkup: { ...examination.checkup, tests, findings: diagnoses.map(({ finding }) => finding) },
  };
}

/** Whether the agent would try to start this entry. */
export function isStartable(entry: Entry): boolean {
  return isLive(entry.file) && !entry.disabled && !entry.beatenBy && asLoaded(entry).server !== undefined;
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
function filesOfAbsentReaders(files: readonly SeenFile[], agents: readonly Detection[]): Set<SeenFile> {
  const missing = new Set(agents.filter(({ status }) => status === 'missing').map(({ id }) => id));
  const isAbsent = ({ location }: SeenFile): boolean => missing.has(location.agent.id);
  const byPath = [...groupBy(files, ({ location }) => location.path).values()];
  const withPresentReader = byPath.filter((readers) => !readers.every(isAbsent)).flat();
  const ofOtherProgram = files.filter(
    ({ location, read }) => location.facts.container.othersKey && !(read.ok && read.value.entries.length > 0),
  );
  return new Set([...withPresentReader, ...ofOtherProgram].filter(isAbsent));
}

/** What the caller has already found out. */
export interface Known {
  agents?: Promise<Detection[]>;
  /** Problems with the machine itself, such as a login shell that did not answer. */
  problems?: Problem[];
  /** The host has not got the login shell's environment. */
  isShellUnknown?: boolean;
  tests?: TestMemory;
  /** The files to take as repaired. */
  repair?: InventoryExtent['repair'];
}

export async function examine(host: ReadHost, options: CheckupOptions, known: Known = {}): Promise<Examination> {
  const { isShellUnknown, repair, tests: memory = new Map() } = known;
  const project = await checkProject(host, options.project);
  const [agents, inventory, folders, onWindows] = await Promise.all([
    known.agents ?? detectAgents(host, options),
    takeInventory(host, { definitions: options.definitions, agents: options.agents, project, repair }),
    unreadableFolders(host),
    agentsOnWindows(host, options),
  ]);
  const unconcerned = filesOfAbsentReaders(inventory.files, agents);
  const files = inventory.files.filter((file) => !unconcerned.has(file));
  const servers = inventory.servers.filter(({ file }) => !unconcerned.has(file));
  const byName = groupBy(servers, ({ raw }) => raw.name);
  const vanished = vanishedEntries(files);
  // Only Linux shows its processes without a program being run.
  const mayList = options.versionProbe !== false || host.platform === 'linux';
  const [running, lastSeen] = await Promise.all([
    mayList ? findRunning(host, inventory.agents) : new Map<string, Running>(),
    readLastSeen(host, servers),
  ]);
  const history = vanished.length + running.size > 0 ? (await readRecords(host)).records : [];
  const records = history.filter((record) => 'edits' in record);
  const check = createLaunchCheck(host, isShellUnknown);
  const staticDiagnoses = [
    ...(await Promise.all(files.map((file) => fileFindings(file, files)))).flat(),
    ...(
      await Promise.all(servers.map((server) => entryFindings(host, check, server, byName.get(server.raw.name) ?? [])))
    ).flat(),
    ...vanished.flatMap((entry) => vanishedFindings(entry, records)),
    ...servers.flatMap((entry) => logFindings(entry, lastSeen.get(entry))),
    ...files.flatMap((file) => restartFindings(file, running.get(file.ref.agent), records)),
    ...[...onWindows].map(([agent, problem]) => diagnosis(problem, { agent })),
    ...agents.flatMap((agent) => agentFindings(agent, files)),
    ...[...(known.problems ?? []), ...folders, ...inventory.ledger.problems].map((problem) => diagnosis(problem, {})),
  ];
  const listedFiles = files
    .map(({ location: { agent, path, why, role }, read, project: folder }): ListedFile => {
      return {
        agent: agent.id,
        scope: folder === undefined ? 'user' : 'project',
        path,
        why,
        role,
        exists: !read.ok || read.value.bytes !== undefined,
      };
    })
    .filter(({ role, exists }) => exists || role === 'chosen');
  const checkup: Checkup = {
    time: new Date().toISOString(),
    patchbay: VERSION,
    platform: host.platform,
    project,
    agents,
    running: [...running.keys()],
    files: listedFiles,
    servers: describeEntries(servers).map((listed, index) => ({
      ...listed,
      lastSeen: lastSeen.get(servers[index] as Entry),
    })),
    tests: [],
    findings: [],
  };
  const { signal, onStart, onOutput, startTimeoutMs: timeoutMs } = options;
  const targets = servers.filter(
    (target) => isStartable(target) && (options.server ?? target.raw.name) === target.raw.name,
  );
  if (options.startServers) {
    const permission = await permissionFor(host, targets, servers, options);
    remember(memory, await testEach(host, targets, permission, { signal, onStart, onOutput, timeoutMs }));
  }
  const { extent } = inventory;
  return withTests({ checkup, extent, isShellUnknown, entries: servers, staticDiagnoses, diagnoses: [] }, memory);
}

export async function checkMachine(host: ReadHost, options: CheckupOptions = {}): Promise<Checkup> {
  return (await examine(host, options)).checkup;
}
