// Fills the manual's generated parts. Each stands between `<!-- generated: NAME -->` and `<!-- end -->`.
import fs from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Command } from 'commander';
import * as z from 'zod';
import { PATCHBAY } from '../src-main/cli/program.ts';
import { listAgents } from '../src-main/core/catalog/catalog.ts';
import type { AgentDefinition } from '../src-main/core/catalog/definition.ts';
import { templatesOf } from '../src-main/core/host/path-template.ts';
import { locateFiles } from '../src-main/core/inventory/locate.ts';
import { manifestV2Schema } from '../src-main/core/sources/manifest/schema.ts';
import { createMemoryHost } from '../src-main/core/testing/memory-host.ts';
import { ROOT } from './electron-runtime.ts';
import { type CondaClient, FROM_CONDA, PINNED, type PinnedClient } from './pinned-agents.ts';

export const PAGES = [
  'README.md',
  'CHANGELOG.md',
  ...fs.readdirSync(join(ROOT, 'docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
];

export const read = (path: string): string => fs.readFileSync(join(ROOT, path), 'utf8');

const code = (text: string): string => `\`${text}\``;
const codes = (texts: readonly string[]): string => [...new Set(texts)].map(code).join(', ');

/** Aligned as the formatter would, so that it leaves the page alone. */
function table(head: string[], rows: string[][]): string {
  const widths = head.map((_, column) => Math.max(...[head, ...rows].map((cells) => cells[column]?.length ?? 0)));
  const line = (cells: string[]): string => `| ${cells.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join(' | ')} |`;
  return [head, widths.map((width) => '-'.repeat(width)), ...rows].map(line).join('\n');
}

const LINUX = createMemoryHost({ platform: 'linux' });
const TRIED: Partial<Record<string, PinnedClient>> = PINNED;
const TRIED_ON_STDIO: Partial<Record<string, CondaClient>> = FROM_CONDA;
const SECOND_HAND = /^(Users’|Other tools’|Server makers’|Copies of)/;

function knownFrom({ id, sources }: AgentDefinition): string {
  const onStdio = TRIED_ON_STDIO[id];
  const tried = onStdio ? `${onStdio.package} ${onStdio.version}, stdio` : TRIED[id]?.version;
  const kinds = [
    tried ?? (sources.some((source) => !SECOND_HAND.test(source)) && 'maker'),
    sources.some((source) => SECOND_HAND.test(source)) && 'others',
  ];
  return kinds.filter(Boolean).join(', ');
}

async function fileToWrite(agent: AgentDefinition, project?: string): Promise<string> {
  const found = await locateFiles(LINUX, agent, { project, names: ['NAME'] });
  const path = found.ok ? found.value.find(({ role }) => role === 'chosen')?.path : undefined;
  return path ? code(project ? path.replace(`${project}/`, '') : path.replace(LINUX.home, '~')) : '';
}

async function agentRow(agent: AgentDefinition): Promise<string[]> {
  const remote = ['http', 'sse'].filter((kind) => agent.mcp?.file.forms.some(({ transport }) => transport === kind));
  return [
    `[${agent.name}](../src-main/core/catalog/agents/${agent.id}.ts)`,
    code(agent.id),
    remote.join(', ').toUpperCase(),
    await fileToWrite(agent),
    await fileToWrite(agent, '/project'),
    knownFrom(agent),
  ];
}

async function agents(): Promise<string> {
  const head = ['Agent', 'Id', 'Remote', 'User’s file', 'Project’s file', 'Known from'];
  return table(head, await Promise.all(listAgents().map(agentRow)));
}

function variables(): string {
  const specs = listAgents().flatMap(({ home = '~', state = [], mcp }) => {
    const rules = mcp?.user.files ?? [];
    return [home, ...state, ...(typeof rules === 'function' ? [] : rules.map(({ path }) => path))];
  });
  const names = specs.flatMap(templatesOf).flatMap((template) => /^\$(\w+)/.exec(template)?.[1] ?? []);
  return `${codes(names.sort())}.`;
}

async function commands(): Promise<string> {
  const items = Object.entries(PATCHBAY.commands).map(async ([name, load]) => {
    const command = new Command(name);
    (await load()).define(command);
    const operands = command.registeredArguments.map((own) => (own.required ? `<${own.name()}>` : `[${own.name()}]`));
    const flags = codes(command.options.flatMap(({ long }) => long ?? []));
    return `- **${code([name, ...operands].join(' '))}**: ${command.description()}.\n  ${flags}`.trimEnd();
  });
  return (await Promise.all(items)).join('\n');
}

/** A list item for each described field. An object's own fields, or those of a list's or a map's items, are nested in it. */
function fieldItems(schema: z.core.JSONSchema._JSONSchema | undefined, indent = ''): string[] {
  if (typeof schema !== 'object') return [];
  const { properties, items, additionalProperties, required = [] } = schema;
  if (!properties) return fieldItems([items ?? additionalProperties].flat()[0], indent);
  return Object.entries(properties).flatMap(([name, field]) => {
    if (typeof field !== 'object' || field.description === undefined) return [];
    const values = field.enum ? ` One of ${codes(field.enum.map(String))}.` : '';
    const item = `${indent}- ${code(name)}${required.includes(name) ? ' (required)' : ''}: ${field.description}${values}`;
    // These two only repeat the server's own fields.
    return [item, ...(['platforms', 'formerly'].includes(name) ? [] : fieldItems(field, `${indent}  `))];
  });
}

const fields = (): string => fieldItems(z.toJSONSchema(manifestV2Schema, { io: 'input' })).join('\n');

/** What the package's entry points export. */
export function exportedNames(): string[] {
  const statement = /^export (?:(?:type )?\{([^}]*)\}|(?:async )?(?:function|interface|type|const) (\w+))/gm;
  const files: string[] = JSON.parse(read('tsconfig.library.json')).include;
  return files.flatMap((file) =>
    [...read(file).matchAll(statement)].flatMap(([, list, name]) => name ?? list?.match(/\w+(?=\s*(,|$))/g) ?? []),
  );
}

function types(): string {
  const names = exportedNames().filter((name) => /^[A-Z]/.test(name) && name !== 'Setup');
  return `${codes(names.sort())}.`;
}

const GENERATORS: Record<string, () => string | Promise<string>> = { agents, variables, commands, fields, types };

/** The page's text, with its generated parts up to date. */
export async function regenerated(page: string): Promise<string> {
  let text = read(page);
  for (const [name, generate] of Object.entries(GENERATORS)) {
    const part = new RegExp(`(?<=<!-- generated: ${name} -->\n).*?(?=<!-- end -->)`, 's');
    if (!part.test(text)) continue;
    const content = await generate();
    text = text.replace(part, () => `\n${content}\n\n`);
  }
  return text;
}

if (process.argv[1] === fileURLToPath(import.meta.url))
  for (const page of PAGES) fs.writeFileSync(join(ROOT, page), await regenerated(page));
