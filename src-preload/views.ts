// The data in requests and answers.
// The engine holds servers, plans and checkups; a window gets masked views of them and sends back their ids.

import type {
  FileConsents,
  PlaceView,
  ProbeChoices,
  ServerDraft,
  SignInTarget,
} from '../src-main/app/engine/schemas.ts';
import type { Applied } from '../src-main/core/operations/apply.ts';
import type { Correction } from '../src-main/core/operations/corrections.ts';
import type { NextStep, StepGroup } from '../src-main/core/operations/grouping.ts';
import type {
  Answer,
  BundleInfo,
  CommonProblem,
  Description,
  Detection,
  FoundPlaceholder,
  HistoryItem,
  Input,
  Plan,
  Problem,
  ReportRow,
  Scope,
  Step,
} from '../src-main/core/operations/index.ts';
import type { ExistingSetup } from '../src-main/core/operations/installed.ts';
import type { LeavePlan } from '../src-main/core/operations/leave.ts';
import type { ServerDetail } from '../src-main/core/operations/one-server.ts';
import type { Overview as CoreOverview } from '../src-main/core/operations/overview.ts';
import type { KeychainChoice } from '../src-main/core/operations/plan-keys.ts';
import type { Progress } from '../src-main/core/operations/prepare.ts';
import type { ProjectLack } from '../src-main/core/operations/project-runtime.ts';
import type { FoundServer } from '../src-main/core/operations/search.ts';
import type { BoxResults } from '../src-main/core/operations/search-box.ts';
import type { SecondTry } from '../src-main/core/operations/second-try.ts';
import type { ServerProjects } from '../src-main/core/operations/server-projects.ts';
import type { Written } from '../src-main/core/operations/written.ts';

export type * from '../src-main/app/engine/schemas.ts';
export type { Correction } from '../src-main/core/operations/corrections.ts';
export type * from '../src-main/core/operations/index.ts';
export type { PackageVersion } from '../src-main/core/operations/newer.ts';
export type { RevealedEntry, ServerEntry } from '../src-main/core/operations/one-server.ts';
export type { OverviewEntry, OverviewFinding } from '../src-main/core/operations/overview.ts';
export type { Progress, Stop } from '../src-main/core/operations/prepare.ts';
export type { ServerInProject, ServerProjects } from '../src-main/core/operations/server-projects.ts';

export interface RunningTest {
  /** The server's. */
  name: string;
  startedMs: number;
}

export interface Overview extends CoreOverview {
  /** A saved report has none. */
  testing?: readonly RunningTest[];
}

export interface ProductView {
  name: string;
  description?: string;
  /** A data URL. */
  icon?: string;
  accent?: string;
  hasSupport?: boolean;
  /** The site that `checkForUpdate` asks. */
  updateSite?: string;
}

export interface UpdateView {
  current: string;
  /** `site` is that of the page which `openDownload` opens. */
  newer?: { version: string; site: string };
}

export interface InputView extends Pick<Input, 'id' | 'label' | 'type' | 'required' | 'help' | 'isMultiple'> {
  choices: NonNullable<Input['choices']>;
  /** The site of the page where the answer is to be had. `openInputLink` opens that page. */
  linkSite?: string;
  /** Its default, or what it was set up with before. Never a secret. */
  value?: Answer;
  /** The names of the servers that use it. */
  servers?: string[];
  /** A secret was saved earlier. An empty answer keeps it, and `false` drops it. */
  isSaved: boolean;
  /** `value` is masked, and `revealPasted` gives the real one. */
  isHidden?: boolean;
  /** What stood in its place in the pasted text, with the text around that, masked. A `pasted` value is filled in. */
  placeholder?: {
    kind: FoundPlaceholder['kind'] | 'pasted';
    place: string;
    before: string;
    was: string;
    after: string;
  };
}

/** Servers whose commands are fixed, and whose inputs are asked for. */
export interface Form {
  id: string;
  /** `names`, joined by commas. */
  name: string;
  names: string[];
  inputs: InputView[];
}

export interface ProjectOption {
  id: string;
  /** For display. */
  path: string;
}

export interface Session {
  /** Set under a manifest, or when a host has fixed the server. */
  offer?: { product: ProductView; form: Form };
  scopes: Scope[];
  /** Whether This computer, History and Reports are offered. */
  tools: boolean;
  /** What opens first. `home` and `check` are both This computer, and `check` unfolds its findings. */
  start: 'wizard' | 'home' | 'check';
  /** What This computer showed last time. */
  place?: { view: PlaceView; project?: string };
  /** The app was started by a double-click on a bundle. */
  hasOpenedFile: boolean;
  versionProbe: boolean;
  /** The ids of the agents that take servers in the user's own settings. */
  configurableAgents: string[];
  statusCommands: { id: string; name: string; command: string; sideEffects: string[] }[];
}

/** Where the offered server is set up already. */
export interface InstalledView extends Pick<ExistingSetup, 'agents' | 'project' | 'alsoIn' | 'keyProblem'> {
  /** With the answers that are in use. */
  form?: Form;
}

export interface AgentView extends Detection {
  scopes: Scope[];
  files: { path: string; why: string }[];
  transports: ServerDraft['transport'][];
  /** The agent's own way to a remote server that its file cannot hold. */
  remoteAdvice?: string;
}

export interface Scan {
  agents: AgentView[];
  /** More may still be found. */
  running: boolean;
  problem?: Problem;
}

export type FoundView = FoundServer;

export interface BoxView extends Omit<BoxResults, 'listed'> {
  listed: FoundView[];
}

