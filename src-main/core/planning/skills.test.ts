import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { homeOf, leftoversIn } from '../../../e2e/support/home.ts';
import { planSetup, setUp, takeOut } from '../../../e2e/support/set-up.ts';
import { perform, warningsOf } from '../../../e2e/support/tasks.ts';
import { sandbox } from '../../../e2e/support/test-sandbox.ts';
import { publish, skillText } from '../../../e2e/support/vendor.ts';
import { applyPlan, detectAgents, listAgents, listHistory, planSetupFile, planUndo } from '../index.ts';

const agents = ['claude-code', 'codex'];
const [CLAUDE, SHARED] = ['.claude/skills/notes', '.agents/skills/notes'];

function withSkill(files = {}) {
  const box = sandbox({ 'v/notes/SKILL.md': skillText('notes'), 'v/notes/docs/more.md': 'More.\n', ...files });
  box.write('v/notes/run.sh', '#!/bin/sh\n', 0o700);
  publish(box, { skills: ['./notes'] });
  return box;
}

async function undo(box, options = {}) {
  const plan = await planUndo(box.engineHost(), options);
  await applyPlan(box.engineHost(), plan.value);
  return plan.value;
}

const skillSteps = ({ steps }) => steps.filter(({ kind }) => kind === 'skill');
const outside = (box) => Object.fromEntries(Object.entries(homeOf(box)).filter(([name]) => !/^v\b/.test(name)));

test('a skill is shown, copied with its modes, and leaves no trace', async () => {
  const box = withSkill();
  const before = homeOf(box);
  const { plan } = await setUp(box, { agents });
  expect(skillSteps(plan).map(({ path }) => path)).toEqual([box.at(CLAUDE), box.at(SHARED)]);
  const [{ skill }] = skillSteps(plan);
  expect(skill.files.map(({ name, isProgram }) => [name, isProgram])).toEqual([
    ['SKILL.md', false],
    ['docs/more.md', false],
    ['run.sh', true],
  ]);
  expect(
    skill.files[0].diff.hunks
      .flat()
      .map(({ parts }) => `${parts[0].text}\n`)
      .join(''),
  ).toBe(skillText('notes'));
  expect(box.read(`${SHARED}/docs/more.md`)).toBe('More.\n');
  expect(fs.statSync(box.at(`${CLAUDE}/run.sh`)).mode & 0o777).toBe(0o755);
  expect((await setUp(box, { agents })).historyId).toBeUndefined();
  await takeOut(box);
  expect(homeOf(box)).toEqual(before);
});

test('one undo reverts servers and skills, through an update, and can itself be undone', async () => {
  const box = withSkill();
  const empty = outside(box);
  await setUp(box, { agents });
  const first = outside(box);
  box.write('v/notes/SKILL.md', skillText('notes', 'Read first.\n'));
  box.write('v/notes/logo.png', new Uint8Array([0, 255, 1]));
  fs.rmSync(box.at('v/notes/docs'), { recursive: true });
  await setUp(box, { agents });
  expect(fs.readdirSync(box.at(CLAUDE)).sort()).toEqual(['SKILL.md', 'logo.png', 'run.sh']);
  const second = outside(box);
  expect((await listHistory(box.engineHost())).items.map(({ name, files }) => [name, files.length])).toEqual([
    ['notes', 2],
    ['acme', 4],
  ]);

  await undo(box);
  expect(outside(box)).toEqual(first);
  await undo(box, { id: (await listHistory(box.engineHost())).items[0].id });
  expect(outside(box)).toEqual(second);
  await undo(box);
  await undo(box);
  expect(outside(box)).toEqual(empty);
});

test('an edited skill is a conflict for an update, a removal and an undo, and what was typed is masked', async () => {
  const box = withSkill();
  await setUp(box, { agents });
  const edited = `${skillText('notes')}api_key=sk-made-up-0123456789abcdef\n`;
  box.write(`${CLAUDE}/SKILL.md`, edited);
  box.write('v/notes/SKILL.md', skillText('notes', 'Read first.\n'));
  const undoing = (await planUndo(box.engineHost())).value.files.map(({ state }) => state);
  expect(undoing).toEqual(['ready', 'ready', 'conflict', 'ready']);
  const update = await setUp(box, { agents });
  expect(update.states).toEqual({ 'claude-code': 'conflict', codex: 'applied' });
  expect(JSON.stringify(update.plan)).not.toContain('0123456789');
  expect((await takeOut(box)).states['claude-code']).toBe('conflict');
  expect(box.read(`${CLAUDE}/SKILL.md`)).toBe(edited);

  await takeOut(box, { replace: true });
  expect(box.exists(CLAUDE)).toBe(false);
  await undo(box);
  expect(box.read(`${CLAUDE}/SKILL.md`)).toBe(edited);
});

