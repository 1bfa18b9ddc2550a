// A tool that is blocked stays blocked wherever its server goes, unless the user agrees to do without.
import { expect, test } from 'vitest';
import { run, serversFile, serversIn } from '../support/commands.ts';
import { FILES } from '../support/home.ts';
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
