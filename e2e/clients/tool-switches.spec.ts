import path from 'node:path';
import { expect } from '@playwright/test';
import { changeFiles, goTo, heading, press, pressOnHome, test } from '../support/app.ts';
import { FILES } from '../support/home.ts';
import { ROOT } from '../support/sandbox.ts';
import { TOOL_AGENTS, toolsSent } from './tools-sent.ts';

const TOOLS = ['delete_all', 'read_note'];
const CLAUDE_SETTINGS = '.claude/settings.json';
const json = (data: object) => `${JSON.stringify(data, null, 2)}\n`;

test('four real agents stop sending a tool that the app switched off, and undo gives the original bytes', async ({
  sandbox,
  launch,
}) => {
  const box = sandbox({ [CLAUDE_SETTINGS]: json({ permissions: { deny: ['WebFetch'] } }) });
  const tools = box.write('tools.json', json(TOOLS.map((name) => ({ name, inputSchema: { type: 'object' } }))));
  const [command, ...args] = [process.execPath, path.join(ROOT, 'e2e/servers/listing.mjs'), tools];
  box.write(FILES['claude-code'], json({ mcpServers: { notes: { command, args } } }));
  box.write(FILES['gemini-cli'], json({ mcpServers: { notes: { command, args } } }));
  box.write(FILES.codex, `# Mine\n[mcp_servers.notes]\ncommand = "${command}"\nargs = ${JSON.stringify(args)}\n`);
  box.write(
    FILES.opencode,
    json({ mcp: { notes: { type: 'local', command: [command, ...args] } }, permission: 'ask' }),
  );

  async function expectSent(expected: string[]) {
    for (const agent of TOOL_AGENTS) {
      const sent = await toolsSent(box, agent);
      expect(
        TOOLS.filter((tool) => sent.some((name) => name.endsWith(tool))),
        agent,
      ).toEqual(expected);
    }
  }
  // The agents' first start adds to their own files.
  await expectSent(TOOLS);
  const contents = () => [CLAUDE_SETTINGS, FILES.codex, FILES['gemini-cli'], FILES.opencode].map(box.read);
  const before = contents();

  const { page } = await launch(box);
  await pressOnHome(page, 'notes');
  await page.getByRole('tab', { name: /^Tools/ }).click();
  await press(page, 'Start it and list its tools');
  await page.getByRole('switch', { name: 'delete_all' }).press('Space');
  await press(page, 'Review 1 change');
  await changeFiles(page, 4);
  await press(page, 'Back to notes');
  await expectSent(['read_note']);

  await goTo(page, 'History');
  await press(page, /^Undo/);
  await changeFiles(page, 4);
  await expect(heading(page)).toHaveText('The change has been undone');
  expect(contents()).toEqual(before);
});
