import { expect, test } from 'vitest';
import { hostOf, undo } from '../../../e2e/support/changes.ts';
import { serversFile, serversIn } from '../../../e2e/support/commands.ts';
import { FILES, homeOf } from '../../../e2e/support/home.ts';
import { installPlugins } from '../../../e2e/support/plugins.ts';
import { perform, switching } from '../../../e2e/support/tasks.ts';
import { sandbox } from '../../../e2e/support/test-sandbox.ts';
import { applyPlan } from './apply.ts';
import { planCopyAll } from './copy-all.ts';

const npx = (name: string, ...args: string[]) => ({ command: 'npx', args: [name, ...args] });
const GEMINI = FILES['gemini-cli'];
const messagesOf = (problems) => problems.map(({ message }) => message);

async function copyAll(box, agents, options = {}) {
  const plan = await planCopyAll(hostOf(box), { agents, ...options });
  return { plan, ...(await applyPlan(hostOf(box), plan)) };
}

test('each server that cannot be copied is named and stops no other, and one undo takes all back', async () => {
  const box = sandbox({
    [FILES.cursor]: serversFile({
      plain: npx('plain'),
      has: npx('has', '--new'),
      renamed: npx('renamed'),
      taken: npx('taken'),
      common: npx('common', 'rare'),
      tied: npx('tied', 'a'),
      off: npx('off'),
      own: { ...npx('own'), envFile: '.env' },
      events: { type: 'sse', url: 'https://example.com/events' },
    }),
    [FILES['claude-code']]: serversFile({ common: npx('common', 'usual'), tied: npx('tied', 'b') }),
    [GEMINI]: serversFile({ common: npx('common', 'usual') }),
    [FILES.zed]: serversFile({ has: npx('has'), mine: npx('renamed'), taken: npx('another') }, 'context_servers'),
  });
  await perform(box, switching('off', false));
  const before = homeOf(box);
  const { plan, results } = await copyAll(box, ['zed']);

  expect(serversIn(box, FILES.zed, 'context_servers')).toEqual({
    has: npx('has'),
    mine: npx('renamed'),
    taken: npx('another'),
    plain: npx('plain'),
    common: npx('common', 'usual'),
  });
  expect(results).toMatchObject([
    { agent: 'zed', state: 'conflict', problem: { message: expect.stringContaining('taken') } },
  ]);
  expect(plan.notes).toContain('Zed already has has and renamed (as mine).');
  expect(messagesOf(plan.unreached).sort()).toEqual([
    'own: This entry sets “envFile”, which a copy would lose.',
    'tied: Its entries in Claude Code and Cursor differ, and none is the commonest.',
  ]);
  expect(messagesOf(plan.warnings)).toEqual(
    expect.arrayContaining([
      'common: Its entries differ, and the one in Claude Code and Gemini CLI is copied.',
      'off: It is switched off in Cursor, so it is not copied.',
    ]),
  );
  expect(plan.leftOut).toMatchObject([
    { state: 'skipped', problem: { message: expect.stringMatching(/^events: .*SSE/) } },
  ]);
  await undo(box);
  expect(homeOf(box)).toEqual(before);
});

test('several agents get each other’s servers with the real key, and a second run has nothing to do', async () => {
  const keyed = (API_KEY: string) => ({ ...npx('notes'), env: { API_KEY } });
  const box = sandbox({
    [FILES.cursor]: serversFile({ notes: keyed('<YOUR_KEY>'), second: npx('second') }),
    [FILES['claude-code']]: serversFile({ notes: keyed('made-up-real-key') }),
    [GEMINI]: serversFile({ third: npx('third') }),
  });
  const agents = ['cursor', 'gemini-cli', 'continue'];
  const { plan } = await copyAll(box, agents);
  expect(JSON.stringify(plan)).not.toContain('made-up-real-key');
  expect(serversIn(box, GEMINI)).toEqual({
    third: npx('third'),
    notes: keyed('made-up-real-key'),
    second: npx('second'),
  });
  expect(Object.keys(serversIn(box, FILES.cursor))).toEqual(['notes', 'second', 'third']);
  expect((await copyAll(box, agents)).plan).toMatchObject({ steps: [], unreached: [] });
});

test('a project gets the user’s servers, but no key in a file that git would take', async () => {
  const notes = { ...npx('notes'), env: { API_KEY: 'made-up-real-key' } };
  const box = sandbox({ [FILES.cursor]: serversFile({ notes, second: npx('second') }), 'app/.git/HEAD': '' });
  await copyAll(box, ['cursor'], { project: box.at('app') });
  expect(serversIn(box, 'app/.cursor/mcp.json').second).toEqual(npx('second'));
  expect(box.read('app/.cursor/mcp.json')).not.toContain('made-up-real-key');
});

test('blocked tools go along, and a plugin’s servers do not', async () => {
  const table = (name: string) =>
    `[mcp_servers.${name}]\ncommand = "npx"\nargs = ["${name}"]\ndisabled_tools = ["drop"]\n`;
  const box = sandbox({ [FILES.codex]: table('notes') + table('maps') });
  installPlugins(box, { acme: { files: { '.mcp.json': { mcpServers: { shelf: npx('shelf') } } } } });
  await copyAll(box, ['claude-code', 'gemini-cli']);
  expect(JSON.parse(box.read('.claude/settings.json')).permissions.deny).toEqual([
    'mcp__notes__drop',
    'mcp__maps__drop',
  ]);
  expect(Object.keys(serversIn(box, GEMINI))).toEqual(['notes', 'maps']);
});
