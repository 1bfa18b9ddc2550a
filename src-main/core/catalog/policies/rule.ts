// What can keep a correct entry from being used, in the same terms for every agent.
import { type Data, valueAt } from '../../formats/data.ts';
import type { Format } from '../../formats/syntax.ts';
import type { ReadHost } from '../../host/host.ts';
import type { PathSpec } from '../../host/path-template.ts';

/** An entry as a rule sees it. */
export interface PolicySubject {
  name: string;
  /** `local` is for one project, in the user's own file. `managed` is an administrator's. */
  layer: 'user' | 'project' | 'local' | 'managed';
  /** The command and its arguments, with variables filled in. */
  command?: readonly string[];
  url?: string;
}

export interface PolicyRule {
  /** `switch`: the user turned it off or rejected it. `trust` and `approval` wait for their answer. */
  kind: 'policy' | 'switch' | 'trust' | 'approval';
  /** Where the agent keeps this. */
  path: string;
  /** The setting's name. Absent when the file cannot be read at all. */
  rule?: string;
  /** It rests on a report, so it only ever gives a warning. */
  isAssumed?: boolean;
  stops(candidate: PolicySubject): boolean;
}

export interface PolicySource {
  /** A file, or a key of the registry. */
  path: string;
  /** Undefined when it cannot be read. */
  data: Data | undefined;
}

/** What an agent's gates are worked out from. */
export interface PolicyReader {
  host: ReadHost;
  /** With links resolved. */
  project?: string;
  /** The top of the project's repository, if it is in one. */
  repository?: string;
  /** The files that exist. */
  read(specs: readonly PathSpec[], format?: Format): Promise<PolicySource[]>;
  /** What device management has set: under a key of Windows' `SOFTWARE\Policies`, or for a domain on macOS. */
  managed(names: { registry?: string; domain?: string }): Promise<PolicySource[]>;
  /** Fills in `${NAME}`. */
  expand(text: string): string;
}

export interface PolicyFacts {
  /** Rules about which servers may be used. */
  policy?(look: PolicyReader): Promise<PolicyRule[]>;
  /** The user's own answers: trust, approvals, and switches that Patchbay does not write. */
  answers?(look: PolicyReader): Promise<PolicyRule[]>;
  /**
   * Gates that a project's entry passes only when the user is known to have approved it. Unlike `answers`, they stay
   * shut where nothing can be read. Without this, the agent's approvals count as unknown.
   */
  approval?(look: PolicyReader): Promise<PolicyRule[]>;
}

/** Device management often holds a list or a switch as text. */
export function settingIn({ data }: PolicySource, ...keys: string[]): Data | undefined {
  const value = valueAt(data, keys);
  if (typeof value !== 'string') return value;
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}

export interface SourcedList {
  path: string;
  items: Data[];
}

/** The list at these keys, from each source that has one. */
export function listsIn(sources: readonly PolicySource[], ...keys: string[]): SourcedList[] {
  return sources.flatMap((source) => {
    const items = settingIn(source, ...keys);
    return Array.isArray(items) ? [{ path: source.path, items }] : [];
  });
}

export function policy(path: string, rule: string, stops: PolicyRule['stops'] = () => true): PolicyRule {
  return { kind: 'policy', path, rule, stops };
}

/** An agent may refuse to go on without such a file, and we cannot tell what it allows. */
export function unreadable(sources: readonly PolicySource[]): PolicyRule[] {
  return sources.flatMap(({ path, data }) =>
    data === undefined ? [{ kind: 'policy', path, isAssumed: true, stops: () => true }] : [],
  );
}

/** For an agent that leaves a project's own files alone until its folder is trusted. */
export function untrustedProject(path: string, rule: string): PolicyRule {
  return { kind: 'trust', path, rule, stops: ({ layer }) => layer === 'project' };
}
