import { defineConfig } from '@playwright/test';

const DEB_SPECS = ['**/deb.spec.ts', '**/bare-computer.spec.ts'];
const hasVirtualDisplays = process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY;

export default defineConfig({
  globalSetup: './e2e/support/stage.ts',
  testMatch: '**/*.spec.ts',
  forbidOnly: true,
  // A window also waits for frames and timers, so a third keeps two cores busy.
  workers: hasVirtualDisplays ? 3 : 1,
  reporter: 'list',
  timeout: 120_000,
  expect: { timeout: 20_000 },
  // They start in this order, with the longest first so that no core waits for one at the end.
  projects: [
    // The files of each of these two share a worker's tarball, and only one may use dpkg at a time.
    { name: 'tarballs', testDir: 'e2e/packages', testIgnore: DEB_SPECS, timeout: 900_000, workers: 1 },
    { name: 'debs', testDir: 'e2e/packages', testMatch: DEB_SPECS, timeout: 900_000, workers: 1 },
    { name: 'installs', testDir: 'e2e/installs', timeout: 600_000 },
    { name: 'clients', testDir: 'e2e/clients', timeout: 900_000 },
    { name: 'stress', testDir: 'e2e/app', grep: /@stress/ },
    { name: 'journeys', testDir: 'e2e/journeys', fullyParallel: true },
    { name: 'app', testDir: 'e2e/app', fullyParallel: true, grepInvert: /@stress/ },
  ],
});
