// Installs with uv: a `uvx` server's package, a Python for a bundle, and the libraries of a bundle's project.
import { installFolder } from '../../host/data-folder.ts';
import { removeTree } from '../../host/folder-trees.ts';
import { exists, type FileInfo, type Host, pathsOf, quietly, readText } from '../../host/host.ts';
import { writeFlushed } from '../../host/write-files.ts';
import { fail, succeed } from '../../problem.ts';
import { DEFAULT_PYTHON_RANGE } from '../../runtimes/find-runtime.ts';
import type { PackageJob } from '../../runtimes/install-job.ts';
import { environmentIn, inEnvironment, librariesMarkOf } from '../../runtimes/install-layout.ts';
import type { PackageRequest } from '../../runtimes/package-request.ts';
import type { Bundle } from '../../servers/bundle.ts';
import { normalizePythonName } from '../../servers/parse-command.ts';
import { type InstallerRun, runInstaller } from './installer.ts';
import type { InstallResult, StageResult } from './stage.ts';

const MAX_SCRIPT_BYTES = 64 << 10;
/** The expression with which a script in a relocatable environment finds its Python. */
const FINDS_OWN_FOLDER = `"$(dirname -- "$(realpath -- "$0")")"/'python'`;

async function makeEnvironment(host: Host, run: InstallerRun, python: string): Promise<InstallResult<string>> {
  const environment = environmentIn(host, run.stage.folder);
  await removeTree(environment);
  return runInstaller(host, run, ['venv', '--relocatable', '--no-project', '--python', python, environment]);
}

export async function installPython(host: Host, range: string, run: InstallerRun): Promise<StageResult> {
  const made = await makeEnvironment(host, run, range);
  if (!made.ok) return made;
  const version = /Using \w+ (\d[\w.]+)/.exec(made.value)?.[1] ?? '';
  return succeed({ kind: 'python', name: 'Python', version, needs: run.installer.installId });
}

async function installInto(
  host: Host,
  run: InstallerRun,
  request: PackageRequest,
  python: string,
): Promise<InstallResult<string>> {
  const made = await makeEnvironment(host, run, python);
  const target = ['--python', environmentIn(host, run.stage.folder), '--compile-bytecode'];
  return made.ok
    ? runInstaller(host, run, ['pip', 'install', ...target, ...request.options, request.spec, ...request.extras])
    : made;
}

/** Writes Python's full path into a script. uv's expression needs `realpath`, which macOS has only since version 13. */
async function pointAtPython(host: Host, script: string, python: string): Promise<void> {
  const text = await quietly(readText(host, script, MAX_SCRIPT_BYTES));
  if (!text?.includes(FINDS_OWN_FOLDER)) return;
  const info = (await host.files.stat(script)) as FileInfo;
  const quoted = `"${python.replace(/["$`\\]/g, '\\$&')}"`;
  await host.writer.remove(script);
  await writeFlushed(host, script, Buffer.from(text.replace(FINDS_OWN_FOLDER, () => quoted)), info);
}

function versionIn(printed: string, name: string): string | undefined {
  return [...printed.matchAll(/^(?: \+ )?([\w.-]+)==(\S+)/gm)].find(
    ([, own = '']) => normalizePythonName(own) === normalizePythonName(name),
  )?.[2];
}

export async function installPythonPackage(
  host: Host,
  id: string,
  { request, key }: PackageJob,
  run: InstallerRun,
): Promise<StageResult> {
  const first = await installInto(host, run, request, request.python ?? DEFAULT_PYTHON_RANGE);
  // Like uvx, try again with the Python version that the package requires.
  const asked =
    first.ok || request.python
      ? undefined
      : /does not satisfy Python([<>=][\d.,<>=]*\d)/.exec(first.printed ?? '')?.[1];
  const installed = asked ? await installInto(host, run, request, asked) : first;
  if (!installed.ok) return installed;
  const script = inEnvironment(host, run.stage.folder, request.program ?? '');
  if (!(await exists(host, script)))
    return fail(
      'package-has-no-program',
      `${request.name} has no program named ${request.program}.`,
      'Check the command against the server’s instructions.',
    );
  await pointAtPython(host, script, inEnvironment(host, installFolder(host, id), 'python'));
  const { name, command } = request;
  const version = versionIn(installed.value, name) ?? request.version ?? '';
  return succeed({ kind: 'pypi', name, version, command, key, needs: run.installer.installId });
}

/**
 * Installs in place and not in a stage, because the project is installed by its path. uv locks the environment, and
 * finishes an interrupted install.
 */
export async function installLibraries(
  host: Host,
  bundle: Bundle,
  run: InstallerRun,
): Promise<InstallResult<undefined>> {
  const synced = await runInstaller(host, run, ['sync', '--directory', bundle.directory, '--compile-bytecode']);
  if (!synced.ok) return synced;
  const mark = librariesMarkOf(host, bundle.id);
  if (!(await exists(host, mark))) await quietly(writeFlushed(host, mark, new Uint8Array()));
  return succeed(undefined);
}

/** The newest version that runs on the Python of the install in `folder`, or else on this computer's. */
export async function newestPythonVersion(
  host: Host,
  folder: string | undefined,
  request: PackageRequest,
  run: InstallerRun,
): Promise<InstallResult<string | undefined>> {
  const wanted = pathsOf(host).join(run.stage.folder, 'wanted.in');
  await writeFlushed(host, wanted, Buffer.from(request.name));
  const python = folder === undefined ? ['--no-python-downloads'] : ['--python', environmentIn(host, folder)];
  const flags = ['--no-deps', '--no-header', '--no-annotate', '--refresh-package', request.name];
  const asked = await runInstaller(host, run, ['pip', 'compile', ...python, ...flags, ...request.options, wanted]);
  return asked.ok ? succeed(versionIn(asked.value, request.name)) : asked;
}
