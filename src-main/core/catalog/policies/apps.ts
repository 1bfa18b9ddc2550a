// Claude Desktop, Cursor and Zed.
import { isInside } from '../../host/host.ts';
import { findAll, type PathSpec } from '../../host/path-template.ts';
import { storedIn } from '../editors.ts';
import { readRows } from '../read-database.ts';
import {
  listsIn,
  type PolicyFacts,
  type PolicyReader,
  policy,
  settingIn,
  switchedOff,
  untrustedProject,
} from './rule.ts';

export const CLAUDE_DESKTOP_POLICY: PolicyFacts = {
  async policy(reader) {
    const rule = 'isLocalDevMcpEnabled';
    const sources = await reader.managed({ registry: 'Claude', domain: 'com.anthropic.claudefordesktop' });
    const source = sources.find((candidate) => settingIn(candidate, rule) !== undefined);
    return source && !settingIn(source, rule) ? [policy(source.path, rule)] : [];
  },
};

export const CURSOR_POLICY: PolicyFacts = {
  async answers({ host, project }) {
    const keys = ['cursor/disabledMcpServers', 'cursor/disabledGlobalMcpServers'];
    const rules = keys.map(async (rule) =>
      listsIn(await storedIn(host, { user: '{app}/Cursor/User' }, rule, project), rule).map(({ path, items }) =>
        switchedOff(path, rule, ({ name, layer }) => layer === 'user' && items.includes(`user-${name}`)),
      ),
    );
    return (await Promise.all(rules)).flat().map((rule) => ({ ...rule, isAssumed: true }));
  },
};

/** `path` is Zed's database, if it exists. */
async function zedTrust(
  { host, project, read }: PolicyReader,
  settingsFile: PathSpec,
  home: PathSpec,
): Promise<{ isTrusted: boolean; path?: string }> {
  if (project === undefined) return { isTrusted: false };
  const settings = await read([settingsFile]);
  if (settings.some((file) => settingIn(file, 'session', 'trust_all_worktrees') === true)) return { isTrusted: true };
  const databases = await findAll(host, ['{home}/db/0-*/db.sqlite'], { home });
  const trusting = databases.map((path) =>
    readRows(host, path, 'trusted_worktrees', (row) => isInside(host, String(row.absolute_path), project)),
  );
  return { isTrusted: (await Promise.all(trusting)).flat().length > 0, path: databases[0] };
}

export function zedRules(settingsFile: PathSpec, home: PathSpec): PolicyFacts {
  return {
    async policy(reader) {
      const settings = await reader.read([settingsFile]);
      return settings.flatMap((file) =>
        settingIn(file, 'disable_ai') === true ? [policy(file.path, 'disable_ai')] : [],
      );
    },
    async answers(reader) {
      const { isTrusted, path } = await zedTrust(reader, settingsFile, home);
      return isTrusted || path === undefined ? [] : [untrustedProject(path, 'trusted_worktrees')];
    },
    async approval(reader) {
      const { isTrusted, path = 'db.sqlite' } = await zedTrust(reader, settingsFile, home);
      return isTrusted ? [] : [untrustedProject(path, 'trusted_worktrees')];
    },
  };
}
