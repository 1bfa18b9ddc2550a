// What today's programs really print, as a program that validates with the released schemas sees it.
import path from 'node:path';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { describe, expect, test } from 'vitest';
import { ROOT, runProcess, type Sandbox } from '../support/sandbox.ts';
import { sandbox } from '../support/test-sandbox.ts';
import { PACKAGE, RELEASES, readReleased } from './releases.ts';
import { fillTroubledHome } from './troubled-home.ts';

/** In order, on one home. Each names the list that must not be empty, since an empty one fits any schema. */
const COMMANDS: [line: string, exitCode: number, schema: string, filled: string][] = [
  ['agents', 0, 'agents', 'agents'],
  ['render notes --agent zed -- notes-mcp', 0, 'render', 'configs'],
  ['add files --agent codex --dry-run -- notes-mcp', 0, 'changes', 'files'],
  ['add files --agent codex --agent gemini-cli --yes -- notes-mcp', 1, 'changes', 'results'],
  ['remove files --agent codex --yes', 0, 'changes', 'results'],
  ['undo --yes', 0, 'changes', 'results'],
  ['history', 0, 'history', 'changes'],
  ['list --project shop', 0, 'servers', 'servers'],
  ['doctor --start-servers --project shop', 1, 'report', 'tests'],
  ['add files --agent nobody --yes -- notes-mcp', 2, 'error', 'problem'],
];

const server = { name: 'files', command: 'notes-mcp', args: ['serve'], env: { NOTES_KEY: 'made-up-key' } };
const update = { operation: 'update', server, harnesses: ['cursor', 'gemini-cli', 'zed'], desired: 'present' };
const scope = { mode: 'project', dir: 'shop' };
const REQUESTS: [request: object, exitCode: number, filled: string][] = [
  [{ operation: 'detect' }, 0, 'detections'],
  [{ operation: 'detect', scope }, 0, 'detections'],
  [{ operation: 'render', server, harness: 'roo-code' }, 0, 'config'],
  [{ ...update, dryRun: true }, 0, 'changes'],
  [{ ...update, conflictPolicy: 'replace' }, 0, 'results'],
  [{ ...update, scope }, 0, 'results'],
  [{ ...update, desired: 'absent' }, 0, 'results'],
  [{ operation: 'render', server, harness: 'cline', scope }, 1, 'error'],
  [{ operation: 'render' }, 2, 'error'],
];

async function run(box: Sandbox, program: string, args: string[], input = '') {
  const file = path.join(ROOT, PACKAGE.bin[program]);
  const { code, stdout, stderr } = await runProcess(process.execPath, [file, ...args], {
    env: box.env,
    cwd: box.home,
    input,
  });
  expect(stdout, stderr).not.toBe('');
  return { code, answer: JSON.parse(stdout) };
}

describe.each(RELEASES)('the schemas of %s', (release) => {
  function expectToFit(answer: object, schema: string, filled: string, label: string) {
    const ajv = new Ajv2020({ validateFormats: false });
    ajv.validate(readReleased(release, `schemas/${schema}.json`), answer);
    expect(ajv.errors, label).toBeNull();
    expect(Object.keys(answer[filled] ?? {}), label).not.toEqual([]);
  }

  test('fit what each command prints, with the same exit codes', async () => {
    const box = sandbox();
    fillTroubledHome(box);
    for (const [line, exitCode, schema, filled] of COMMANDS) {
      const { code, answer } = await run(box, 'patchbay', ['--output', 'json', ...line.split(' ')]);
      expect(code, line).toBe(exitCode);
      expectToFit(answer, schema, filled, line);
    }
  });

  test('fit what the companion answers, with the same exit codes', async () => {
    const box = sandbox();
    fillTroubledHome(box);
    for (const [request, exitCode, filled] of REQUESTS) {
      const input = JSON.stringify({ version: 1, ...request });
      const { code, answer } = await run(box, 'patchbay-companion', [], input);
      expect(code, input).toBe(exitCode);
      expectToFit(answer, 'companion-response', filled, input);
    }
  });
});
