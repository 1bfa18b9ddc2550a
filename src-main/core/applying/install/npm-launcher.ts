// The file that agents start for an installed npm package. Its path is known before the package is, and it gives
// the package what npx would: its own program as the main script, and Node.js and its tools on PATH.
import { lateWritesText } from './late-writes.ts';

export interface PackageProgram {
  /** Relative to the install's folder, with forward slashes. */
  file: string;
  /** The package's folder, in the same form. */
  folder: string;
  /** Absent for a program that Node.js does not run. */
  nodeFlags?: readonly string[];
}

/** The Node.js flags in a file's shebang. Undefined if something other than Node.js runs the file. */
export function nodeFlagsOf(file: string, start: string): string[] | undefined {
  if (!start.startsWith('#!')) return /\.[cm]?js$/.test(file) ? [] : undefined;
  const flags = /^#!.*?\bnode(?:js)?\b(.*)/.exec(start)?.[1];
  return flags === undefined ? undefined : (flags.match(/\S+/g) ?? []);
}

function asChild(command: string, args: string): string {
  return `const child = require('node:child_process').spawn(${command}, [${args}], { stdio: 'inherit' });
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => child.kill(signal));
child.on('exit', (code) => process.exit(code ?? 1));`;
}

function startOf({ nodeFlags }: PackageProgram): string {
  if (nodeFlags === undefined) return asChild('program', '...process.argv.slice(2)');
  if (nodeFlags.length > 0)
    return asChild('process.execPath', `...${JSON.stringify(nodeFlags)}, program, ...process.argv.slice(2)`);
  return `process.argv[1] = program;\nrequire('node:module').runMain();`;
}

export function launcherText(program: PackageProgram): string {
  return `// Starts the package in this folder. It needs Node.js, and nothing of Patchbay's.
const { basename, delimiter, dirname, join, resolve } = require('node:path');
${lateWritesText(program.folder)}
const program = join(__dirname, ${JSON.stringify(program.file)});
const folders = [join(__dirname, 'node_modules', '.bin'), dirname(process.execPath), process.env.PATH];
process.env.PATH = folders.filter(Boolean).join(delimiter);
${startOf(program)}
`;
}
