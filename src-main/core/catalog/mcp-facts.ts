import type { Data, DataMap } from '../formats/data.ts';
import type { Format } from '../formats/syntax.ts';
import type { ReadHost } from '../host/host.ts';
import type { PathSpec } from '../host/path-template.ts';
import type { Launching } from './launch-facts.ts';
import type { LogFacts } from './logs.ts';
import type { PluginFacts } from './plugin-facts.ts';
import type { PolicyFacts } from './policies/rule.ts';
import type { SignInFacts } from './sign-in.ts';
import type { ToolFacts } from './tool-facts.ts';

export interface McpFacts extends Launching {
  /** The format of the agent's config files, unless a file rule overrides it. */
  file: FileFacts;
  /** What the user must do after a removal. Set this when the user scope's `reload` is about starting a server. */
  afterRemoval?: string;
  user: ScopeFacts;
  project?: ScopeFacts & { trustGate: boolean };
  /** Other agents' files whose servers it starts too, unless it has one of the same name. */
  alsoStarts?: readonly PathSpec[];
  variables?: VariableSyntax;
  /** Inherited variables that the agent does not pass to servers. */
  withholds?: RegExp;
  /** Variables that the agent drops from an entry, so that they never reach the server. */
  dropsEnv?: RegExp;
  /**
   * The server names that work. `refuses` is set when the agent starts no server of another name: `surely` if that was
   * run, and `reportedly` if only its documentation says so.
   */
  names?: { pattern: RegExp; rule: string; refuses?: 'surely' | 'reportedly' };
  /** The agent speaks Streamable HTTP to every address, and never falls back to SSE. */
  lacksSse?: boolean;
  /** The hint to show when the agent has no form for a remote transport. */
  remoteAdvice?: string;
  /** A server that is added as `remoteAdvice` says is reached from the maker's cloud, not from this computer. */
  connectsFromCloud?: boolean;
  /** A warning to show before the agent's file is written. */
  caution?: { message: string; hint: string };
  /** Where the agent lists switched-off servers, if not in their entries. */
  disabledList?: DisabledList;
  /** A list in a project's own file, which switches servers off in that project alone. */
  projectDisabledList?: DisabledList;
  /** How the user switches a server off for one project, where the agent keeps that in a database. */
  projectSwitchStep?: string;
  /** `file` says how a plugin's files differ from the agent's own. */
  plugins?: PluginFacts & { file?: Partial<FileFacts> };
  /** The root key in the user's file under which each project's folder can have servers of its own. */
  projectsKey?: string;
  /** The agent can fill in variables from its own secret store, so an unset variable may not be missing. */
  hasSecretStore?: boolean;
  startLimit?: StartLimit;
  limitKeys?: LimitKeys;
  toolRules?: ToolRuleFacts;
  /** How the user switches one tool in the agent itself, as a sentence. Shown where Patchbay cannot. */
  toolStep?: string;
  /** Entries of one name in several files are merged key by key. By default, the highest one wins. */
  mergesLayers?: boolean;
  /** The rules that can block a valid entry: policy, trust and approvals. */
  gates?: PolicyFacts;
  log?: LogFacts;
  signIn?: SignInFacts;
  tools?: ToolFacts;
  /** The copies of its JSON file that the agent keeps by itself. A key that is moved is taken out of them too. */
  backups?: readonly PathSpec[];
  /** The agent picks up changes to its files while it runs. */
  watchesFiles?: boolean;
}

export interface DisabledList {
  path: PathSpec;
  format: Format;
  key?: string;
  names(data: unknown, project?: string): unknown;
  /** The agent stores every name in lower case. */
  isLowerCase?: boolean;
  /** How to write to the list. Without this, the list is only read. */
  edit?: {
    /** The path to the list. Under `projectsKey`, it is relative to the project's section. */
    at: readonly string[];
    /** Makes the list a map from each name to this value. By default it is an array of names. */
    value?: DataMap;
    accepts?: FileFacts['accepts'];
  };
}

export interface StartLimit {
  /** How long the agent waits for a server to start by default. */
  seconds: number;
  /** The entry's key that changes this. */
  key?: string;
  /** The key's unit. By default, seconds. */
  unit?: 'ms';
  /** The same key also limits each call of a tool. */
  limitsCalls?: boolean;
  /** The limit applies in the agent's command line or in its extension, but not in both. */
  isPartial?: boolean;
}

/** The path of each limit within an entry. A limit that is left out cannot be set in this agent. */
export interface LimitKeys {
  /** The key for a local server's working folder. It is nested at the same level as the command. */
  folder?: string;
  /** A list of the tools that may not be used. */
  blockedTools?: readonly string[];
  /** A list of the only tools that may be used. */
  allowedTools?: readonly string[];
  /** An empty list of allowed tools allows none. By default it allows all. */
  emptyAllowsNone?: boolean;
  /** The blocked tools are ignored once there is a list of allowed ones. */
  allowedWins?: boolean;
}

