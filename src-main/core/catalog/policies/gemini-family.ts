// Gemini CLI, and Qwen Code, which was forked from it.
import { type Data, membersOf, valueAt } from '../../formats/data.ts';
import { isInside, isSamePath, pathsOf, quietly, variable } from '../../host/host.ts';
import type { PathSpec } from '../../host/path-template.ts';
import { literalPattern } from '../../pattern.ts';
import type { DisabledList } from '../mcp-facts.ts';
import {
  listsIn,
  type PolicyFacts,
  type PolicyReader,
  type PolicyRule,
  policy,
  settingIn,
  unreadable,
  untrustedProject,
} from './rule.ts';

function systemFile(override: string, macFolder: string, folder: string, name: string): PathSpec {
  const usual = {
    darwin: `/Library/Application Support/${macFolder}/${name}`,
    linux: `/etc/${folder}/${name}`,
    win32: `C:/ProgramData/${folder}/${name}`,
  };
  return { firstOf: [`$${override}`, usual] };
}

export const GEMINI_SYSTEM = systemFile('GEMINI_CLI_SYSTEM_SETTINGS_PATH', 'GeminiCli', 'gemini-cli', 'settings.json');
export const GEMINI_DEFAULTS = systemFile(
  'GEMINI_CLI_SYSTEM_DEFAULTS_PATH',
  'GeminiCli',
  'gemini-cli',
  'system-defaults.json',
);
export const QWEN_SYSTEM = systemFile('QWEN_CODE_SYSTEM_SETTINGS_PATH', 'QwenCode', 'qwen-code', 'settings.json');

const USER = '{home}/settings.json';
export const TRUSTED = { firstOf: ['$GEMINI_CLI_TRUSTED_FOLDERS_PATH', '{home}/trustedFolders.json'] };

/** A project's `mcp.excluded` is added to the user's. */
export function excludedInProject(folder: string): DisabledList {
  const at = ['mcp', 'excluded'];
  const names = (data: unknown): unknown => valueAt(data, at);
  return {
    path: `{project}/${folder}/settings.json`,
    format: 'json',
    key: 'mcp',
    names,
    edit: { at, accepts: { comments: true } },
  };
}

/** The longest rule that covers the folder decides. */
async function isListedAsTrusted({ host, project = '', read }: PolicyReader): Promise<boolean> {
  const [file] = await read([TRUSTED]);
  const rules = membersOf(file?.data).sort(([a], [b]) => b.length - a.length);
  for (const [written, level] of rules) {
    const folder = level === 'TRUST_PARENT' ? pathsOf(host).dirname(written) : written;
    if (isInside(host, (await quietly(host.files.realPath(folder))) ?? folder, project))
      return level !== 'DO_NOT_TRUST';
  }
  return false;
}

async function asksForTrust(reader: PolicyReader, files: readonly PathSpec[]): Promise<Data | undefined> {
  const values = (await reader.read(files)).map((source) => settingIn(source, 'security', 'folderTrust', 'enabled'));
  return values.findLast((value) => value !== undefined);
}

async function geminiTrusts(reader: PolicyReader): Promise<boolean> {
  const forced = variable(reader.host, 'GEMINI_CLI_TRUST_WORKSPACE');
  if (forced === 'false' || variable(reader.host, 'GEMINI_RESTRICTED_MODE') === 'true') return false;
  if (forced === 'true' || (await asksForTrust(reader, [GEMINI_DEFAULTS, USER, GEMINI_SYSTEM])) === false) return true;
  return isListedAsTrusted(reader);
}

async function geminiTrustRules(reader: PolicyReader): Promise<PolicyRule[]> {
  const broken = unreadable(await reader.read([TRUSTED]));
  if (broken.length > 0 || reader.project === undefined || (await geminiTrusts(reader))) return broken;
  // In an untrusted folder, Gemini CLI does not even start the user's own servers.
  return [{ kind: 'trust', path: '~/.gemini/trustedFolders.json', rule: 'TRUST_FOLDER', stops: () => true }];
}

export const GEMINI_POLICY: PolicyFacts = {
  async policy(reader) {
    const isTrusted = reader.project !== undefined && (await geminiTrusts(reader));
    const project = isTrusted ? ['{project}/.gemini/settings.json'] : [];
    // A project's `mcp.excluded` is how a server is switched off there, so it does not count as policy.
    const sources = await reader.read([GEMINI_SYSTEM, GEMINI_DEFAULTS, USER]);
    const allowLists = listsIn([...sources, ...(await reader.read(project))], 'mcp', 'allowed');
    // Gemini CLI allows only the names that are on every list. If the lists share no name, it allows everything.
    const shareAny = allowLists[0]?.items.some((name) => allowLists.every(({ items }) => items.includes(name)));
    return [
      ...listsIn(sources, 'mcp', 'excluded').map(({ path, items }) =>
        policy(path, 'mcp.excluded', ({ name }) => items.includes(name)),
      ),
      ...(shareAny ? allowLists : []).map(({ path, items }) =>
        policy(path, 'mcp.allowed', ({ name }) => !items.includes(name)),
      ),
    ];
  },
  answers: geminiTrustRules,
  approval: geminiTrustRules,
};

function matchesAny(patterns: readonly Data[], name: string): boolean {
  const toRegExp = (pattern: string): RegExp =>
    new RegExp(`^${pattern.replace(/[^*?]+|./g, (part) => ({ '*': '.*', '?': '.' })[part] ?? literalPattern(part))}$`);
  return patterns.some((pattern) => typeof pattern === 'string' && toRegExp(pattern).test(name));
}

/** No `approval` here: Qwen Code approves a hash of the entry, and we cannot tell whether the hash still matches. */
export const QWEN_POLICY: PolicyFacts = {
  async policy(reader) {
    // The user's `mcp.excluded` is how a server is switched off, so only the system's counts as policy.
    const [system, user] = await Promise.all([reader.read([QWEN_SYSTEM]), reader.read([USER])]);
    const [allowList] = listsIn([...system, ...user], 'mcp', 'allowed').filter(({ items }) => items.length > 0);
    return [
      ...listsIn(system, 'mcp', 'excluded').map(({ path, items }) =>
        policy(path, 'mcp.excluded', ({ name }) => matchesAny(items, name)),
      ),
      ...(allowList ? [policy(allowList.path, 'mcp.allowed', ({ name }) => !matchesAny(allowList.items, name))] : []),
    ];
  },
  async answers(reader) {
    const { host, project } = reader;
    if (project === undefined) return [];
    const isUntrusted =
      (await asksForTrust(reader, [USER, QWEN_SYSTEM])) === true && !(await isListedAsTrusted(reader));
    const [file] = await reader.read([{ firstOf: ['$QWEN_CODE_MCP_APPROVALS_PATH', '{home}/mcpApprovals.json'] }]);
    const [, answers] = membersOf(file?.data).find(([folder]) => isSamePath(host, folder, project)) ?? [];
    const answered = (kind: PolicyRule['kind'], status: string | undefined): PolicyRule => ({
      kind,
      path: file?.path ?? '~/.qwen/mcpApprovals.json',
      rule: 'status',
      stops: ({ layer, name }) => layer === 'project' && valueAt(answers, [name, 'status']) === status,
    });
    return [
      answered('switch', 'rejected'),
      ...(isUntrusted ? [untrustedProject('~/.qwen/trustedFolders.json', 'TRUST_FOLDER')] : []),
      answered('approval', undefined),
    ];
  },
};
