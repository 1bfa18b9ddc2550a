// Writes docs/agents.md from the catalog.

import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { listAgents } from '../src-main/core/catalog/catalog.ts';
import type { AgentDefinition } from '../src-main/core/catalog/definition.ts';
import { EDITORS } from '../src-main/core/catalog/editors.ts';
import { launchFactsOf } from '../src-main/core/catalog/launch-facts.ts';
import type { FileRule, McpFacts } from '../src-main/core/catalog/mcp-facts.ts';
import type { ReadHost } from '../src-main/core/host/host.ts';
import { type PathSpec, resolvePath, templatesOf } from '../src-main/core/host/path-template.ts';
import { type Location, locateFiles } from '../src-main/core/inventory/locate.ts';
import { createMemoryHost } from '../src-main/core/testing/memory-host.ts';
import { type CondaClient, FROM_CONDA, PINNED, type PinnedClient } from './pinned-agents.ts';

export const AGENTS_DOC = fileURLToPath(new URL('../docs/agents.md', import.meta.url));

const SYSTEMS = [
  { name: 'macOS', host: createMemoryHost({ platform: 'darwin' }) },
  { name: 'Linux', host: createMemoryHost({ platform: 'linux' }) },
  { name: 'Windows', host: createMemoryHost({ platform: 'win32' }) },
];
const PROJECT = 'PROJECT';
const TRANSPORTS = { stdio: 'stdio', http: 'HTTP', sse: 'SSE' };
const TRIED: Partial<Record<string, PinnedClient>> = PINNED;
const TRIED_ON_STDIO: Partial<Record<string, CondaClient>> = FROM_CONDA;

const INTRODUCTION = `# Agents

\`npm run docs:agents\` generates this page from the catalog. To change it, see [Adding an agent](adding-an-agent.md).

- **Known from** is "running it", "its maker" for its own source or docs, and "others" for users' reports, other tools and
  server makers' guides. Each agent's **Sources** say which facts are from others.
- **Tried** is the version of the real agent that \`npm run test:clients\` or \`npm run test:editors\` runs on Linux. It
  must start a server from Patchbay's entry for each listed transport, with every value intact, and not after removal.
  Where it says "stdio", only the start of a local server is tried. No agent was run on macOS or Windows, and no extension was run.
- VS Code is tried as code-server, which is told where the desktop build keeps its files. Crush ${FROM_CONDA.crush.version} does not undo
  the escapes that Patchbay writes for later versions, so values that need one, such as any with \`$\`, arrive damaged.
- **Reference** is how a value is taken from an environment variable. "By name" means that the entry lists a variable,
  to pass on under its own name or to send as a header. Without either, the agent needs the value itself.
- Paths are those of an empty home with no variable set, with \`/\` on Windows too. A plan always shows the file that
  it chose on the real machine, and why.`;

const code = (text: string): string => `\`${text}\``;
const codes = (texts: readonly string[]): string => [...new Set(texts)].map(code).join(', ');

/** Aligned as the formatter would, so that it leaves the page alone. */
function table(head: string[], rows: string[][]): string {
  const widths = head.map((_, column) => Math.max(...[head, ...rows].map((cells) => cells[column]?.length ?? 0)));
  const line = (cells: string[]): string => `| ${cells.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join(' | ')} |`;
  return [head, widths.map((width) => '-'.repeat(width)), ...rows].map(line).join('\n');
}

/** Groups paths by the systems that have them. */
async function bySystem(pathsOn: (host: ReadHost) => string[] | Promise<string[]>): Promise<string> {
  const systemsOf = new Map<string, Set<string>>();
  for (const { name, host } of SYSTEMS) {
    for (const path of await pathsOn(host)) {
      const shown = path.replace(host.home, '~').replaceAll('\\', '/');
      systemsOf.set(shown, (systemsOf.get(shown) ?? new Set<string>()).add(name));
    }
  }
  const groups = new Map<string, string[]>();
  for (const [path, systems] of systemsOf) {
    const label = systems.size === SYSTEMS.length ? '' : [...systems].join(', ');
    groups.set(label, [...(groups.get(label) ?? []), path]);
  }
  const everywhere = groups.get('');
  groups.delete('');
  const particular = [...groups].map(([label, paths]) => `\n  - ${label}: ${codes(paths)}`);
  return codes(everywhere ?? []) + particular.join('');
}

