import { selectAgents } from '../../catalog/catalog.ts';
import type { Host } from '../../host/host.ts';
import { checkProject } from '../../inventory/inventory.ts';
import { type AgentResult, applySteps, resultsOf } from '../../operations/apply.ts';
import { planCheckedTasks } from '../../operations/tasks.ts';
import { fail, orThrow } from '../../problem.ts';
import { releasedTask } from '../plans.ts';
import type { HarnessId, HarnessOutcome, Request, Response } from './protocol.ts';

type UpdateRequest = Extract<Request, { operation: 'update' }>;

export async function update(host: Host, request: UpdateRequest): Promise<Response> {
  const { server, harnesses: agents, desired } = request;
  if (selectAgents({ agents }).length < agents.length)
    orThrow(fail('repeated-agent', 'A harness is named twice.', 'Name each once.'));
  // In this protocol, a project's folder is created when it is missing.
  const project = await checkProject(host, request.scope?.dir, true);
  const options = { agents, project, replace: request.conflictPolicy === 'replace', writesAsGiven: true };
  const plan = await planCheckedTasks(host, [releasedTask(desired, server, options)], options);

  const describe = ({ agent, name, state, action, problem, files }: AgentResult): HarnessOutcome => ({
    harnessId: agent as HarnessId,
    name,
    path: (files.find((file) => file.state === state) ?? files[0])?.path,
    desired,
    action:
      !action || state === 'conflict' || state === 'noop'
        ? undefined
        : action === 'add' || action === 'remove'
          ? action
          : 'update',
    reason: problem && `${problem.message} ${problem.hint}`,
    ...(plan.project !== undefined && { scope: 'project', scopeDir: plan.project }),
  });
  const changes = resultsOf(plan).results.map((result) => {
    const { state, problem } = result;
    const planned = state === 'conflict' || state === 'noop' ? state : problem ? 'unavailable' : 'ready';
    return { ...describe(result), state: planned } as const;
  });
  if (request.dryRun) return { version: 1, ok: true, changes };

  const applied = await applySteps(host, plan, { onStale: 'replan' });
  const results = applied.results.map((result, index) => {
    // In this protocol, only a write that was tried can fail.
    const wasRefused = changes[index]?.state === 'unavailable' && !result.nextStep;
    return { ...describe(result), state: wasRefused ? 'skipped' : result.state } as const;
  });
  return { version: 1, ok: true, changes, results };
}
