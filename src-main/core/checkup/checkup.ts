// "Check this machine". It changes no file, and starts no server unless told to.

import { type DetectOptions, detectAgents } from '../detect/detect.ts';
import type { Detection } from '../detect/detection.ts';
import { groupBy } from '../group-by.ts';
import { createCommandFinder } from '../host/find-command.ts';
import type { Platform, ReadHost } from '../host/host.ts';
import type { Configured } from '../inventory/configured.ts';
import { checkProject, type InventoryOptions, takeInventory } from '../inventory/inventory.ts';
import { isLive, type SeenFile } from '../inventory/seen-file.ts';
import { describeConfigured, type ListedFile, type ListedServer } from '../inventory/server-list.ts';
import type { Problem } from '../problem.ts';
import { readRecords } from '../store/history-store.ts';
import { VERSION } from '../version.ts';
import { entryFindings } from './entry-findings.ts';
import { agentFindings, fileFindings, vanishedEntries, vanishedFindings } from './file-findings.ts';
import { type Diagnosis, diagnosis, type Finding, SEVERITIES } from './finding.ts';
import { createLaunchCheck } from './launch-check.ts';
import { type ServerTest, type TestOptions, testConfigured } from './test-servers.ts';

/** Masked throughout. */
export interface Checkup {
  time: string;
  patchbay: string;
  platform: Platform;
  project?: string;
  agents: Detection[];
  files: ListedFile[];
  servers: ListedServer[];
  /** Only of servers that were started. */
  tests: ServerTest[];
  /** Worst first. */
  findings: Finding[];
}

/** A checkup with what stays in the core: `configured` goes with its servers, `diagnoses` with its findings. */
export interface Examination {
  checkup: Checkup;
  extent: InventoryOptions;
  configured: Configured[];
  diagnoses: Diagnosis[];
  /** The diagnoses that do not come from a test. */
  standing: Diagnosis[];
}

export interface CheckupOptions extends DetectOptions, InventoryOptions {
  /** Starts every server that is switched on. */
  startServers?: boolean;
  /** With `startServers`: only the server of this name. */
  server?: string;
  /** For each server's start. */
  startTimeoutMs?: number;
  onStart?: TestOptions['onStart'];
}

function testFindings({ problem, state, warnings, agent, name, path, local }: ServerTest): Diagnosis[] {
  const about = { agent, server: name, path, local };
  const failure =
    problem && state !== 'untested'
      ? [diagnosis(problem, state === 'failed' ? { ...about, severity: 'error' } : about)]
      : [];
  return [...failure, ...warnings.map((warning) => diagnosis(warning, about))];
}

/** Adds the results of tests, in place of earlier ones for the same entries. */
export function withTests(examination: Examination, fresh: readonly ServerTest[]): Examination {
  const keyOf = ({ agent, path, local, name, launch }: ServerTest): string =>
    JSON.stringify([agent, path, local, name, launch]);
  const tests = [...new Map([...examination.checkup.tests, ...fresh].map((test) => [keyOf(test), test])).values()];
  const placeOf = ({ finding }: Diagnosis): string =>
    JSON.stringify([finding.code, finding.agent, finding.server, finding.path, finding.local]);
  const known = new Set(examination.standing.map(placeOf));
  const all = [...examination.standing, ...tests.flatMap(testFindings).filter((found) => !known.has(placeOf(found)))];
  const diagnoses = all.sort((a, b) => SEVERITIES.indexOf(a.finding.severity) - SEVERITIES.indexOf(b.finding.severity));
  return {
    ...examination,
    diagnoses,
    checkup: { ...examination.checkup, tests, findings: diagnoses.map(({ finding }) => finding) },
  };
}

function isStartable({ file, disabled, server }: Configured): boolean {
  return isLive(file) && !disabled && server !== undefined;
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

/** Several agents read some project files. What one that is not here would make of such a file is beside the point. */
function filesOfAbsentReaders(files: readonly SeenFile[], agents: readonly Detection[]): Set<SeenFile> {
  const missing = new Set(agents.filter(({ status }) => status === 'missing').map(({ id }) => id));
  const isAbsent = ({ location }: SeenFile): boolean => missing.has(location.agent.id);
  const shared = [...groupBy(files, ({ location }) => location.path).values()];
  return new Set(shared.flatMap((readers) => (readers.every(isAbsent) ? [] : readers.filter(isAbsent))));
}

/** `known` is what the caller has already found out: the agents, and problems with the machine. */
export async function examine(
  host: ReadHost,
  options: CheckupOptions,
  known: { agents?: Promise<Detection[]>; problems?: Problem[] } = {},
): Promise<Examination> {
  const project = await checkProject(host, options.project);
  const [agents, inventory, folders] = await Promise.all([
    known.agents ?? detectAgents(host, options),
    takeInventory(host, { definitions: options.definitions, agents: options.agents, project }),
    unreadableFolders(host),
  ]);
  const unconcerned = filesOfAbsentReaders(inventory.files, agents);
  const files = inventory.files.filter((file) => !unconcerned.has(file));
  const servers = inventory.servers.filter(({ file }) => !unconcerned.has(file));
  const byName = groupBy(servers, ({ entry }) => entry.name);
  const vanished = vanishedEntries(files);
  const records = vanished.length > 0 ? (await readRecords(host)).records : [];
  const check = createLaunchCheck(host);
  const standing = [
    ...files.flatMap(fileFindings),
    ...(
      await Promise.all(
        servers.map((server) => entryFindings(host, check, server, byName.get(server.entry.name) ?? [])),
      )
    ).flat(),
    ...vanished.flatMap((entry) => vanishedFindings(entry, records)),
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
    files: listedFiles,
    servers: describeConfigured(servers),
    tests: [],
    findings: [],
  };
  const { signal, onStart, startTimeoutMs: timeoutMs } = options;
  const targets = servers.filter(
    (target) => isStartable(target) && (options.server ?? target.entry.name) === target.entry.name,
  );
  const tests = options.startServers ? await testConfigured(host, targets, { signal, onStart, timeoutMs }) : [];
  return withTests({ checkup, extent: inventory.extent, configured: servers, standing, diagnoses: [] }, tests);
}

export async function checkMachine(host: ReadHost, options: CheckupOptions = {}): Promise<Checkup> {
  return (await examine(host, options)).checkup;
}
