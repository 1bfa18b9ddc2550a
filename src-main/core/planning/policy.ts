// Checks a server against policy both as given and as we would write it, so that no rule is bypassed.
import { cached } from '../cached.ts';
import type { PolicyRule } from '../catalog/policies/rule.ts';
import type { ReadHost } from '../host/host.ts';
import type { EntryList } from '../inventory/entry-list.ts';
import type { Inventory } from '../inventory/inventory.ts';
import { blockFor, readPolicyRules } from '../inventory/policy.ts';
import { type Outcome, type Problem, succeed } from '../problem.ts';
import type { Server } from '../servers/server.ts';

/** Policy is read once for each inventory, agent and project, however many servers are planned. */
const rulesCache = new WeakMap<Inventory, Map<string, Promise<PolicyRule[]>>>();

function policyOf(host: ReadHost, inventory: Inventory, file: EntryList): Promise<PolicyRule[]> {
  const byAgent = cached(rulesCache, inventory, () => new Map<string, Promise<PolicyRule[]>>());
  const { agent } = file.location;
  const project = file.project ?? inventory.query.project;
  return cached(byAgent, `${agent.id} ${project}`, () => readPolicyRules(host, agent, project, ['policy']));
}

/** Fails when a rule certainly blocks the server, and gives warnings for rules that may. */
export async function checkAgainstPolicy(
  host: ReadHost,
  inventory: Inventory,
  file: EntryList,
  variants: readonly Server[],
): Promise<Outcome<Problem[]>> {
  const rules = await policyOf(host, inventory, file);
  const blocks = variants.flatMap((server) => blockFor(host, rules, file, server.name, server) ?? []);
  const certain = blocks.find(({ isAssumed }) => !isAssumed);
  return certain ? { ok: false, problem: certain.problem } : succeed(blocks.map(({ problem }) => problem));
}

export function managedWarnings({ servers }: Inventory, names: readonly string[]): Problem[] {
  return servers
    .filter(({ ref, file }) => file.location.isManaged && !file.location.plugin && names.includes(ref.name))
    .map(({ ref: { name, path }, file }) => ({
      code: 'managed-server',
      message: `${file.location.agent.name} also has a ${name} from an administrator, in ${path}, which stays as it is.`,
      hint: 'Ask whoever manages this computer to change that one.',
      path,
    }));
}