test('an edited skill can be forced out by its server’s name after the server has gone', async () => {
  const box = withSkill();
  await setUp(box, { agents });
  fs.appendFileSync(box.at(`${CLAUDE}/SKILL.md`), 'Mine.\n');
  const removal = { kind: 'remove', name: 'acme' };
  expect((await perform(box, removal)).states).toEqual({ 'claude-code': 'conflict', codex: 'applied' });
  expect((await perform(box, removal, { replace: true })).states).toEqual({ 'claude-code': 'applied' });
  expect(box.exists('.claude')).toBe(false);
});

test('files that the user added stay, and a skill that is somebody else’s is neither replaced nor removed', async () => {
  const box = withSkill({ [`${SHARED}/SKILL.md`]: skillText('notes', 'Mine.\n') });
  expect((await setUp(box, { agents })).states).toEqual({ 'claude-code': 'applied', codex: 'conflict' });
  box.write(`${CLAUDE}/mine.md`, 'Mine.\n');
  await takeOut(box, { replace: true });
  expect(fs.readdirSync(box.at(CLAUDE))).toEqual(['mine.md']);
  expect(fs.readdirSync(box.at(SHARED))).toEqual(['SKILL.md']);
});

describe('a shared folder', () => {
  test('names the installed agents that it also reaches', async () => {
    const box = withSkill();
    for (const name of ['gemini', 'opencode', 'codex']) box.command(name, 'echo 1.0.0');
    const messages = skillSteps(await planSetup(box, { agents })).flatMap(({ warnings }) =>
      warnings.map(({ message }) => message),
    );
    expect(messages).toEqual([
      'This folder is shared, so the skill also reaches OpenCode.',
      'This folder is shared, so the skill also reaches Gemini CLI and OpenCode.',
    ]);
  });

  test('keeps the skill until the last of its agents goes, also when the server is removed by name', async () => {
    const box = withSkill();
    await setUp(box, { agents: ['codex'] });
    await setUp(box, { agents: ['gemini-cli'] });
    expect(warningsOf(await takeOut(box, { agents: ['codex'] }))).toMatchObject([{ code: 'skill-still-used' }]);
    expect(box.exists(SHARED)).toBe(true);
    await perform(box, { kind: 'remove', name: 'acme', agents: ['gemini-cli'] });
    expect(box.exists('.agents')).toBe(false);
  });

  test('keeps it through the undo of the first agent’s setup, and loses it when the recipe drops it', async () => {
    const box = withSkill();
    const { historyId } = await setUp(box, { agents: ['codex'] });
    await setUp(box, { agents: ['gemini-cli'] });
    await undo(box, { id: historyId });
    expect([box.exists('.codex'), box.exists(SHARED)]).toEqual([false, true]);
    await setUp(box, { agents: ['codex'] });
    publish(box);
    await setUp(box, { agents: ['gemini-cli'] });
    expect(box.exists(SHARED)).toBe(false);
  });

  test('is written once when a link makes two folders one', async () => {
    const box = withSkill({ '.agents/skills': null, '.claude': null });
    fs.symlinkSync('../.agents/skills', box.at('.claude/skills'));
    const { plan, states } = await setUp(box, { agents });
    expect(skillSteps(plan)).toMatchObject([{ path: box.at(SHARED), agents }]);
    expect(states).toEqual({ 'claude-code': 'applied', codex: 'applied' });
  });
});

test('a skill’s folder that is a link is left alone until that is allowed', async () => {
  const box = withSkill({ 'dotfiles/notes': null, '.claude/skills': null });
  fs.symlinkSync(box.at('dotfiles/notes'), box.at(CLAUDE));
  expect(skillSteps(await planSetup(box, { agents }))[0].problem.code).toBe('symbolic-link');
  await setUp(box, { agents, followLinks: true });
  expect(box.exists('dotfiles/notes/SKILL.md')).toBe(true);
});

test('a version that drops a skill takes it out, and a project gets its own folders', async () => {
  const box = withSkill({ project: null });
  await setUp(box, { agents, project: 'project' });
  expect([box.exists(`project/${CLAUDE}`), box.exists(`project/${SHARED}`), box.exists(CLAUDE)]).toEqual([
    true,
    true,
    false,
  ]);
  publish(box);
  await setUp(box, { agents, project: 'project' });
  expect(fs.readdirSync(box.at('project')).sort()).toEqual(['.codex', '.mcp.json']);
});

