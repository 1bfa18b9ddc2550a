#!/usr/bin/env node
import { join } from 'node:path';
import { createPartLoader } from './part-loader.ts';

const { main } = createPartLoader().load(join(__dirname, 'companion/main.cjs')) as typeof import('./companion/main.ts');

void main(process.argv.slice(2), process.env, process.stdin).then((exitCode) => {
  process.exitCode = exitCode;
});
