import { isMap, valueAt } from '../../formats/data.ts';
import type { ReadHost } from '../../host/host.ts';
import { resolvePath } from '../../host/path-template.ts';
import { macApp } from '../apps.ts';
import type { AgentDefinition } from '../definition.ts';
import { MCP_SERVERS, remote, STDIO, STRICT_JSON } from '../forms.ts';
import { FROM_TERMINAL } from '../launch-facts.ts';
import type { FileRule, ScopeFacts } from '../mcp-facts.ts';
import { readSettings } from '../read-settings.ts';
import { SHARED_SKILLS } from '../skills.ts';
import { ANYTHING_BRACED, BRACED_VARIABLE, EVERY_FIELD } from '../variables.ts';

/** Warp reads only the first of these keys that the file has, so adding a new key could hide the existing servers. */
const CONTAINERS = [['mcp', 'servers'], ['servers'], ['mcpServers'], ['mcp_servers']];

function withKeyInUse(path: string, why: string): ScopeFacts['files'] {
  return async (host: ReadHost, project?: string): Promise<FileRule[]> => {
    const resolved = resolvePath(host, path, { project });
    const data = resolved && (await readSettings(host, resolved.path, 'json'));
    const at = CONTAINERS.find((container) => isMap(valueAt(data, container)));
    const misnamed = path.replace('/.mcp.json', '/mcp.json');
    return [
      { path, why, file: at && { container: { at } } },
      { path: misnamed, when: 'never', why: 'Its file is .mcp.json, with a dot in front.' },
    ];
  };
}

export const warp: AgentDefinition = {
  id: 'warp',
  name: 'Warp',
  sources: [
    'warpdotdev/warp, August 2026: app/src/ai/mcp, crates/mcp and crates/warp_core/src/paths.rs',
    'warpdotdev/docs: mcp.mdx',
  ],
  commands: [{ name: 'warp-terminal' }],
  apps: [
    ...macApp('Warp', 'dev.warp.Warp-Stable'),
    { path: '{programs}/Warp/warp.exe' },
    { path: { win32: '$ProgramFiles/Warp/warp.exe' } },
    { path: { linux: '/opt/warpdotdev/warp-terminal' } },
  ],
  // On macOS Warp's state is in a group container, and reading that makes the system ask for permission.
  state: [{ linux: '{state}/warp-terminal', win32: '{local}/warp/Warp' }],
  process: { path: /Warp\.app\/Contents\/MacOS|warpdotdev\/warp-terminal\/|[\\/]Warp[\\/]warp\.exe$/ },
  skills: { ...SHARED_SKILLS, alsoReads: ['~/.warp/skills'] },
  mcp: {
    file: {
      format: 'json',
      accepts: STRICT_JSON,
      container: MCP_SERVERS,
      // Warp tries Streamable HTTP, and then SSE.
      forms: [STDIO, remote('http'), remote('sse')],
      olderForms: [{ ...remote('http'), url: 'serverUrl' }],
    },
    user: {
      files: withKeyInUse('~/.warp/.mcp.json', 'Its usual settings file.'),
      reload: 'Warp picks up the change by itself.',
    },
    project: {
      files: withKeyInUse('{project}/.warp/.mcp.json', 'The project’s shared file.'),
      trustGate: true,
      reload: 'In Warp, open Settings, Agents, MCP servers, and start the server.',
    },
    // No `reference`: a single variable that Warp lacks would stop every server in the file.
    variables: { fields: EVERY_FIELD, patterns: [BRACED_VARIABLE, ANYTHING_BRACED, /\{\{[^}]*\}\}/] },
    signIn: { step: 'In Warp, open Settings, Agents, MCP servers, and start {name}. It opens the browser.' },
    launch: { ...FROM_TERMINAL, windows: 'cmd', startsAtHome: true },
    watchesFiles: true,
    limitKeys: { folder: 'working_directory' },
  },
};
