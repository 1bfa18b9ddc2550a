// `doctor` and the real agents are given the same homes, and must agree on whether the server `notes` loads.
import fs from 'node:fs';
import { beforeAll, describe, expect, type TestContext, test, vi } from 'vitest';
import { createSandbox } from '../support/sandbox.ts';
import { sandbox } from '../support/test-sandbox.ts';
import { installClient } from './install.ts';
import { runSealed } from './sealed.ts';
import { createVerdictBench, type JudgeId } from './verdict-bench.ts';
import * as claudeCode from './verdict-homes/claude-code.ts';
import * as codex from './verdict-homes/codex.ts';
import * as geminiCli from './verdict-homes/gemini-cli.ts';
import { type Home, KEY, type LoggedHome } from './verdict-homes/home.ts';
import * as opencode from './verdict-homes/opencode.ts';

vi.setConfig({ maxConcurrency: 2 });

const HOMES: Record<JudgeId, { homes: Home[]; loggedHomes?: LoggedHome[] }> = {
  'claude-code': { homes: claudeCode.homes, loggedHomes: claudeCode.loggedHomes },
  codex,
  'gemini-cli': { homes: geminiCli.homes },
  opencode,
};

const copiesOfNotes = (started: string[]) => started.filter((label) => label !== 'other');
const hasPolicy = ({ files }: Home) => Object.keys(files).some((name) => name.startsWith('/etc/'));

test('a sealed run’s /etc is seen by that run alone', async () => {
  const box = sandbox({ 'etc/patchbay-test-policy': 'private' });
  const machine = `/proc/${process.pid}/mountinfo`;
  const before = fs.readFileSync(machine, 'utf8');
  const options = { env: { ...box.env, PATH: '/usr/bin:/bin' }, cwd: box.home, etc: box.at('etc') };
  expect((await runSealed(['cat', '/etc/patchbay-test-policy'], options)).stdout).toBe('private');
  expect(fs.existsSync('/etc/patchbay-test-policy')).toBe(false);
  expect(fs.readFileSync(machine, 'utf8')).toBe(before);
});

const SLOW = ['gemini-cli', 'opencode'];

for (const id of Object.keys(HOMES)) describe(id, { tags: SLOW.includes(id) ? ['slow'] : [] }, () => testsOf(id));

function testsOf(id) {
  const { homes, loggedHomes = [] } = HOMES[id];
  const isNotes = ({ agent, name }) => agent === id && name === 'notes';

  beforeAll(() => installClient(id));

  function setUp(home: Home | LoggedHome, { onTestFinished }: TestContext) {
    const box = createSandbox();
    onTestFinished(box.dispose);
    return createVerdictBench(id, box, home);
  }

  for (const home of loggedHomes) {
    test.concurrent(`its log shows ${home.name}`, async (context) => {
      const { expect } = context;
      const bench = await setUp(home, context);
      // Codex keeps whole seconds.
      const start = Math.floor(Date.now() / 1000) * 1000;
      const { output, isLogged } = await bench.agentUntilLogged(home.logged);
      const end = Date.now();
      expect(isLogged, `The agent said:\n${output}`).toBe(true);
      const { report } = await bench.doctor();

      const servers = report.servers.filter(isNotes);
      expect(servers).toHaveLength(1);
      expect(JSON.stringify(report)).not.toContain(KEY);
      const seen = servers[0].last_seen;
      expect(seen?.state, `doctor said:\n${JSON.stringify(servers, null, 2)}`).toBe(home.lastSeen?.state);
      if (!home.lastSeen) return;
      expect(seen.path).toMatch(home.lastSeen.path);
      expect(seen.time).toBe(new Date(seen.time).toISOString());
      expect(Date.parse(seen.time)).toBeGreaterThanOrEqual(start);
      expect(Date.parse(seen.time)).toBeLessThanOrEqual(end);
      if (home.lastSeen.detail) expect(seen.detail).toMatch(home.lastSeen.detail);
    });
  }

  for (const home of homes) {
    // Gemini CLI skips system files unless root owns every folder above them, which no user namespace can show.
    const needsRoot = id === 'gemini-cli' && hasPolicy(home) && process.getuid?.() !== 0;

    test.concurrent(`${home.loads ? 'loads' : 'does not load'}: ${home.name}`, async (context) => {
      const { expect } = context;
      if (needsRoot)
        throw new Error('Gemini CLI reads a policy only from folders that root owns, so run this as root.');
      const bench = await setUp(home, context);
      // Agents rewrite their files, so `doctor` goes first.
      // OpenCode asks for no approval, so `doctor` finds none.
      const trust = id === 'opencode' || home.startsInProject ? ['--trust-project'] : [];
      const { report, started } = await bench.doctor('--start-servers', ...trust);
      const agent = await bench.agent();
      const copies = home.loads ? [home.copy ?? 'user'] : [];

      const agentSaid = `The agent said:\n${agent.output}`;
      expect(copiesOfNotes(agent.started), agentSaid).toEqual(copies);
      if (home.otherLoads) expect(agent.started, agentSaid).toContain('other');
      if (home.prints) expect(agent.output, agentSaid).toMatch(home.prints);

      const tests = report.tests.filter(isNotes);
      const findings = report.findings.filter((finding) => finding.agent === id);
      const doctorSaid = `doctor said:\n${JSON.stringify({ tests, findings }, null, 2)}`;
      const isWorking = tests.some(({ state }) => state === 'working');
      expect(isWorking, doctorSaid).toBe(home.loads);
      expect(copiesOfNotes(started), doctorSaid).toEqual(copies);

      if (home.loads) {
        const errors = findings.filter(({ severity, server }) => severity === 'error' && server !== 'other');
        const falseErrors = errors.filter(({ code }) => code !== home.despite);
        expect(falseErrors, doctorSaid).toEqual([]);
      } else if ('disabled' in home) {
        const marks = report.servers.filter(isNotes).flatMap((server) => server.marks);
        expect(marks, doctorSaid).toContain('disabled');
        expect(tests, doctorSaid).toEqual([]);
      } else {
        const codes = [...findings, ...tests.map(({ problem }) => problem)].map((problem) => problem?.code);
        expect(codes, doctorSaid).toContainEqual(expect.toBeOneOf(home.causes));
      }
    });
  }
}
