// A project that wants only the command line and the library.
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from '@playwright/test';
import { ROOT, runProcess } from '../support/sandbox.ts';
import { commitCopy, npmInstall, runTool, test } from './installs.ts';

const { devDependencies } = JSON.parse(fs.readFileSync(path.join(ROOT, 'package.json'), 'utf8'));
const CONFIG = '# Mine\nmodel = "big"\n';

for (const source of ['tarball', 'git URL']) {
  // For a git URL, npm installs all that the build needs and builds twice, as `npm ci` does once.
  const tag = source === 'git URL' ? '@slow' : [];
  test(`installed from a ${source}, the programs and the library work`, { tag }, async ({
    outside,
    tarball,
    sandbox,
  }) => {
    const project = fs.mkdtempSync(path.join(outside, 'consumer-'));
    fs.cpSync(path.join(ROOT, 'e2e/packages/consumer'), project, { recursive: true });
    const repository = `${project}-repository`;
    if (source === 'git URL') await commitCopy(repository);
    await npmInstall(project, source === 'tarball' ? tarball : `git+${pathToFileURL(repository)}`);

    const lock = JSON.parse(fs.readFileSync(path.join(project, 'package-lock.json'), 'utf8'));
    const installed = Object.keys(lock.packages).map((name) => name.split('node_modules/').at(-1));
    expect(installed).toContain('patchbay');
    expect(installed.filter((name) => /electron|react|vite/.test(name))).toEqual([]);

    const box = sandbox({ '.codex/config.toml': CONFIG });
    fs.symlinkSync(process.execPath, box.at('bin/node'));
    box.command('codex', 'echo codex-cli 0.177.3');
    box.command('acme', 'echo acme 1.2.0');
    async function run(file: string, args: string[], input = '') {
      const { code, stdout, stderr } = await runProcess(file, args, { env: box.env, cwd: box.home, input });
      expect(code, stdout + stderr).toBe(0);
      return stdout;
    }
    const bin = (name: string) => path.join(project, 'node_modules/.bin', name);

    await test.step('the command line', async () => {
      const { agents } = JSON.parse(await run(bin('patchbay'), ['agents', '--output', 'json']));
      expect(agents.filter(({ status }) => status !== 'missing')).toMatchObject([{ id: 'codex', version: '0.177.3' }]);
      await run(bin('patchbay'), ['add', 'files', '--agent', 'codex', '--yes', '--', '/opt/files-mcp']);
      expect(box.read('.codex/config.toml')).toContain(`${CONFIG}\n[mcp_servers.files]\ncommand = "/opt/files-mcp"\n`);
    });

    await test.step('the companion', async () => {
      const answer = JSON.parse(await run(bin('patchbay-companion'), [], '{"version":1,"operation":"detect"}'));
      expect(answer.detections.filter(({ state }) => state === 'present').map(({ id }) => id)).toEqual(['codex']);
    });

    await test.step('a strict TypeScript program', async () => {
      await npmInstall(project, ...['typescript', '@types/node'].map((name) => `${name}@${devDependencies[name]}`));
      await runTool(project, bin('tsc'));
      const node = (name: string) => run(process.execPath, [path.join(project, name)]);
      const before = box.read('.codex/config.toml');
      expect(await node('connect.js')).toBe(`ready ${box.at('.codex/config.toml')}\nCodex CLI applied \n`);
      expect(box.read('.codex/config.toml')).toContain(`${before}\n[mcp_servers.notes]\ncommand = "notes-mcp"\n`);
      expect(await node('look-back.js')).toMatch(/^codex files\ncodex notes\n.*command-not-found/s);
      expect(box.read('.codex/config.toml')).toBe(before);
      await node('connect.js');
      expect(await node('manage.js')).toBe(`ready ${box.at('.codex/config.toml')}\n`);
      expect(box.read('.codex/config.toml')).toMatch(
        /made-up-new-key.*enabled = false|enabled = false.*made-up-new-key/s,
      );
      expect(await node('own-agent.js')).toBe('runnable 1.2.0\n');
      expect(await node('required.cjs')).toBe('true patchbay\ntrue\n');
    });
  });
}

test('the tarball has the licences of what is built into it, and no sources or tests', async ({ outside, tarball }) => {
  const names = (await runTool(outside, 'tar', '-tzf', tarball)).trim().split('\n');
  const expected =
    /^package\/(dist\/(cli|library|types)\/|out\/|resources\/schemas\/|(LICENSE|README\.md|package\.json|resources\/icon\.png)$)/;
  expect(names.filter((name) => !expected.test(name) || /\.test\./.test(name))).toEqual([]);
  const notices = await runTool(
    outside,
    'tar',
    '-xzOf',
    tarball,
    ...names.filter((name) => /library.*LICENSES/.test(name)),
  );
  for (const name of ['@tanstack/react-query', 'lucide-react', 'jsonc-parser', 'birpc', 'yaml', 'zod']) {
    expect(notices).toContain(`## ${name} - `);
  }
});
