import { deepStrictEqual, equal, ok } from 'node:assert/strict';
import { type AgentDefinition, LOGIN_METHODS } from '../catalog/definition.ts';
import { detectAgents } from '../detect/detect.ts';
import type { Detection } from '../detect/detection.ts';
import { versionFromOutput } from '../detect/version.ts';
import { tryParseJson } from '../formats/json-in-text.ts';
import { type CommandOutput, type Platform, pathsOf } from '../host/host.ts';
import { PATH_ROOTS, type PathSpec, resolvePath, templatesOf } from '../host/path-template.ts';
import { locateFiles } from '../inventory/locate.ts';
import { readEntry } from '../servers/read-entry.ts';
import type { Server } from '../servers/server.ts';
import { writeEntry } from '../servers/write-entry.ts';
import { createMemoryHost, type MemoryMachine } from './memory-host.ts';

/** `run` rejects when the check fails, so that any test runner can take it. */
export interface ConformanceCheck {
  name: string;
  run(): Promise<void>;
}

type CheckFunction = (agent: AgentDefinition) => void | Promise<void>;

const PLATFORMS: readonly Platform[] = ['darwin', 'linux', 'win32'];
const CANARY = 'canary0secret0value';
const ODD_TEXTS = ['', '{', '\0', 'x'.repeat(200_000), '{"__proto__":{"a":1}}', 'null', '[]', '{"toString":0}'];
const ODD_DATA = [null, 0, '', [], [null], {}, { a: null }, JSON.parse('{"__proto__":{"toString":0}}')];

async function detectOn(agent: AgentDefinition, machine: MemoryMachine): Promise<Detection> {
  const options = { definitions: [agent], agents: [agent.id], authProbe: 'commands' } as const;
  const [detection] = await detectAgents(createMemoryHost(machine), options);
  ok(detection);
  return detection;
}

function pathSpecsOf(agent: AgentDefinition): PathSpec[] {
  const rules = [agent.mcp?.user.files, agent.mcp?.project?.files].flatMap((files) =>
    Array.isArray(files) ? files : [],
  );
  const owners = [...(agent.apps ?? []), ...(agent.login?.files ?? []), ...rules];
  return [
    agent.home ?? '~',
    ...(agent.state ?? []),
    ...(agent.commandFolders ?? []),
    ...owners.map(({ path }) => path),
  ];
}

/** The login readers' results for the inputs that `varyData` and `varyText` derive from their samples. */
function loginAnswers(
  { login }: AgentDefinition,
  varyData: (sample: unknown) => unknown[],
  varyText: (sample: string) => string[],
): unknown[] {
  const readers = (login?.files ?? []).flatMap(({ reader }) => reader ?? []);
  const fromFiles = readers.flatMap((reader) => varyData(reader.sample).map((data) => reader.read(data)));
  const status = login?.status;
  if (!status) return fromFiles;
  const outputs = [0, 1, null].flatMap((exitCode): CommandOutput[] =>
    varyText(status.sample.stdout + status.sample.stderr).map((text) => ({ exitCode, stdout: text, stderr: text })),
  );
  return [...fromFiles, ...outputs.map((output) => status.read(output))];
}

function assertKnownAnswers(answers: readonly unknown[]): void {
  const allowed: unknown[] = [...LOGIN_METHODS, 'logged-out', undefined];
  ok(
    answers.every((answer) => allowed.includes(answer)),
    'a login reader gave something other than a listed method',
  );
}

/** One copy of the text for each word, with that word replaced by a secret. */
function withCanaries(text: string): string[] {
  return [...text.matchAll(/[\w.@-]+/g)].map(
    ({ 0: word, index }) => text.slice(0, index) + CANARY + text.slice(index + word.length),
  );
}

function fullMachine(agent: AgentDefinition, platform: Platform): MemoryMachine & { expected: string[] } {
  const empty = createMemoryHost({ platform });
  const { join, basename } = pathsOf(empty);
  const bin = join(empty.home, 'bin');
  const commands = (agent.commands ?? []).map(({ name }) => join(bin, platform === 'win32' ? `${name}.exe` : name));
  const extensions = (agent.extensions ?? []).map((id) => join(empty.home, '.vscode', 'extensions', `${id}-1.0.0`));
  const specs = [...(agent.apps ?? []).map(({ path }) => path), ...(agent.state ?? [])];
  const paths = specs.flatMap((spec) => resolvePath(empty, spec, agent)?.path.replaceAll('*', 'x') ?? []);
  const files = Object.fromEntries([
    ...commands.map((path) => [path, '']),
    ...[...extensions, ...paths].map((path) => [path, null]),
  ]);
  const run = ({ file, args }: { file: string; args: readonly string[] }): CommandOutput => {
    const { version } = agent.commands?.find(({ name }) => name === basename(file, '.exe')) ?? {};
    const status = agent.login?.status;
    return status?.args.join() === args.join()
      ? status.sample
      : { exitCode: 0, stdout: version?.sample ?? '1.2.3', stderr: '' };
  };
  return { platform, env: { PATH: bin }, files, run, expected: [...new Set([...commands, ...extensions, ...paths])] };
}

