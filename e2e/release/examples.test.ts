// The examples in docs/library.md compile against the built package, and run.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, runProcess } from '../support/sandbox.ts';
import { sandbox } from '../support/test-sandbox.ts';
import { releasedPath } from './releases.ts';
import { STORED } from './stored-home.ts';

/** A strict TypeScript project with today's examples. `scripts/docs.test.ts` compares them with the docs. */
const CONSUMER = path.join(ROOT, 'e2e/packages/consumer');
const CONFIG = '# Mine\nmodel = "big"\n';

test.each([
  ['today', CONSUMER],
  [STORED, releasedPath(STORED, 'examples')],
])('the examples of %s', async (_, examples) => {
  const box = sandbox({ '.codex/config.toml': CONFIG });
  box.command('codex', 'echo codex-cli 0.177.3');
  box.command('acme', 'echo acme 1.2.0');
  const project = path.join(box.root, 'project');
  for (const folder of [CONSUMER, examples]) fs.cpSync(folder, project, { recursive: true });
  fs.mkdirSync(path.join(project, 'node_modules'));
  fs.symlinkSync(ROOT, path.join(project, 'node_modules/patchbay'));
  fs.symlinkSync(path.join(ROOT, 'node_modules/@types'), path.join(project, 'node_modules/@types'));

  async function node(file: string, ...args: string[]) {
    const options = { env: box.env, cwd: box.home };
    const { code, stdout, stderr } = await runProcess(process.execPath, [path.resolve(project, file), ...args], options);
    expect(code, stdout + stderr).toBe(0);
    return stdout;
  }

  await node(path.join(ROOT, 'node_modules/typescript/bin/tsc'), '--project', project);
  const ready = `ready ${box.at('.codex/config.toml')}\n`;
  expect(await node('connect.js')).toBe(`${ready}Codex CLI applied \n`);
  expect(box.read('.codex/config.toml')).toContain(`${CONFIG}\n[mcp_servers.notes]\ncommand = "notes-mcp"\n`);
  expect(await node('look-back.js')).toMatch(/^codex notes\n.*command-not-found/s);
  expect(box.read('.codex/config.toml')).toBe(CONFIG);
  await node('connect.js');
  expect(await node('manage.js')).toBe(ready);
  expect(box.read('.codex/config.toml')).toContain('made-up-new-key');
  expect(box.read('.codex/config.toml')).toContain('enabled = false');
  expect(await node('own-agent.js')).toBe('runnable 1.2.0\n');
});
