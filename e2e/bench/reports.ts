import path from 'node:path';
import { _electron } from '@playwright/test';
import { writeReports } from '../support/reports.ts';
import { createSandbox, ROOT } from '../support/sandbox.ts';
import { report, takeTurns } from './pairs.ts';

/** In the page: from the click until the frame after the new title. */
const TIME_OPENING = `new Promise((resolve) => {
  const root = document.querySelector('[data-patchbay]').shadowRoot;
  const started = performance.now();
  const watcher = new MutationObserver(() => {
    if (!root.querySelector('h1').textContent.match(/^Report(:|s from)/)) return;
    watcher.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - started)));
  });
  watcher.observe(root, { childList: true, subtree: true });
  [...root.querySelectorAll('button')].find((button) => button.textContent === 'Open reports…').click();
})`;

export async function measureReports({ electron }) {
  const box = createSandbox();
  const files = await writeReports(box, 200);
  const app = await _electron.launch({
    executablePath: electron.file,
    args: [ROOT, ...electron.flags, `--user-data-dir=${path.join(box.root, 'window')}`],
    env: { ...electron.env, ...box.env },
  });
  const page = await app.firstWindow();
  await page.getByText('Up to date with the files.').waitFor();
  await page.getByRole('button', { name: 'Reports' }).click();
  async function open(chosen: string[]): Promise<number> {
    await page.getByText('No report is open').waitFor();
    await app.evaluate(({ dialog }, filePaths) => {
      dialog.showOpenDialog = () => Promise.resolve({ canceled: false, filePaths });
    }, chosen);
    const ms = await page.evaluate<number>(TIME_OPENING);
    await page.getByRole('button', { name: 'Back to Reports' }).click();
    return ms;
  }
  const sides = await takeTurns(
    11,
    () => open(files),
    () => open(files.slice(0, 1)),
  );
  report('Opening 200 reports', 'opening one', sides, 'ms', 20);
  await app.close();
  box.dispose();
}
