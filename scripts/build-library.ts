// Builds what package.json exports: ES modules in dist/library, and their declarations in dist/types.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { build, type Plugin, type Rolldown } from 'vite';
import { REQUEST_NAMES, WRITE_NAMES } from './request-names.ts';

const NODE_ENTRIES = {
  index: 'src-main/core/index.ts',
  electron: 'src-main/app/attach.ts',
  terminal: 'src-main/cli/run-setup.ts',
  testing: 'src-main/core/testing/conformance.ts',
};
const WINDOW_ENTRIES = { preload: 'src-preload/bridge.ts', react: 'src-renderer/setup.tsx' };
const MOUNT_ENTRY = { mount: 'src-renderer/mount.tsx' };
const PEERS = /^(electron|react|react-dom)($|\/)/;

const common = { target: 'es2023', minify: false, license: { fileName: 'LICENSES.md' } };
const output = { format: 'es', entryFileNames: '[name].js', chunkFileNames: 'parts/[name]-[hash].js' } as const;

/** The engine's worker as one script that needs only Node, and the licences of what is in it. */
async function bundleWorker(): Promise<{ code: string; licenses: string | Uint8Array }> {
  const built = await build({
    configFile: false,
    logLevel: 'warn',
    ssr: { noExternal: true, resolve: { mainFields: ['module', 'main'] } },
    build: {
      ...common,
      ssr: true,
      minify: true,
      write: false,
      rolldownOptions: {
        input: 'src-main/app/engine/worker.ts',
        output: { format: 'cjs', codeSplitting: false, dynamicImportInCjs: false },
      },
    },
  });
  const [script, ...assets] = (built as Rolldown.RolldownOutput).output;
  const licenses = assets.find(({ fileName }) => fileName === common.license.fileName);
  if (licenses?.type !== 'asset') throw new Error('The worker was built without its licences.');
  // Node evaluates the text as a script, whose top-level names would otherwise become globals.
  return { code: `(() => {${script.code}\n})();`, licenses: licenses.source };
}

/** A host that bundles its main process would leave a worker's file behind, so the library holds it as text. */
function inlineWorker(): Plugin {
  return {
    name: 'inline-worker',
    async load(id) {
      if (!id.endsWith('/src-main/app/worker-script.ts')) return undefined;
      const { code, licenses } = await bundleWorker();
      this.emitFile({ type: 'asset', fileName: 'LICENSES-worker.md', source: licenses });
      return `export const script = ${JSON.stringify(code)};\nexport const isCode = true;`;
    },
  };
}

async function buildForNode(): Promise<void> {
  await build({
    configFile: false,
    logLevel: 'warn',
    plugins: [inlineWorker()],
    define: { WRITE_NAMES },
    // A host that bundles its main process would get jsonc-parser's UMD build, which breaks when bundled,
    // and Node cannot load its ES build. So it is built in, and so are birpc and undici, which only one entry each needs.
    ssr: { noExternal: ['jsonc-parser', 'birpc', 'undici'], resolve: { mainFields: ['module', 'main'] } },
    build: {
      ...common,
      ssr: true,
      // Emits the file with the worker's licences.
      ssrEmitAssets: true,
      outDir: 'dist/library/node',
      rolldownOptions: { input: NODE_ENTRIES, external: PEERS, output },
    },
  });
}

/** Everything but `external` is built in, so that a user of the library or the command line installs nothing of React's. */
async function buildForWindows(entry: Record<string, string>, outDir: string, external?: RegExp): Promise<void> {
  await build({
    configFile: false,
    logLevel: 'warn',
    // A page has no `process`, and the development JSX runtime is empty in a host's production build.
    define: { 'process.env.NODE_ENV': '"production"', REQUEST_NAMES },
    oxc: { jsx: { development: false } },
    build: {
      ...common,
      outDir,
      lib: { entry, formats: ['es'] },
      rolldownOptions: {
        external,
        output: { ...output, comments: { jsdoc: false } },
        checks: { moduleLevelDirective: false },
      },
    },
  });
}

const OWN_IMPORT = /(?<=(?:from |import\()['"])(\.[^'"]*)\.tsx?(?=['"])/g;

/** Ships only the declarations that an entry leads to, with the `.js` imports that every resolver takes. */
function buildDeclarations(): void {
  const emitted = fs.mkdtempSync(join(tmpdir(), 'patchbay-types-'));
  try {
    const compiler = ['node_modules/typescript/bin/tsc', '-p', 'tsconfig.library.json', '--outDir', emitted];
    execFileSync(process.execPath, compiler, { stdio: 'inherit' });
    fs.rmSync('dist/types', { recursive: true, force: true });
    const entries = Object.values({ ...NODE_ENTRIES, ...WINDOW_ENTRIES, ...MOUNT_ENTRY });
    const modules = new Set(entries.map((entry) => join(entry.replace(/\.tsx?$/, ''))));
    for (const module of modules) {
      const text = fs.readFileSync(join(emitted, `${module}.d.ts`), 'utf8').replace(OWN_IMPORT, (_all, name) => {
        modules.add(join(dirname(module), name));
        return `${name}.js`;
      });
      const needsNode = /['"]node:|\b(NodeJS|Buffer|AbortSignal)\b/.test(text);
      const file = join('dist/types', `${module}.d.ts`);
      fs.mkdirSync(dirname(file), { recursive: true });
      fs.writeFileSync(file, needsNode ? `/// <reference types="node" />\n${text}` : text);
    }
  } finally {
    fs.rmSync(emitted, { recursive: true, force: true });
  }
}

await buildForNode();
await buildForWindows(WINDOW_ENTRIES, 'dist/library/window', PEERS);
await buildForWindows(MOUNT_ENTRY, 'dist/library/mount');
buildDeclarations();