interface RuleListFacts {
  container: Container;
  /** In a map of rules, the value that switches a tool off. In a list, each item does. */
  off?: Data;
}

/**
 * Rules that switch a tool off from outside its server's entry. The last rule that matches a tool decides.
 * A rule that several lists have keeps its first place, and its last value.
 */
export interface ToolRuleFacts {
  /** What comes before the tool's name in a rule. `{name}` is replaced by the server's name. */
  prefix: string;
  /** The rule for all of a server's tools, if it needs no wildcard. */
  wholeServer?: string;
  /** The characters that a rule spells as `_`, in both names. */
  replaced: RegExp;
  /** `*` matches any text, and `?` any one character. */
  wildcards: readonly ('*' | '?')[];
  /** In the order in which the agent merges them. New rules go into the last. */
  lists: readonly RuleListFacts[];
  /** Files of strict JSON. By default the rules are in the files that hold the servers. */
  files?: { user: PathSpec; project: PathSpec; local: PathSpec; managed: readonly PathSpec[] };
}

export interface ScopeFacts {
  /** The first rule that applies names the file to write. */
  files: readonly FileRule[] | ((host: ReadHost, project?: string) => Promise<FileRule[]>);
  successor?: Successor;
  /** What the user must do after a change, as a sentence. */
  reload: string;
}

/**
 * `perhaps-read`: its entries count as the agent's, except those that Patchbay wrote for other agents alone.
 * `written`: new servers go there, unless only the older files can express them.
 */
export type SuccessorUse = 'unread' | 'perhaps-read' | 'read' | 'written';

/** A file that later versions of the agent prefer, and move entries into. An entry in the older files still wins. */
export interface Successor extends Pick<FileRule, 'path' | 'why' | 'file'> {
  /** What the version on this computer does with it. */
  use(host: ReadHost): Promise<SuccessorUse>;
}

export interface FileRule {
  /** `{name}` in the file's name is replaced by the server's name. */
  path: PathSpec;
  /** Why this file, as a sentence. */
  why: string;
  /**
   * When the rule applies: always (the default), when its file `exists`, or when one of the given paths does. `never`
   * marks a file that people mistake for the agent's, but that it does not read.
   */
  when?: 'exists' | 'never' | readonly PathSpec[];
  /** With `never`: another setup of the agent may read the file, so a repair leaves its servers in it. */
  isReadElsewhere?: boolean;
  /** The rule does not apply while one of these exists. */
  unless?: readonly PathSpec[];
  /** Written whenever the rule applies, even if an earlier rule did. */
  also?: boolean;
  /** The agent reads this file whenever it exists, even if another is the one to write. */
  merged?: boolean;
  /** Within one scope, the higher number wins. By default 1 for the file that is written, else 0. */
  precedence?: number;
  /** An administrator's file, which is listed and never written. */
  isManaged?: boolean;
  file?: Partial<FileFacts>;
}

/** What makes an agent reject an entry even though it matches one of the agent's forms. */
export interface EntryRules {
  /** Fields in which a number or a boolean must be quoted. */
  textOnly?: readonly ValueField[];
  notOnLocal?: readonly string[];
  notOnRemote?: readonly string[];
  types?: Readonly<Record<string, 'boolean' | 'number'>>;
  /** Any other reason to reject an entry, as a phrase that continues “The entry …”. */
  whyRefused?(entry: DataMap): string | undefined;
  /** What else a rejected entry stops: the other servers of its file, or all of the agent's servers. */
  stops?: 'file' | 'agent';
  /** The agent validates each file before merging, and accepts an entry that has only an on/off switch. */
  takesBareSwitch?: boolean;
  /** These rules come from users' reports, and were not tested. */
  isAssumed?: boolean;
}

