import type { WebContents } from 'electron';
import type { ReactElement } from 'react';
export interface CatalogOptions {
    definitions?: readonly AgentDefinition[];
}
export declare function findAgent(id: string, options?: CatalogOptions): Outcome<AgentDefinition>;
export declare function listAgents({ definitions }?: CatalogOptions): AgentDefinition[];
export interface AgentDefinition {
    id: string;
    name: string;
    aliases?: readonly string[];
    sources: readonly string[];
    home?: PathSpec;
    movedHome?(host: ReadHost): Promise<PathSpec | undefined>;
    commands?: readonly CommandRule[];
    commandFolders?: readonly PathSpec[];
    apps?: readonly AppRule[];
    extensions?: readonly string[];
    state?: readonly PathSpec[];
    login?: LoginFacts;
    mcp?: McpFacts;
}
export interface McpFacts {
    file: FileFacts;
    afterRemoval?: string;
    user: ScopeFacts;
    project?: ScopeFacts & {
        trustGate: boolean;
    };
    variables?: VariableSyntax;
    environment: 'desktop' | 'terminal' | 'terminal-reduced';
    withholds?: RegExp;
    dropsEnv?: RegExp;
    dropsPath?: boolean;
    needsCmdWrapper?: boolean;
    names?: {
        pattern: RegExp;
        rule: string;
    };
    remoteAdvice?: string;
    caution?: {
        message: string;
        hint: string;
    };
    disabledList?: {
        path: PathSpec;
        format: Format;
        key?: string;
        names(data: unknown, project?: string): unknown;
    };
    projectsKey?: string;
    hasSecretStore?: boolean;
    startLimit?: {
        seconds: number;
        key?: string;
    };
}
export interface AgentResult {
    agent: string;
    name: string;
    state: ResultState;
    action?: Action;
    problem?: Problem;
    files: FileResult[];
    nextStep?: string;
}
export interface Applied {
    historyId?: string;
    results: AgentResult[];
}
export interface ApplyOptions {
    only?: readonly string[];
    onStale?: 'refuse' | 'replan';
}
export declare function applyPlan(host: Host, plan: Plan, options?: ApplyOptions): Promise<Applied>;
export interface FileResult {
    path: string;
    state: ResultState;
    action?: Action;
    problem?: Problem;
}
export interface FileChange {
    path: string;
    agents: string[];
    why: string;
    state: 'ready' | 'noop' | 'conflict' | 'refused';
    action?: Action;
    wholeFile?: 'created' | 'deleted';
    linkTarget?: string;
    diff?: Diff;
    problem?: Problem;
    warnings: Problem[];
    snippet?: string;
    otherServers: number;
}
export interface Plan {
    intent: 'add' | 'remove' | 'repair' | 'undo';
    name: string;
    project?: string;
    agents: PlanAgent[];
    files: FileChange[];
    leftOut: AgentLeftOut[];
    warnings: Problem[];
    notes: string[];
}
export interface Diff {
    hunks: DiffLine[][];
    added: number;
    removed: number;
    notes: string[];
}
export interface DiffLine {
    kind: 'same' | 'added' | 'removed' | 'comma-added' | 'comma-removed';
    before?: number;
    after?: number;
    parts: TextPart[];
}
export interface EnsureOptions extends AddOptions {
    desired?: 'present' | 'absent';
}
export declare function ensure(host: Host, server: ServerInput, options: EnsureOptions): Promise<Applied>;
export interface History {
    items: HistoryItem[];
    problems: Problem[];
}
export interface HistoryItem {
    id: string;
    time: string;
    name: string;
    action: Action;
    project?: string;
    files: {
        path: string;
        action: Action;
        agents: {
            id: string;
            name: string;
        }[];
        undone: boolean;
    }[];
    undone: boolean;
}
export declare function listHistory(host: ReadHost, options?: CatalogOptions): Promise<History>;
export interface AddOptions extends PlanOptions {
    resolveCommand?: boolean;
    startSeconds?: number;
}
export interface PlanOptions extends CatalogOptions {
    agents: readonly string[];
    project?: string;
    replace?: Consent;
    followLinks?: Consent;
}
export declare function planAdd(host: ReadHost, input: ServerInput, options: AddOptions): Promise<Plan>;
export declare function planRemove(host: ReadHost, target: string | ServerInput, options: PlanOptions): Promise<Plan>;
export interface Rendered {
    text: string;
    masked: string;
}
export interface RenderOptions extends CatalogOptions {
    scope?: 'user' | 'project';
    platform?: ReadHost['platform'];
}
export declare function renderConfig(agentId: string, input: ServerInput, options?: RenderOptions): Promise<Outcome<Rendered>>;
export declare function planUndo(host: ReadHost, options?: UndoOptions): Promise<Outcome<Plan>>;
export interface UndoOptions extends CatalogOptions {
    id?: string;
    replace?: Consent;
    followLinks?: Consent;
}
export interface Checkup {
    time: string;
    patchbay: string;
    platform: Platform;
    project?: string;
    agents: Detection[];
    files: ListedFile[];
    servers: ListedServer[];
    tests: ServerTest[];
    findings: Finding[];
}
export interface CheckupOptions extends DetectOptions, InventoryOptions {
    startServers?: boolean;
    server?: string;
    startTimeoutMs?: number;
    onStart?: TestOptions['onStart'];
}
export declare function checkMachine(host: ReadHost, options?: CheckupOptions): Promise<Checkup>;
export interface Finding extends Problem {
    severity: Severity;
    agent?: string;
    server?: string;
    local?: boolean;
    fix?: string;
}
export interface ListedServer {
    name: string;
    agent: string;
    scope: 'user' | 'project';
    path: string;
    local?: boolean;
    transport?: Server['transport'];
    launch?: string;
    settings: string[];
    marks: ('disabled' | 'shadowed' | 'differs' | 'unread' | 'invalid')[];
}
export declare function listServers(host: ReadHost, options?: InventoryOptions): Promise<ListedServer[]>;
export interface ServerTest extends Verdict {
    name: string;
    agent: string;
    path: string;
    local?: boolean;
    launch: string;
}
export interface TestOptions {
    timeoutMs?: number;
    signal?: AbortSignal;
    onStart?(launch: string): void;
    secrets?: readonly string[];
}
export declare function testServer(host: ReadHost, name: string, options?: InventoryOptions & TestOptions): Promise<ServerTest[]>;
export interface DetectOptions extends CatalogOptions {
    agents?: readonly string[];
    versionProbe?: boolean;
    authProbe?: 'files' | 'commands';
    timeoutMs?: number;
    signal?: AbortSignal;
    onProgress?(agents: Detection[]): void;
}
export declare function detectAgents(host: ReadHost, options?: DetectOptions): Promise<Detection[]>;
export declare function listStatusCommands(options?: CatalogOptions): {
    id: string;
    name: string;
    command: string;
    sideEffects: string[];
}[];
export interface Detection {
    id: string;
    name: string;
    status: Status;
    detectedBy?: Heuristic;
    version?: string;
    evidence: Evidence[];
    auth: Login;
    problems: Problem[];
    searched: string[];
    pending?: boolean;
}
export interface Evidence {
    heuristic: Heuristic;
    path: string;
    version?: string;
    onPath?: boolean;
    variable?: string;
}
export type Heuristic = (typeof HEURISTICS)[number];
export declare function isInstalled({ detectedBy }: Pick<Detection, 'detectedBy'>): boolean;
export interface Login {
    state: 'logged-in' | 'logged-out' | 'unknown';
    source?: 'command' | 'credential-file' | 'env';
    method?: LoginMethod;
    path?: string;
    variable?: string;
}
export type Status = (typeof STATUSES)[number];
export interface Version {
    output: string;
    number?: string;
}
export declare function versionFromOutput({ exitCode, stdout, }: Pick<CommandOutput, 'exitCode' | 'stdout'>): Version | undefined;
export interface Host extends ReadHost {
    writer: FileWriter;
}
export interface ReadHost {
    platform: Platform;
    home: string;
    cwd: string;
    env: Environment;
    systemRoot: string;
    files: FileReader;
    run(invocation: Invocation, limits: RunLimits): Promise<RunResult>;
}
export declare function readLoginEnvironment(host: ReadHost, limits?: RunLimits): Promise<Outcome<Environment>>;
export declare function createHost(options: HostOptions): Host;
export interface HostOptions {
    env: Environment;
    home?: string;
    cwd?: string;
}
export type PathSpec = string | {
    firstOf: readonly PathSpec[];
} | {
    darwin?: PathSpec;
    linux?: PathSpec;
    win32?: PathSpec;
    otherwise?: PathSpec;
}
 | {
    exact: string;
};
export type Outcome<T> = {
    ok: true;
    value: T;
} | Failure;
export interface Problem {
    code: string;
    message: string;
    hint: string;
    path?: string;
    line?: number;
    column?: number;
}
export declare class UsageError extends Error {
    readonly problem: Problem;
    constructor(problem: Problem);
}
export interface EnvReference {
    fromEnv: string;
    prefix?: string;
    suffix?: string;
}
export type Server = StdioServer | RemoteServer;
export type ServerInput = (Pick<StdioServer, 'name' | 'command'> & Partial<StdioServer>) | (Pick<RemoteServer, 'name' | 'url'> & Partial<RemoteServer>);
export type Value = string | EnvReference;
export interface AttachOptions extends CatalogOptions {
    manifest?: string;
    server?: ServerInput;
    productName?: string;
    resources?: string;
    tools?: boolean;
    startOnCheck?: boolean;
    versionProbe?: boolean;
    env?: Environment;
    isTrustedUrl?(url: string): boolean;
    log?(line: string): void;
}
export interface Attachment {
    dispose(): Promise<void>;
}
export declare function attach(webContents: WebContents, options?: AttachOptions): Attachment;
export declare function isSetupNeeded(options: AttachOptions): Promise<boolean>;
export declare function exposePatchbay(): void;
export interface SetupProps {
    theme?: SetupTheme;
    onDone?(result: SetupResult): void;
    onTitle?(title: string): void;
    notice?: string;
}
export interface SetupResult {
    intent: 'add' | 'remove' | 'repair' | 'undo';
    results: AgentResult[];
    tests: ServerTest[];
}
export interface SetupTheme {
    accent?: string;
    font?: string;
    scheme?: 'light' | 'dark';
}
export declare function Setup(props: SetupProps): ReactElement;
export interface ConformanceCheck {
    name: string;
    run(): Promise<void>;
}
export declare function agentConformance(agent: AgentDefinition): ConformanceCheck[];
export interface CommandRule {
    name: string;
    version?: VersionProbe;
    shared?: {
        realPath?: RegExp;
    };
    except?: RegExp;
}
export interface AppRule {
    path: PathSpec;
    bundleId?: string;
}
export interface LoginFacts {
    files?: readonly CredentialFile[];
    variables?: readonly string[];
    variablesWin?: boolean;
    status?: StatusCommand;
}
export interface FileFacts {
    format: Format;
    accepts?: {
        comments?: boolean;
        trailingCommas?: boolean;
        empty?: boolean;
    };
    json5?: boolean;
    rejectsBom?: boolean;
    container: Container;
    forms: readonly EntryForm[];
    variables?: VariableSyntax;
    header?: Readonly<Record<string, string>>;
    disabled?: readonly [key: string, value: boolean];
    lockFolder?: boolean;
    lockHoldsFile?: boolean;
}
export interface ScopeFacts {
    files: readonly FileRule[] | ((host: ReadHost) => Promise<FileRule[]>);
    reload: string;
}
export interface VariableSyntax {
    fields: readonly ValueField[];
    patterns: readonly RegExp[];
    further?: {
        fields: readonly ValueField[];
        patterns: readonly RegExp[];
    };
    reference?: string;
    unset?: 'empty';
    escape?: {
        write(literal: string): string;
        sequence: RegExp;
    };
}
export type Format = 'json' | 'toml' | 'yaml';
export type ResultState = (typeof RESULT_STATES)[number];
export type Action = 'add' | 'update' | 'remove' | 'repair' | 'undo';
export interface PlanAgent {
    id: string;
    name: string;
    nextStep?: string;
}
export interface AgentLeftOut {
    agent: string;
    state: 'skipped' | 'refused';
    problem: Problem;
}
export interface TextPart {
    text: string;
    kind?: 'key' | 'value' | 'comment';
}
export type Consent = boolean | readonly string[];
export type Platform = 'darwin' | 'linux' | 'win32';
export interface ListedFile {
    agent: string;
    scope: 'user' | 'project';
    path: string;
    why: string;
    role: FileRole;
    exists: boolean;
}
export interface InventoryOptions extends CatalogOptions {
    agents?: readonly string[];
    project?: string;
}
export type Severity = (typeof SEVERITIES)[number];
export interface Verdict {
    state: 'working' | 'needs-sign-in' | 'failed' | 'untested';
    title?: string;
    version?: string;
    protocol?: string;
    tools?: string[];
    startMs?: number;
    problem?: Problem;
    warnings: Problem[];
    output?: string;
}
export declare const HEURISTICS: readonly ['binary', 'app-dir', 'extension', 'provider-root', 'env-config-dir', 'config-dir'];
export type LoginMethod = (typeof LOGIN_METHODS)[number];
export declare const STATUSES: readonly ['runnable', 'found', 'missing', 'unknown'];
export interface CommandOutput {
    exitCode: number | null;
    stdout: string;
    stderr: string;
}
export interface FileWriter {
    create(path: string): Promise<NewFile>;
    createFolder(path: string): Promise<void>;
    rename(from: string, to: string): Promise<void>;
    hardLink(from: string, to: string): Promise<void>;
    remove(path: string): Promise<void>;
    removeEmptyFolder(path: string): Promise<void>;
    flushFolder(path: string): Promise<void>;
}
export type Environment = Readonly<Record<string, string | undefined>>;
export interface FileReader {
    stat(path: string): Promise<FileInfo | undefined>;
    lstat(path: string): Promise<FileInfo | undefined>;
    read(path: string, maxBytes: number): Promise<Uint8Array | undefined>;
    readStart(path: string, length: number): Promise<Uint8Array | undefined>;
    list(path: string): Promise<string[] | undefined>;
    realPath(path: string): Promise<string | undefined>;
    linkTarget(path: string): Promise<string>;
    canWrite(path: string): Promise<boolean>;
}
export interface Invocation {
    file: string;
    args: readonly string[];
    env: Environment;
    cwd: string;
}
export interface RunLimits {
    timeoutMs: number;
    signal?: AbortSignal;
}
export type RunResult = CommandOutput | {
    fault: RunFault;
};
export type Failure = {
    ok: false;
    problem: Problem;
};
export interface StdioServer extends ServerBase {
    transport: 'stdio';
    command: string;
    args: readonly Value[];
    env: Values;
}
export interface RemoteServer extends ServerBase {
    transport: 'http' | 'sse';
    url: string;
    headers: Values;
}
export interface VersionProbe {
    args: readonly string[];
    expect?: RegExp;
    reject?: RegExp;
    sample?: string;
    sideEffects?: readonly string[];
}
export interface CredentialFile {
    path: PathSpec;
    reader?: {
        read(data: unknown): LoginMethod | undefined;
        sample: unknown;
    };
    incidental?: boolean;
}
export interface StatusCommand {
    command: string;
    args: readonly string[];
    sideEffects: readonly string[];
    read(output: CommandOutput): LoginMethod | 'logged-out' | undefined;
    sample: CommandOutput;
}
export interface Container {
    at: readonly string[];
    alsoAt?: readonly string[];
    nameAt?: readonly string[];
    groupKey?: string;
    isServer?(entry: DataMap): boolean;
    required?: boolean;
}
export type EntryForm = StdioForm | RemoteForm;
export interface FileRule {
    path: PathSpec;
    why: string;
    when?: 'exists' | 'never' | readonly PathSpec[];
    also?: boolean;
    merged?: boolean;
    file?: Partial<FileFacts>;
}
export type ValueField = 'command' | 'args' | 'env' | 'url' | 'headers';
export declare const RESULT_STATES: readonly ['failed', 'conflict', 'applied', 'skipped', 'noop'];
export type FileRole = 'chosen' | 'merged' | 'superseded' | 'ignored';
export declare const SEVERITIES: readonly ['error', 'warning', 'info'];
export declare const LOGIN_METHODS: readonly ['account', 'api-key', 'cloud-provider', 'other'];
export interface NewFile {
    write(bytes: Uint8Array): Promise<void>;
    setOwner(uid: number, gid: number): Promise<void>;
    setMode(mode: number): Promise<void>;
    flush(): Promise<void>;
    close(): Promise<void>;
}
export interface FileInfo {
    kind: 'file' | 'folder' | 'link' | 'other';
    size: number;
    mode: number;
    uid: number;
    gid: number;
    modifiedMs: number;
}
export type RunFault = 'start-failed' | 'timed-out' | 'output-too-large' | 'cancelled';
export interface ServerBase {
    name: string;
    secrets?: readonly string[];
}
export type Values = Readonly<Record<string, Value>>;
export type DataMap = {
    [key: string]: Data;
};
export interface StdioForm extends FormBase {
    transport: 'stdio';
    command: string;
    args?: string;
    argsRequired?: boolean;
    env: string;
    envByName?: string;
}
export interface RemoteForm extends FormBase {
    transport: 'http' | 'sse';
    url: string;
    headers: readonly string[];
    headersByName?: string;
    bearerByName?: string;
}
export type Data = null | boolean | number | bigint | string | Date | Data[] | DataMap;
export interface FormBase {
    tag?: {
        key: string;
        value: string | undefined;
        also?: readonly (string | undefined)[];
    };
    fixed?: DataMap;
    within?: string;
}
