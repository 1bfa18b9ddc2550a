// Some agents start no server whose name breaks their rule.
import type { AgentDefinition } from '../catalog/definition.ts';
import { toName } from '../servers/names.ts';
import { checkName } from '../servers/server.ts';
import type { Entry } from './entry.ts';
import { isLive } from './entry-list.ts';
import type { Block } from './policy.ts';

export function nameBlock({ name: agent, mcp }: AgentDefinition, name: string): Block | undefined {
  if (!mcp?.names?.refuses || mcp.names.pattern.test(name)) return undefined;
  const isAssumed = mcp.names.refuses === 'reportedly';
  const message = `${agent} ${isAssumed ? 'may refuse' : 'refuses'} this server because of its name.`;
  const hint = `Give it a name with ${mcp.names.rule} only.`;
  return { kind: 'name', isAssumed, problem: { code: 'name-refused', message, hint } };
}

/** Another block that is sure comes first, since a new name would not get past it. */
export function withNameChecked(entry: Entry): Entry {
  const { block, file, raw } = entry;
  const own = isLive(file) && (!block || block.isAssumed) && nameBlock(file.location.agent, raw.name);
  return own ? { ...entry, block: own } : entry;
}

/** The closest name that both the agent and Patchbay take. */
export function acceptedName({ file, raw }: Entry): string | undefined {
  const hyphenated =
    raw.name
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .match(/[\w-]+/g)
      ?.join('-') ?? '';
  return [hyphenated, toName(raw.name)].find((name) => checkName(name).ok && !nameBlock(file.location.agent, name));
}
