// What an agent does with a server's tools. The rules of the agents that run here are held against them by a test.

/** What can be unusual about one tool. `checkup/tool-oddities.ts` finds each. */
export type Oddity =
  | 'no-name'
  | 'no-input-schema'
  | 'input-not-object'
  | 'property-not-schema'
  | 'odd-property-name'
  | 'invalid-schema'
  | 'array-without-items'
  | 'choice-at-top';

/** `dropped`: the model does not get that tool. `lost`: it gets none of that server. `refused`: every message fails. */
export type Effect = 'dropped' | 'lost' | 'refused';

export interface Rule {
  effect: Effect;
  /** The rule comes from documents or reports and was not run, so it gives only a “may”. */
  isAssumed?: boolean;
  /** When the rule holds, as a phrase such as “with OpenAI’s models”. */
  condition?: string;
}

/** How a server that does not know `server/discover` can fail to refuse it. */
export type DiscoveryFault = 'odd-answer' | 'silence' | 'exit';

export interface Discovery {
  /** How long the agent waits for an answer before it sends `initialize`. */
  waitSeconds: number;
  /** The faults for which the agent gives the server up. */
  losesOn: readonly DiscoveryFault[];
}

export interface ToolFacts {
  /** `initialize` alone, or `server/discover` first. If it is not known, the test opens with `initialize`. */
  opening?: 'initialize' | Discovery;
  rules: Partial<Record<Oddity, Rule>>;
  /** The name that the model is given. */
  nameAsSent?(server: string, tool: string): string;
  /** For a name as sent that is longer. */
  longestName?: Rule & { length: number };
  /** Which of two tools stays when they are sent under one name. By default the agent tells them apart. */
  sameName?: 'first' | 'last';
  /** Over all of the agent's servers. `dropped` is for the tools past the limit. */
  mostTools?: Rule & { count: number };
  /** Whether every message carries all definitions. Absent if it is not known. */
  loadsAll?: boolean;
}

const DROPPED: Rule = { effect: 'dropped' };
const LOST: Rule = { effect: 'lost' };
const MAY_BE_LOST: Rule = { effect: 'lost', isAssumed: true };
const MAY_REFUSE: Rule = { effect: 'refused', isAssumed: true };

/** The official TypeScript client refuses the whole list for one of these. */
function refusedLists(rule: Rule): ToolFacts['rules'] {
  return { 'no-name': rule, 'no-input-schema': rule, 'input-not-object': rule, 'property-not-schema': rule };
}

function underscored(name: string): string {
  return name.replace(/[^\w-]/g, '_');
}

/** For an agent whose own rules are not known. Most are built on the official client. */
export const UNKNOWN_TOOLS: ToolFacts = { rules: refusedLists(MAY_BE_LOST) };

export const CLAUDE_CODE_TOOLS: ToolFacts = {
  opening: { waitSeconds: 3, losesOn: [] },
  rules: {
    'no-name': DROPPED,
    'no-input-schema': DROPPED,
    'input-not-object': DROPPED,
    'odd-property-name': DROPPED,
    'invalid-schema': DROPPED,
  },
  nameAsSent: (server, tool) => `mcp__${underscored(server)}__${underscored(tool)}`,
  longestName: { ...DROPPED, length: 128 },
  sameName: 'first',
  loadsAll: false,
};

export const CODEX_TOOLS: ToolFacts = {
  opening: { waitSeconds: 10, losesOn: ['odd-answer', 'exit'] },
  rules: { 'no-name': LOST, 'no-input-schema': LOST },
  nameAsSent: (server, tool) => `mcp__${server.replace(/\W/g, '_')}__${tool.replace(/\W/g, '_')}`,
  loadsAll: false,
};

export const GEMINI_CLI_TOOLS: ToolFacts = {
  opening: 'initialize',
  rules: refusedLists(LOST),
  nameAsSent: (server, tool) => `mcp_${server}_${tool}`.replace(/[^\w.:-]/g, '_'),
  mostTools: { ...MAY_REFUSE, count: 512 },
  loadsAll: true,
};

const WITH_OPENAI: Rule = { ...MAY_REFUSE, condition: 'with OpenAI’s models' };
const WITH_ANTHROPIC: Rule = { ...MAY_REFUSE, condition: 'with Anthropic’s models' };

export const OPENCODE_TOOLS: ToolFacts = {
  opening: 'initialize',
  rules: { ...refusedLists(LOST), 'odd-property-name': WITH_ANTHROPIC, 'choice-at-top': WITH_ANTHROPIC },
  nameAsSent: (server, tool) => `${underscored(server)}_${underscored(tool)}`,
  longestName: { ...WITH_OPENAI, length: 64 },
  sameName: 'last',
  mostTools: { ...WITH_OPENAI, count: 128 },
  loadsAll: true,
};

/** From `toolSchemaNormalizer.ts` in microsoft/vscode, and its docs on agent tools. */
export const VSCODE_TOOLS: ToolFacts = {
  rules: { 'array-without-items': MAY_REFUSE, 'invalid-schema': MAY_REFUSE },
  mostTools: { ...MAY_REFUSE, count: 128 },
};

/** Users of Antigravity and of Windsurf report this limit. */
export const HUNDRED_TOOLS: ToolFacts = {
  ...UNKNOWN_TOOLS,
  mostTools: { ...DROPPED, isAssumed: true, count: 100 },
};
