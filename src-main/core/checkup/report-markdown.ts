import { showInvisible } from '../formats/invisible.ts';
import type { Checkup } from './checkup.ts';

const PLATFORMS = { darwin: 'macOS', linux: 'Linux', win32: 'Windows' };

/** Names and paths are the user's text, and must not turn into links, images or mentions. */
function escapeMarkdown(text: string): string {
  return showInvisible(text.replace(/[\\`*_[\]<>|~#!&@]|:(?=\/\/)|(?<=www)\./gi, '\\$&').replace(/\s+/g, ' '));
}

function table(header: readonly string[], rows: readonly (readonly (string | undefined)[])[]): string[] {
  if (rows.length === 0) return ['None.'];
  const line = (cells: readonly string[]): string => `| ${cells.join(' | ')} |`;
  return [
    line(header),
    line(header.map(() => '---')),
    ...rows.map((row) => line(row.map((cell) => escapeMarkdown(cell ?? '')))),
  ];
}

/** `program` is what made the report. */
export function reportMarkdown(checkup: Checkup, program: string): string {
  const { time, patchbay, platform, project, label, running = [], agents, files, servers, tests, findings } = checkup;
  const present = agents.filter(({ status }) => status !== 'missing');
  const inUse = (id: string): string =>
    files
      .filter(({ agent, role }) => agent === id && role === 'chosen')
      .map(({ path }) => path)
      .join(', ');
  const sections: Record<string, string[]> = {
    Findings: table(
      ['Severity', 'Code', 'Where', 'Cause', 'Next step'],
      findings.map((found) => [
        found.severity,
        found.code,
        [found.agent, found.server, found.path, found.local && 'private'].filter(Boolean).join(', '),
        [found.message, found.cause && `It said: ${found.cause}`].filter(Boolean).join(' '),
        found.hint,
      ]),
    ),
    Agents: table(
      ['Agent', 'Status', 'Version', 'Login', 'Evidence', 'Settings file'],
      present.map(({ id, status, version, auth, evidence }) => [
        id,
        running.includes(id) ? `${status}, running` : status,
        version,
        auth.state,
        evidence.map(({ heuristic, path }) => `${heuristic}: ${path}`).join('; '),
        inUse(id),
      ]),
    ),
    Servers: table(
      ['Server', 'Agent', 'Scope', 'Starts', 'Marks', 'In the agent’s log'],
      servers.map(({ name, agent, scope, managed, launch, marks, lastSeen }) => [
        name,
        agent,
        managed ? 'managed' : scope,
        launch,
        marks.join(', '),
        lastSeen && `${lastSeen.state}, ${lastSeen.time}`,
      ]),
    ),
    'Servers started': table(
      ['Server', 'Agent', 'Result', 'Tools', 'Start (ms)', 'Output'],
      tests.map(({ name, agent, state, problem, key, tools, startMs, output }) => [
        name,
        agent,
        problem?.code ?? (key ? `${state}, key ${key}` : state),
        tools?.length.toString(),
        startMs?.toString(),
        output,
      ]),
    ),
  };
  const about = `${label ? `${label}: ` : ''}${program} ${patchbay} on ${PLATFORMS[platform]}, ${time}${project ? `, project ${project}` : ''}.`;
  const body = Object.entries(sections).flatMap(([title, lines]) => ['', `## ${title}`, '', ...lines]);
  return [`# ${escapeMarkdown(program)} report`, '', escapeMarkdown(about), ...body, ''].join('\n');
}