test('an agent that keeps its own server of that name gets no skill, and one with no folder is named', async () => {
  const box = withSkill({ '.claude.json': '{"mcpServers":{"acme":{"command":"other"}}}' });
  const result = await setUp(box, { agents: ['claude-code', 'claude-desktop'] });
  expect(skillSteps(result.plan)).toEqual([]);
  expect(
    warningsOf(result)
      .map(({ message }) => message)
      .join(),
  ).toContain('No folder for skills is known for Claude Desktop');
});

test('a file that changes after the review is not overwritten', async () => {
  const box = withSkill();
  const plan = await planSetup(box, { agents: ['codex'] });
  box.write(`${SHARED}/SKILL.md`, 'Mine.\n');
  expect((await applyPlan(box.engineHost(), plan)).results[0].problem.code).toBe('stale');
  expect(fs.readdirSync(box.at(SHARED))).toEqual(['SKILL.md']);
});

test('an update that fails at any write is finished by the next run, with no conflict', async () => {
  for (let failAt = 1; ; failAt++) {
    const box = withSkill();
    await setUp(box, { agents: ['codex'] });
    for (const name of ['SKILL.md', 'docs/more.md']) fs.appendFileSync(box.at(`v/notes/${name}`), 'New.\n');
    const host = box.engineHost();
    let renames = 0;
    const rename = (from, to) =>
      ++renames === failAt
        ? Promise.reject(Object.assign(new Error(), { code: 'ENOSPC' }))
        : host.writer.rename(from, to);
    const { results } = await applyPlan(
      { ...host, writer: { ...host.writer, rename } },
      await planSetup(box, { agents: ['codex'] }),
    );
    if (renames < failAt) break;
    expect(results[0].problem.code).toBe('disk-full');
    expect(['applied', 'noop']).toContain((await setUp(box, { agents: ['codex'] })).states.codex);
    expect(box.read(`${SHARED}/docs/more.md`)).toBe('More.\nNew.\n');
    expect(leftoversIn(box)).toEqual([]);
    await takeOut(box);
    expect(box.exists('.agents')).toBe(false);
  }
});

test('skills in every agent’s folder leave them all missing', async () => {
  const box = withSkill();
  await setUp(box, { agents: listAgents().map(({ id }) => id) });
  expect((await detectAgents(box.engineHost())).filter(({ status }) => status !== 'missing')).toEqual([]);
});

test.each([
  ['CRLF', skillText('notes').replaceAll('\n', '\r\n'), undefined],
  [
    'a colon without quotes',
    '---\nname: notes\ndescription: Use it when: notes come up\nallowed-tools: Bash(git:*) Read\n---\n',
    undefined,
  ],
  ['a folded description', '---\nname: notes\ndescription: >\n  Two\n  lines\n---', undefined],
  ['a byte order mark', `\ufeff${skillText('notes')}`, 'without a byte order mark'],
  ['UTF-16', Buffer.from(`\ufeff${skillText('notes')}`, 'utf16le'), 'not plain UTF-8'],
  ['no front matter', '# Notes\n', 'between two lines of ---'],
  ['an alias to nothing', '---\nname: *a\n---\n', 'between two lines of ---'],
  ['another name', skillText('other'), 'is named other'],
  ['a name that leads out', skillText('../notes'), 'needs a name'],
  ['no description', '---\nname: notes\n---\n', 'needs a description'],
])('a SKILL.md with %s', async (_, content, fault) => {
  const plan = await planSetupFile(withSkill({ 'v/notes/SKILL.md': content }).host(), 'v', { agents });
  expect(plan.ok ? undefined : `${plan.problem.message} ${plan.problem.hint}`).toEqual(
    fault && expect.stringContaining(fault),
  );
});

test.each([
  ['../../secret', 'path-leads-out'],
  ['.', 'link-loop'],
])('a link in a skill to %s is refused, and the skill can still be taken out', async (target, code) => {
  const box = withSkill({ secret: 'made-up' });
  await setUp(box, { agents });
  fs.symlinkSync(target, box.at('v/notes/link'));
  expect((await planSetupFile(box.engineHost(), 'v', { agents })).problem.code).toBe(code);
  await takeOut(box);
  expect(box.exists(CLAUDE)).toBe(false);
});
