// The real agents say which skills they have.
import path from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/sandbox.ts';
import { sandbox } from '../support/test-sandbox.ts';
import { createBench } from './bench.ts';
import { ORIGIN } from './drivers.ts';

const MANIFEST = path.join(ROOT, 'examples/acme-notes/setup-v2.json');

// Its first line lists the skills. It would then try its made-up key for minutes.
const CLAUDE_SKILLS = `
  const args = ['-p', 'hi', '--output-format', 'stream-json', '--verbose'];
  const env = { ...process.env, ANTHROPIC_API_KEY: 'made-up-key', ANTHROPIC_BASE_URL: '${ORIGIN}' };
  const claude = require('node:child_process').spawn('claude', args, { env, stdio: ['ignore', 'pipe', 'inherit'] });
  require('node:readline').createInterface({ input: claude.stdout }).on('line', (line) => {
    const { skills } = JSON.parse(line);
    if (!skills) return;
    console.log(skills.map((name) => 'skill ' + name).join('\\n'));
    process.exit();
  });`;

const DESCRIPTION = 'what is in their Acme notes';

test.each([
  { id: 'claude-code', command: [process.execPath, '-e', CLAUDE_SKILLS], listed: 'skill acme-notes', always: 'skill ' },
  { id: 'codex', command: ['codex', 'debug', 'prompt-input'], listed: 'acme-notes/SKILL.md', always: 'input_text' },
  { id: 'gemini-cli', command: ['gemini', 'skills', 'list'], listed: DESCRIPTION, always: 'kills' },
  { id: 'opencode', command: ['opencode', 'debug', 'skill'], listed: DESCRIPTION, always: '[' },
] as const)('$id lists the skill, and no longer after its removal', async ({ id, command, listed, always }) => {
  const box = sandbox(
    {},
    { PATCHBAY_INPUT_KEY: 'made-up-key-4711', ...(id === 'gemini-cli' && { GEMINI_CLI_HOME: '$HOME/moved' }) },
  );
  const bench = await createBench(id, box);
  const flags = ['--from', MANIFEST, '--agent', id, '--yes'];
  expect((await bench.patchbay('add', ...flags)).results).toMatchObject([{ state: 'applied' }]);
  expect(await bench.run([...command])).toContain(listed);
  expect((await bench.patchbay('remove', ...flags)).results).toMatchObject([{ state: 'applied' }]);
  const after = await bench.run([...command]);
  expect(after).toContain(always);
  expect(after).not.toContain(listed);
});
