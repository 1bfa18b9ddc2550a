// A plan in a few lines of plain text, for a dialog that has no room for diffs.
import type { Entry } from '../inventory/entry.ts';
import { asLoaded } from '../inventory/layers.ts';
import { describeServer } from '../masking/secrets.ts';
import { textOfParts } from '../planning/diff.ts';
import { describeCall } from '../planning/plan-test.ts';
import { plannedEntries } from '../planning/planned-entries.ts';
import { includedSteps, type Plan, type Step } from '../planning/step.ts';
import { namedValuesOf, type Server } from '../servers/server.ts';
import { keyActionOf } from './plan-keys.ts';

/** Masked. A variable can change what a program does, so each is named. */
function launchLine(server: Server): string {
  const names = Object.keys(namedValuesOf(server));
  return `${server.name}: ${describeServer(server)}${names.length > 0 ? ` (with ${names.join(', ')})` : ''}`;
}

function callLine(call: string): string {
  return `Call ${call}`;
}

/** What a test of these entries would start. `secrets` are texts to mask that the ledger may not know of. */
export function launchLines(entries: readonly Entry[], secrets?: readonly string[]): string[] {
  const servers = entries.flatMap((entry) => asLoaded(entry).server ?? []);
  const launches = servers.map((server) => launchLine({ ...server, secrets: secrets ?? server.secrets }));
  return [...new Set([...launches, ...entries.flatMap(describeCall).map(callLine)])];
}

/** An undo or a repair has no planned entries, so its added lines are shown instead. */
function launchesIn(step: Step): string[] {
  if (step.kind === 'skill') return [];
  const servers = plannedEntries(step).flatMap(({ server }) => server ?? []);
  if (servers.length > 0) return servers.map(launchLine);
  const added = (step.diff?.hunks.flat() ?? []).filter(({ kind }) => kind === 'added');
  return added.length > 0 ? [added.map(({ parts }) => textOfParts(parts).trim()).join(' ')] : [];
}

function changeLine(step: Step): string {
  const what = step.kind === 'skill' ? `the skill ${step.skill.name}` : step.servers.map(({ name }) => name).join(', ');
  const keyAction = keyActionOf([step]);
  if (keyAction === 'change') return `Keychain: change the key of ${what}`;
  if (keyAction === 'move') return `${step.path}: move the key of ${what} to the keychain`;
  if (keyAction === 'restore') return `${step.path}: put the key of ${what} back, in plain text`;
  return `${step.path}: ${step.action} ${what}`;
}

/** What applying the files at `paths` would have agents run, install, and change. */
export function summarizePlan(plan: Plan, paths: readonly string[]): { launches: string[]; actions: string[] } {
  const included = includedSteps(plan, paths);
  const prepared = plan.preparations.filter(
    (own) => own.state === 'ready' && included.some(({ path }) => own.paths.includes(path)),
  );
  const changes = included.filter(({ state }) => state === 'ready').map(changeLine);
  const warnings = plan.warnings.filter(({ code }) => code === 'undo-lost' || code === 'key-stays-plain');
  return {
    launches: [...new Set(included.flatMap(launchesIn))],
    actions: [
      ...prepared.flatMap(({ title, calls = [] }) => [title, ...calls.map(callLine)]),
      ...changes,
      ...warnings.map(({ message }) => message),
    ],
  };
}
