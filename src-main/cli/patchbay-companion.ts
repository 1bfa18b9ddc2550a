#!/usr/bin/env node
import { startCompileCache } from './compile-cache.ts';

startCompileCache();
void import('./companion/main.ts').then(async ({ main }) => {
  process.exitCode = await main(process.argv.slice(2), process.env, process.stdin);
});