export interface RegistryView {
  results: FoundView[];
  /** Why there may be more. */
  warnings: Problem[];
  /** The names of the results that the user has already. */
  inUse: string[];
}

/** One server of what was pasted, or several that go together. */
export interface RecipeView extends Form {
  /** One line that tells it from the others. */
  summary: string;
  /** Equal for the ways to one server, which follow each other with the recommended one first. */
  server: number;
  /** Where it runs, in plain words. */
  where: string;
  /** The name and description that its publisher, or the list, gives it. */
  product?: { name: string; description?: string };
  /** It joins all the others. */
  isAll?: boolean;
  descriptions: Description[];
  warnings: Problem[];
  skills: { name: string; description: string }[];
  /** Absent when it cannot be edited, as for a server.json. */
  draft?: ServerDraft;
  bundle?: BundleInfo;
  /** Set when it is set up already. `version` is that of the bundle in use. */
  setUp?: Pick<ExistingSetup, 'version' | 'agents'>;
  /** The user signs in through the browser, and gives no key. */
  signsIn?: boolean;
  /** The other names under which the user has it already. */
  copyOf?: string[];
  /** It only says where its bundle is, which `downloadBundle` gets. */
  needsDownload?: boolean;
}

export interface PastedPreview {
  descriptions: Description[];
  /** The ids of the fields whose file or folder is not on this computer. */
  missing: string[];
  /** The messages of the warnings that the changes have put right. */
  settled: string[];
}

export interface ChosenServer {
  id: string;
  name: string;
  /** The product's name where there is one. */
  title: string;
  names: string[];
  /** The agents that it was made for, when it says. */
  agents?: readonly string[];
  transports: ServerDraft['transport'][];
  /** By an agent's id, why its `remoteAdvice` would not work. */
  notByHand?: Record<string, string>;
  scopes?: readonly Scope[];
}

/** A server's page. `edit` is absent when the server cannot be edited. */
export type ServerView = ServerDetail & {
  /** In a vendor's window, another product's server. It has no switches for tools or projects there. */
  isForeign?: boolean;
  /** Absent in a saved report. */
  inProjects?: ServerProjects;
  edit?: { serverId: string; draft: ServerDraft };
  /** The tools that came with the version in use, if this window made that update. */
  newTools?: { version: string; names: string[] };
};

export type FileView = Step & {
  id: string;
  /** With `change`, it is no file but a key in the keychain. */
  keyAction?: HistoryItem['keyAction'];
  /** For each consent that the file waits for, the id of that question. */
  questions: Partial<Record<keyof FileConsents, string>>;
  /** The consents that it was planned with. */
  allowed: (keyof FileConsents)[];
};
/** `copyAddress` takes `addressId`. */
export type LeftOutView = Plan['leftOut'][number] & { addressId?: string };
/** `groups` are of `files`. `contested` has the names that other servers have already. */
export type PlanView = Omit<Plan, 'steps' | 'files' | 'leftOut'> & {
  id: string;
  files: FileView[];
  groups: StepGroup[];
  contested: string[];
  /** Set when a project's shared file would name a runtime that is not on PATH. */
  lack?: ProjectLack;
  /** Set for an addition that has a key. */
  keychain?: KeychainChoice;
  /** Set when everything is removed, or all of a product. */
  installs?: LeavePlan['installs'];
  keys?: LeavePlan['keys'];
  leftOut: LeftOutView[];
  /** The results, should nothing be written. */
  unwritten: Applied['results'];
};

/** After a stop, the plan can be applied again. */
export interface AppliedView extends Applied, Pick<Plan, 'intent' | 'names'>, Pick<Written, 'launches' | 'remotes'> {
  id: string;
  nextSteps: NextStep[];
  /** The calls that a test makes to try a key. */
  calls?: string[];
  /** Programs that the plan said were missing, and that are still the user's to install. */
  missing?: Problem[];
  /** The plan offered to download a runtime, and that was unticked. */
  hasDeclinedRuntime?: boolean;
  /** The projects whose own entries the change has left as they were. */
  leftInProjects?: Problem[];
  /** Set when the change was about keys alone. */
  keyAction?: HistoryItem['keyAction'];
  /** Who keeps a key in plain text although the keychain is used, and why. */
  plainCopies?: Problem[];
  /** Why some of the plan's installs were not removed. */
  installsLeft?: Problem;
  leftOut?: LeftOutView[];
  /** Set after a stop. */
  secondTry?: SecondTry;
  correction?: Correction;
}

export interface OpenedReport {
  file: string;
  overview: Overview;
}

/** Saved reports of other computers. */
export interface ReportsView {
  id: string;
  problems: CommonProblem[];
  /** `name` is a report's label, or else its file's name. */
  rows: (ReportRow & { name: string })[];
  unreadable: { file: string; problem: Problem }[];
}

/** The sign-in whose turn it is. Without one, it has no `target`. */
export interface SignInProgress {
  target?: SignInTarget;
  agentName?: string;
  /** The agent has given the page to sign in on. */
  hasPage: boolean;
}

/** What the engine tells a window unasked, by name. */
export interface News {
  scanProgress: { choices: ProbeChoices; scan: Scan };
  /** The masked end of what a server that is being tested has printed so far. */
  testOutput: { launch: string; output: string };
  /** Besides a plan's steps: `download` for a bundle's. */
  workProgress: Progress;
  /** A test on This computer has started, or has a result. The next overview has it. */
  testsChanged: undefined;
  /** `currentSignIn` has another answer. */
  signInChanged: undefined;
  fileOpened: undefined;
}
