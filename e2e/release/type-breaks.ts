// Has the real compiler compare released declarations with today's.
import fs from 'node:fs';
import path from 'node:path';
import { ROOT, runProcess, type Sandbox } from '../support/sandbox.ts';

/** Whether programs give Patchbay values of a type, get them from it, or both. Functions and classes are got. */
export type Direction = 'given' | 'got' | 'both';

export interface Comparison {
  name: string;
  /** Type expressions. */
  was: string;
  now: string;
  direction: Direction;
  /** The released and today's type of a parameter that programs never build themselves. */
  opaque?: [was: string, now: string];
}

const COMPILER = path.join(ROOT, 'node_modules/typescript/bin/tsc');
const COMPILER_OPTIONS = {
  target: 'ES2023',
  module: 'NodeNext',
  strict: true,
  noEmit: true,
  noErrorTruncation: true,
  types: ['node'],
  typeRoots: [path.join(ROOT, 'node_modules/@types')],
};

function programFor({ was, now, direction, opaque = [] }: Comparison): string {
  return [
    `import type { Lost, Strict } from ${JSON.stringify(path.join(ROOT, 'e2e/release/compatibility.js'))};`,
    `declare const was: Strict<${[was, ...opaque].join(', ')}>;`,
    `declare const now: Strict<${now}>;`,
    `declare const lost: Lost<${was}, ${now}>;`,
    'export const nothingLost: never = lost;',
    direction === 'got' ? '' : 'export const given: typeof now = was;',
    direction === 'given' ? '' : 'export const got: typeof was = now;',
  ].join('\n');
}

/** The compiler's errors, by the name of the comparison or else of the file that they are in. */
export async function typeBreaks(box: Sandbox, comparisons: Comparison[]): Promise<Record<string, string>> {
  // Installed as a program has it, so that package.json decides where the declarations are.
  fs.symlinkSync(ROOT, path.join(box.write('node_modules', null), 'patchbay'), 'junction');
  const names = new Map(comparisons.map(({ name }, index) => [`${index}.mts`, name]));
  for (const [index, comparison] of comparisons.entries()) box.write(`${index}.mts`, programFor(comparison));
  box.write('tsconfig.json', JSON.stringify({ compilerOptions: COMPILER_OPTIONS, files: [...names.keys()] }));

  const options = { env: box.env, cwd: box.home };
  const { code, stdout, stderr } = await runProcess(process.execPath, [COMPILER, '--pretty', 'false'], options);
  if (code !== 0 && stdout === '') throw new Error(`The compiler did not run: ${stderr}`);
  const breaks: Record<string, string> = {};
  for (const error of stdout.split(/^(?=\S)/m).filter(Boolean)) {
    const [file] = error.split('(');
    const name = names.get(file) ?? file;
    breaks[name] = (breaks[name] ?? '') + error;
  }
  return breaks;
}