const CHECKS: Record<string, CheckFunction> = {
  'has an id, a name and sources': ({ id, name, aliases = [], sources }) => {
    for (const word of [id, ...aliases]) ok(/^[a-z][a-z0-9-]*$/.test(word), `${word} is not a lower-case id`);
    ok(name.trim() !== '' && sources.length > 0, 'the name or the sources are missing');
  },
  'probes something, with plain commands': ({ commands = [], apps = [], extensions = [], state = [], login }) => {
    ok(commands.length + apps.length + extensions.length + state.length > 0, 'nothing could ever be found');
    for (const { name } of commands) ok(/^[\w.-]+$/.test(name), `${name} is not a bare command name`);
    for (const probe of [...commands.map(({ version }) => version), login?.status]) {
      if (!probe) continue;
      const words = [...probe.args, ...(probe.sideEffects ?? [])];
      ok(
        probe.args.length > 0 && words.every((word) => /^[^\0]*[^\s\0][^\0]*$/.test(word)),
        'an argument or side effect is blank',
      );
    }
    const asked = login?.status?.command;
    ok(
      !asked || commands.some(({ name, version }) => name === asked && version),
      'the status command is not a probed command',
    );
    for (const name of login?.variables ?? []) ok(/^[A-Za-z_]\w*$/.test(name), `${name} is not a variable's name`);
  },
  'has paths that start at a known root and stay under it': (agent) => {
    for (const template of pathSpecsOf(agent).flatMap(templatesOf)) {
      const [root = '', ...rest] = template.split('/');
      ok(PATH_ROOTS.includes(root) || /^(\$\w+|[A-Z]:)$/.test(root), `${template} has no known root`);
      ok(!rest.includes('..') && !template.includes('\\'), `${template} has .. or a backslash`);
      ok(root !== '{home}' || agent.home, `${template} needs a home`);
    }
    for (const template of (agent.state ?? []).flatMap(templatesOf)) {
      ok(!PATH_ROOTS.includes(template.replace(/\/+$/, '')), `${template} is a bare home, which is no evidence`);
    }
  },
  'has readers that survive odd input': (agent) =>
    assertKnownAnswers(
      loginAnswers(
        agent,
        () => ODD_DATA,
        () => ODD_TEXTS,
      ),
    ),
  'has samples that read as declared': ({ commands = [], login }) => {
    for (const { name, version } of commands) {
      ok(!version?.expect || version.sample, `${name} expects output but has no sample`);
      if (!version?.sample) continue;
      const output = versionFromOutput({ exitCode: 0, stdout: version.sample })?.output ?? '';
      ok(
        output && (version.expect?.test(output) ?? true) && !version.reject?.test(output),
        `the sample of ${name} does not fit`,
      );
    }
    const answers = (login?.files ?? []).flatMap(({ reader }) => (reader ? [reader.read(reader.sample)] : []));
    const all = login?.status ? [...answers, login.status.read(login.status.sample)] : answers;
    ok(
      all.every((answer) => answer !== undefined && answer !== 'logged-out'),
      'a login sample does not read as logged in',
    );
  },
  'lets no secret out of a login': (agent) => {
    const varyData = (sample: unknown): unknown[] =>
      withCanaries(JSON.stringify(sample))
        .map(tryParseJson)
        .filter((data) => data !== undefined);
    assertKnownAnswers(loginAnswers(agent, varyData, withCanaries));
  },
  'is found with all its evidence on a machine that has everything': async (agent) => {
    for (const platform of PLATFORMS) {
      const machine = fullMachine(agent, platform);
      const detection = await detectOn(agent, machine);
      const isProbed = agent.commands?.some(({ version }) => version);
      equal(detection.status, isProbed ? 'runnable' : machine.expected.length > 0 ? 'found' : 'missing');
      deepStrictEqual(detection.evidence.map(({ path }) => path).sort(), machine.expected.sort());
      deepStrictEqual(await detectOn(agent, machine), detection);
    }
  },
  'is missing on an empty machine, even once its config files exist': async (agent) => {
    for (const platform of PLATFORMS) {
      const locations = await locateFiles(createMemoryHost({ platform }), agent, { names: ['sample'] });
      const configs = (locations.ok ? locations.value : []).filter(({ role }) => role === 'chosen');
      ok(!agent.mcp || configs.length > 0, `no config file applies on ${platform}`);
      for (const files of [{}, Object.fromEntries(configs.map(({ path }) => [path, '{}']))]) {
        const { status, evidence, auth } = await detectOn(agent, { platform, files });
        deepStrictEqual({ status, evidence, auth }, { status: 'missing', evidence: [], auth: { state: 'unknown' } });
      }
    }
  },
  'reads back the entry that it writes': (agent) => {
    if (!agent.mcp) return;
    const server: Server = {
      name: 'sample',
      transport: 'stdio',
      command: '/bin/a b',
      args: ['-x', '1'],
      env: { A: 'b' },
    };
    const entry = writeEntry(agent, agent.mcp.file, server);
    ok(entry.ok, 'it has no form for a local server');
    deepStrictEqual(
      readEntry({ ...agent.mcp.file, variables: agent.mcp.variables }, 'sample', entry.value)?.server,
      server,
    );
  },
};

/** The checks that every agent definition, built in or custom, must pass. */
export function agentConformance(agent: AgentDefinition): ConformanceCheck[] {
  return Object.entries(CHECKS).map(([name, check]) => ({
    name: `${agent.id} ${name}`,
    run: async () => check(agent),
  }));
}
