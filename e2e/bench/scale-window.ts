// The window's part of the `scale` group. Controls are found by selector, since a search by role itself stalls a large page.
import fs from 'node:fs';
import { _electron } from '@playwright/test';
import { ROOT, type Sandbox } from '../support/sandbox.ts';
import type { Sample } from './scale-home.ts';
import { watchGaps } from './stalls.ts';

const PATIENCE_MS = 300_000;

const peakOf = (pid: number) =>
  Number(/VmHWM:\s*(\d+)/.exec(fs.readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024;

export async function timeWindow(box: Sandbox, electron, count: number): Promise<Sample[]> {
  let started = performance.now();
  const app = await _electron.launch({
    executablePath: electron.file,
    args: [ROOT, ...electron.flags, `--user-data-dir=${box.root}/window`],
    env: { ...box.env, ...electron.env },
    cwd: box.home,
  });
  const page = await app.firstWindow();
  page.setDefaultTimeout(PATIENCE_MS);
  await page.waitForLoadState();
  await page.evaluate(watchGaps('requestAnimationFrame'));
  const samples: Sample[] = [];

  /** It looks at every frame, where a locator would wait longer and longer between two looks. */
  const shown = (selector: string, text = '') =>
    page.waitForFunction(
      ([selector, text]) =>
        [...(document.querySelector('[data-patchbay]')?.shadowRoot ?? document).querySelectorAll(selector)].find(
          (element) => new RegExp(text).test(element.value || element.textContent),
        ),
      [selector, text],
    );
  const press = async (text: string, selector = 'button') =>
    (await shown(`${selector}:enabled`, `^${text}`)).evaluate((button) => button.click());
  const upToDate = () => shown('p', 'Up to date with the files');
  const planned = () => shown('button.primary:enabled', '^(Change \\d|Set it up)');
  const closeDialog = () => page.keyboard.press('Escape');

  async function time(work: string, ...steps: (() => Promise<unknown>)[]): Promise<void> {
    if (samples.length > 0) {
      await page.evaluate('longestGap = 0');
      started = performance.now();
    }
    for (const step of steps) await step();
    const pauseMs: number = await page.evaluate(
      'new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(() => resolve(longestGap))))',
    );
    const ms = performance.now() - started;
    const pids = await app.evaluate(({ app }) => app.getAppMetrics().map(({ pid }) => pid));
    samples.push({ work, ms, pauseMs, mebibytes: pids.reduce((sum, pid) => sum + peakOf(pid), 0) });
  }
  const click = (work: string, button: string, result: () => Promise<unknown>) =>
    time(work, () => press(button), result);

  try {
    await time('Launch, until This computer is up to date', upToDate);
    // Ten servers have no filter.
    const last = `own-${count / 2 - 1}`;
    await time(
      'Filter the servers',
      async () => count > 10 && page.locator('input[type=search]').fill(last),
      () => shown('.server-row', last),
    );
    await click('Test all…', 'Test all', () => shown('dialog li'));
    await closeDialog();
    await click('Updates…', 'Updates', () => shown('dialog li'));
    await closeDialog();
    await click('Save a report…', 'Save a report', () => shown('dialog textarea', last));
    await closeDialog();
    await click('Open a server', last, () => shown('[role=switch]'));
    await page.locator('[role=switch][aria-label="On in Codex CLI"]').uncheck();
    await click('Review a switch', 'Review 1 change', planned);
    await click('Apply it', 'Change 1 file', () => shown('h1', ' off'));
    await click('History', 'History', () => shown('li', 'Switched off'));
    await click('Review its undo', 'Undo…', planned);
    await click('Undo it', 'Change 1 file', () => shown('h1', 'undone'));
    await click('This computer', 'This computer', upToDate);
    await click('Review “Give it all my servers”', 'Give it all', planned);
    await time(
      'Untick its test',
      () => page.locator('[aria-label="What will happen"] input:checked').last().click(),
      () => shown('button.primary:enabled', '^Change 1 file'),
    );
    await click('Apply that', 'Change 1 file', () => shown('h1', 'saved'));
    await click('Review the undo of that', 'Undo…', planned);
    await click('Undo that', 'Change 1 file', () => shown('h1', 'undone'));
    await click('Add a server', 'Add a server', () => shown('.result'));
    await time(
      'Type six letters of a name',
      () => page.keyboard.type('webflo'),
      () => shown('.result:first-child', 'Webflow'),
    );
    await click('Open the result', 'Webflow', () => shown('h1', 'Webflow'));
    await press('This computer');
    await upToDate();
    await press('Test all');
    await time(
      'Test all, until the last result',
      () => press('Start \\d'),
      () => shown('button', 'Stop testing'),
      () => shown('button', 'Test all'),
      () => shown('.server-row', '1 tool'),
    );
    return samples;
  } finally {
    await app.close();
  }
}
