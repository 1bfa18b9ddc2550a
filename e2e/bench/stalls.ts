// How long the real app stands still while it works on very large texts.
import { _electron, type Page } from '@playwright/test';
import { changeFiles, heading, paste, press } from '../support/app.ts';
import { HARD_TEXTS } from '../support/hard-texts.ts';
import { createSandbox, ROOT, type Sandbox } from '../support/sandbox.ts';
import { LARGE_FILES } from './large-files.ts';
import { median } from './pairs.ts';

const LIMIT_MS = 100;
const ROUNDS = 3;
const PATIENCE_MS = 300_000;

/** Keeps the longest gap between two turns of `again`, which is source text since it runs in another process. */
export const watchGaps = (again: string) => `{
  let last = performance.now();
  globalThis.longestGap = 0;
  const turn = () => {
    longestGap = Math.max(longestGap, performance.now() - last);
    last = performance.now();
    ${again}(turn);
  };
  turn();
}`;

type Work = (page: Page) => Promise<void>;

async function addServer(page: Page) {
  await paste(page, 'acme');
  await press(page, 'Choose agents');
  await page.getByText(/We found 1 agent on this computer/).waitFor();
  await press(page, 'Review changes');
  await changeFiles(page, 1);
  await page.getByRole('heading', { name: /is saved in/ }).waitFor();
}

async function readComputer(page: Page) {
  await page.getByText('Up to date with the files.').waitFor();
}

/** Through the bridge, since a text box takes far longer to lay out a million characters than main to pass them on. */
async function readLargePaste(page: Page) {
  const source = HARD_TEXTS['one YAML file'](1 << 20);
  const outcome = await page.evaluate((text) => window.patchbay.readSource({ source: text }), source);
  if (!outcome.ok) throw new Error(outcome.problem.message);
}

async function longestGaps(electron, box: Sandbox, work: Work): Promise<number[]> {
  const env = { ...box.env, ...electron.env };
  const app = await _electron.launch({ executablePath: electron.file, args: [ROOT, ...electron.flags], env });
  try {
    const page = await app.firstWindow();
    page.setDefaultTimeout(PATIENCE_MS);
    await heading(page).waitFor();
    await app.evaluate(watchGaps('setTimeout'));
    await page.evaluate(watchGaps('requestAnimationFrame'));
    await work(page);
    return [await app.evaluate('longestGap'), await page.evaluate('longestGap')];
  } finally {
    await app.close();
    box.dispose();
  }
}

async function reportStalls(electron, title: string, createHome: () => Sandbox, work: Work) {
  const runs: number[][] = [];
  for (let round = 0; round < ROUNDS; round++) runs.push(await longestGaps(electron, createHome(), work));
  const inMain = runs.map(([gap]) => Math.round(gap));
  const worst = Math.max(...inMain);
  const frames = Math.round(median(runs.map(([, gap]) => gap)));
  const over = worst > LIMIT_MS ? ' (over)' : '';
  console.log(`| ${title} | ${median(inMain)} ms | ${worst} ms${over} | ${LIMIT_MS} ms | ${frames} ms |`);
}

export async function measureStalls({ electron }) {
  console.log('\n| Longest pause | Main, median | Main, worst | At most | Between frames |\n|---|---|---|---|---|');
  for (const { title, path, command, content } of LARGE_FILES) {
    const text = content();
    const createHome = () => {
      const box = createSandbox({ [path]: text });
      box.command(command[0], `echo "${command[1]}"`);
      return box;
    };
    await reportStalls(electron, `Adding a server, ${title}`, createHome, addServer);
    await reportStalls(electron, `This computer, ${title}`, createHome, readComputer);
  }
  await reportStalls(electron, 'Reading a 1 MiB YAML paste', createSandbox, readLargePaste);
}
