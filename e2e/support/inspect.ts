// Checks a screen with axe and for fit. With PATCHBAY_SCREENSHOTS set to a folder, it also saves a picture of it.
import { AxeBuilder } from '@axe-core/playwright';
import { expect, type Locator } from '@playwright/test';
import type { Window } from './app.ts';

const LOOKS = [
  { name: 'light', colorScheme: 'light', zoom: 1 },
  { name: 'dark', colorScheme: 'dark', zoom: 1 },
  { name: 'zoomed', colorScheme: 'light', zoom: 2 },
] as const;

/** The picture begins at `top`, if that is given. */
export async function inspect({ app, page }: Window, state: string, top?: Locator) {
  for (const { name, colorScheme, zoom } of LOOKS.toReversed()) {
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    await app.evaluate(({ BrowserWindow }, factor) => {
      const [window] = BrowserWindow.getAllWindows();
      window.setContentSize(800, 600);
      window.webContents.setZoomFactor(factor);
    }, zoom);
    await expect.poll(() => page.evaluate(() => innerWidth)).toBe(800 / zoom);
    const sideways = await page
      .locator('html, .frame, .content, .sidebar, .card, dialog')
      .evaluateAll((all) => all.filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.className));
    expect.soft(sideways, `${state}, ${name}: scrolls sideways`).toEqual([]);
    if (zoom === 1) {
      const axe = new AxeBuilder({ page }).setLegacyMode(true);
      // Only the colours differ in the dark.
      if (colorScheme === 'dark') axe.withRules(['color-contrast', 'link-in-text-block']);
      const { violations } = await axe.analyze();
      expect
        .soft(
          violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
          `${state}, ${name}`,
        )
        .toEqual([]);
    }
    if (!process.env.PATCHBAY_SCREENSHOTS) continue;
    await top?.evaluate((element) => element.scrollIntoView());
    await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
    await app.evaluate(async ({ BrowserWindow }, file) => {
      const picture = await BrowserWindow.getAllWindows()[0].capturePage();
      process.getBuiltinModule('fs').writeFileSync(file, picture.toPNG());
    }, `${process.env.PATCHBAY_SCREENSHOTS}/${state}-${name}.png`);
  }
}
