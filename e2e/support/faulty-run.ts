import path from 'node:path';
import { build } from 'vite';
import { afterAll, beforeAll } from 'vitest';
import { createSandbox, ROOT, runProcess } from './sandbox.ts';

/** Builds faulty-tasks.ts for a file's tests, and gives the function that runs it. */
export function buildFaultyRun() {
  const tools = createSandbox();
  afterAll(tools.dispose);
  beforeAll(() =>
    build({
      configFile: false,
      logLevel: 'error',
      ssr: { noExternal: true, resolve: { mainFields: ['module', 'main'] } },
      build: {
        ssr: path.join(ROOT, 'e2e/support/faulty-tasks.ts'),
        outDir: tools.at('out'),
        // It is started some hundred times.
        minify: true,
        // One file, since a process that has given up root may be unable to load more.
        rolldownOptions: { output: { entryFileNames: 'tasks.mjs', codeSplitting: false } },
      },
    }),
  );

  return (box, tasks, step = 0, env = {}) =>
    runProcess(process.execPath, [tools.at('out/tasks.mjs'), JSON.stringify(tasks), String(step)], {
      env: { ...box.env, ...env },
    });
}
