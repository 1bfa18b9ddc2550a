import type { DataMap } from '../formats/data.ts';
import type { Format } from '../formats/syntax.ts';
import type { ReadHost } from '../host/host.ts';
import type { PathSpec } from '../host/path-template.ts';
import type { LaunchFacts } from './launch-facts.ts';
import type { LogFacts } from './logs.ts';
import type { PolicyFacts } from './policies/rule.ts';
import type { SignInFacts } from './sign-in.ts';

export interface McpFacts {
  /** What its config files are like, unless a rule says otherwise. */
  file: FileFacts;
  /** What is left to do after a removal, where the user scope's `reload` is about starting a server. */
  afterRemoval?: string;
  user: ScopeFacts;
  project?: ScopeFacts & { trustGate: boolean };
  variables?: VariableSyntax;
  launch?: LaunchFacts;
  /**
   * What a server inherits, in short: `launch` says it exactly. `desktop`: a short PATH and few variables. `terminal`: everything.
   * `terminal-reduced`: the terminal's PATH and few variables.
   */
  environment: 'desktop' | 'terminal' | 'terminal-reduced';
  /** Inherited variables that it keeps from servers. */
  withholds?: RegExp;
  /** Variables that it drops from an entry, so that they never reach the server. */
  dropsEnv?: RegExp;
  /** It drops an entry's PATH. That is no reason to refuse one, but a test must not use it. */
  dropsPath?: boolean;
  /** It cannot start a batch file such as `npx` on Windows without `cmd /c`. */
  needsCmdWrapper?: boolean;
  /** Server names that work, where that is fewer than Patchbay accepts. */
  names?: { pattern: RegExp; rule: string };
  /** The way forward when it has no form for a remote transport. */
  remoteAdvice?: string;
  /** Something to do or know before its file is written. */
  caution?: { message: string; hint: string };
  /** Where it lists switched-off servers, when that is not in their entries. */
  disabledList?: DisabledList;
  /** The root key in the user's file under which each project's folder can have servers of its own. */
  projectsKey?: string;
  /** The agent can fill in variables from its own secret store, so an unset one is not surely missing. */
  hasSecretStore?: boolean;
  startLimit?: StartLimit;
  limitKeys?: LimitKeys;
  /** Entries of one name in several files are merged key by key. By default the strongest replaces the others. */
  mergesLayers?: boolean;
  gates?: PolicyFacts;
  log?: LogFacts;
  signIn?: SignInFacts;
  /** It picks up a change to its files while it runs. */
  watchesFiles?: boolean;
}

export interface DisabledList {
  path: PathSpec;
  format: Format;
  key?: string;
  names(data: unknown, project?: string): unknown;
  /** It keeps every name in lower case. */
  isLowerCase?: boolean;
  /** How to write to it. Without this it is only read. */
  edit?: {
    /** The keys that lead to it. Under `projectsKey`, they start at the project's own part. */
    at: readonly string[];
    /** Makes it a map from each name to this value. By default it is a list of names. */
    value?: DataMap;
    accepts?: FileFacts['accepts'];
  };
}

export interface StartLimit {
  /** How long it waits for a server to start. */
  seconds: number;
  /** The entry's key that changes this. */
  key?: string;
  /** The key's unit. By default, seconds. */
  unit?: 'ms';
  /** The same key also limits each call of a tool. */
  limitsCalls?: boolean;
  /** The limit holds in the agent's command line or in its extension, but not in both. */
  isPartial?: boolean;
}

/** The keys that lead to each limit, from the top of an entry. One that is left out cannot be set there. */
export interface LimitKeys {
  /** The folder that a local server starts in. It is nested as the command is. */
  folder?: string;
  /** A list of the tools that may not be used. */
  blockedTools?: readonly string[];
  /** A list of the only tools that may be used. */
  allowedTools?: readonly string[];
}

export interface ScopeFacts {
  /** The first rule that applies names the file to write. */
  files: readonly FileRule[] | ((host: ReadHost, project?: string) => Promise<FileRule[]>);
  /** What is left to do after a change, as a sentence. */
  reload: string;
}

export interface FileRule {
  /** `{name}` in the file's name stands for the server's. */
  path: PathSpec;
  /** Why this file, as a sentence. */
  why: string;
  /**
   * The rule applies always (the default), when its file `exists`, or when one of some paths does.
   * `never` marks a file that people take for the agent's, but that it does not read.
   */
  when?: 'exists' | 'never' | readonly PathSpec[];
  /** With `never`: another set-up of the agent may read it, so a repair leaves its servers in it. */
  isReadElsewhere?: boolean;
  /** The rule does not apply while one of these exists. */
  unless?: readonly PathSpec[];
  /** Written whenever the rule applies, even if an earlier rule did. */
  also?: boolean;
  /** The agent reads this file whenever it exists, even if another is the one to write. */
  merged?: boolean;
  /** Among the files of its scope, a higher one wins. By default 1 for the file that is written, and else 0. */
  precedence?: number;
  /** An administrator's file, which is listed and never written. */
  isManaged?: boolean;
  file?: Partial<FileFacts>;
}

