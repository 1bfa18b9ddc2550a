import { valueAt } from '../../formats/data.ts';
import type { AgentDefinition } from '../definition.ts';
import { inEditorStorage } from '../editors.ts';
import { MCP_SERVERS, remote, STDIO, STRICT_JSON, TEXT_FIELDS } from '../forms.ts';
import { FROM_TERMINAL } from '../launch-facts.ts';
import { providerMap } from '../logins.ts';
import { CLINE_LOG } from '../logs.ts';
import type { EntryForm, FileRule } from '../mcp-facts.ts';
import { SHARED_SKILLS } from '../skills.ts';
import { ENV_VARIABLE, EVERY_FIELD } from '../variables.ts';

const EXTENSION = 'saoudrizwan.claude-dev';
const providers = providerMap('tokenSource');

// "type": "http" makes Cline drop the whole file, and a URL with no type means SSE.
const FLAT: EntryForm[] = [STDIO, remote('http', 'streamableHttp'), remote('sse', 'sse', undefined)];

export const cline: AgentDefinition = {
  id: 'cline',
  name: 'Cline',
  sources: [
    'Cline CLI 3.0.76, run on Linux',
    'cline/cline: storage/paths.ts, extensions/mcp and the extension’s MCP services',
  ],
  home: { firstOf: ['$CLINE_DATA_DIR', '$CLINE_DIR/data', '~/.cline/data'] },
  commands: [{ name: 'cline', version: { args: ['--version'], sample: '3.0.76' } }],
  extensions: [EXTENSION],
  state: [
    '{home}/sessions',
    '{home}/db',
    '{home}/globalState.json',
    '{home}/secrets.json',
    ...inEditorStorage(`${EXTENSION}/tasks`),
    ...inEditorStorage(`${EXTENSION}/state`),
  ],
  login: {
    files: [
      {
        path: '{home}/settings/providers.json',
        reader: {
          read: (data) => providers.read(valueAt(data, ['providers'])) && 'other',
          sample: { providers: providers.sample },
        },
      },
    ],
    variables: ['CLINE_API_KEY'],
  },
  skills: SHARED_SKILLS,
  mcp: {
    file: {
      format: 'json',
      accepts: STRICT_JSON,
      rejectsBom: true,
      container: MCP_SERVERS,
      // `cline mcp add` nests the same fields under "transport".
      forms: [...FLAT, ...FLAT.map((form) => ({ ...form, within: 'transport' }))],
      disabled: ['disabled', true],
      rules: { textOnly: TEXT_FIELDS, stops: 'file' },
      lockFolder: true,
      lockHoldsFile: true,
      otherValueMaps: ['oauth'],
    },
    user: {
      files: [
        {
          path: { firstOf: ['$CLINE_MCP_SETTINGS_PATH', '{home}/settings/cline_mcp_settings.json'] },
          why: 'The command line and the current extension share this file.',
        },
        ...inEditorStorage(`${EXTENSION}/settings/cline_mcp_settings.json`).map(
          (path): FileRule => ({
            path,
            when: 'exists',
            also: true,
            why: 'The extension may still read its older file; its version does not tell.',
          }),
        ),
        { path: '~/.cline/mcp.json', when: 'never', why: 'Cline’s docs name this file, but Cline does not read it.' },
      ],
      reload: 'The extension picks up the change by itself. Restart the command line.',
    },
    // Only the extension expands these, so a reference would reach the command line's servers as text.
    variables: { fields: EVERY_FIELD, patterns: [ENV_VARIABLE] },
    signIn: {
      step: 'In a terminal, run “cline mcp”, and choose “Authorize OAuth” for {name}.',
      client: { id: ['oauthClient', 'clientId'] },
    },
    launch: { ...FROM_TERMINAL, windows: 'unquoted' },
    log: CLINE_LOG,
    // The command line's default. The extension waits 60 seconds.
    startLimit: { seconds: 10, key: 'timeout', limitsCalls: true, isPartial: true },
    limitKeys: { folder: 'cwd' },
  },
};