const EDITOR_STORAGE = /^.*globalStorage.(?=[\w-]+\.[\w-]+[\\/])/;
const EDITOR_NOTE = `\`STORAGE\` is \`User/globalStorage\` in each of ${EDITORS.map(({ name }) => name).join(', ')}.`;

/** An extension has the same path in every editor, so it is shown once. */
const inAnyEditor = (path: string): string => path.replace(EDITOR_STORAGE, 'STORAGE/');

function places(agent: AgentDefinition, specs: readonly PathSpec[]): Promise<string> {
  return bySystem((host) => specs.flatMap((spec) => resolvePath(host, spec, agent)?.path ?? []).map(inAnyEditor));
}

function fixedRules({ mcp }: AgentDefinition): readonly FileRule[] {
  const rules = mcp?.user.files ?? [];
  return typeof rules === 'function' ? [] : rules;
}

function files(agent: AgentDefinition, project: string | undefined, roles: Location['role'][]): Promise<string> {
  return bySystem(async (host) => {
    const found = await locateFiles(host, agent, { project, names: ['NAME'] });
    const paths = (found.ok ? found.value : []).filter(({ role }) => roles.includes(role)).map(({ path }) => path);
    if (roles.includes('chosen')) return paths;
    // A path with a pattern matches nothing on an empty machine.
    const patterns = fixedRules(agent).flatMap(({ path }) => resolvePath(host, path, agent)?.path ?? []);
    return [...paths.map(inAnyEditor), ...patterns.filter((path) => path.includes('*'))];
  });
}

function variablesThatMove(agent: AgentDefinition): string[] {
  const specs = [agent.home ?? '~', ...(agent.state ?? []), ...fixedRules(agent).map(({ path }) => path)];
  const templates = specs.flatMap(templatesOf);
  return templates.flatMap((template) => /^\$(\w+)/.exec(template)?.[1] ?? []);
}

function referenceOf({ variables, file }: McpFacts): string {
  if (variables?.reference) {
    const spelling = code(variables.reference.replace('yaml-js', '!!js process.env.NAME'));
    if (!variables.fields.includes('env')) return `${spelling}, in headers only`;
    const hasRemote = file.forms.some((form) => form.transport !== 'stdio');
    return hasRemote && !variables.fields.includes('headers') ? `${spelling}, not in headers` : spelling;
  }
  if (file.forms.some((form) => 'envByName' in form)) return 'By name';
  return file.forms.some((form) => 'bearerByName' in form) ? 'By name, for a bearer token' : 'No';
}

function switchOf({ file, disabledList }: McpFacts): string {
  if (file.disabled) return `${code(file.disabled.join(': '))} in the entry`;
  return disabledList?.edit ? 'its own list' : 'putting the entry aside';
}

function limitsOf({ limitKeys = {}, startLimit }: McpFacts): string {
  const keys = {
    folder: limitKeys.folder,
    'start limit': startLimit?.key,
    'blocked tools': limitKeys.blockedTools?.join('.'),
    'allowed tools': limitKeys.allowedTools?.join('.'),
  };
  return Object.entries(keys)
    .flatMap(([limit, key]) => (key ? [`${limit} ${code(key)}`] : []))
    .join(', ');
}

const ENTRY_PATH = { appended: 'is appended', ignored: 'is ignored', 'server-only': 'does not find the command' };
const ON_WINDOWS = { 'batch-too': 'batch files start', cmd: 'through `cmd /c`', unquoted: 'through a shell, unquoted' };

function launchOf(mcp: McpFacts): string {
  const { path, ownFolders, isAssumed, entryPath, variables, windows, ignoresFolder } = launchFactsOf(mcp);
  const parts = [
    path === 'shell'
      ? 'the shell’s PATH'
      : `the system’s PATH${ownFolders ? ' and, on macOS, some usual folders' : ''}`,
    `${variables} variables`,
    entryPath && `an entry’s PATH ${ENTRY_PATH[entryPath]}`,
    ignoresFolder && '`cwd` is ignored',
    windows && `on Windows ${ON_WINDOWS[windows]}`,
    mcp.startLimit && `waits ${mcp.startLimit.seconds} s`,
  ];
  return `${isAssumed ? 'assumed: ' : ''}${parts.filter(Boolean).join('; ')}`;
}

