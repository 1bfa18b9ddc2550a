// Downloads the official Node.js or uv, and verifies it against the published SHA-256.
import validVersion from 'semver/functions/valid.js';
import { scalarText, valueAt } from '../../formats/data.ts';
import { openZip } from '../../formats/zip.ts';
import { digest } from '../../hash.ts';
import { download, originOf } from '../../host/download.ts';
import { unpackTar } from '../../host/folder-trees.ts';
import type { Host } from '../../host/host.ts';
import { fail, type Outcome, succeed } from '../../problem.ts';
import { satisfiesAll } from '../../runtimes/find-runtime.ts';
import {
  archiveName,
  RUNTIME_NAMES,
  type RuntimeKind,
  releaseFolders,
  runtimeProgram,
  UV_VERSION,
} from '../../runtimes/official-builds.ts';
import type { InstallOptions, InstallResult, Stage, StageResult } from './stage.ts';
import { unzip } from './unzip.ts';

interface RuntimeDownload extends InstallOptions {
  host: Host;
  kind: RuntimeKind;
  /** The versions of Node.js that the server can use. */
  ranges: readonly string[];
}

interface Release {
  version: string;
  /** The archive's address and name. */
  url: string;
  name: string;
  sha256: string;
}

const MAX_LIST_BYTES = 8 << 20;
const MAX_ARCHIVE_BYTES = 256 << 20;
const START_TIMEOUT_MS = 60_000;

async function downloadText({ host, signal }: RuntimeDownload, url: string): Promise<Outcome<string>> {
  const bytes = await download(host, url, { maxBytes: MAX_LIST_BYTES, signal });
  return bytes.ok ? succeed(bytes.value.toString()) : bytes;
}

function wrongAnswer(folder: string, what: string): Outcome<never> {
  const hint = 'If this network has a sign-in page, open it in a browser first. Then try again.';
  return fail('download-failed', `${originOf(folder)} did not give ${what}.`, hint);
}

/** The newest long-term release that the server can use. */
async function nodeVersion(job: RuntimeDownload, folder: string): Promise<Outcome<string>> {
  const { ranges } = job;
  const index = await downloadText(job, `${folder}/index.json`);
  if (!index.ok) return index;
  const releases: unknown = await new Response(index.value).json().catch(() => undefined);
  if (!Array.isArray(releases)) return wrongAnswer(folder, 'a list of Node.js releases');
  const version = releases
    .filter((release) => valueAt(release, ['lts']))
    .map((release) => validVersion(scalarText(valueAt(release, ['version']))))
    .find((candidate) => candidate !== null && satisfiesAll(candidate, ranges));
  if (version) return succeed(version);
  const message = `No long-term release of Node.js is ${ranges.at(-1)}, which the server needs.`;
  return fail('runtime-unavailable', message, 'Install such a Node.js yourself, or ask the server’s publisher.');
}

async function releaseIn(job: RuntimeDownload, folder: string): Promise<Outcome<Release>> {
  const { host, kind } = job;
  const found = kind === 'node' ? await nodeVersion(job, folder) : succeed(UV_VERSION);
  if (!found.ok) return found;
  const version = found.value;
  const name = archiveName(host, kind, version, process.arch);
  if (name === undefined)
    return fail(
      'runtime-unavailable',
      `There is no official ${RUNTIME_NAMES[kind]} for this kind of processor.`,
      'Install it yourself.',
    );
  const releaseUrl = `${folder}/${kind === 'node' ? 'v' : ''}${version}`;
  const list = await downloadText(job, `${releaseUrl}/${kind === 'node' ? 'SHASUMS256.txt' : `${name}.sha256`}`);
  if (!list.ok) return list;
  const lines = [...list.value.matchAll(/^([\da-f]{64})(?:[ \t]+\*?(\S+))?\s*$/gim)];
  const sha256 = lines.find(([, , file = kind === 'uv' ? name : '']) => file === name)?.[1]?.toLowerCase();
  return sha256
    ? succeed({ version, url: `${releaseUrl}/${name}`, name, sha256 })
    : wrongAnswer(folder, `a SHA-256 for ${name}`);
}

async function findRelease(job: RuntimeDownload): Promise<Outcome<Release>> {
  const [folder = '', other] = releaseFolders(job.host, job.kind);
  const first = await releaseIn(job, folder);
  if (first.ok || first.problem.code !== 'download-not-found' || other === undefined) return first;
  const second = await releaseIn(job, other);
  return !second.ok && second.problem.code === 'download-not-found' ? first : second;
}

async function unpack(job: RuntimeDownload, name: string, bytes: Buffer, folder: string): Promise<Outcome<undefined>> {
  job.onProgress({ text: 'Unpacking' });
  if (name.endsWith('.tar.gz')) {
    if (await unpackTar(bytes, folder)) return succeed(undefined);
    return fail('archive-damaged', `${name} is damaged, or leads out of its folder.`, 'Try another mirror.');
  }
  const entries = await openZip(bytes, true);
  if (!entries.ok) return entries;
  // Node's zip has a top folder, and uv's has none.
  const inside = entries.value.map((entry) => ({
    ...entry,
    name: job.kind === 'node' ? entry.name.replace(/^[^/]*\/?/, '') : entry.name,
  }));
  return unzip(job.host, inside, folder, job);
}

/** An official build does not start on every system, for example on one without glibc. */
async function checkStarts({ host, kind, signal }: RuntimeDownload, folder: string): Promise<InstallResult<undefined>> {
  const invocation = { file: runtimeProgram(host, kind, folder), args: ['--version'], env: host.env, cwd: folder };
  const result = await host.run(invocation, { timeoutMs: START_TIMEOUT_MS, signal });
  if (!('fault' in result) && result.exitCode === 0) return succeed(undefined);
  const message = `The official ${RUNTIME_NAMES[kind]} does not start on this computer.`;
  const failure = fail('runtime-unavailable', message, 'Install it from your system’s own packages, then try again.');
  return { ...failure, printed: 'fault' in result ? undefined : result.stderr };
}

export async function getRuntime(job: RuntimeDownload, stage: Stage): Promise<StageResult> {
  const { host, kind, signal, onProgress } = job;
  onProgress({ text: 'Looking for the release' });
  const release = await findRelease(job);
  if (!release.ok) return release;
  const { version, url, name, sha256 } = release.value;
  const text = `Downloading ${RUNTIME_NAMES[kind]} ${version}`;
  const bytes = await download(host, url, {
    maxBytes: MAX_ARCHIVE_BYTES,
    signal,
    onProgress: (received, total) => onProgress({ text, fraction: total && received / total }),
  });
  if (!bytes.ok) return bytes;
  if ((await digest(bytes.value)) !== sha256) {
    const message = `${name} from ${originOf(url)} is not the file that its publisher lists: its SHA-256 differs.`;
    return fail('hash-mismatch', message, 'It is not used. Try again, or on another network.');
  }
  const unpacked = await unpack(job, name, bytes.value, stage.folder);
  const started = unpacked.ok ? await checkStarts(job, stage.folder) : unpacked;
  return started.ok ? succeed({ kind, name: RUNTIME_NAMES[kind], version }) : started;
}
