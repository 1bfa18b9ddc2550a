import path from 'node:path';
import { expect } from '@playwright/test';
import { PINNED } from '../../scripts/pinned-agents.ts';
import {
  answerExample,
  changeFiles,
  EXAMPLE_MANIFEST,
  EXAMPLE_SERVER,
  heading,
  press,
  row,
  test,
} from '../support/app.ts';
import { runProcess } from '../support/sandbox.ts';
import { installClient } from './install.ts';
import { sealedCommand } from './sealed.ts';

test('the real Claude Code and Codex are runnable, and list the server that the app wrote', async ({
  sandbox,
  launch,
}) => {
  const box = sandbox({ project: null }, { PATH: `$HOME/bin:${path.dirname(process.execPath)}` });
  // Playwright must reach the app, so it is each agent that is sealed, by a wrapper.
  for (const [id, name] of [
    ['claude-code', 'claude'],
    ['codex', 'codex'],
  ] as const) {
    const [folder] = await installClient(id);
    box.command(
      name,
      `exec ${sealedCommand([path.join(folder, name)])
        .flat()
        .map((word) => `'${word}'`)
        .join(' ')} "$@"`,
    );
  }
  box.write('.claude.json', JSON.stringify({ projects: { [box.at('project')]: { hasTrustDialogAccepted: true } } }));

  const { page } = await launch(box, ['--manifest', EXAMPLE_MANIFEST]);
  await answerExample(page);
  await expect(row(page, 'Claude Code')).toContainText(new RegExp(`${PINNED['claude-code'].version}.*Runnable`));
  await expect(row(page, 'Codex CLI')).toContainText(new RegExp(`${PINNED.codex.version}.*Runnable`));
  await press(page, 'Review changes');
  await changeFiles(page, 2);
  await expect(heading(page)).toHaveText('Acme Notes is saved in 2 agents');

  const run = async (name: string, ...args: string[]) =>
    (await runProcess(box.at(`bin/${name}`), args, { env: box.env, cwd: box.at('project') })).stdout;
  expect(await run('claude', 'mcp', 'list')).toMatch(/acme-notes: .*server\.mjs --read-only - . Connected/);
  expect(JSON.parse(await run('codex', 'mcp', 'list', '--json'))).toMatchObject([
    {
      name: 'acme-notes',
      enabled: true,
      transport: { args: [EXAMPLE_SERVER, '--read-only'], env: { ACME_KEY: 'made-up-key-123' } },
    },
  ]);
});
