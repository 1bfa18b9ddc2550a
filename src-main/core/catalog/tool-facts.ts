// What an agent does with a server's tools. The rules of the agents that run here are held against them by a test.
import { createHash } from 'node:crypto';

/** What can be unusual about one tool. `checkup/tool-oddities.ts` finds each. */
export type Oddity =
  // The tool is not as the protocol describes one.
  | 'no-name'
  | 'no-input-schema'
  | 'input-not-object'
  | 'wrong-inputs'
  | 'property-not-schema'
  | 'output-not-schema'
  | 'output-not-object'
  | 'wrong-execution'
  | 'wrong-field'
  | 'null-field'
  // Its input schema breaks draft 2020-12 (unless it names another draft), draft 7, or even a loose reading.
  | 'invalid-schema'
  | 'invalid-draft-7'
  | 'unreadable-schema'
  | 'invalid-output'
  // It is valid, but not every agent or model takes it.
  | 'empty-name'
  | 'odd-property-name'
  | 'array-without-items'
  | 'choice-at-top'
  | 'too-deep'
  | 'not-for-model'
  // The fault is in the list that has it.
  | 'unannounced'
  | 'no-usable-tool'
  | 'null-cursor'
  | 'endless-list';

/** `dropped`: the model does not get that tool. `lost`: it gets none of that server. `refused`: every message fails. */
export type Effect = 'dropped' | 'lost' | 'refused';

export interface Rule {
  effect: Effect;
  /** The rule comes from documents or reports and was not run, so it gives only a “may”. */
  isAssumed?: boolean;
  /** When the rule holds, as a phrase such as “with OpenAI’s models”. */
  condition?: string;
  /** The server wants it so, and there is nothing to warn of. */
  isIntended?: boolean;
}

/** How a server can go wrong on `server/discover`. Agents get over silence, and start again one that stops at once. */
export type DiscoveryFault = 'odd-answer' | 'incomplete-answer' | 'no-shared-version' | 'late-exit';

export interface Discovery {
  /** How long the agent waits for an answer before it sends `initialize`. */
  waitSeconds: number;
  /** Over HTTP, it opens with `initialize`. */
  isLocalOnly?: boolean;
  /** The faults for which the agent gives the server up. */
  losesOn: readonly DiscoveryFault[];
}

/** What an agent tells a server that it can do. A server may offer more tools for each. */
export interface Capabilities {
  roots?: { listChanged?: boolean };
  elicitation?: Record<'form' | 'url', Record<string, never>>;
}

/** Whether another server's name, or that of another tool of this server, would be sent the same. */
export interface Clashes {
  server?: boolean;
  tool?: boolean;
}

export interface ToolFacts {
  /** `initialize` alone, or `server/discover` first. If it is not known, the test opens with `initialize`. */
  opening?: 'initialize' | Discovery;
  capabilities?: Capabilities;
  /** It takes an answer to `initialize` that names an unknown version, or has null for a field. */
  forgivesGreeting?: boolean;
  rules: Partial<Record<Oddity, Rule>>;
  /** The name that the model is given. */
  nameAsSent?(server: string, tool: string, clashes?: Clashes): string;
  /** For a name as sent that is longer. */
  longestName?: Rule & { length: number };
  /** Which of a server's two tools stays when they are sent under one name. */
  sameName?: 'first' | 'last';
  /** For the tools on later pages of a server's list. */
  mostPages?: Rule & { count: number };
  /** For the later tools of one server. */
  mostListed?: Rule & { count: number };
  /** Over all of the agent's servers. `dropped` is for the tools past the limit. */
  mostTools?: Rule & { count: number };
  /** Whether every message carries all definitions. Absent if it is not known. */
  loadsAll?: boolean;
}

const DROPPED: Rule = { effect: 'dropped' };
const HIDDEN: Rule = { effect: 'dropped', isIntended: true };
const LOST: Rule = { effect: 'lost' };
const MAY_BE_LOST: Rule = { effect: 'lost', isAssumed: true };
const MAY_REFUSE: Rule = { effect: 'refused', isAssumed: true };

const ROOTS: Capabilities = { roots: { listChanged: true } };
const ELICITATION: Capabilities = { elicitation: { form: {}, url: {} } };

function forEach(oddities: readonly Oddity[], rule: Rule): ToolFacts['rules'] {
  return Object.fromEntries(oddities.map((oddity) => [oddity, rule]));
}

/** No agent that runs here takes a tool with one of these. */
const MALFORMED: readonly Oddity[] = ['no-name', 'no-input-schema', 'wrong-field'];

/** An agent that reads each tool alone still cannot use one with these. */
export const UNUSABLE: readonly Oddity[] = [
  ...MALFORMED,
  'input-not-object',
  'wrong-inputs',
  'output-not-schema',
  'wrong-execution',
];

/** The official TypeScript client refuses the whole list for one of these. */
const REFUSED_BY_CLIENT: readonly Oddity[] = [
  ...MALFORMED,
  'input-not-object',
  'wrong-inputs',
  'property-not-schema',
  'wrong-execution',
  'null-field',
  'null-cursor',
];

