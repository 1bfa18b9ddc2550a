#!/usr/bin/env node
// The one command of a vendor's npm package. It stands in the package's `installer` folder, beside `vendor`.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { findPackagedSource } from '../core/operations/packaged-source.ts';
import { runSetup } from './run-setup.ts';

const root = join(__dirname, '..');
const { name, version, bin } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const command = process.env.npm_command === 'exec' ? `npx ${name}` : (Object.keys(bin)[0] as string);

// npm may delete this package, as from npx's cache, so its files are copied to the data folder.
void runSetup({
  source: findPackagedSource(root) ?? root,
  command,
  version,
  args: process.argv.slice(2),
  copyFiles: true,
}).then((exitCode) => {
  process.exitCode = exitCode;
});