/** What an agent refuses in an entry that has one of its forms. */
export interface EntryRules {
  /** Where a number or a switch must be in quotes. */
  textOnly?: readonly ValueField[];
  notOnLocal?: readonly string[];
  notOnRemote?: readonly string[];
  types?: Readonly<Record<string, 'boolean' | 'number'>>;
  /** Any other reason to refuse an entry, as the end of a sentence that starts with the entry. */
  whyRefused?(entry: DataMap): string | undefined;
  /** How far one rejected entry reaches: it stops the other servers of its file, or all of the agent's servers. */
  stops?: 'file' | 'agent';
  /** The agent checks each file before merging them, and takes an entry with only a switch as valid. */
  takesBareSwitch?: boolean;
  /** These rules are only reported. */
  isAssumed?: boolean;
}

export interface FileFacts {
  format: Format;
  /** What the agent's own JSON parser lets through. Unknown counts as no for an edit, and as “may not” in a checkup. */
  accepts?: { comments?: boolean; trailingCommas?: boolean; empty?: boolean };
  /** The agent reads JSON5, so a file that Patchbay cannot parse need not be broken. */
  json5?: boolean;
  /** Only where that is known: otherwise a byte order mark stays. */
  rejectsBom?: boolean;
  rejectsEmpty?: boolean;
  container: Container;
  /** How entries are spelled. The first form of a transport is written; all are read. */
  forms: readonly EntryForm[];
  /** Older spellings, which are read and never written. */
  olderForms?: readonly EntryForm[];
  rules?: EntryRules;
  /** A variable may be null. */
  takesNull?: boolean;
  /** If the agent cannot read this file, it starts none of the servers of its other files either. */
  isVital?: boolean;
  /** Set when variables are expanded differently in this file than in the agent's others. */
  variables?: VariableSyntax;
  /** Keys that a new file needs. `{name}` stands for the server's. */
  header?: Readonly<Record<string, string>>;
  /** The agent's start limit and `limitKeys` are not known to work in this file. */
  ignoresLimits?: boolean;
  /** Keys, besides those of its forms, whose maps may hold secrets. */
  otherValueMaps?: readonly string[];
  /** The entry's key and value that switch a server off. */
  disabled?: readonly [key: string, value: boolean];
  /** The agent holds a `<file>.lock` folder while it writes. */
  lockFolder?: boolean;
  /** It takes its lock by renaming a folder into place, which only a folder with a file in it withstands. */
  lockHoldsFile?: boolean;
}

export interface Container {
  /** The keys that lead to the servers. */
  at: readonly string[];
  /** Another place where the agent reads a map of servers. */
  alsoAt?: readonly string[];
  /** Makes it a list, and says where an item holds its name. */
  nameAt?: readonly string[];
  /** For a list of groups: the key under which each group lists its items. */
  groupKey?: string;
  /** Which entries are MCP servers, where it holds other things too. */
  isServer?(entry: DataMap): boolean;
  /** The agent needs the key even when it is empty. */
  required?: boolean;
  /** Another program reads this file too, and fails unless this root key is there. It is written empty. */
  othersKey?: string;
}

export interface FormBase {
  /** The key that names the transport, the value to write, and other values that mean the same. */
  tag?: { key: string; value: string | undefined; also?: readonly (string | undefined)[] };
  /** Written into a new entry, and the user's to change afterwards. `{name}` stands for the server's. */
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
  /** Another name for that key. */
  envAlias?: string;
  /** A list of variables that are passed on under their own names. */
  envByName?: string;
}

export interface RemoteForm extends FormBase {
  transport: 'http' | 'sse';
  url: string;
  headers: readonly string[];
  /** A map from header to the variable that holds its value. */
  headersByName?: string;
  /** The key that names the variable with a bearer token. It stands beside the headers. */
  bearerByName?: string;
}

export type EntryForm = StdioForm | RemoteForm;

export type ValueField = 'command' | 'args' | 'env' | 'url' | 'headers';

export interface VariableSyntax {
  /** Where the agent rewrites values. */
  fields: readonly ValueField[];
  /**
   * What it rewrites. Group 1 is an environment variable's name and group 2 its default.
   * A match without group 1 is something else: an editor's own variable, or a command to run.
   */
  patterns: readonly RegExp[];
  /** What it rewrites besides, in fields of its own. */
  further?: { fields: readonly ValueField[]; patterns: readonly RegExp[] };
  /** Fields that it splits into words again, as a POSIX shell does. Patchbay quotes what would be cut or changed. */
  splitAgain?: readonly ValueField[];
  /** How to refer to a variable, with NAME for its name. `yaml-js` is a `!!js process.env.NAME` tag. */
  reference?: string;
  /** What an unset variable turns into. By default the text stays as it is. */
  unset?: 'empty';
  /** `sequence` matches what `write` makes, with the literal text as group 1 or 2. */
  escape?: { write(literal: string): string; sequence: RegExp };
}