function alsoReadOf({ gates, log }: McpFacts): string {
  return [gates?.policy && 'policy', gates?.answers && 'the user’s answers', log && 'its log']
    .filter(Boolean)
    .join(', ');
}

function triedVersion(id: string): string {
  const onStdio = TRIED_ON_STDIO[id];
  if (!onStdio) return TRIED[id]?.version ?? 'No';
  const build = onStdio.package === id ? '' : `${onStdio.package} `;
  return `${build}${onStdio.version}, stdio`;
}

const SECOND_HAND = /^(Users’|Other tools’|Server makers’|Copies of)/;

function knownFrom({ id, sources }: AgentDefinition): string {
  const isRun = id in TRIED || id in TRIED_ON_STDIO;
  const kinds = [
    isRun ? 'running it' : sources.some((source) => !SECOND_HAND.test(source)) && 'its maker',
    sources.some((source) => SECOND_HAND.test(source)) && 'others',
  ];
  return kinds.filter(Boolean).join(', ');
}

function summaryRow(agent: AgentDefinition): string[] {
  const { id, name, mcp } = agent;
  const transports = Object.entries(TRANSPORTS).filter(([key]) =>
    mcp?.file.forms.some((form) => form.transport === key),
  );
  return [
    `[${name}](#${name.toLowerCase().replaceAll(' ', '-')})`,
    code(id),
    transports.map(([, label]) => label).join(', '),
    mcp?.project ? 'Yes' : 'No',
    mcp ? referenceOf(mcp) : 'No',
    knownFrom(agent),
    triedVersion(id),
  ];
}

async function section(agent: AgentDefinition): Promise<string> {
  const apps = (agent.apps ?? []).map(({ path }) => path);
  const rows = [
    ['Aliases', codes(agent.aliases ?? [])],
    ['Commands', codes((agent.commands ?? []).map(({ name }) => name))],
    ['Applications', await places(agent, apps)],
    ['Extensions', codes(agent.extensions ?? [])],
    ['State', await places(agent, agent.state ?? [])],
    ['User file', await files(agent, undefined, ['chosen'])],
    ['Other files', await files(agent, undefined, ['merged', 'superseded'])],
    ['Project file', await files(agent, PROJECT, ['chosen'])],
    ['Skills', await places(agent, agent.skills ? [agent.skills.user] : [])],
    ['Launch', agent.mcp ? launchOf(agent.mcp) : ''],
    ['A checkup reads', agent.mcp ? alsoReadOf(agent.mcp) : ''],
    ['Switched off by', agent.mcp ? switchOf(agent.mcp) : ''],
    ['Limits', agent.mcp ? limitsOf(agent.mcp) : ''],
    ['Moved by', codes(variablesThatMove(agent))],
    ['Sources', agent.sources.join('; ')],
  ];
  const items = rows.filter(([, value]) => value !== '').map(([label, value]) => `- **${label}:** ${value}`);
  return `### ${agent.name}\n\n${items.join('\n').replaceAll(' \n', '\n')}`;
}

export async function agentsDoc(): Promise<string> {
  const agents = listAgents();
  const parts = [
    INTRODUCTION,
    table(['Agent', 'Id', 'Transports', 'Project scope', 'Reference', 'Known from', 'Tried'], agents.map(summaryRow)),
    '## Detection and files',
    `A command, application, extension or state counts as [evidence](detection.md). **Other files** are those that the
agent merges or that another setup of it reads; removal looks in them too, unless they are an administrator's. **Moved by** lists the variables that move its
folders or files, besides the system's own, such as \`APPDATA\` and \`XDG_CONFIG_HOME\`. **Limits** are the keys that
a [copy](managing.md#copying) can set. One that is not listed may exist, but is not known.`,
    EDITOR_NOTE,
    ...(await Promise.all(agents.map(section))),
  ];
  return `${parts.join('\n\n')}\n`;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) writeFileSync(AGENTS_DOC, await agentsDoc());
