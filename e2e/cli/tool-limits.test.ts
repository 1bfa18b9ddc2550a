// A tool that is blocked stays blocked wherever its server goes, unless the user agrees to do without.
import { expect, test } from 'vitest';
import { run, serversFile, serversIn } from '../support/commands.ts';
import { FILES, homeOf } from '../support/home.ts';
import { sandbox } from '../support/test-sandbox.ts';

const LIMITED = serversFile({ notes: { command: 'notes-mcp', excludeTools: ['erase'] } });

test('a pasted limit is written in each agent’s own spelling', async () => {
  const box = sandbox({ 'paste.txt': LIMITED });
  await run(box, 'add --from paste.txt --agent codex --agent gemini-cli --no-resolve --yes');
  expect(box.read(FILES.codex)).toContain('disabled_tools = ["erase"]');
  expect(serversIn(box, FILES['gemini-cli']).notes.excludeTools).toEqual(['erase']);
});

test.each(['copy notes', 'add --from setup.json --no-resolve'])(
  '`%s` gives an agent that cannot block a tool nothing without consent',
  async (command) => {
    const box = sandbox({ [FILES['gemini-cli']]: LIMITED });
    box.write('setup.json', (await box.cli(['export'])).stdout);
    const line = `${command} --agent claude-desktop --yes`;
    expect(await run(box, line, 1)).toContain('--allow-all-tools');
    expect(box.exists(FILES['claude-desktop'])).toBe(false);
    await run(box, `${line} --allow-all-tools`);
    expect(serversIn(box, FILES['claude-desktop'])).toHaveProperty('notes');
  },
);

test('`tools` shows each rule, names the step for other agents, and is undone', async () => {
  const notes = serversFile({ notes: { command: 'notes-mcp' } });
  const opencode = serversFile({ notes: { type: 'local', command: ['notes-mcp'] } }, 'mcp');
  const box = sandbox({ [FILES['claude-code']]: notes, [FILES.cursor]: notes, [FILES.opencode]: opencode });
  const before = homeOf(box);
  const printed = await run(box, 'tools notes --off get_token --yes');
  for (const text of ['"mcp__notes__get_token"', '"notes_get_token": "deny"', 'Cursor’s MCP settings'])
    expect(printed).toContain(text);
  expect(await run(box, 'tools notes --off get_token --on get_token', 2)).toContain('both off and on');
  await run(box, 'undo --yes');
  expect(homeOf(box)).toEqual(before);
});
