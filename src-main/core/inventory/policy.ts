// Reads an agent's policy and the user's trust and approval choices, and finds the rule that blocks an entry.
import type { AgentDefinition } from '../catalog/definition.ts';
import type { PolicyFacts, PolicyReader, PolicyRule, PolicySubject } from '../catalog/policies/rule.ts';
import { readSettings } from '../catalog/read-settings.ts';
import { repositoryRoot } from '../host/git.ts';
import { isInside, quietly, type ReadHost, variable } from '../host/host.ts';
import { findAll } from '../host/path-template.ts';
import { once } from '../host/remembering-host.ts';
import { describeValue } from '../masking/secrets.ts';
import type { Problem } from '../problem.ts';
import { withKeyLauncher } from '../servers/key-launcher.ts';
import { lineOf, type Server } from '../servers/server.ts';
import type { EntryList } from './entry-list.ts';

/** Why the agent does not start a valid entry. */
export interface Block {
  /** `neighbour`: the cause is another entry or file. `name`: the agent refuses the server's name. */
  kind: PolicyRule['kind'] | 'neighbour' | 'name';
  problem: Problem;
  isAssumed?: boolean;
}

function expand(host: ReadHost, text: string): string {
  return text.replace(/\$\{(\w+)(?::-([^}]*))?\}/g, (raw, name, fallback) => variable(host, name) ?? fallback ?? raw);
}

export async function readPolicyRules(
  host: ReadHost,
  agent: AgentDefinition,
  given: string | undefined,
  kinds: readonly (keyof PolicyFacts)[],
): Promise<PolicyRule[]> {
  const facts = agent.mcp?.gates;
  if (!facts) return [];
  const project = given && ((await quietly(host.files.realPath(given))) ?? given);
  const reader: PolicyReader = {
    host,
    project,
    repository: project && (await repositoryRoot(host, project)),
    expand: (text) => expand(host, text),
    read(specs, format = 'json') {
      const key = JSON.stringify(specs);
      return once(host, `${agent.id} ${key} ${key.includes('{project}') && project}`, async () => {
        const paths = await findAll(host, specs, { home: agent.home, project });
        return Promise.all(paths.map(async (path) => ({ path, data: await readSettings(host, path, format) })));
      });
    },
    async managed(names) {
      if (host.platform === 'linux') return [];
      const { readManagedSettings } = await import('../host/managed-settings.ts');
      const found = await once(host, JSON.stringify(names), () => readManagedSettings(host, names));
      return found.map(({ path, json }) => ({ path, data: JSON.parse(json) }));
    },
  };
  return (await Promise.all(kinds.map((kind) => facts[kind]?.(reader) ?? []))).flat();
}

function layerOf({ location, project }: EntryList): PolicySubject['layer'] {
  if (location.isManaged && !location.plugin) return 'managed';
  return location.isLocal ? 'local' : project === undefined ? 'user' : 'project';
}

function problemOf(host: ReadHost, file: EntryList, { kind, path, rule, isAssumed, step }: PolicyRule): Problem {
  const { name } = file.location.agent;
  if (rule === undefined) {
    const message = `${path} cannot be read. It says which servers ${name} may use, and ${name} may start none until it is repaired.`;
    return { code: 'config-not-checked', message, hint: 'Have that file corrected.' };
  }
  switch (kind) {
    case 'policy': {
      const isOwn = [host.home, file.project ?? host.home].some((folder) => isInside(host, folder, path));
      return {
        code: 'blocked-by-policy',
        message: `${name} ${isAssumed ? 'may be' : 'is'} kept from using this server by the rule “${rule}” in ${path}.`,
        hint: isOwn ? 'Change that rule if you want the server.' : 'Ask whoever manages this computer to allow it.',
      };
    }
    case 'switch':
      return {
        code: 'switched-off-in-agent',
        message: `It ${isAssumed ? 'may have been' : 'was'} switched off or rejected in ${name} (“${rule}” in ${path}).`,
        hint: step ?? `Switch it on in ${name} itself.`,
      };
    case 'trust':
      return {
        code: 'folder-not-trusted',
        message: `${name} ${isAssumed ? 'may' : 'does'} not trust this project’s folder yet, and until then does not start this server there.`,
        hint: `Open ${name} in the folder, and say that you trust it.`,
      };
    case 'approval':
      return {
        code: 'approval-pending',
        message: `${name} needs your approval before it starts this server from the project.`,
        hint: `Open ${name} in the folder, and approve the server.`,
      };
  }
}

/** `server` is absent for an entry that only overrides another. */
export function blockFor(
  host: ReadHost,
  rules: readonly PolicyRule[],
  file: EntryList,
  name: string,
  server: Server | undefined,
): Block | undefined {
  if (rules.length === 0) return undefined;
  const candidate: PolicySubject = {
    name: (file.location.plugin?.prefix ?? '') + name,
    layer: layerOf(file),
    isInPlugin: file.location.plugin !== undefined,
    isInSuccessor: file.location.successor !== undefined,
    url: server && server.transport !== 'stdio' ? expand(host, server.url) : undefined,
  };
  // The agent sees the keychain's launcher, but a rule is meant for the server behind it.
  const forms = server?.keyLauncher ? [server, withKeyLauncher(server)] : [server];
  const commands = forms.map((form) =>
    form?.transport === 'stdio' ? lineOf(form).map((word) => expand(host, describeValue(word))) : undefined,
  );
  const blocking = rules.filter((rule) => commands.some((command) => rule.stops({ ...candidate, command })));
  const rule = blocking.find(({ isAssumed }) => !isAssumed) ?? blocking[0];
  return rule && { kind: rule.kind, isAssumed: rule.isAssumed, problem: problemOf(host, file, rule) };
}
