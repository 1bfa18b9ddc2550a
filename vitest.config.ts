import { availableParallelism } from 'node:os';
import { defineConfig, type TestProjectConfiguration } from 'vitest/config';
import { BaseSequencer, type ProjectConfig, type TestSpecification } from 'vitest/node';

/** Other projects' files share a process and its modules, which saves loading the core for each. These replace modules. */
const ISOLATED = ['components', 'installs', 'release'];

/** Projects run in the order of the list below, where short files come last so that no core waits for a long one. */
class InListedOrder extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const sorted = await super.sort(files);
    return this.ctx.projects.flatMap((each) => sorted.filter((file) => file.project === each));
  }
}

function project(
  name: string,
  include: string[],
  testTimeout: number,
  more: ProjectConfig = {},
): TestProjectConfiguration {
  return {
    test: {
      name,
      include,
      isolate: ISOLATED.includes(name),
      testTimeout,
      tags: [{ name: 'slow', description: 'Tests that .ci/run has no time for.' }],
      hookTimeout: 20 * testTimeout,
      expect: { requireAssertions: true },
      ...more,
    },
  };
}

export default defineConfig({
  test: {
    // Tests also wait for timers and for the disk, so it takes one worker more to keep every core busy.
    maxWorkers: availableParallelism() + 1,
    sequence: { sequencer: InListedOrder },
    projects: [
      project('windows', ['e2e/windows/**/*.test.ts'], 240_000, { globalSetup: 'e2e/windows/install.ts' }),
      project('clients', ['e2e/clients/**/*.test.ts', 'e2e/editors/crush.test.ts'], 240_000),
      project('stress', ['e2e/stress/**/*.test.ts'], 120_000),
      project('installs', ['e2e/installs/**/*.test.ts'], 240_000),
      project('wrappers', ['e2e/wrappers/*.test.ts'], 240_000),
      // The same tests, with the executable in place of Node and the built script.
      project('executable', ['e2e/{executable,cli,installs}/**/*.test.ts', 'e2e/clients/sign-in.test.ts'], 240_000, {
        exclude: [
          // These start Node themselves, or run the core in the test's own process.
          'e2e/cli/{on-node,check-updates,vendors}.test.ts',
          'e2e/installs/{apple-stubs,mac-journey,npm-installer,silent-network}.test.ts',
          // These try many cases of logic that is the same on Bun. executable/installs.test.ts goes through each subject once.
          'e2e/installs/{data,installed-copy,malware,npm-12,upgrade}.test.ts',
        ],
        setupFiles: 'e2e/executable/setup.ts',
      }),
      project('keychain', ['e2e/keychain/*.test.ts'], 120_000),
      project('release', ['e2e/release/**/*.test.ts'], 120_000),
      project('unit', ['{src-*,scripts}/**/*.test.ts'], 60_000),
      project('cli', ['e2e/cli/**/*.test.ts'], 120_000),
      project('components', ['src-renderer/**/*.test.tsx'], 30_000, {
        environment: 'happy-dom',
        setupFiles: 'e2e/support/component-setup.ts',
      }),
      project('list', ['e2e/list/*.test.ts'], 900_000),
      project('editors', ['e2e/editors/{vscode,zed}.test.ts'], 240_000),
    ],
  },
});
