import { type CatalogOptions, selectAgents } from '../catalog/catalog.ts';
import type { AgentDefinition } from '../catalog/definition.ts';
import { EDITORS, type Extension, listExtensions } from '../catalog/editors.ts';
import { type CommandFinder, createCommandFinder } from '../host/find-command.ts';
import type { ReadHost } from '../host/host.ts';
import type { Problem } from '../problem.ts';
import {
  type Candidate,
  canProbe,
  commandEvidence,
  commandProblems,
  findCandidates,
  probeCandidates,
} from './commands.ts';
import { type Detection, HEURISTICS } from './detection.ts';
import { type DiskEvidence, findDiskEvidence } from './evidence.ts';
import { askLogin, type LoginResult, readStoredLogin } from './login.ts';
import { createProbe, type Probe } from './probe.ts';

export interface DetectOptions extends CatalogOptions {
  /** Ids or aliases. By default, all. */
  agents?: readonly string[];
  /** When false, no command is run, and no agent can be `runnable`. */
  versionProbe?: boolean;
  /** `commands` also runs agents' own status commands, which have side effects. */
  authProbe?: 'files' | 'commands';
  /** The time limit for each command. */
  timeoutMs?: number;
  /** Stops the commands, and rejects the call. */
  signal?: AbortSignal;
  /** Called with all agents once the disk has been read, and again whenever a command answers. */
  onProgress?(agents: Detection[]): void;
}

// Gemini CLI has taken 8 seconds to print its version on a busy machine.
const DEFAULT_PROBE_TIMEOUT_MS = 15_000;

interface AgentEvidence {
  agent: AgentDefinition;
  disk: DiskEvidence;
  candidates: Candidate[];
  login: LoginResult;
}

type Conclusion = Pick<Detection, 'status' | 'detectedBy' | 'version' | 'evidence'>;

/** The one place that sets status, evidence and `detectedBy`, so that they cannot disagree. */
function conclude({ disk, candidates }: AgentEvidence): Conclusion {
  const evidence = [...commandEvidence(candidates), ...disk.evidence];
  const [strongest] = evidence.sort((a, b) => HEURISTICS.indexOf(a.heuristic) - HEURISTICS.indexOf(b.heuristic));
  if (!strongest) return { status: disk.problems.length > 0 ? 'unknown' : 'missing', evidence };
  const answered = candidates.some((candidate) => candidate.answer);
  // When the command has answered, show its version and not that of an app or an extension.
  const version = evidence.find((item) => item.version && (!answered || item.heuristic === 'binary'))?.version;
  return { status: answered ? 'runnable' : 'found', detectedBy: strongest.heuristic, version, evidence };
}

function describe(found: AgentEvidence, probeProblems: Problem[] = []): Detection {
  const { agent, disk, candidates, login } = found;
  const conclusion = conclude(found);
  const commandsNotFound = (agent.commands ?? [])
    .filter((rule) => !candidates.some((candidate) => candidate.rule === rule))
    .map((rule) => `the command ${rule.name}`);
  const otherPrograms = candidates
    .filter((candidate) => !candidate.isAgent)
    .map(({ match }) => `${match.path}, which may be another program of that name`);
  // Report a login only for an agent that was found. A key in the environment or a shared login file does not show that
  // it is installed.
  const { auth, problems } = conclusion.evidence.length > 0 ? login : { auth: undefined, problems: [] };
  return {
    id: agent.id,
    name: agent.name,
    ...conclusion,
    auth: auth ?? { state: 'unknown' },
    problems: [...disk.problems, ...probeProblems, ...problems],
    searched: [...commandsNotFound, ...otherPrograms, ...disk.searched],
  };
}

async function lookOnDisk(
  host: ReadHost,
  finder: CommandFinder,
  extensions: Extension[],
  definition: AgentDefinition,
): Promise<AgentEvidence> {
  const agent = { ...definition, home: (await definition.movedHome?.(host)) ?? definition.home };
  const disk = await findDiskEvidence(host, agent, extensions);
  const candidates = await findCandidates(host, finder, agent, disk.evidence.length > 0);
  disk.problems.push(...commandProblems(finder, agent));
  const isAbsent = candidates.length + disk.evidence.length === 0;
  return { agent, disk, candidates, login: isAbsent ? { problems: [] } : await readStoredLogin(host, agent) };
}

async function askCommands(probe: Probe, found: AgentEvidence, askStatus: boolean): Promise<Detection> {
  const { candidates, problems } = await probeCandidates(probe, found.candidates);
  const status = askStatus ? found.agent.login?.status : undefined;
  const runnable = candidates.find(({ rule, answer }) => answer && rule.name === status?.command);
  const asked = status && runnable ? await askLogin(probe, status, runnable.match) : { problems: [] };
  const login = { auth: asked.auth ?? found.login.auth, problems: [...asked.problems, ...found.login.problems] };
  return describe({ ...found, candidates, login }, problems);
}

/** Returns one result per agent. A failed check becomes a problem of that agent, and does not stop the others. */
export async function detectAgents(host: ReadHost, options: DetectOptions = {}): Promise<Detection[]> {
  const { signal, timeoutMs = DEFAULT_PROBE_TIMEOUT_MS, versionProbe = true } = options;
  const agents = selectAgents(options);
  signal?.throwIfAborted();
  const finder = createCommandFinder(host);
  const extensions = (await Promise.all(EDITORS.map((editor) => listExtensions(host, editor)))).flat();
  const onDisk = await Promise.all(agents.map((agent) => lookOnDisk(host, finder, extensions, agent)));
  signal?.throwIfAborted();

  const willAsk = ({ candidates }: AgentEvidence): boolean => versionProbe && candidates.some(canProbe);
  const results = onDisk.map((found) => ({ ...describe(found), ...(willAsk(found) && { pending: true }) }));
  options.onProgress?.([...results]);

  const probe = createProbe(host, finder, { timeoutMs, signal });
  await Promise.all(
    onDisk.map(async (found, index) => {
      if (!willAsk(found)) return;
      results[index] = await askCommands(probe, found, options.authProbe === 'commands');
      if (!signal?.aborted) options.onProgress?.([...results]);
    }),
  );
  signal?.throwIfAborted();
  return results;
}

/** What `authProbe: 'commands'` would run, to show before asking for it. */
export function listStatusCommands(
  options?: CatalogOptions,
): { id: string; name: string; command: string; sideEffects: string[] }[] {
  return selectAgents(options).flatMap(({ id, name, login }) => {
    const status = login?.status;
    return status
      ? [{ id, name, command: [status.command, ...status.args].join(' '), sideEffects: [...status.sideEffects] }]
      : [];
  });
}
