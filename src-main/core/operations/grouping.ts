// What several agents have in common, so that a person reads it once: the same change, and what is left to do.
import type { AgentResult } from '../applying/results.ts';
import { listAgents } from '../catalog/catalog.ts';
import type { Data } from '../formats/data.ts';
import { groupBy } from '../group-by.ts';
import { isOffInEntry } from '../inventory/entry.ts';
import { type Plan, privateDataOf, type Step } from '../planning/step.ts';
import { exactIdentity } from '../servers/compare.ts';
import { readLimits } from '../servers/limits.ts';
import { type AgentFile, dialectOf, readEntry } from '../servers/read-entry.ts';
import { namedValuesOf } from '../servers/server.ts';
import { listOf } from '../words.ts';

/** A sentence on what is left to do, and the ids of the agents that it is for. */
export interface NextStep {
  text: string;
  agents: string[];
}

/** Steps that make the same change, so that the first one's diff can stand for all. */
export interface StepGroup {
  /** Their places in the plan's steps. */
  indexes: number[];
  /** The notes of all their diffs, each once. One that holds for only some of the agents names them. */
  notes: string[];
}

/** An undo is planned from history alone, so its entries are read as the catalog's agent reads its usual file. */
function readerOf(step: Step): AgentFile | undefined {
  const agent = listAgents().find(({ id }) => id === step.agents[0]);
  return privateDataOf(step).entries?.[0]?.file.location ?? (agent?.mcp && { agent, facts: agent.mcp.file });
}

/** An entry without its agent's spelling. One that cannot be read as a server is compared as it is written. */
function meaningOf(reader: AgentFile | undefined, entry: Data | undefined, hasValues: boolean): unknown {
  const read = reader && readEntry(dialectOf(reader), '', entry);
  if (!read) return entry;
  const { server, form } = read;
  const identity = exactIdentity(hasValues ? server : { ...server, ...{ env: {}, headers: {} } });
  const names = Object.keys(namedValuesOf(server)).sort();
  return [identity, names, readLimits(reader, form, entry), isOffInEntry(reader, entry)];
}

/** Equal for steps that make the same change. It holds secrets. */
function changeOf(step: Step): unknown {
  const { write, keyWrite } = privateDataOf(step);
  const hasQuestion = step.problem !== undefined || step.heldBack.length > 0 || step.linkTarget !== undefined;
  if (hasQuestion || keyWrite || write?.isRepaired || write?.edits.length === 0) return step.path;
  const reader = readerOf(step);
  // What an entry started before matters too, since that is lost. The old values that give way do not.
  const edits = write?.edits.map(({ before, after }) => [
    meaningOf(reader, before.value, false),
    meaningOf(reader, after.value, true),
    after.isInLedger,
  ]);
  const warnings = step.warnings.map(({ message, hint }) => [message, hint]);
  return [step.state, step.action, step.servers, write?.project, edits, warnings, step.kind === 'skill' && step.skill];
}

/**
 * Every step is in one group, in the plan's order, and those at the paths in `apart` stay alone. It takes the plan
 * itself, since a copy has lost what is to be written.
 */
export function groupSteps({ steps, agents }: Plan, apart: readonly string[] = []): StepGroup[] {
  const groups = groupBy(steps, (step) => JSON.stringify(apart.includes(step.path) ? step.path : changeOf(step)));
  return [...groups.values()].map((group) => {
    const notes = [...new Set(group.flatMap(({ diff }) => diff?.notes ?? []))].map((note) => {
      const own = group.filter(({ diff }) => diff?.notes.includes(note));
      const names = agents.filter(({ id }) => own.some((step) => step.agents.includes(id))).map(({ name }) => name);
      return own.length === group.length ? note : `${listOf(names)}: ${note}`;
    });
    return { indexes: group.map((step) => steps.indexOf(step)), notes };
  });
}

/** The catalog's wording for an agent that needs a restart and nothing else. */
const PLAIN_RESTART = /^Restart (?!the )([^.,]+?)( in this project)?\.$/;

/** What is left to do in the agents. All that only need a restart share the first sentence. */
export function groupNextSteps(results: readonly AgentResult[]): NextStep[] {
  const waiting = results.flatMap(({ agent, name, nextStep }) => {
    const [, program, where = ''] = PLAIN_RESTART.exec(nextStep ?? '') ?? [];
    return nextStep === undefined ? [] : [{ agent, name, nextStep, program, where }];
  });
  const groups = groupBy(waiting, ({ nextStep, program, where }) => (program ? where : nextStep));
  return [...groups.values()]
    .sort(([a], [b]) => Number(!a.program) - Number(!b.program))
    .map((group) => {
      const [{ nextStep, program, where }] = group;
      const agents = group.map(({ agent }) => agent);
      if (program) return { agents, text: `Restart ${listOf(group.flatMap((own) => own.program ?? []))}${where}.` };
      const names = group.map(({ name }) => name);
      const saysWho = names.every((name) => nextStep.includes(name.split(' ')[0] ?? name));
      return { agents, text: saysWho ? nextStep : `${listOf(names)}: ${nextStep}` };
    });
}
