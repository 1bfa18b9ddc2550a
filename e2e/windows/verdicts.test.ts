// `patchbay.exe doctor` and the real agents are given the same homes, and must agree on which servers start.
import fs from 'node:fs';
import { afterAll, beforeAll, test, vi } from 'vitest';
import { ownExecutable } from '../support/executable.ts';
import { installAgents, JUDGES, runAgent } from './agents.ts';
import { createHome, installNode, NODE_FOLDER, NPM, serverSource } from './home.ts';
import { HOMES, savedAs, textsOf, type VerdictHome } from './verdict-homes.ts';
import { SYSTEM_FOLDER, startWine, type Wine } from './wine.ts';

vi.setConfig({ maxConcurrency: 2 });

const PATCHBAY = 'C:\\patchbay.exe';

let wine: Wine;
beforeAll(async () => {
  wine = await startWine();
  installNode(wine);
  fs.copyFileSync(await ownExecutable('win32-x64'), wine.local(PATCHBAY));
});
afterAll(() => wine?.stop());

async function layOut({ user, agents = JUDGES, variables, servers: serversIn, files = savedAs() }: VerdictHome) {
  const home = createHome(wine, [PATCHBAY], { 'server.js': serverSource(), project: null }, user);
  await home.npmInstall('acme-mcp', serverSource());
  Object.assign(home.variables, variables?.(home));
  await installAgents(home, agents);
  const servers = serversIn(home);
  const texts = Object.fromEntries(Object.entries(textsOf(servers)).filter(([id]) => agents.includes(id)));
  for (const [name, content] of Object.entries(files(texts, home))) home.write(name, content);
  return { home, agents, servers };
}

function verdictOf(report, id: string, name: string) {
  const isAbout = (item) => item.agent === id && (item.server ?? item.name ?? name) === name;
  const [tests, findings] = [report.tests.filter(isAbout), report.findings.filter(isAbout)];
  const hasError = findings.some(({ severity }) => severity === 'error');
  if (tests.some(({ state }) => state === 'working')) return hasError ? 'starts, but has an error' : 'starts';
  if (report.servers.filter(isAbout).some(({ marks }) => marks.includes('disabled'))) return 'is off';
  const hasCause = findings.some(({ severity }) => severity !== 'info') || tests.some(({ problem }) => problem);
  return hasCause ? 'does not start' : 'is not mentioned';
}

for (const described of HOMES) {
  test.concurrent(described.name, { tags: described.isCommon ? [] : ['slow'] }, async ({ expect }) => {
    const { home, agents, servers } = await layOut(described);
    const folder = described.isInProject ? 'project' : '.';
    const project = described.isInProject ? ['--project', home.at(folder)] : [];
    // Agents rewrite their files, so `doctor` goes first.
    const doctor = await home.run([
      PATCHBAY,
      'doctor',
      '--start-servers',
      '--no-version-probe',
      '--output=json',
      ...project,
    ]);
    expect(doctor.stdout, doctor.stderr).not.toBe('');
    const report = JSON.parse(doctor.stdout);
    const doctorSaid = JSON.stringify({ tests: report.tests, findings: report.findings }, null, 2);

    for (const id of agents) {
      const { starts, output } = await runAgent(home, id, folder);
      const started = new Set(starts.map(({ args }) => args.at(-1)));
      for (const [name, { startsIn, isOff }] of Object.entries(servers)) {
        expect.soft(started.has(name), `${name}, of which ${id} said:\n${output}`).toBe(startsIn.includes(id));
        const otherwise = isOff
          ? ['is off']
          : ['does not start', ...(described.mayBeUnseen ? ['is not mentioned'] : [])];
        expect
          .soft(verdictOf(report, id, name), `${name} in ${id}, of which doctor said:\n${doctorSaid}`)
          .toBeOneOf(started.has(name) ? ['starts'] : otherwise);
      }
    }
  });
}

test.concurrent('after `doctor --fix`, every agent starts what an & or a missing Node.js had stopped', async ({
  expect,
}) => {
  const { home, servers } = await layOut({
    name: 'repairable',
    user: 'Zoë & Söhne',
    variables: (home) => ({ Path: `${SYSTEM_FOLDER};${home.at(NPM)}` }),
    servers: (home) => ({
      'own-path': { command: 'node', args: [home.at('server.js')], env: { Path: NODE_FOLDER }, startsIn: JUDGES },
      shim: { command: 'acme-mcp', startsIn: JUDGES },
    }),
  });
  await home.cli('doctor', '--fix', '--yes', '--no-version-probe');
  for (const id of JUDGES) {
    const { starts, output } = await runAgent(home, id);
    expect(new Set(starts.map(({ args }) => args.at(-1))), output).toEqual(new Set(Object.keys(servers)));
  }
});
