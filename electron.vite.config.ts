import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';
import { REQUEST_NAMES, WRITE_NAMES } from './scripts/request-names.ts';

// Everything is bundled, so that the packaged app holds built files only and starts without a module search.
const bundled = { externalizeDeps: false, minify: true, license: { fileName: 'LICENSES.md' } };
// One curly quote would make V8 decode the whole file, and hold it in two bytes for each character.
const minify = { compress: true, mangle: true, codegen: { asciiOnly: true } };

export default defineConfig({
  main: {
    define: { WRITE_NAMES },
    // jsonc-parser's `main` build cannot be bundled.
    ssr: { resolve: { mainFields: ['module', 'main'] } },
    build: {
      ...bundled,
      rolldownOptions: {
        input: { main: 'src-main/app/standalone/main.ts', worker: 'src-main/app/engine/worker.ts' },
        output: {
          format: 'cjs',
          entryFileNames: '[name].cjs',
          chunkFileNames: '[name]-[hash].cjs',
          dynamicImportInCjs: false,
          minify,
        },
      },
    },
  },
  // A sandboxed preload script must be one CommonJS file.
  preload: {
    define: { REQUEST_NAMES },
    build: {
      ...bundled,
      rolldownOptions: {
        input: { preload: 'src-preload/preload.ts' },
        output: { format: 'cjs', entryFileNames: '[name].cjs' },
      },
    },
  },
  renderer: {
    root: 'src-renderer',
    plugins: [react()],
    build: {
      minify: true,
      license: bundled.license,
      modulePreload: false,
      rolldownOptions: {
        input: 'src-renderer/index.html',
        // V8 then compiles the whole script while it loads, on another thread, and Chromium's code cache holds all of it.
        output: { minify, postBanner: '//# allFunctionsCalledOnLoad' },
      },
    },
  },
});
