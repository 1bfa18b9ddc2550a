import { type Data, type DataMap, valueAt } from '../../formats/data.ts';
import type { AgentDefinition } from '../definition.ts';
import { remote, STDIO, usualFile } from '../forms.ts';
import { FROM_TERMINAL_REDUCED } from '../launch-facts.ts';
import type { RemoteForm } from '../mcp-facts.ts';
import { SHARED_SKILLS } from '../skills.ts';

const HTTP: RemoteForm = { ...remote('http'), tag: { key: 'transport', value: 'streamable-http', also: ['http'] } };
const KEY_SETTINGS = ['headers', 'api_key_env', 'api_key_header', 'api_key_format'];

function sendsKeyAsBearer(settings: Data | undefined): boolean {
  const header = valueAt(settings, ['api_key_header']) ?? 'Authorization';
  const format = valueAt(settings, ['api_key_format']) ?? 'Bearer {token}';
  return header === 'Authorization' && format === 'Bearer {token}';
}

/** The settings for a key are in the entry's `auth` table if it has one, and otherwise in the entry itself. */
function httpForms(table: readonly string[]): RemoteForm[] {
  const usesTable = (entry: DataMap): boolean => 'auth' in entry === table.includes('auth');
  const form = { ...HTTP, headers: [...table, 'headers'], appliesTo: usesTable };
  const hasBearer = (entry: DataMap): boolean => usesTable(entry) && sendsKeyAsBearer(valueAt(entry, table));
  return [{ ...form, bearerByName: 'api_key_env', appliesTo: hasBearer }, form];
}

function whyRefused(entry: DataMap): string | undefined {
  if (!('url' in entry && 'auth' in entry)) return undefined;
  const beside = KEY_SETTINGS.find((key) => key in entry);
  if (beside) return `has “${beside}” beside an “auth” table, which Mistral Vibe does not take`;
  const inside = KEY_SETTINGS.find((key) => valueAt(entry, ['auth', key]) !== undefined);
  const signsIn = valueAt(entry, ['auth', 'type']) === 'oauth';
  return inside && signsIn ? `has both “${inside}” and a sign-in, which Mistral Vibe does not take` : undefined;
}

export const mistralVibe: AgentDefinition = {
  id: 'mistral-vibe',
  name: 'Mistral Vibe',
  aliases: ['vibe'],
  sources: ['mistralai/mistral-vibe 2.18.4: vibe/core/config, vibe/core/paths and README.md. Version 3 was not read'],
  home: { firstOf: ['$VIBE_HOME', '~/.vibe'] },
  // Other programs are named vibe too, and one of them opens a window.
  commands: [{ name: 'vibe', version: { args: ['--version'] }, shared: { realPath: /mistral[-_]vibe/ } }],
  state: ['{home}/vibehistory', '{home}/logs/vibe.log', '{home}/trusted_folders.toml'],
  login: { variables: ['MISTRAL_API_KEY'] },
  skills: { ...SHARED_SKILLS, alsoReads: ['{home}/skills', '{project}/.vibe/skills'] },
  mcp: {
    file: {
      format: 'toml',
      container: { at: ['mcp_servers'], nameAt: ['name'] },
      forms: [{ ...STDIO, tag: { key: 'transport', value: 'stdio' } }, ...httpForms([]), ...httpForms(['auth'])],
      rules: { whyRefused },
      disabled: ['disabled', true],
      otherValueMaps: ['auth'],
    },
    // There is no project scope, because a project's config.toml would replace the user's entirely.
    user: { files: [usualFile('{home}/config.toml')], reload: 'Start a new Vibe session.' },
    variables: { fields: [], patterns: [], splitAgain: ['command'] },
    launch: { ...FROM_TERMINAL_REDUCED, splitsCommand: true, isAssumed: true },
    names: { pattern: /^[A-Za-z0-9]([\w-]*[A-Za-z0-9])?$/, rule: 'letters and digits, with - and _ between them' },
    startLimit: { seconds: 10, key: 'startup_timeout_sec' },
    limitKeys: { folder: 'cwd', blockedTools: ['disabled_tools'] },
  },
};
