// Finds an agent's commands, and tells them from other programs of the same name.
import type { AgentDefinition, CommandRule } from '../catalog/definition.ts';
import { groupBy } from '../group-by.ts';
import type { CommandFinder, CommandMatch } from '../host/find-command.ts';
import type { ReadHost } from '../host/host.ts';
import { findAll } from '../host/path-template.ts';
import { programFor } from '../host/windows-shim.ts';
import type { Problem } from '../problem.ts';
import type { Evidence } from './detection.ts';
import { cannotInspect } from './evidence.ts';
import { type Probe, probeProblem } from './probe.ts';
import { versionFromOutput } from './version.ts';

export interface Candidate {
  rule: CommandRule;
  match: CommandMatch;
  /** Whether the command is taken to be the agent's, on the evidence so far. */
  isAgent: boolean;
  /** Other programs have the same name, and this one counts only because the agent has other evidence. */
  presumed?: boolean;
  /** Set once the command has answered a version probe as this agent. */
  answer?: { version?: string };
}

export async function findCandidates(
  host: ReadHost,
  finder: CommandFinder,
  agent: AgentDefinition,
  hasOtherEvidence: boolean,
): Promise<Candidate[]> {
  const folders = await findAll(host, agent.commandFolders ?? [], agent);
  const perRule = (agent.commands ?? []).map(async (rule) => {
    const matches = (await finder.find(rule.name, folders)).filter(({ path }) => !rule.except?.test(path));
    const candidates = matches.map(async (match): Promise<Candidate> => {
      if (!rule.shared) return { rule, match, isAgent: true };
      const program = await programFor(host, finder, match.path);
      const paths = [match.realPath, program?.file ?? '', ...(program?.args ?? [])];
      const isAgentPath = paths.some((place) => rule.shared?.realPath?.test(place));
      return { rule, match, isAgent: isAgentPath || hasOtherEvidence, presumed: !isAgentPath && hasOtherEvidence };
    });
    return Promise.all(candidates);
  });
  return (await Promise.all(perRule)).flat();
}

/** Problems for commands that exist but could not be inspected. Call it after `findCandidates`. */
export function commandProblems(finder: CommandFinder, agent: AgentDefinition): Problem[] {
  return (agent.commands ?? [])
    .filter((rule) => !rule.shared)
    .flatMap((rule) => (finder.faults.get(rule.name) ?? []).filter(({ path }) => !rule.except?.test(path)))
    .map(({ path, code }) => cannotInspect(path, code));
}

export function canProbe({ rule, isAgent }: Candidate): boolean {
  return rule.version !== undefined && (isAgent || rule.version.expect !== undefined);
}

/** Tries each candidate until one answers as this agent. A timeout ends the search, to keep the deadline. */
export async function probeCandidates(
  probe: Probe,
  found: readonly Candidate[],
): Promise<{ candidates: Candidate[]; problems: Problem[] }> {
  const candidates = [...found];
  const problems: Problem[] = [];
  for (const [index, candidate] of found.entries()) {
    const { version } = candidate.rule;
    if (!version || !canProbe(candidate)) continue;
    const result = await probe(candidate.match, version);
    const answer = 'fault' in result ? undefined : versionFromOutput(result);
    if (!answer) {
      if (candidate.isAgent) problems.push(probeProblem('version', candidate.match.path, result));
      if ('fault' in result && result.fault === 'timed-out') break;
      continue;
    }
    const matches = (version.expect?.test(answer.output) ?? true) && !version.reject?.test(answer.output);
    candidates[index] = { ...candidate, isAgent: matches, answer: matches ? { version: answer.number } : undefined };
    if (matches) break;
  }
  // Once one command has answered as the agent, other commands of that name are no longer presumed to be it.
  const answered = candidates.find(({ answer }) => answer);
  const isOtherProgram = (other: Candidate): boolean =>
    other !== answered && other.rule === answered?.rule && other.presumed === true;
  return {
    candidates: candidates.map((other) => (isOtherProgram(other) ? { ...other, isAgent: false } : other)),
    problems,
  };
}

export function commandEvidence(candidates: readonly Candidate[]): Evidence[] {
  const counted = candidates.filter((candidate) => candidate.isAgent);
  return [...groupBy(counted, ({ match }) => match.realPath).values()].map((same) => {
    const { path, onPath } = same[0].match;
    return { heuristic: 'binary', path, onPath, version: same.find(({ answer }) => answer)?.answer?.version };
  });
}