function underscored(name: string): string {
  return name.replace(/[^\w-]/g, '_');
}

/** For an agent whose own rules are not known. Most are built on the official client. */
export const UNKNOWN_TOOLS: ToolFacts = { rules: forEach([...REFUSED_BY_CLIENT, 'unannounced'], MAY_BE_LOST) };

export const CLAUDE_CODE_TOOLS: ToolFacts = {
  opening: { waitSeconds: 3, losesOn: ['no-shared-version', 'late-exit'] },
  capabilities: { ...ROOTS, ...ELICITATION },
  rules: {
    ...forEach([...UNUSABLE, 'odd-property-name', 'invalid-schema', 'unannounced'], DROPPED),
    'no-usable-tool': LOST,
    'not-for-model': HIDDEN,
  },
  nameAsSent: (server, tool) => `mcp__${underscored(server)}__${underscored(tool)}`,
  longestName: { ...DROPPED, length: 128 },
  sameName: 'first',
  mostPages: { ...DROPPED, count: 20 },
  loadsAll: false,
};

const LONGEST_CODEX_NAME = 128;

/** Codex sends the server's part as a namespace. A hash tells clashing names apart, and ends one that is cut. */
function codexName(server: string, tool: string, clashes: Clashes = {}): string {
  const hash = (...parts: string[]): string =>
    `_${createHash('sha1')
      .update([server, server, '', ...parts].join('\0'))
      .digest('hex')
      .slice(0, 12)}`;
  const cleaned = (name: string): string => name.replace(/\W/gu, '_') || '_';
  const namespace = cleaned(server).replace(/^(mcp__)?/, 'mcp__') + (clashes.server ? hash() : '');
  const name = `${namespace}__${cleaned(tool)}${clashes.tool ? hash(tool, tool) : ''}`;
  if (name.length <= LONGEST_CODEX_NAME) return name;
  const ending = hash(tool, tool);
  const room = LONGEST_CODEX_NAME - ending.length;
  return `${namespace.slice(0, room - 2)}__${cleaned(tool)}`.slice(0, room) + ending;
}

export const CODEX_TOOLS: ToolFacts = {
  opening: { waitSeconds: 10, isLocalOnly: true, losesOn: ['odd-answer', 'incomplete-answer', 'no-shared-version'] },
  capabilities: ELICITATION,
  forgivesGreeting: true,
  rules: {
    ...forEach([...MALFORMED, 'output-not-schema', 'too-deep', 'endless-list'], LOST),
    'unreadable-schema': DROPPED,
    'not-for-model': HIDDEN,
  },
  nameAsSent: codexName,
  sameName: 'first',
  mostPages: { ...LOST, count: 100 },
  mostListed: { ...LOST, count: 2048 },
  loadsAll: false,
};

function geminiName(server: string, tool: string): string {
  const name = `${server}_${tool}`.replace(/^(mcp_)?/, 'mcp_').replace(/[^\w.:-]/g, '_');
  return name.length > 63 ? `${name.slice(0, 30)}...${name.slice(-30)}` : name;
}

export const GEMINI_CLI_TOOLS: ToolFacts = {
  opening: 'initialize',
  capabilities: ROOTS,
  rules: {
    ...forEach([...REFUSED_BY_CLIENT, 'output-not-schema', 'output-not-object'], LOST),
    ...forEach(['empty-name', 'unannounced'], DROPPED),
  },
  nameAsSent: geminiName,
  sameName: 'last',
  mostPages: { ...DROPPED, count: 1 },
  mostTools: { ...MAY_REFUSE, count: 512 },
  loadsAll: true,
};

const WITH_OPENAI: Rule = { ...MAY_REFUSE, condition: 'with OpenAI’s models' };
const WITH_ANTHROPIC: Rule = { ...MAY_REFUSE, condition: 'with Anthropic’s models' };

export const OPENCODE_TOOLS: ToolFacts = {
  opening: 'initialize',
  capabilities: ROOTS,
  rules: {
    ...forEach([...REFUSED_BY_CLIENT, 'invalid-output', 'endless-list'], LOST),
    ...forEach(['odd-property-name', 'choice-at-top'], WITH_ANTHROPIC),
    unannounced: DROPPED,
  },
  nameAsSent: (server, tool) => `${underscored(server)}_${underscored(tool)}`,
  longestName: { ...WITH_OPENAI, length: 64 },
  sameName: 'last',
  mostTools: { ...WITH_OPENAI, count: 128 },
  loadsAll: true,
};

/** From `toolSchemaNormalizer.ts` in microsoft/vscode, and its docs on agent tools. */
export const VSCODE_TOOLS: ToolFacts = {
  rules: forEach(['array-without-items', 'invalid-draft-7'], MAY_REFUSE),
  mostTools: { ...MAY_REFUSE, count: 128 },
};

/** Users of Antigravity and of Windsurf report this limit. */
export const HUNDRED_TOOLS: ToolFacts = {
  ...UNKNOWN_TOOLS,
  mostTools: { ...DROPPED, isAssumed: true, count: 100 },
};