export interface FileFacts {
  format: Format;
  /** What the agent's JSON parser accepts. Unknown means “no” for an edit, and “may not” in a checkup. */
  accepts?: { comments?: boolean; trailingCommas?: boolean; empty?: boolean };
  /** The agent reads JSON5, so a file that Patchbay cannot parse need not be broken. */
  json5?: boolean;
  /** Set only where this is known. Otherwise a byte order mark is kept. */
  rejectsBom?: boolean;
  rejectsEmpty?: boolean;
  /** The agent reads on past bytes that are not UTF-8, so only the values that have them are spoiled. */
  takesInvalidUtf8?: boolean;
  container: Container;
  /** The shapes of an entry. The first form of each transport is written, and all are read. */
  forms: readonly EntryForm[];
  /** Older forms, which are read but never written. */
  olderForms?: readonly EntryForm[];
  rules?: EntryRules;
  /** A variable may be null. */
  takesNull?: boolean;
  /** If the agent cannot read this file, it starts none of the servers of its other files either. */
  isVital?: boolean;
  /** Set when variables are expanded differently in this file than in the agent's others. */
  variables?: VariableSyntax;
  /** Keys that a new file needs. `{name}` is replaced by the server's name. */
  header?: Readonly<Record<string, string>>;
  /** The agent's start limit and `limitKeys` are not known to work in this file. */
  ignoresLimits?: boolean;
  /** Keys of other maps that may hold secrets, besides the variables and headers of the forms. */
  otherValueMaps?: readonly string[];
  /** The entry's key and value that switch a server off. */
  disabled?: readonly [key: string, value: boolean];
  /** The agent holds a `<file>.lock` folder while it writes. */
  lockFolder?: boolean;
  /** The agent locks by renaming a folder into place. That would replace an empty folder, so ours must hold a file. */
  lockHoldsFile?: boolean;
}

export interface Container {
  /** The path to the servers. */
  at: readonly string[];
  /** Another place where the agent reads a map of servers. */
  alsoAt?: readonly string[];
  /** A single text in place of the map is short for a map with that text under this key. */
  shorthandKey?: string;
  /** Makes the container a list, and gives the path of the name within each item. */
  nameAt?: readonly string[];
  /** For a list of groups: the key under which each group lists its items. */
  groupKey?: string;
  /** Tells MCP servers from the other things in the container. */
  isServer?(entry: DataMap): boolean;
  /** The agent needs the key even when it is empty. */
  required?: boolean;
  /** Another program reads this file too, and fails unless this root key is there. It is written empty. */
  othersKey?: string;
}

export interface FormBase {
  /** The key that names the transport, the value to write, and other values that mean the same. */
  tag?: { key: string; value: string | undefined; also?: readonly (string | undefined)[] };
  /** Written into a new entry, and left to the user afterwards. `{name}` is replaced by the server's name. */
  fixed?: DataMap;
  /** The key under which the other fields are nested. */
  within?: string;
  /** Set when an entry's other keys decide whether it has this form. Such an entry keeps its form when it is updated. */
  appliesTo?(entry: DataMap): boolean;
}

export interface StdioForm extends FormBase {
  transport: 'stdio';
  command: string;
  /** Absent when the command's key holds the whole line as a list. */
  args?: string;
  /** The agent does not load an entry that lacks the list of arguments. */
  argsRequired?: boolean;
  env: string;
  /** Another name for the `env` key. */
  envAlias?: string;
  /** The key of a list of variables that are passed on under their own names. */
  envByName?: string;
}

export interface RemoteForm extends FormBase {
  transport: 'http' | 'sse';
  url: string;
  headers: readonly string[];
  /** The key of a map from each header to the variable that holds its value. */
  headersByName?: string;
  /** The key that names the variable with a bearer token. It is a sibling of the headers' key. */
  bearerByName?: string;
  /** The key of a shell command that prints headers as JSON. They win over the entry's own. */
  headersHelper?: string;
  /** A header, in lower case, for which a valid value in the entry wins over the helper's. */
  winsOverHelper?: string;
}

export type EntryForm = StdioForm | RemoteForm;

export type ValueField = 'command' | 'args' | 'env' | 'url' | 'headers';

export interface VariableSyntax {
  /** The fields in which the agent expands variables. */
  fields: readonly ValueField[];
  /**
   * What the agent expands. Group 1 is an environment variable's name and group 2 its default. A match without group 1
   * is something else: an editor's own variable, or a command to run.
   */
  patterns: readonly RegExp[];
  /** Further patterns that the agent expands only in certain fields. */
  further?: { fields: readonly ValueField[]; patterns: readonly RegExp[] };
  /** Fields that the agent splits into words again, as a POSIX shell does, and that are therefore quoted. */
  splitAgain?: readonly ValueField[];
  /** The agent joins the arguments for cmd.exe as they are, so one with a space is written in double quotes. */
  quotesSpaces?: boolean;
  /** How to refer to a variable, with NAME for its name. `yaml-js` is a `!!js process.env.NAME` tag. */
  reference?: string;
  /** The agent puts each value, unescaped, into the file's text, and parses that as JSON afterwards. */
  isBeforeParsing?: boolean;
  /** What an unset variable turns into. By default the text stays as it is. */
  unset?: 'empty';
  /** `sequence` matches the output of `write`, with the literal text as group 1 or 2. */
  escape?: { write(literal: string): string; sequence: RegExp };
}
