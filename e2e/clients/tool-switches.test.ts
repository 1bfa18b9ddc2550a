// Real agents judge the rules that Patchbay writes for tools, and its reading of the rules that users write.
import { expect, test } from 'vitest';
import { takeInventory } from '../../src-main/core/inventory/inventory.ts';
import { isToolOff } from '../../src-main/core/inventory/tool-switches.ts';
import { listing, tool } from '../servers/servers.ts';
import { FILES } from '../support/home.ts';
import { adding, perform } from '../support/tasks.ts';
import { sandbox } from '../support/test-sandbox.ts';
import { TOOL_AGENTS, toolsSent } from './tools-sent.ts';

const SERVERS = ['notes', 'my.docs', 'whole', 'wild', 'here'];
/** Each ends in a word that no agent respells. */
const TOOLS = ['read', 'erase', 'dot.ted', 'with space', 'two__bars', 'café*star'];
const ODD = TOOLS.slice(2);

const USERS_OWN = {
  'claude-code': {
    '.claude/settings.json': {
      permissions: { deny: ['mcp__whole', 'mcp__wi*__*ase', 'mcp__wild__dot.ted', 'mcp__wild__re?d'] },
    },
  },
  opencode: {
    [FILES.opencode]: {
      tools: { 'whole*': false, wild_read: false },
      permission: { wild_dot_ted: 'deny', 'wild_d*': 'ask', 'wild_er?se': { '*': 'deny' }, whole_read: 'allow' },
    },
  },
};

const lastWord = (name: string) => name.split(/[^a-z]/).at(-1);
const pairOf = (server: string, name: string) => `${lastWord(server)} ${lastWord(name)}`;

for (const agent of TOOL_AGENTS)
  test(`${agent} sends the tools that are on, and no others`, async () => {
    const box = sandbox({ '../session': null });
    const project = box.at('../session');
    for (const [file, settings] of Object.entries(USERS_OWN[agent] ?? {})) box.write(file, JSON.stringify(settings));
    const launch = listing(
      box,
      TOOLS.map((name) => tool(name)),
    );
    await perform(box, adding([agent], ...SERVERS.map((name) => ({ name, ...launch }))));
    const switches = [
      [{ name: 'notes', off: ODD }],
      [{ name: 'my.docs', off: ['erase', 'read'] }],
      [{ name: 'my.docs', on: ['read'] }],
      ...(USERS_OWN[agent] ? [[{ name: 'here', off: ['erase'] }, { project }]] : []),
    ];
    for (const [task, options] of switches)
      expect((await perform(box, { kind: 'tools', agents: [agent], ...task }, options)).states).toEqual({
        [agent]: 'applied',
      });

    const sent = (await toolsSent(box, agent)).flatMap((name) => {
      const server = SERVERS.find((own) => new RegExp(`(^|[_.])${lastWord(own)}_`).test(name));
      return server ? [pairOf(server, name)] : [];
    });
    const { servers } = await takeInventory(box.host(), { agents: [agent], project });
    const on = servers.flatMap((entry) =>
      TOOLS.flatMap((name) => (isToolOff(entry, name) ? [] : pairOf(entry.ref.name, name))),
    );
    expect(sent.toSorted()).toEqual(on.toSorted());
    expect(sent.filter((pair) => pair.startsWith('notes')).toSorted()).toEqual(['notes erase', 'notes read']);
    expect(sent.filter((pair) => pair.startsWith('docs'))).toHaveLength(TOOLS.length - 1);
  });
