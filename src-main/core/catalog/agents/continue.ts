import { exists } from '../../host/host.ts';
import { resolvePath } from '../../host/path-template.ts';
import type { AgentDefinition } from '../definition.ts';
import { alsoRead, JSONC, MCP_SERVERS, remote, STDIO, usualFile } from '../forms.ts';
import { FROM_TERMINAL_REDUCED } from '../launch-facts.ts';
import type { FileFacts, FileRule } from '../mcp-facts.ts';
import { ownSkills } from '../skills.ts';
import { EVERY_FIELD } from '../variables.ts';

const home = { firstOf: ['$CONTINUE_GLOBAL_DIR', '~/.continue'] };
const headers = ['requestOptions', 'headers'];

/** A block file holds exactly one server, and needs a name and version of its own. */
const BLOCK: Partial<FileFacts> = { header: { name: '{name}', version: '0.0.1', schema: 'v1' } };

const JSON_BLOCK: Partial<FileFacts> = {
  format: 'json',
  accepts: JSONC,
  header: undefined,
  ignoresLimits: true,
  container: MCP_SERVERS,
  forms: [STDIO, remote('http', 'http', undefined), remote('sse', 'sse')],
  // Continue expands variables only in YAML files.
  variables: { fields: [], patterns: [] },
};

export const continueAgent: AgentDefinition = {
  id: 'continue',
  name: 'Continue',
  sources: [
    'Continue CLI 1.5.47, run on Linux',
    'continuedev/continue: core/util/paths.ts, core/context/mcp and packages/config-yaml',
  ],
  home,
  commands: [{ name: 'cn', version: { args: ['--version'], sample: '1.5.47' } }],
  extensions: ['continue.continue'],
  state: ['{home}/sessions', '{home}/index', '{home}/dev_data'],
  skills: ownSkills('.continue', '~/.continue/skills'),
  mcp: {
    file: {
      format: 'yaml',
      container: { at: ['mcpServers'], nameAt: ['name'] },
      forms: [
        STDIO,
        { ...remote('http', 'streamable-http', undefined), headers },
        { ...remote('sse', 'sse'), headers },
      ],
      header: { name: 'Local Config', version: '1.0.0', schema: 'v1' },
      // A `uses` entry has its inputs under `with`, and its own values under `override`.
      otherValueMaps: ['with', 'override', 'clientCertificate', 'extraBodyProperties'],
    },
    user: {
      async files(host) {
        const has = (name: string): Promise<boolean> =>
          exists(host, resolvePath(host, `{home}/${name}`, { home })?.path ?? '');
        const onlyJson = (await has('config.json')) && !(await has('config.yaml'));
        const jsonBlock: FileRule = {
          path: '{home}/mcpServers/{name}.json',
          why: onlyJson
            ? 'A new config.yaml would hide your config.json, so the server gets its own file.'
            : 'A server’s own file.',
          merged: true,
          file: JSON_BLOCK,
        };
        const block: FileRule = {
          path: '{home}/mcpServers/{name}.yaml',
          why: 'A server’s own file.',
          merged: true,
          file: BLOCK,
        };
        return onlyJson ? [jsonBlock, block] : [usualFile('{home}/config.yaml'), block, jsonBlock];
      },
      reload: 'The extension picks up the change by itself. Restart the command line.',
    },
    project: {
      files: [
        {
          path: '{project}/.continue/mcpServers/{name}.yaml',
          why: 'The extension reads one file per server here. The command line does not.',
          merged: true,
          file: BLOCK,
        },
        alsoRead('{project}/.continue/mcpServers/{name}.json', 'The extension reads these too.', { file: JSON_BLOCK }),
      ],
      trustGate: false,
      reload: 'The extension picks up the change by itself.',
    },
    variables: {
      fields: EVERY_FIELD,
      patterns: [/\$\{\{\s*secrets\.(\w+)\s*\}\}/, /\$\{\{[^}]*\}\}/],
      reference: '${{ secrets.NAME }}',
    },
    launch: { ...FROM_TERMINAL_REDUCED, entryPath: 'ignored' },
    hasSecretStore: true,
    // Only the YAML files take these keys, and only the extension applies the start limit.
    startLimit: { seconds: 20, key: 'connectionTimeout', unit: 'ms', limitsCalls: true, isPartial: true },
    limitKeys: { folder: 'cwd' },
  },
};
